// Runs git, which is what talks to origins.
//
// It reads no config but ours, runs no hook or helper, asks no question and follows no redirect. A
// secret reaches it through its environment, never through its arguments or the disk.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_GIT_PROGRAM_H_
#define CODELORE_SERVICES_INGEST_HOSTING_GIT_PROGRAM_H_

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/ingest/hosting/options.h"
#include "services/ingest/hosting/origin.h"
#include "services/ingest/hosting/records.pb.h"

namespace codelore::ingest {

// Fails once the work is no longer wanted.
using StillWanted = std::function<absl::Status()>;

// The branches and tags of an origin or a mirror.
struct OriginRefs {
  // Commits by name.
  std::map<std::string, std::string> branches;
  // The branch that HEAD names, if it was asked for and is one.
  std::string head;
  // Equal for equal branches and tags.
  std::string digest;
};

// Thread-safe. A failure of git is UNAVAILABLE, with git's words and no secret.
class GitProgram {
 public:
  // HEAD comes only with every ref of the origin, which includes one for each pull request.
  enum class Head { kSkip, kAsk };

  GitProgram(OriginPolicy policy, const OriginOptions& options)
      : policy_(std::move(policy)),
        credentials_folder_(options.credentials_folder),
        max_mirror_bytes_(options.max_mirror_bytes) {}

  // Whether the origin is allowed and its credential is there. All below that take a repository
  // check this first.
  absl::StatusOr<Origin> Check(const RepositoryRecord& repository) const;

  absl::StatusOr<OriginRefs> ListOrigin(const RepositoryRecord& repository, Head head,
                                        const StillWanted& alive) const;
  // Gives a bare repository exactly the origin's branches and tags. OUT_OF_RANGE if it has, or
  // comes to have, more bytes than a mirror may.
  absl::Status Fetch(const RepositoryRecord& repository, const std::filesystem::path& mirror,
                     const StillWanted& alive) const;

  static absl::StatusOr<OriginRefs> ListMirror(const std::filesystem::path& mirror);
  // Runs a command that reaches no origin, and returns its output.
  static absl::StatusOr<std::string> RunIn(const std::filesystem::path& mirror,
                                           std::vector<std::string> arguments,
                                           const StillWanted& alive = absl::OkStatus);

 private:
  class Command;

  absl::Status Connect(const RepositoryRecord& repository, Command& command) const;

  const OriginPolicy policy_;
  const std::filesystem::path credentials_folder_;
  const int64_t max_mirror_bytes_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_GIT_PROGRAM_H_
