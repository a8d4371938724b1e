#include "services/mcp/tools/code/graph_client.h"

#include <algorithm>

#include "grpcpp/channel.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "proto/v1/graph.grpc.pb.h"
#include "services/mcp/render/code/relations.h"

namespace codelore::mcp {
namespace {

using Stub = v1::GraphService::Stub;

template <typename Method, typename Request>
auto Send(const ToolCall& call, const Snapshot& snapshot, Method method, Request& request) {
  *request.mutable_context() = snapshot.context;
  request.set_snapshot(snapshot.id);
  Stub stub(call.backends().graph);
  return rpc::Call(call.scope(), stub, method, request);
}

}  // namespace

absl::StatusOr<GraphClient> GraphClient::Open(ToolCall& call) {
  ASSIGN_OR_RETURN(Snapshot snapshot, call.Resolve());
  return GraphClient(call, std::move(snapshot));
}

absl::StatusOr<std::string> GraphClient::Relative(std::string_view argument) const {
  if (!argument.starts_with('/')) return std::string(argument);
  ASSIGN_OR_RETURN(std::string path, snapshot_.RelativePath(argument));
  if (argument.ends_with('/') && !path.empty()) path += '/';
  return path;
}

int GraphClient::DefaultDepth() const {
  return std::clamp<uint32_t>(snapshot_.resolved.settings().max_depth(), 1, kMaxDepth);
}

v1::Window GraphClient::PageWindow() const {
  v1::Window window;
  if (!call_->needs_all_items()) window.set_limit(FirstPageRows(call_->item_budget()));
  return window;
}

absl::StatusOr<v1::FindSymbolsResponse> GraphClient::Ask(v1::FindSymbolsRequest& request) const {
  return Send(*call_, snapshot_, &Stub::FindSymbols, request);
}

absl::StatusOr<v1::SearchTextResponse> GraphClient::Ask(v1::SearchTextRequest& request) const {
  return Send(*call_, snapshot_, &Stub::SearchText, request);
}

absl::StatusOr<v1::GetRelationsResponse> GraphClient::Ask(v1::GetRelationsRequest& request) const {
  return Send(*call_, snapshot_, &Stub::GetRelations, request);
}

absl::StatusOr<v1::GetImpactResponse> GraphClient::Ask(v1::GetImpactRequest& request) const {
  return Send(*call_, snapshot_, &Stub::GetImpact, request);
}

absl::StatusOr<v1::ExploreResponse> GraphClient::Ask(v1::ExploreRequest& request) const {
  return Send(*call_, snapshot_, &Stub::Explore, request);
}

}  // namespace codelore::mcp
