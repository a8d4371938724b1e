#include "services/mcp/protocol/session.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"
#include "services/mcp/protocol/json_rpc.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMaxBatchMessages = 1000;

PendingReply Ready(std::string reply) {
  return {.finish = [reply = std::move(reply)] { return reply; }};
}

PendingReply NoReply() { return Ready(""); }

PendingReply Refuse(std::string_view id, const RpcError& error) {
  PendingReply reply = Ready(ErrorReply(id, error));
  reply.error = error.code;
  return reply;
}

PendingReply Refuse(std::string_view id, ErrorCode code, std::string message) {
  return Refuse(id, {code, std::move(message)});
}

PendingReply InvalidRequest(std::string_view id, std::string_view reason) {
  return Refuse(id, ErrorCode::kInvalidRequest, absl::StrCat("Invalid request: ", reason));
}

PendingReply InvalidParams(std::string_view id, std::string_view reason) {
  return Refuse(id, ErrorCode::kInvalidParams, absl::StrCat("Invalid params: ", reason));
}

std::string Succeed(std::string_view id, Json result, Era era, bool cacheable) {
  if (era == Era::kStateless) CompleteStatelessResult(result, cacheable);
  return ResultReply(id, result);
}

// The id of a message that is too large or deep to parse.
std::string IdInOutline(const JsonScanner& scanner) {
  const absl::StatusOr<Json> outline = ParseJson(scanner.outline());
  return outline.ok() ? IdText(MemberOf(*outline, "id")) : std::string(kNullId);
}

Json CallResult(ToolOutput output) {
  Json result;
  Json& content = result["content"].emplace_back();
  content["type"] = "text";
  content["text"] = std::move(output.text);
  result["isError"] = output.is_error;
  return result;
}

}  // namespace

void IncomingMessage::Append(std::string_view piece) {
  scanner_.Feed(piece);
  if (text_.size() <= kMaxJsonBytes) text_ += piece;
}

PendingReply Session::Accept(const IncomingMessage& message) {
  if (const absl::Status limits = message.scanner().CheckLimits(); !limits.ok()) {
    return InvalidRequest(IdInOutline(message.scanner()), limits.message());
  }
  if (absl::StripAsciiWhitespace(message.text()).empty()) return NoReply();
  const absl::StatusOr<Json> parsed = ParseJson(message.text());
  if (!parsed.ok()) {
    return Refuse(kNullId, ErrorCode::kParseError, std::string(parsed.status().message()));
  }
  return AcceptParsed(*parsed);
}

PendingReply Session::AcceptParsed(const Json& message) {
  return message.is_array() ? AcceptBatch(message) : AcceptOne(message);
}

PendingReply Session::AcceptBatch(const Json& batch) {
  if (!AllowsBatches(revision_)) {
    return InvalidRequest(kNullId, "only revision 2025-03-26 of MCP has batches");
  }
  if (batch.empty() || batch.size() > kMaxBatchMessages) {
    return InvalidRequest(kNullId,
                          absl::StrCat("a batch has 1 to ", kMaxBatchMessages, " messages"));
  }
  std::vector<PendingReply> parts;
  bool may_block = false;
  for (const Json& message : batch) {
    parts.push_back(
        MemberOf(message, "method") == "initialize"
            ? InvalidRequest(IdText(MemberOf(message, "id")), "initialize cannot be in a batch")
            : AcceptOne(message));
    may_block |= parts.back().may_block;
  }
  auto finish = [parts = std::move(parts)] {
    std::string replies;
    for (const PendingReply& part : parts) {
      const std::string reply = part.finish();
      if (!reply.empty()) absl::StrAppend(&replies, replies.empty() ? "[" : ",", reply);
    }
    return replies.empty() ? replies : replies + "]";
  };
  return {.finish = std::move(finish), .may_block = may_block};
}

