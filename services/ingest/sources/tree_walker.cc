#include "services/ingest/sources/tree_walker.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/encoding/file_name.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"

namespace codelore::ingest {
namespace {

constexpr size_t kLargestIgnoreFile = 1'000'000;

struct Entry {
  std::string name;
  // Only its type is set for a folder.
  struct stat status;
};

absl::StatusOr<std::vector<Entry>> ListFolder(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0) return DiskError(errno, path);
  DIR* folder = fdopendir(descriptor);
  if (folder == nullptr) {
    close(descriptor);
    return DiskError(ENOMEM, path);
  }
  const absl::Cleanup closer = [folder] { closedir(folder); };
  std::vector<Entry> entries;
  while (const dirent* found = readdir(folder)) {
    Entry entry{.name = found->d_name};
    if (entry.name == "." || entry.name == "..") continue;
    entry.status.st_mode = S_IFDIR;
    if (found->d_type == DT_DIR ||
        fstatat(descriptor, found->d_name, &entry.status, AT_SYMLINK_NOFOLLOW) == 0) {
      entries.push_back(std::move(entry));
    } else if (errno != ENOENT) {
      return DiskError(errno, path);
    }
    if (entries.size() > kMostFiles) break;
  }
  return entries;
}

}  // namespace

bool TrackedPaths::HasFile(const std::string& path) const {
  return std::ranges::binary_search(paths_, path);
}

bool TrackedPaths::HasFolder(const std::string& path) const {
  const std::string prefix = path + '/';
  const auto next = std::ranges::lower_bound(paths_, prefix);
  return next != paths_.end() && next->starts_with(prefix);
}

std::vector<std::string> TrackedPaths::DifferenceFrom(const TrackedPaths& other) const {
  std::vector<std::string> difference;
  std::ranges::set_symmetric_difference(paths_, other.paths_, std::back_inserter(difference));
  return difference;
}

std::shared_ptr<const IgnoreScope> IgnoreScope::Enter(std::shared_ptr<const IgnoreScope> outer,
                                                      const std::string& root,
                                                      const std::string& folder) {
  auto text = ReadRegularFile(JoinPath(root, folder) + "/.gitignore", kLargestIgnoreFile);
  // Whatever it ignores must stay out. The file itself shows among the skipped ones.
  if (absl::IsOutOfRange(text.status())) text = "*\n!/.gitignore\n";
  if (!text.ok()) return outer;
  return std::make_shared<const IgnoreScope>(
      std::move(outer), folder.empty() ? 0 : folder.size() + 1, IgnoreRules(*text));
}

bool IgnoreScope::Ignores(std::string_view path, bool is_folder) const {
  const Verdict verdict = rules.Judge(path.substr(prefix), is_folder);
  if (verdict != Verdict::kUndecided) return verdict == Verdict::kIgnored;
  return outer != nullptr && outer->Ignores(path, is_folder);
}

std::string ReadExcludes(const std::vector<std::string>& files) {
  std::string patterns;
  for (const std::string& file : files) {
    const std::string text = ReadRegularFile(file, kLargestIgnoreFile, Links::kFollow).value_or("");
    absl::StrAppend(&patterns, absl::StripPrefix(text, "\uFEFF"), "\n");
  }
  return patterns;
}

// One call of Walk.
class TreeWalker::Pass {
 public:
  Pass(TreeWalker& walker, const Rules& rules, BeforeListing before_listing,
       std::vector<File>& files)
      : walker_(walker), rules_(rules), before_listing_(before_listing), files_(files) {}

  absl::Status VisitScope(const std::string& path) {
    if (path.empty()) return Enter(path, {.ignores = rules_.excludes});
    const auto around = walker_.folders_.find(FolderOf(path));
    struct stat status;
    if (around == walker_.folders_.end() || lstat(Absolute(path).c_str(), &status) != 0) {
      return absl::OkStatus();
    }
    const auto beside = [&](std::string_view name) {
      return Exists(Absolute(JoinPath(FolderOf(path), name)));
    };
    return Visit(path, status, Folder(around->second), beside);
  }

 private:
  std::string Absolute(std::string_view path) const { return JoinPath(walker_.root_, path); }

  absl::Status Visit(const std::string& path, const struct stat& status, const Folder& around,
                     FilePolicy::Has beside) {
    if (++entries_seen_ > kMostFiles) {
      return absl::ResourceExhaustedError(
          absl::StrCat(EscapeFileName(walker_.root_), " has over ", kMostFiles,
                       " files and folders; choose a project's folder, or set excludes"));
    }
    const bool is_folder = S_ISDIR(status.st_mode);
    if (rules_.policy.Excludes(path, is_folder, beside) || path == rules_.data_folder) {
      return absl::OkStatus();
    }
    const auto is_ignored = [&] {
      return around.ignored || (around.ignores && around.ignores->Ignores(path, is_folder));
    };
    if (!is_folder) {
      if (rules_.tracked.HasFile(path) || !is_ignored()) AddFile(path, status);
      return absl::OkStatus();
    }
    Folder folder{.ignores = around.ignores, .ignored = is_ignored()};
    folder.needs_tracking = folder.ignored || rules_.policy.ExcludesUntracked(path);
    if (folder.needs_tracking && !rules_.tracked.HasFolder(path)) return absl::OkStatus();
    return FilePolicy::IsTooDeep(path) ? Refuse(path, Refusal::kTooDeep) : Enter(path, folder);
  }

