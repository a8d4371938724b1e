// Runs a tool from its arguments to the page that the caller gets.
#ifndef CODELORE_SERVICES_MCP_TOOLS_RUN_TOOL_H_
#define CODELORE_SERVICES_MCP_TOOLS_RUN_TOOL_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "lib/rpc/call_scope.h"
#include "services/mcp/tools/tool.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::mcp {

struct ToolResult {
  // If not kOk, `text` says what went wrong.
  absl::StatusCode code = absl::StatusCode::kOk;
  // Valid UTF-8 within the budget.
  std::string text;
  std::string cursor;
  // A JSON object, for Form::kTextAndData.
  std::string data;
  // Set if there is no answer yet, since indexing goes on.
  std::optional<v1::IndexProgress> progress;
  // Set if there is no answer yet, since the caller's clone must say more.
  std::optional<v1::CloneQuestion> question;
  // The first repository and snapshot that the call named, if any.
  std::string repository;
  std::string snapshot;
};

ToolResult RunTool(const Tool& tool, std::string_view arguments_json, const Backends& backends,
                   const Caller& caller, const rpc::CallScope& scope, Form form = Form::kText);

// "parsing 1200 of 2761 files"
std::string DescribeProgress(const v1::IndexProgress& progress);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_RUN_TOOL_H_
