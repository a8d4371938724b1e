#include "cli/commands/ask.h"

#include <cstdint>

#include "cli/common_options.h"
#include "cli/output.h"
#include "cli/progress_meter.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"

namespace codelore::cli {

absl::StatusOr<v1::CallToolResponse> Ask(Client& client, const Invocation& invocation,
                                         std::string_view tool, const mcp::Json& arguments) {
  mcp::Json all = SnapshotArguments(invocation);
  if (invocation.Has("cursor")) all["cursor"] = invocation.Value("cursor");
  all.update(arguments);
  const ProgressMeter meter(client);
  ASSIGN_OR_RETURN(
      v1::CallToolResponse response,
      client.CallTool(tool, mcp::DumpJson(all), {.with_data = invocation.Flag("json")}));
  RETURN_IF_ERROR(
      absl::Status(static_cast<absl::StatusCode>(response.error_code()), response.text()));
  return response;
}

absl::Status AskAndPrint(Client& client, const Invocation& invocation, std::string_view tool,
                         const mcp::Json& arguments) {
  ASSIGN_OR_RETURN(const v1::CallToolResponse response, Ask(client, invocation, tool, arguments));
  return PrintLine(invocation.Flag("json") ? response.data() : response.text());
}

mcp::Json CodebaseArguments(std::string_view action, const Invocation& invocation) {
  mcp::Json arguments;
  arguments["action"] = action;
  if (!invocation.Has("max-tokens")) arguments["max_tokens"] = INT32_MAX;
  return arguments;
}

Option CursorOption() {
  return {"cursor", Option::Kind::kValue, "CURSOR",
          "Go on with an answer that was cut; repeat the other arguments"};
}

}  // namespace codelore::cli