PendingReply Session::AcceptOne(const Json& message) {
  if (IsResponse(message)) return NoReply();
  const std::string id = IdText(MemberOf(message, "id"));
  if (const auto error = CheckEnvelope(message)) return Refuse(id, *error);
  const auto& method = MemberOf(message, "method").get_ref<const std::string&>();
  const Json& params = MemberOf(message, "params");
  if (message.contains("id")) return AcceptRequest(id, method, params);
  if (method == "notifications/cancelled") Cancel(IdText(MemberOf(params, "requestId")));
  return NoReply();
}

PendingReply Session::AcceptRequest(const std::string& id, std::string_view method,
                                    const Json& params) {
  if (!params.is_object() && !params.is_null()) {
    return InvalidParams(id, "`params` must be an object, not " + Sketch(params));
  }
  const Era era = EraOf(method, params);
  if (era == Era::kStateless) {
    if (const auto error = CheckStatelessMeta(params)) return Refuse(id, *error);
  }
  if (method == "tools/call") return CallTool(id, params, era);
  if (method == "tools/list") return ListTools(id, params, era);
  if (method == "initialize") return Initialize(id, params);
  if (method == "server/discover") {
    return Ready(Succeed(id, DiscoverResult(), era, /*cacheable=*/true));
  }
  if (method == "ping" && era == Era::kHandshake) return Ready(ResultReply(id, Json::object()));
  return Refuse(id, ErrorCode::kMethodNotFound, "Method not found: " + Quoted(method));
}

PendingReply Session::Initialize(const std::string& id, const Json& params) {
  const auto* requested = MemberOf(params, "protocolVersion").get_ptr<const std::string*>();
  if (requested == nullptr) return InvalidParams(id, "`protocolVersion` must be a string");
  revision_ = NegotiateRevision(*requested);
  return Ready(ResultReply(id, InitializeResult(revision_)));
}

PendingReply Session::ListTools(const std::string& id, const Json& params, Era era) const {
  if (const Json& cursor = MemberOf(params, "cursor"); !cursor.is_null() && cursor != Json("")) {
    return InvalidParams(id, "unknown `cursor`: the list has one page");
  }
  Json result;
  result["tools"] = Json::array();
  for (const Tool* tool : toolbox_.Listed()) result["tools"].push_back(Describe(*tool));
  return Ready(Succeed(id, std::move(result), era, /*cacheable=*/true));
}

PendingReply Session::CallTool(const std::string& id, const Json& params, Era era) {
  const auto* name = MemberOf(params, "name").get_ptr<const std::string*>();
  if (name == nullptr) return InvalidParams(id, "`name` must be a string");
  if (const absl::Status exists = toolbox_.CheckExists(*name); !exists.ok()) {
    return InvalidParams(id, exists.message());
  }
  const Json& arguments = MemberOf(params, "arguments");
  if (!arguments.is_object() && !arguments.is_null()) {
    return InvalidParams(id, "`arguments` must be an object, not " + Sketch(arguments));
  }
  auto cancellation = std::make_shared<Cancellation>();
  if (absl::MutexLock lock(mutex_); !calls_.emplace(id, cancellation).second) {
    return InvalidRequest(id, "a request with this id has no reply yet");
  }
  auto finish = [this, id, era, cancellation, name = *name,
                 json = arguments.is_null() ? "" : DumpJson(arguments)]() -> std::string {
    ToolOutput output;
    if (!cancellation->cancelled()) output = toolbox_.Call(name, json, *cancellation);
    {
      absl::MutexLock lock(mutex_);
      calls_.erase(id);
    }
    if (cancellation->cancelled()) return "";
    return Succeed(id, CallResult(std::move(output)), era, /*cacheable=*/false);
  };
  return {.finish = std::move(finish), .may_block = true};
}

void Session::Cancel(const std::string& id) {
  absl::MutexLock lock(mutex_);
  if (const auto call = calls_.find(id); call != calls_.end()) call->second->Cancel();
}

void Session::CancelAll() {
  absl::MutexLock lock(mutex_);
  for (const auto& [id, cancellation] : calls_) cancellation->Cancel();
}

}  // namespace codelore::mcp
