#include "services/mcp/tools/repositories.h"

#include <algorithm>

#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "proto/v1/repositories.grpc.pb.h"
#include "services/mcp/tools/projects.h"

namespace codelore::mcp {

absl::StatusOr<std::vector<NamedRepository>> ListRepositories(const ToolCall& call) {
  std::vector<NamedRepository> repositories;
  if (!call.backends().is_shared()) {
    ASSIGN_OR_RETURN(std::vector<std::string> paths, call.backends().projects->List());
    ASSIGN_OR_RETURN(const Snapshot own, ToolCall(call.backends(), call.caller(), call.scope(),
                                                  Arguments(), std::nullopt)
                                             .Identify());
    if (std::ranges::count(paths, own.resolved.root()) == 0) paths.push_back(own.resolved.root());
    for (const std::string& path : paths)
      repositories.push_back({std::string(ProjectName(path)), path});
    return repositories;
  }
  v1::ListRepositoriesRequest request;
  *request.mutable_context()->mutable_rights() = call.caller().rights;
  request.set_brief(true);
  using Stub = v1::RepositoryService::Stub;
  Stub stub(call.backends().ingest);
  ASSIGN_OR_RETURN(const auto listed,
                   rpc::Call(call.scope(), stub, &Stub::ListRepositories, request));
  for (const v1::Repository& each : listed.repositories())
    repositories.push_back({each.name(), each.id()});
  return repositories;
}

}  // namespace codelore::mcp
