// Finds the working tree that a folder belongs to, and the repository that a working tree is of.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_LOCATION_H_
#define CODELORE_SERVICES_INGEST_SOURCES_LOCATION_H_

#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "services/ingest/sources/git_repository.h"

namespace codelore::ingest {

struct Location {
  bool operator==(const Location&) const = default;

  // Absolute, free of links, and not escaped.
  std::string root;
  // The root has a .git.
  bool in_git = false;
  // Changes when the root or its .git is replaced by another.
  std::string identity;
};

// Thread-safe.
class Locator {
 public:
  // The root is that of the git working tree around `folder`. It is `folder` itself outside git,
  // and also where git tracks nothing in it and it is either left out of that tree's index or has
  // a project file of its own, such as go.mod.
  absl::StatusOr<Location> Locate(const std::string& folder);

 private:
  struct Decision {
    bool stands_alone;
    absl::Time expires;
  };

  bool StandsAlone(const std::string& git_root, const std::string& folder);

  absl::Mutex mutex_;
  // Deciding reads git's index, which is too slow to do for each question.
  absl::flat_hash_map<std::string, Decision> decisions_ ABSL_GUARDED_BY(mutex_);
};

struct RepositoryName {
  // Equal for all clones of one origin and all their working trees.
  std::string id;
  // For people.
  std::string name;
  // Without an origin the id comes from a folder's path.
  bool has_origin = false;
  // The identity of that folder, by which it can be known after a move or a change of origin.
  std::string folder_identity;
};

// `git` is null outside git.
RepositoryName NameRepository(const std::string& root, const GitRepository* git);

// The id of all clones of a URL, or of an absolute path.
std::string IdOfOrigin(std::string_view url);

// One spelling for the URLs of a repository, without scheme, credentials, port or ".git":
// "git@Example.com:a/b.git" and "https://user:token@example.com/a/b/" give "example.com/a/b".
std::string NormalizeOrigin(std::string_view url);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_LOCATION_H_
