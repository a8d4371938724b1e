#include "services/ingest/overlays/clone/local_clone.h"

#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "lib/encoding/file_name.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"
#include "services/ingest/changes/changed_paths.h"
#include "services/ingest/indexing/checkout_refs.h"
#include "services/ingest/indexing/commit_indexer.h"
#include "services/ingest/overlays/clone/git_details.h"
#include "services/ingest/overlays/clone/layer_sender.h"
#include "services/ingest/overlays/tree_listing.h"
#include "services/ingest/sources/commit_reader.h"
#include "services/ingest/sources/location.h"
#include "services/ingest/sources/working_tree.h"

namespace codelore::ingest {
namespace {

// The server may by then have a nearer commit, or have lost this one.
constexpr absl::Duration kBaseLifetime = absl::Minutes(1);
constexpr size_t kMostRemembered = 32;

template <typename Map, typename Value>
void Remember(Map& map, const std::string& key, Value value) {
  if (map.size() >= kMostRemembered) map.clear();
  map.insert_or_assign(key, std::move(value));
}

class GitClone final : public LocalClone {
 public:
  GitClone(std::string root, std::unique_ptr<GitRepository> git, v1::Settings settings, bool watch)
      : root_(std::move(root)),
        settings_(std::move(settings)),
        tree_(root_, std::move(git),
              {.start_watcher = watch ? StartSystemWatcher : nullptr, .on_change = [] {}}) {}

  std::string root() const override { return EscapeFileName(root_); }
  std::vector<std::string> Remotes() const override { return RemoteUrls(git()); }

  absl::StatusOr<bool> SharesHistory(const Remote& remote) const override {
    ASSIGN_OR_RETURN(const auto commit, FindServerCommit(remote, git(), git().ReadHead().commit));
    return !commit.empty();
  }

  absl::Status Answer(const Remote& remote, const v1::CloneQuestion& question,
                      v1::Clone& clone) override {
    const auto is_same = [&](const v1::CloneAnswer& answer) {
      return answer.question().rev() == question.rev() &&
             answer.question().merge_base_with() == question.merge_base_with();
    };
    if (google::protobuf::erase_if(*clone.mutable_answers(), is_same) > 0) {
      bases_.clear();
      layers_.clear();
    }
    const std::string rev = UnescapeFileName(question.rev());
    v1::CloneAnswer answer;
    *answer.mutable_question() = question;
    if (!question.merge_base_with().empty()) {
      RETURN_IF_ERROR(AnswerMergeBase(remote, rev, question.merge_base_with(), answer));
    } else {
      RETURN_IF_ERROR(rev.empty() ? AnswerWorkingTree(remote, answer)
                                  : AnswerRevision(remote, rev, answer));
    }
    *clone.add_answers() = std::move(answer);
    return absl::OkStatus();
  }

 private:
  struct Base {
    std::string commit;
    absl::Time found;
  };

  const GitRepository& git() const { return *tree_.git(); }

  absl::Status AnswerWorkingTree(const Remote& remote, v1::CloneAnswer& answer) {
    if (!std::exchange(has_scanned_, true)) VouchFromIndex(git(), tree_.files());
    if (!tree_.IsFresh()) {
      RETURN_IF_ERROR(tree_.Refresh(settings_, /*rescan=*/false, absl::OkStatus));
      working_ = tree_.files().manifest();
    }
    const GitHead& head = tree_.head();
    const absl::StatusOr<Manifest> committed = FilesOf(head.commit);
    Manifest files = working_;
    if (committed.ok()) files = WithSparseFiles(*committed);
    const FileReader read = [&](const std::string& path, const FileEntry& entry) {
      return (working_.Find(path) != nullptr ? tree_.Reader() : BlobReader(git()))(path, entry);
    };
    RETURN_IF_ERROR(AddLayer(remote, head.commit, files, read, answer));
    const bool has_edits = !committed.ok() || committed->DistanceTo(files) > 0;
    answer.set_commit(head.commit);
    answer.set_revision(RevisionLabel(head.branch, head.commit) + (has_edits ? "+edits" : ""));
    return absl::OkStatus();
  }

