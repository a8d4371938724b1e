// One worker's bare copy of an origin's branches and tags. It is a cache: one that is missing or
// damaged is fetched again.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_MIRROR_H_
#define CODELORE_SERVICES_INGEST_HOSTING_MIRROR_H_

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "services/ingest/hosting/git_program.h"
#include "services/ingest/sources/git_repository.h"

namespace codelore::ingest {

// Thread-safe. Reading never waits for an update. A folder must have only one.
class Mirror {
 public:
  // `git` must outlive this.
  Mirror(const GitProgram& git, std::filesystem::path folder)
      : git_(git), folder_(std::move(folder)) {}

  // Asks the origin, fetches what differs, and returns what the mirror then has. `head` is the
  // default branch, which only an origin with no branch lacks. `known_digest` is that of refs which
  // the origin had before this call.
  absl::StatusOr<OriginRefs> Update(const RepositoryRecord& repository,
                                    std::string_view known_digest, const StillWanted& alive);

  // Whether it has been fetched, at any time.
  bool IsFilled() { return !Digest().empty(); }
  // Whether it is known to be as new as the refs of that digest.
  bool HasSeen(std::string_view digest);

  absl::StatusOr<std::unique_ptr<GitRepository>> Open() const;

  // Packs what was fetched, if git finds that worthwhile. Updates go on meanwhile.
  void Pack(const StillWanted& alive);
  // Deletes it.
  absl::Status Discard(const StillWanted& alive);

 private:
  // Empty if it is missing, or has never been fetched.
  std::string Digest();
  absl::StatusOr<std::unique_lock<std::timed_mutex>> TakeTurn(const StillWanted& alive);
  // These three need the turn.
  absl::StatusOr<OriginRefs> Fetch(const RepositoryRecord& repository, const StillWanted& alive);
  absl::Status Create();
  absl::Status Delete();

  const GitProgram& git_;
  const std::filesystem::path folder_;
  std::timed_mutex turn_;
  std::atomic<bool> has_fetched_ = false;
  std::once_flag read_from_disk_;

  absl::Mutex mutex_;
  // Of what it has, and of what the origin was known to have had before the last update.
  std::string digest_ ABSL_GUARDED_BY(mutex_);
  std::string earlier_digest_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_MIRROR_H_
