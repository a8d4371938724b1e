#include "services/ingest/sources/commit_reader.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "lib/encoding/file_name.h"
#include "lib/files/paths.h"
#include "lib/settings/config_file.h"
#include "lib/status/macros.h"

namespace codelore::ingest {
namespace {

using Kind = GitTreeEntry::Kind;

// Finds the changes between the manifests of two trees.
class TreeComparison {
 public:
  TreeComparison(const GitRepository& git, const FilePolicy& policy, const Manifest& similar)
      : git_(git), policy_(policy), similar_(similar) {}

  // Either tree may be none.
  absl::Status Compare(const std::string& folder, const ObjectId& before, const ObjectId& after) {
    if (before == after) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Listing old_entries, List(folder, before));
    ASSIGN_OR_RETURN(const Listing new_entries, List(folder, after));
    for (const auto& [path, entry] : new_entries) {
      const auto old = old_entries.find(path);
      RETURN_IF_ERROR(
          CompareEntry(path, old == old_entries.end() ? nullptr : &old->second, &entry));
    }
    for (const auto& [path, entry] : old_entries) {
      if (!new_entries.contains(path)) RETURN_IF_ERROR(CompareEntry(path, &entry, nullptr));
    }
    return absl::OkStatus();
  }

  std::vector<FileChange> TakeChanges() { return std::move(changes_); }

 private:
  using Listing = absl::flat_hash_map<std::string, GitTreeEntry>;

  // The entries that the policy lets in, by path.
  absl::StatusOr<Listing> List(const std::string& folder, const ObjectId& tree) {
    Listing listing;
    if (tree == ObjectId{}) return listing;
    ASSIGN_OR_RETURN(const std::vector<GitTreeEntry> entries, git_.ReadTree(tree));
    entries_seen_ += entries.size();
    if (entries_seen_ > 2 * kMostFiles) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the revision has over ", kMostFiles, " files and folders"));
    }
    const auto has = [&](std::string_view name) {
      return std::ranges::find(entries, name, &GitTreeEntry::name) != entries.end();
    };
    if (policy_.ExcludesContents(folder, has)) return listing;
    for (const GitTreeEntry& entry : entries) {
      // Git refuses to check such names out, but a tree can be made to hold them.
      if (entry.name == "." || entry.name == ".." || FileNameOf(entry.name) != entry.name) continue;
      std::string path = JoinPath(folder, entry.name);
      const bool is_folder = entry.kind == Kind::kFolder || entry.kind == Kind::kSubmodule;
      if (!policy_.Excludes(path, is_folder, has)) listing.emplace(std::move(path), entry);
    }
    return listing;
  }

  absl::Status CompareEntry(const std::string& path, const GitTreeEntry* before,
                            const GitTreeEntry* after) {
    if (before && after && before->id == after->id && before->kind == after->kind) {
      return absl::OkStatus();
    }
    const auto is_entered = [&](const GitTreeEntry* entry) {
      return entry && entry->kind == Kind::kFolder && !FilePolicy::IsTooDeep(path);
    };
    if (after && !is_entered(after)) {
      ASSIGN_OR_RETURN(const FileEntry entry, EntryFor(path, *after));
      changes_.push_back({EscapeFileName(path), entry});
    } else if (before && !is_entered(before)) {
      changes_.push_back({EscapeFileName(path), std::nullopt});
    }
    return Compare(path, is_entered(before) ? before->id : ObjectId{},
                   is_entered(after) ? after->id : ObjectId{});
  }

  absl::StatusOr<FileEntry> EntryFor(const std::string& path, const GitTreeEntry& entry) const {
    if (entry.kind == Kind::kFolder) return FileEntry::Refused(Refusal::kTooDeep);
    if (entry.kind == Kind::kLink) return FileEntry::Refused(Refusal::kSymbolicLink);
    if (entry.kind == Kind::kSubmodule) return FileEntry::Refused(Refusal::kNestedRepository);
    if (const FileEntry* known = similar_.Find(path); known && known->blob == entry.id)
      return *known;
    ASSIGN_OR_RETURN(const uint64_t size, git_.BlobSize(entry.id));
    const Refusal refusal = policy_.RefusalOf(path, size);
    if (refusal != Refusal::kNone) return FileEntry::Refused(refusal);
    return FileEntry{.language = policy_.LanguageOf(path), .blob = entry.id};
  }

  const GitRepository& git_;
  const FilePolicy& policy_;
  const Manifest& similar_;
  size_t entries_seen_ = 0;
  std::vector<FileChange> changes_;
};

}  // namespace

absl::StatusOr<Manifest> CommitReader::Read(const GitRepository& git, const std::string& commit,
                                            const FilePolicy& policy, const Manifest& similar) {
  if (policy.key() != policy_key_) *this = CommitReader();
  ASSIGN_OR_RETURN(const ObjectId tree, git.TreeOf(commit));
  TreeComparison comparison(git, policy, similar);
  if (absl::Status status = comparison.Compare("", tree_, tree); !status.ok()) {
    if (tree_ == ObjectId{}) return status;
    // It may be the last commit that cannot be read, if git has pruned it since.
    *this = CommitReader();
    return Read(git, commit, policy, similar);
  }
  tree_ = tree;
  policy_key_ = policy.key();
  manifest_ = manifest_.With(comparison.TakeChanges());
  return manifest_;
}

absl::StatusOr<std::string> ReadCommittedConfig(const GitRepository& git,
                                                const std::string& commit) {
  ASSIGN_OR_RETURN(const ObjectId tree, git.TreeOf(commit));
  ASSIGN_OR_RETURN(const std::vector<GitTreeEntry> entries, git.ReadTree(tree));
  const auto config = std::ranges::find(entries, kRepositoryConfigName, &GitTreeEntry::name);
  if (config == entries.end()) return absl::NotFoundError("the commit has no config");
  if (config->kind != Kind::kFile) return "";
  ASSIGN_OR_RETURN(const uint64_t size, git.BlobSize(config->id));
  if (size > kLargestConfigSize) return "";
  return git.ReadBlob(config->id);
}

}  // namespace codelore::ingest
