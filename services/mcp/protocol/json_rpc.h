// JSON-RPC 2.0 envelopes, with the restriction of MCP that an id is a string or an integer.
#ifndef CODELORE_SERVICES_MCP_PROTOCOL_JSON_RPC_H_
#define CODELORE_SERVICES_MCP_PROTOCOL_JSON_RPC_H_

#include <optional>
#include <string>
#include <string_view>

#include "services/mcp/json/json.h"

namespace codelore::mcp {

enum class ErrorCode {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kHeaderMismatch = -32020,
  kUnsupportedProtocolVersion = -32022,
};

struct RpcError {
  ErrorCode code;
  std::string message;
  // JSON text, if any.
  std::string data;
};

// Ids are kept as JSON text. This one answers a message whose id cannot be read.
inline constexpr std::string_view kNullId = "null";

// The member of an object; null if `object` lacks it or is no object.
const Json& MemberOf(const Json& object, std::string_view name);

// The text of a valid id, or else kNullId.
std::string IdText(const Json& id);

// Whether a message is a response, which is never answered.
bool IsResponse(const Json& message);

// Why a message is neither a request nor a notification; nothing if it is one.
std::optional<RpcError> CheckEnvelope(const Json& message);

std::string ResultReply(std::string_view id, const Json& result);
std::string ErrorReply(std::string_view id, const RpcError& error);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_PROTOCOL_JSON_RPC_H_
