// CiService over gRPC.
#ifndef CODELORE_SERVICES_MCP_CI_CI_SERVICE_H_
#define CODELORE_SERVICES_MCP_CI_CI_SERVICE_H_

#include <memory>

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace codelore::mcp {

// `ingest` must reach IngestService and ChangeService, and `graph` SelectionService.
std::unique_ptr<grpc::Service> MakeCiService(std::shared_ptr<grpc::Channel> ingest,
                                             std::shared_ptr<grpc::Channel> graph);
// The same for a team server.
std::unique_ptr<grpc::Service> MakeServerCiService(std::shared_ptr<grpc::Channel> ingest,
                                                   std::shared_ptr<grpc::Channel> graph);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_CI_CI_SERVICE_H_
