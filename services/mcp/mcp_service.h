// The service of proto/v1/mcp.proto.
#ifndef CODELORE_SERVICES_MCP_MCP_SERVICE_H_
#define CODELORE_SERVICES_MCP_MCP_SERVICE_H_

#include <filesystem>
#include <memory>

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace codelore::mcp {

// `graph` reaches GraphService, HistoryService and SnapshotService. `projects_file` is where the
// configured projects are kept. The service takes the rights in each request at their word, so
// only trusted callers may reach it.
std::unique_ptr<grpc::Service> MakeMcpService(std::shared_ptr<grpc::Channel> ingest,
                                              std::shared_ptr<grpc::Channel> graph,
                                              std::shared_ptr<grpc::Channel> knowledge,
                                              std::filesystem::path projects_file);

class ToolRunner;

struct ServerTools {
  std::unique_ptr<grpc::Service> service;
  // Lives as long as the service.
  ToolRunner* runner = nullptr;
};

// The same for a team server. No call can make it read or write a file.
ServerTools MakeServerMcpService(std::shared_ptr<grpc::Channel> ingest,
                                 std::shared_ptr<grpc::Channel> graph,
                                 std::shared_ptr<grpc::Channel> knowledge);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_MCP_SERVICE_H_