  void AddFile(const std::string& path, const struct stat& status) {
    File& file = files_.emplace_back(path);
    if (!S_ISREG(status.st_mode)) {
      file.refusal = S_ISLNK(status.st_mode) ? Refusal::kSymbolicLink : Refusal::kSpecialFile;
      return;
    }
    file.refusal = rules_.policy.RefusalOf(path, status.st_size);
    file.stamp = StampOf(status);
    file.hard_linked = status.st_nlink > 1;
  }

  absl::Status Refuse(const std::string& path, Refusal refusal) {
    files_.push_back({.path = path, .refusal = refusal});
    return absl::OkStatus();
  }

  absl::Status Enter(const std::string& path, Folder folder) {
    RETURN_IF_ERROR(before_listing_(path));
    walker_.folders_[path] = {.needs_tracking = folder.needs_tracking, .closed = true};
    const absl::StatusOr<std::vector<Entry>> entries = ListFolder(Absolute(path));
    if (!entries.ok()) {
      if (path.empty() || absl::IsResourceExhausted(entries.status())) return entries.status();
      return absl::IsNotFound(entries.status()) ? absl::OkStatus()
                                                : Refuse(path, Refusal::kUnreadable);
    }
    const auto has = [&](std::string_view name) {
      return std::ranges::find(*entries, name, &Entry::name) != entries->end();
    };
    if (rules_.in_git && !path.empty() &&
        (rules_.tracked.HasSubmodule(path) || (has(".git") && !rules_.tracked.HasFolder(path)))) {
      return Refuse(path, Refusal::kNestedRepository);
    }
    if (rules_.policy.ExcludesContents(path, has)) return absl::OkStatus();
    if (has(".gitignore")) folder.ignores = IgnoreScope::Enter(folder.ignores, walker_.root_, path);
    // Untracked, a folder with a .git would be a repository of its own.
    folder.needs_tracking |= !path.empty() && has(".git");
    walker_.folders_[path] = folder;
    for (const Entry& entry : *entries) {
      RETURN_IF_ERROR(Visit(JoinPath(path, entry.name), entry.status, folder, has));
    }
    return absl::OkStatus();
  }

  TreeWalker& walker_;
  const Rules& rules_;
  const BeforeListing before_listing_;
  std::vector<File>& files_;
  size_t entries_seen_ = 0;
};

std::vector<std::string> TreeWalker::ScopesOf(const std::set<std::string>& changed) const {
  std::set<std::string, std::less<>> affected;
  for (const std::string& path : changed) {
    const std::string_view name = FileNameOf(path);
    const auto around = folders_.find(FolderOf(path));
    const bool decides_folder =
        name == ".gitignore" || name == ".git" || FilePolicy::IsMarker(name);
    const bool in_closed = around != folders_.end() && around->second.closed;
    affected.emplace(decides_folder || in_closed ? FolderOf(path) : path);
    if (name == "package.json") affected.insert(JoinPath(FolderOf(path), "node_modules"));
  }
  std::vector<std::string> scopes;
  for (const std::string& path : affected) {
    bool covered = false;
    for (std::string_view above = path; !above.empty() && !covered;) {
      above = FolderOf(above);
      covered = affected.contains(above);
    }
    if (!covered) scopes.push_back(path);
  }
  return scopes;
}

absl::StatusOr<TreeWalker::Result> TreeWalker::Walk(const std::set<std::string>& changed,
                                                    const Rules& rules,
                                                    BeforeListing before_listing) {
  Result result{.scopes = ScopesOf(changed)};
  for (const std::string& scope : result.scopes) {
    ForEachPathWithin(folders_, scope,
                      [&](const auto& folder) { result.folders_gone.push_back(folder); });
  }
  for (const std::string& folder : result.folders_gone) folders_.erase(folder);
  Pass pass(*this, rules, before_listing, result.files);
  for (const std::string& scope : result.scopes) RETURN_IF_ERROR(pass.VisitScope(scope));
  std::erase_if(result.folders_gone, [&](const auto& folder) { return folders_.contains(folder); });
  return result;
}

std::string TreeWalker::AffectedByTracking(std::string_view path) const {
  std::string_view affected = absl::StripSuffix(path, "/");
  for (std::string_view above = FolderOf(affected); !above.empty(); above = FolderOf(above)) {
    const auto folder = folders_.find(above);
    if (folder == folders_.end() || folder->second.needs_tracking || folder->second.closed) {
      affected = above;
    }
  }
  return std::string(affected);
}

}  // namespace codelore::ingest
