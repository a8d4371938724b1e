// Lists the files of commits from git's objects, with no checkout.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_COMMIT_READER_H_
#define CODELORE_SERVICES_INGEST_SOURCES_COMMIT_READER_H_

#include <string>

#include "absl/status/statusor.h"
#include "services/ingest/sources/file_policy.h"
#include "services/ingest/sources/git_repository.h"
#include "services/ingest/sources/manifest.h"

namespace codelore::ingest {

// Remembers the last commit, so that the next costs only the trees that differ. Not thread-safe.
class CommitReader {
 public:
  // `similar` was made under the same policy. It spares asking git for the sizes of its files.
  absl::StatusOr<Manifest> Read(const GitRepository& git, const std::string& commit,
                                const FilePolicy& policy, const Manifest& similar = {});

 private:
  ObjectId tree_{};
  std::string policy_key_;
  Manifest manifest_;
};

// The bytes of a commit's .codelore.toml. NOT_FOUND if it has none.
absl::StatusOr<std::string> ReadCommittedConfig(const GitRepository& git,
                                                const std::string& commit);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_COMMIT_READER_H_