  // What a sparse checkout leaves off the disk is not deleted.
  Manifest WithSparseFiles(const Manifest& committed) {
    const std::string key = committed.SnapshotId() + working_.SnapshotId();
    if (key == completed_key_) return completed_;
    std::vector<FileChange> absent = working_.ChangesTo(committed);
    std::erase_if(absent, [&](const FileChange& file) { return working_.Find(file.path); });
    if (!absent.empty()) {
      const absl::flat_hash_set<std::string> sparse = SparsePaths(git());
      std::erase_if(absent, [&](const FileChange& file) { return !sparse.contains(file.path); });
    }
    completed_key_ = key;
    completed_ = working_.With(std::move(absent));
    return completed_;
  }

  absl::Status AnswerRevision(const Remote& remote, const std::string& rev,
                              v1::CloneAnswer& answer) {
    const absl::StatusOr<std::string> commit = git().ResolveCommit(rev);
    if (absl::IsNotFound(commit.status())) {
      answer.set_server_rev(NameOnServer(rev));
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(commit.status());
    answer.set_commit(*commit);
    answer.set_revision(RevisionLabel(rev, *commit));
    ASSIGN_OR_RETURN(const std::string base, BaseOf(remote, *commit));
    answer.set_server_commit(base);
    if (base == *commit) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Manifest files, FilesOf(*commit));
    return AddLayer(remote, *commit, files, BlobReader(git()), answer);
  }

  absl::Status AnswerMergeBase(const Remote& remote, const std::string& rev,
                               const std::string& head, v1::CloneAnswer& answer) {
    const absl::StatusOr<std::string> other = git().ResolveCommit(rev);
    if (absl::IsInvalidArgument(other.status())) return other.status();
    const absl::StatusOr<std::string> shared = other.ok() ? git().MergeBase(*other, head) : other;
    std::string since;
    if (shared.ok()) {
      answer.set_commit(since = *shared);
    } else {
      ASSIGN_OR_RETURN(since, BaseOf(remote, head));
      answer.set_server_commit(since);
      answer.set_server_rev(other.value_or(NameOnServer(rev)));
    }
    if (since == head) return absl::OkStatus();
    absl::StatusOr<std::vector<std::string>> paths =
        ChangedPaths(git(), since, head, absl::OkStatus);
    if (absl::IsFailedPrecondition(paths.status())) paths = ChangedOnServer(remote, since, head);
    RETURN_IF_ERROR(paths.status());
    answer.mutable_changed_paths()->Assign(paths->begin(), paths->end());
    return absl::OkStatus();
  }

  // For a clone that lacks the commit `since`.
  absl::StatusOr<std::vector<std::string>> ChangedOnServer(const Remote& remote,
                                                           const std::string& since,
                                                           const std::string& head) const {
    ASSIGN_OR_RETURN(const v1::ListTreeResponse before, ListServerTree(remote, since));
    ASSIGN_OR_RETURN(TreeListing after, ListTree(git(), head));
    std::vector<std::string> paths;
    for (const v1::ListTreeResponse::Entry& entry : before.entries()) {
      const auto same = after.extract(entry.path());
      if (same.empty() || BytesOf(same.mapped()) != entry.id()) paths.push_back(entry.path());
    }
    for (const auto& [path, id] : after) paths.push_back(path);
    return paths;
  }

  // HEAD is another commit there.
  std::string NameOnServer(std::string_view rev) const {
    const bool from_head = rev.starts_with("HEAD~") || rev.starts_with("HEAD^") ||
                           rev.starts_with("@~") || rev.starts_with("@^");
    if (!from_head) return EscapeFileName(rev);
    return git().ReadHead().commit + EscapeFileName(rev.substr(rev.find_first_of("~^")));
  }

  // With no commit in common, as in a shallow clone far ahead, it is the default branch's.
  absl::StatusOr<std::string> BaseOf(const Remote& remote, const std::string& commit) {
    const auto known = bases_.find(commit);
    if (known != bases_.end() && absl::Now() - known->second.found < kBaseLifetime) {
      return known->second.commit;
    }
    ASSIGN_OR_RETURN(std::string base, FindServerCommit(remote, git(), commit));
    if (base.empty()) {
      ASSIGN_OR_RETURN(const v1::ListTreeResponse tip, ListServerTree(remote, ""));
      base = tip.commit();
      Remember(commits_, base, ManifestOf(tip));
    }
    Remember(bases_, commit, Base{base, absl::Now()});
    return base;
  }

