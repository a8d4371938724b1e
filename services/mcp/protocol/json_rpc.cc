#include "services/mcp/protocol/json_rpc.h"

#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"

namespace codelore::mcp {
namespace {

RpcError Invalid(std::string_view reason) {
  return {ErrorCode::kInvalidRequest, absl::StrCat("Invalid request: ", reason)};
}

}  // namespace

const Json& MemberOf(const Json& object, std::string_view name) {
  static const absl::NoDestructor<Json> absent;
  const auto member = object.find(name);
  return member == object.end() ? *absent : *member;
}

std::string IdText(const Json& id) {
  return id.is_string() || id.is_number_integer() ? DumpJson(id) : std::string(kNullId);
}

bool IsResponse(const Json& message) {
  return !message.contains("method") && (message.contains("result") || message.contains("error"));
}

std::optional<RpcError> CheckEnvelope(const Json& message) {
  if (!message.is_object()) return Invalid("a message must be an object, not " + Sketch(message));
  if (MemberOf(message, "jsonrpc") != "2.0") return Invalid("`jsonrpc` must be \"2.0\"");
  if (!MemberOf(message, "method").is_string()) return Invalid("`method` must be a string");
  if (const Json& id = MemberOf(message, "id"); message.contains("id") && IdText(id) == kNullId) {
    return Invalid("`id` must be a string or an integer, not " + Sketch(id));
  }
  return std::nullopt;
}

std::string ResultReply(std::string_view id, const Json& result) {
  return absl::StrCat(R"({"jsonrpc":"2.0","id":)", id, R"(,"result":)", DumpJson(result), "}");
}

std::string ErrorReply(std::string_view id, const RpcError& error) {
  return absl::StrCat(R"({"jsonrpc":"2.0","id":)", id, R"(,"error":{"code":)",
                      static_cast<int>(error.code), R"(,"message":)", DumpJson(error.message),
                      error.data.empty() ? "" : R"(,"data":)", error.data, "}}");
}

}  // namespace codelore::mcp
