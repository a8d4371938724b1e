// Reads a git repository through libgit2. It writes nothing, fetches nothing, and runs none of the
// repository's hooks or filter programs. Commits are named by 40 hexadecimal digits.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_GIT_REPOSITORY_H_
#define CODELORE_SERVICES_INGEST_SOURCES_GIT_REPOSITORY_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "services/ingest/sources/digest.h"

struct git_odb;
struct git_repository;

namespace codelore::ingest {

struct GitHead {
  bool operator==(const GitHead&) const = default;

  // "HEAD" if detached.
  std::string branch;
  // Empty before the first commit.
  std::string commit;
};

struct GitCommit {
  std::string id;
  // The committer's, in microseconds since 1970.
  int64_t time = 0;
  std::string author;
  std::string subject;
};

struct GitTreeEntry {
  enum class Kind { kFile, kFolder, kLink, kSubmodule };

  std::string name;
  Kind kind;
  ObjectId id;
};

// A bare mirror's name for a revision that a clone may spell "origin/main". It refuses one that
// would run a pattern over all history. ResolveCommit does this itself.
absl::StatusOr<std::string> InMirror(std::string_view revision);

// Only ReadBlob and AsCommitted may be called from several threads at once.
class GitRepository {
 public:
  // `root` is a working tree's root, or a bare mirror. It may belong to another user.
  static absl::StatusOr<std::unique_ptr<GitRepository>> Open(const std::string& root);
  ~GitRepository();

  // This working tree's git folder, and the one that all working trees share. Both end in "/".
  std::string git_folder() const;
  std::string common_folder() const;

  // The URL of the remote "origin", or else of the only remote. Empty if there is none.
  std::string OriginUrl() const;

  // The config's user.name. Empty if there is none.
  std::string UserName() const;

  // The files with ignore patterns that hold for the whole tree, weakest first. They may be
  // missing.
  std::vector<std::string> ExcludeFiles() const;

  GitHead ReadHead() const;

  // The paths in the index, ordered. A submodule's ends in "/".
  absl::StatusOr<std::vector<std::string>> TrackedPaths() const;

  // A working file's bytes with the line ends that `git add` would give them.
  std::string AsCommitted(const std::string& path, std::string bytes) const;

  bool IsShallow() const;
  bool HasBranch(const std::string& name) const;

  // NOT_FOUND or INVALID_ARGUMENT, with a message for users.
  absl::StatusOr<std::string> ResolveCommit(const std::string& revision) const;
  absl::StatusOr<std::string> MergeBase(const std::string& left, const std::string& right) const;

  // `tip` and its first parents, newest first, as far as they are there and up to `limit`.
  std::vector<GitCommit> FirstParents(const std::string& tip, size_t limit) const;

  // The commits that a branch was moved to, each with the second of the move as its time, oldest
  // first. Empty if git keeps no reflog.
  std::vector<GitCommit> MovesOf(const std::string& branch) const;

  // These fail with FAILED_PRECONDITION for an object that a partial clone has not fetched.
  absl::StatusOr<ObjectId> TreeOf(const std::string& commit) const;
  absl::StatusOr<std::vector<GitTreeEntry>> ReadTree(const ObjectId& tree) const;
  absl::StatusOr<uint64_t> BlobSize(const ObjectId& blob) const;
  absl::StatusOr<std::string> ReadBlob(const ObjectId& blob) const;

 private:
  GitRepository() = default;

  git_repository* repository_ = nullptr;
  git_odb* objects_ = nullptr;
  mutable absl::Mutex filter_mutex_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_GIT_REPOSITORY_H_
