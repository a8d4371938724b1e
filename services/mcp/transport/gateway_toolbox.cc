#include "services/mcp/transport/gateway_toolbox.h"

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/encoding/utf8.h"
#include "nlohmann/json.hpp"
#include "proto/v1/mcp.pb.h"
#include "services/mcp/render/printable.h"
#include "services/mcp/site/caller.h"
#include "services/mcp/tools/run_tool.h"
#include "services/mcp/tools/tool_sets.h"

namespace codelore::web {
namespace {

// Long enough for a revision that is indexed to be found.
constexpr int kGlanceMs = 200;
// The reply cannot be sent meanwhile.
constexpr absl::Duration kLongestGlance = absl::Milliseconds(500);

}  // namespace

template <typename Message>
void GatewayToolbox::Address(Message& message) const {
  if (site_.worktree != nullptr) {
    *message.mutable_worktree() = *site_.worktree;
  } else {
    message.mutable_context()->set_repository(ToValidUtf8(ValueOf(request_.query, "repo")));
  }
}

absl::Status GatewayToolbox::CheckExists(std::string_view name) const {
  return mcp::FindTool(name).status();
}

mcp::ToolOutput GatewayToolbox::Call(std::string_view name, std::string_view arguments_json,
                                     mcp::Cancellation& cancellation) {
  v1::CallToolRequest request;
  Address(request);
  request.set_tool(name);
  request.set_arguments(arguments_json);
  request.set_wait_ms(kIndexingWaitMs);
  v1::CallToolResponse response;
  const Caller caller(site_, request_, [&] { return cancellation.cancelled() || abandoned_(); });
  const absl::Status status = caller.Call("McpService.CallTool", request, response);
  if (status.ok()) {
    return {.text = std::move(*response.mutable_text()), .is_error = response.error_code() != 0};
  }
  if (absl::IsAborted(status) && abandoned_()) cancellation.Cancel();
  if (ConcernsTransport(status)) refusal_ = status;
  return {.text = mcp::Printable(std::string(status.message())), .is_error = true};
}

std::string GatewayToolbox::DescribeWait(const mcp::Json& arguments) const {
  v1::ResolveRequest request;
  Address(request);
  request.set_wait_ms(kGlanceMs);
  if (const auto* rev = mcp::MemberOf(arguments, "rev").get_ptr<const std::string*>()) {
    request.set_rev(*rev);
  }
  if (const auto* repo = mcp::MemberOf(arguments, "repo").get_ptr<const std::string*>()) {
    if (site_.worktree != nullptr) return "working";  // Only the tool can locate a project.
    request.mutable_context()->set_repository(*repo);
  }
  v1::ResolveResponse response;
  const Caller caller(site_, request_,
                      [until = absl::Now() + kLongestGlance] { return absl::Now() > until; });
  const absl::Status status = caller.Call("IngestService.Resolve", request, response);
  if (!status.ok() || !response.snapshot().empty()) return "working";
  return absl::StrCat("indexing: ", mcp::DescribeProgress(response.progress()));
}

}  // namespace codelore::web
