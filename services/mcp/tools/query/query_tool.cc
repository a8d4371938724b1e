#include "services/mcp/tools/query/query_tool.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "grpcpp/channel.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/query.grpc.pb.h"
#include "services/mcp/render/query/rows.h"
#include "services/mcp/tools/moment.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::mcp {
namespace {

// As query.proto has it.
constexpr int kMaxValueDepth = 24;
// A row takes at least a word and a newline.
constexpr int kLeastTokensPerRow = 2;

absl::Status ToMessage(const Json& json, int depth, v1::QueryValue& value);

absl::Status ToMessage(const Json& object, int depth, v1::QueryValue::Map& map) {
  for (auto member = object.begin(); member != object.end(); ++member) {
    v1::QueryValue::Entry& entry = *map.add_entries();
    entry.set_key(member.key());
    RETURN_IF_ERROR(ToMessage(*member, depth, *entry.mutable_value()));
  }
  return absl::OkStatus();
}

absl::Status ToMessage(const Json& json, int depth, v1::QueryValue& value) {
  if (json.is_structured() && depth == kMaxValueDepth) {
    return absl::ResourceExhaustedError(
        absl::StrCat("a parameter passes the nesting limit of ", kMaxValueDepth, " levels"));
  }
  if (json.is_object()) return ToMessage(json, depth + 1, *value.mutable_map());
  if (json.is_array()) {
    v1::QueryValue::List& list = *value.mutable_list();
    for (const Json& item : json) RETURN_IF_ERROR(ToMessage(item, depth + 1, *list.add_items()));
  } else if (json.is_boolean()) {
    value.set_boolean(json.get<bool>());
  } else if (json.is_string()) {
    value.set_text(json.get_ref<const std::string&>());
  } else if (json.is_number_integer() &&
             (!json.is_number_unsigned() || json.get<uint64_t>() <= INT64_MAX)) {
    value.set_integer(json.get<int64_t>());
  } else if (json.is_number()) {
    value.set_real(json.get<double>());
  }
  return absl::OkStatus();
}

// Later pages read the knowledge as it was at the first.
absl::Status SetMoment(ToolCall& call, v1::QueryRequest& request) {
  const Arguments& arguments = call.arguments();
  int64_t now = absl::ToUnixMicros(absl::Now());
  if (!absl::SimpleAtoi(call.Pin(absl::StrCat(now)), &now)) {
    return absl::InvalidArgumentError("`cursor` is not from this query");
  }
  if (arguments.Has("cursor")) request.set_known_at(now);
  for (const std::string_view name : {"at", "knownAt"}) {
    if (!arguments.Has(name)) continue;
    ASSIGN_OR_RETURN(const absl::Time moment,
                     ParseMoment(arguments.String(name), absl::FromUnixMicros(now)));
    if (name == "at") {
      request.set_at(absl::ToUnixMicros(moment));
    } else {
      request.set_known_at(absl::ToUnixMicros(moment));
    }
  }
  return absl::OkStatus();
}

bool HasAbsolutePath(const v1::QueryRequest& request) {
  return request.cypher().find("'/") != std::string::npos ||
         request.cypher().find("\"/") != std::string::npos ||
         std::ranges::any_of(request.parameters().entries(),
                             [](const v1::QueryValue::Entry& entry) {
                               return entry.value().text().starts_with('/');
                             });
}

absl::StatusOr<Answer> RunQuery(ToolCall& call) {
  v1::QueryRequest request;
  request.set_cypher(call.arguments().String("cypher"));
  if (call.arguments().Has("params")) {
    ASSIGN_OR_RETURN(const Json parameters, ParseJson(call.arguments().String("params")));
    RETURN_IF_ERROR(ToMessage(parameters, 0, *request.mutable_parameters()));
  }
  ASSIGN_OR_RETURN(const Snapshot snapshot, call.Resolve());
  *request.mutable_context() = snapshot.context;
  request.set_snapshot(snapshot.id);
  RETURN_IF_ERROR(SetMoment(call, request));
  if (!call.needs_all_items()) request.set_max_rows(call.max_tokens() / kLeastTokensPerRow);
  request.set_brief_nodes(!call.needs_data());
  v1::QueryService::Stub stub(call.backends().graph);
  ASSIGN_OR_RETURN(v1::QueryResponse response,
                   rpc::Call(call.scope(), stub, &v1::QueryService::Stub::Query, request));
  return RenderRows(std::move(response),
                    HasAbsolutePath(request) ? "paths are relative to the repository" : "");
}

}  // namespace

Tool QueryTool() {
  return {
      .name = "query",
      .title = "Query",
      .description =
          "Read-only Cypher. Nodes: File, Function, Class, Interface, Variable, Type, Component, "
          "Package (name, filePath, startLine), Entity (text, type). Edges: CONTAINS, CALLS, "
          "REFERENCES, IMPORTS, EXTENDS, IMPLEMENTS, ABOUT, RELATES_TO. More: CALL db.schema()",
      .parameters = {{.name = "cypher", .required = true, .aliases = {"query"}},
                     {.name = "params", .type = ParameterType::kObject, .aliases = {"parameters"}},
                     {.name = "repo"},
                     {.name = "rev"},
                     {.name = "at"},
                     {.name = "knownAt", .aliases = {"known_at"}}},
      .run = RunQuery};
}

}  // namespace codelore::mcp
