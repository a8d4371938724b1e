#include "services/mcp/transport/mirrored_headers.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "nlohmann/json.hpp"
#include "services/mcp/protocol/revisions.h"

namespace codelore::web {
namespace {

using mcp::Json;
using mcp::MemberOf;
using mcp::RpcError;

constexpr std::string_view kRevisionHeader = "mcp-protocol-version";

// A name that a header cannot hold travels as "=?base64?...?=".
std::string Decoded(std::string_view value) {
  std::string_view inner = value;
  std::string decoded;
  return absl::ConsumePrefix(&inner, "=?base64?") && absl::ConsumeSuffix(&inner, "?=") &&
                 absl::Base64Unescape(inner, &decoded)
             ? decoded
             : std::string(value);
}

std::optional<RpcError> Compare(const Fields& headers, std::string_view name,
                                const std::string& in_body) {
  const std::string_view value = ValueOf(headers, absl::AsciiStrToLower(name));
  if ((name == "Mcp-Name" ? Decoded(value) : std::string(value)) == in_body) return std::nullopt;
  return RpcError{mcp::ErrorCode::kHeaderMismatch,
                  absl::StrCat("Header mismatch: ", name, " is ",
                               value.empty() ? "missing" : mcp::Quoted(value),
                               ", and the body has ", mcp::Quoted(in_body))};
}

}  // namespace

bool IsStateless(const Fields& headers, const Json& message) {
  const std::string_view revision = ValueOf(headers, kRevisionHeader);
  const Json& params = MemberOf(message, "params");
  // A client may probe with the new revision, and keep its header when it falls back.
  if (MemberOf(message, "method") == "initialize") {
    return mcp::RevisionInMeta(params) != nullptr && mcp::NegotiateRevision(revision) != revision &&
           !revision.empty();
  }
  const auto* method = MemberOf(message, "method").get_ptr<const std::string*>();
  return (method != nullptr && mcp::EraOf(*method, params) == mcp::Era::kStateless) ||
         (!mcp::CheckRevision(revision) && mcp::NegotiateRevision(revision) != revision);
}

std::string_view AgreedRevision(const Fields& headers) {
  const std::string_view revision = ValueOf(headers, kRevisionHeader);
  // The header came with 2025-06-18.
  return mcp::NegotiateRevision(revision.empty() ? "2025-03-26" : revision);
}

std::optional<RpcError> CheckMirroredHeaders(const Fields& headers, const Json& message) {
  const bool is_request = message.contains("id") && !mcp::CheckEnvelope(message);
  if (!is_request || !IsStateless(headers, message)) {
    const std::string_view revision = ValueOf(headers, kRevisionHeader);
    if (revision.empty() || MemberOf(message, "method") == "initialize") return std::nullopt;
    return mcp::CheckRevision(revision);
  }
  const Json& params = MemberOf(message, "params");
  if (const std::string* revision = mcp::RevisionInMeta(params)) {
    if (auto error = Compare(headers, "MCP-Protocol-Version", *revision)) return error;
  }
  if (auto error = mcp::CheckStatelessMeta(params)) return error;
  const auto& method = MemberOf(message, "method").get_ref<const std::string&>();
  if (auto error = Compare(headers, "Mcp-Method", method)) return error;
  if (method == "initialize") {
    return RpcError{mcp::ErrorCode::kMethodNotFound,
                    "Method not found: this revision has no \"initialize\""};
  }
  const auto* name = MemberOf(params, "name").get_ptr<const std::string*>();
  if (method != "tools/call" || name == nullptr) return std::nullopt;
  return Compare(headers, "Mcp-Name", *name);
}

}  // namespace codelore::web
