// ChangeService over gRPC.
#ifndef CODELORE_SERVICES_INGEST_CHANGES_CHANGE_SERVICE_H_
#define CODELORE_SERVICES_INGEST_CHANGES_CHANGE_SERVICE_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace codelore::ingest {

class GitRepository;

// Takes a repository's id.
using MirrorOpener =
    std::function<absl::StatusOr<std::unique_ptr<GitRepository>>(const std::string&)>;

// With `open_mirror` it is a team server's, and opens no folder that a request names.
std::unique_ptr<grpc::Service> MakeChangeService(MirrorOpener open_mirror = nullptr);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_CHANGES_CHANGE_SERVICE_H_
