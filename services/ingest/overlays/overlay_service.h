// The service of proto/v1/overlays.proto.
#ifndef CODELORE_SERVICES_INGEST_OVERLAYS_OVERLAY_SERVICE_H_
#define CODELORE_SERVICES_INGEST_OVERLAYS_OVERLAY_SERVICE_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "proto/v1/ingest.pb.h"

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace codelore::ingest {

class GitRepository;
class LinkedSnapshot;

// The functions are called from several threads, and only after the caller's rights are checked.
struct OverlayOptions {
  std::shared_ptr<grpc::Channel> graph;
  // Takes a repository's id.
  std::function<absl::StatusOr<std::unique_ptr<GitRepository>>(const std::string&)> open_mirror;
  // IngestService.Resolve. The function that it takes fails once nobody waits for the call.
  std::function<absl::StatusOr<v1::ResolveResponse>(const v1::ResolveRequest&,
                                                    std::function<absl::Status()>)>
      resolve;
  // Optional. A copy of a snapshot that is linked in memory, or null. It spares restoring one.
  std::function<std::unique_ptr<LinkedSnapshot>(const std::string& repository,
                                                const std::string& snapshot)>
      copy_linked;
};

std::unique_ptr<grpc::Service> MakeOverlayService(OverlayOptions options);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_OVERLAYS_OVERLAY_SERVICE_H_
