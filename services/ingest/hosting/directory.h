// A worker's copy of the catalog's repositories, so that a question costs no call to find its own.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_DIRECTORY_H_
#define CODELORE_SERVICES_INGEST_HOSTING_DIRECTORY_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "proto/v1/common.pb.h"
#include "services/ingest/hosting/tables.h"

namespace codelore::ingest {

using RecordPointer = std::shared_ptr<const RepositoryRecord>;

// Thread-safe.
class Directory {
 public:
  // By id. Those that are being removed are among them.
  using Records = std::map<std::string, RecordPointer, std::less<>>;

  explicit Directory(Tables tables) : tables_(std::move(tables)) {}

  // With every write that ended before the call.
  absl::StatusOr<std::shared_ptr<const Records>> Latest();
  // About a second old at most, unless the catalog cannot be reached.
  absl::StatusOr<std::shared_ptr<const Records>> Recent();

  // Takes an id, a name, a URL, or a name's last part that is unique, and "" for the only one.
  // What the caller may not read counts as absent: NOT_FOUND. PERMISSION_DENIED if more is needed.
  absl::StatusOr<RecordPointer> Find(const v1::RequestContext& context, v1::Access needed);

 private:
  const Tables tables_;
  absl::Mutex mutex_;
  std::shared_ptr<const Records> records_ ABSL_GUARDED_BY(mutex_);
  int64_t version_ ABSL_GUARDED_BY(mutex_) = -1;
  absl::Time checked_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_DIRECTORY_H_
