// A developer's clone, as the client of a team server reads it. It parses nothing and writes
// nothing: it finds the files that differ from a commit that the server has, by the rules that an
// index would follow, and sends them.
#ifndef CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_LOCAL_CLONE_H_
#define CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_LOCAL_CLONE_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/v1/clone.pb.h"
#include "proto/v1/common.pb.h"
#include "services/ingest/overlays/clone/remote.h"

namespace codelore::ingest {

// Whether two git URLs name one repository.
bool IsSameOrigin(std::string_view left, std::string_view right);

// Not thread-safe. Answer must always be given the same repository.
class LocalClone {
 public:
  // Null if `folder` is not in a git working tree. Of `settings` only `excludes` and `watch` count,
  // since the server decides how files are indexed.
  static absl::StatusOr<std::unique_ptr<LocalClone>> Open(const std::string& folder,
                                                          const v1::Settings& settings, bool watch);
  virtual ~LocalClone() = default;

  // Absolute and escaped.
  virtual std::string root() const = 0;
  // Their URLs, that of "origin" first.
  virtual std::vector<std::string> Remotes() const = 0;
  // Whether the server has HEAD or an ancestor of it.
  virtual absl::StatusOr<bool> SharesHistory(const Remote& remote) const = 0;

  // Adds the answer to `clone`, after sending what it takes. That for the working tree has every
  // write that ended before the call. If `clone` has the answer already, the server has lost its
  // layer, which is sent again.
  virtual absl::Status Answer(const Remote& remote, const v1::CloneQuestion& question,
                              v1::Clone& clone) = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_LOCAL_CLONE_H_
