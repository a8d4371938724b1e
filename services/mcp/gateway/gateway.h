// The only place where a credential becomes rights.
//
// For each call of a public method (public_methods.cc) the gateway reads the metadata
// "authorization: Bearer SECRET", replaces the rights in every RequestContext of every request,
// turns a repository's name there into its id, refuses paths, applies the limits, writes the audit
// log, and forwards the call. Its own refusals are:
//
//   UNAUTHENTICATED     no credential, or a wrong, expired or revoked one
//   NOT_FOUND           no such repository, or none that the caller may read
//   PERMISSION_DENIED   the caller may read it, but the method needs more
//   INVALID_ARGUMENT    a damaged request, or one that names a path
//   OUT_OF_RANGE        a request past the size limit
//   RESOURCE_EXHAUSTED  the caller's rate or concurrency limit
//   UNAVAILABLE         overload, or the catalog or the OIDC issuer cannot be reached
//
// The last two come before anything was done, with the trailers "retry-after" (seconds) and
// "grpc-retry-pushback-ms".
#ifndef CODELORE_SERVICES_MCP_GATEWAY_GATEWAY_H_
#define CODELORE_SERVICES_MCP_GATEWAY_GATEWAY_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "services/mcp/gateway/options.h"

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace codelore::mcp {

class ToolRunner;

// Where calls go on to. In an embedded host all may be one channel.
struct GatewayChannels {
  // McpService and CiService.
  std::shared_ptr<grpc::Channel> mcp;
  std::shared_ptr<grpc::Channel> ingest;
  // Also AccessService and CatalogService.
  std::shared_ptr<grpc::Channel> graph;
  std::shared_ptr<grpc::Channel> knowledge;
  // Not owned. If set, it takes the place of `mcp` for CallTool.
  ToolRunner* tools = nullptr;
};

// Thread-safe. Destroy it only after the server that runs its services has shut down.
class Gateway {
 public:
  // INVALID_ARGUMENT names the option that is wrong. It calls no service yet.
  static absl::StatusOr<std::unique_ptr<Gateway>> Create(GatewayChannels channels,
                                                         const GatewayOptions& options);
  virtual ~Gateway() = default;

  // For an rpc::Server that has no other services. Its InProcessChannel is the one that HTTP uses.
  virtual std::vector<grpc::Service*> services() = 0;
  // For that server's health checks.
  virtual std::vector<std::string> service_names() const = 0;

  // The principal that a value of the Authorization header stands for, for a request that makes no
  // call, such as MCP's `initialize`. It counts towards no limit.
  virtual absl::StatusOr<std::string> Authenticate(std::string_view authorization) = 0;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_GATEWAY_H_