  absl::StatusOr<Manifest> FilesOf(const std::string& commit) {
    if (commit.empty()) return Manifest();
    if (const auto known = commits_.find(commit); known != commits_.end()) return known->second;
    const FilePolicy policy(OverlaySettings(settings_, SettingsOf(git(), commit)));
    const bool is_alike = has_scanned_ && tree_.policy().key() == policy.key();
    ASSIGN_OR_RETURN(Manifest files,
                     reader_.Read(git(), commit, policy, is_alike ? working_ : Manifest()));
    Remember(commits_, commit, files);
    return files;
  }

  Manifest ManifestOf(const v1::ListTreeResponse& tree) const {
    const FilePolicy policy(
        OverlaySettings(ReadRepositoryConfig(root_).settings, DefaultSettings()));
    std::vector<FileChange> files;
    for (const v1::ListTreeResponse::Entry& entry : tree.entries()) {
      if (!entry.listed()) continue;
      FileEntry file = FileEntry::Refused(RefusalFor(entry.refusal()));
      if (file.refusal == Refusal::kNone) {
        file = {.language = policy.LanguageOf(UnescapeFileName(entry.path())),
                .blob = ObjectIdFrom(entry.id())};
      }
      files.push_back({entry.path(), file});
    }
    return Manifest().With(std::move(files));
  }

  // `files` are those of `commit`, or have edits over it.
  absl::Status AddLayer(const Remote& remote, const std::string& commit, const Manifest& files,
                        const FileReader& read, v1::CloneAnswer& answer) {
    ASSIGN_OR_RETURN(const std::string base, BaseOf(remote, commit));
    answer.set_server_commit(base);
    const std::string key = base + files.SnapshotId();
    if (const auto known = layers_.find(key); known != layers_.end()) {
      answer.set_layer(known->second);
      return absl::OkStatus();
    }
    absl::StatusOr<Manifest> below = FilesOf(base);
    if (absl::IsFailedPrecondition(below.status())) {
      ASSIGN_OR_RETURN(const v1::ListTreeResponse tree, ListServerTree(remote, base));
      below = ManifestOf(tree);
      Remember(commits_, base, *below);
    }
    RETURN_IF_ERROR(below.status());
    ASSIGN_OR_RETURN(const LayerSender::Sent sent,
                     sender_.Send(remote, base, *below, below->ChangesTo(files), read));
    if (!sent.is_newer) Remember(layers_, key, sent.snapshot);
    answer.set_layer(sent.snapshot);
    return absl::OkStatus();
  }

  const std::string root_;
  const v1::Settings settings_;
  WorkingTree tree_;
  bool has_scanned_ = false;
  Manifest working_;
  // The last result of WithSparseFiles, and what it was made from.
  Manifest completed_;
  std::string completed_key_;
  CommitReader reader_;
  LayerSender sender_;
  // Both by commit.
  absl::flat_hash_map<std::string, Base> bases_;
  absl::flat_hash_map<std::string, Manifest> commits_;
  // By base and manifest.
  absl::flat_hash_map<std::string, std::string> layers_;
};

}  // namespace

bool IsSameOrigin(std::string_view left, std::string_view right) {
  return NormalizeOrigin(left) == NormalizeOrigin(right);
}

absl::StatusOr<std::unique_ptr<LocalClone>> LocalClone::Open(const std::string& folder,
                                                             const v1::Settings& settings,
                                                             bool watch) {
  const absl::StatusOr<Location> location = Locator().Locate(folder);
  if (!location.ok() || !location->in_git) return nullptr;
  ASSIGN_OR_RETURN(auto git, GitRepository::Open(location->root));
  v1::Settings own;
  if (settings.has_excludes()) *own.mutable_excludes() = settings.excludes();
  if (settings.has_watch()) own.set_watch(settings.watch());
  return std::make_unique<GitClone>(location->root, std::move(git), std::move(own), watch);
}

}  // namespace codelore::ingest
