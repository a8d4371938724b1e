#include "services/mcp/transport/streamable_http.h"

#include <atomic>
#include <chrono>
#include <future>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"
#include "lib/rpc/request_id.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/site/caller.h"
#include "services/mcp/tools/tool_sets.h"
#include "services/mcp/transport/gateway_toolbox.h"
#include "services/mcp/transport/mirrored_headers.h"

namespace codelore::web {
namespace {

using mcp::ErrorCode;
using mcp::Json;
using mcp::MemberOf;

constexpr std::string_view kEventStream = "text/event-stream";
constexpr std::chrono::milliseconds kWatchInterval(100);
// Progress is sent after so many of those.
constexpr int kWatchesPerReport = 10;

// The calls that a `notifications/cancelled` of the earlier era can name. A session's id only tells
// one person's agents apart, which all count their requests from 0.
class RunningCalls {
 public:
  // The principal, the session's id and the request's.
  using Key = std::tuple<std::string, std::string, std::string>;
  using Entry = std::multimap<Key, std::atomic<bool>*>::iterator;

  Entry Add(Key key, std::atomic<bool>& cancelled) {
    absl::MutexLock lock(mutex_);
    return calls_.emplace(std::move(key), &cancelled);
  }
  void Remove(Entry entry) {
    absl::MutexLock lock(mutex_);
    calls_.erase(entry);
  }
  void Cancel(const Key& key) {
    absl::MutexLock lock(mutex_);
    for (auto [call, end] = calls_.equal_range(key); call != end; ++call) *call->second = true;
  }

 private:
  absl::Mutex mutex_;
  std::multimap<Key, std::atomic<bool>*> calls_ ABSL_GUARDED_BY(mutex_);
};

Response ErrorAnswer(std::string_view id, const mcp::RpcError& error) {
  return JsonResponse(mcp::ErrorReply(id, error),
                      error.code == ErrorCode::kMethodNotFound ? 404 : 400);
}

std::string Event(std::string_view json) {
  return absl::StrCat("event: message\ndata: ", json, "\n\n");
}

// One POST, until its reply is sent.
class Post : public std::enable_shared_from_this<Post> {
 public:
  Post(const SiteOptions& site, const Request& request, std::vector<const mcp::Tool*> listed,
       Json message, RunningCalls& running, RunningCalls::Key key)
      : site_(site),
        request_(request),
        message_(std::move(message)),
        running_(running),
        entry_(running.Add(std::move(key), cancelled_)),
        reports_(mcp::IdText(ProgressToken()) != mcp::kNullId &&
                 absl::StrContains(ValueOf(request.headers, "accept"), kEventStream)),
        // A call that reports runs on a thread of its own, while the request's watches the caller.
        toolbox_(site, request, std::move(listed),
                 [this] { return cancelled_ || (!reports_ && request_.abandoned()); }),
        session_(toolbox_, AgreedRevision(request.headers)) {}

  ~Post() {
    cancelled_ = true;
    if (reply_.valid()) reply_.wait();
    running_.Remove(entry_);
  }

  Response Answer() {
    mcp::PendingReply pending = session_.AcceptParsed(message_);
    if (!pending.may_block) return Complete(pending.finish(), pending.error);
    if (!reports_) return Complete(pending.finish());
    reply_ = std::async(std::launch::async, std::move(pending.finish));
    // A quick reply goes as plain JSON, and a quick refusal under its own status.
    if (AwaitReply()) return Complete(reply_.get());
    return {.content_type = std::string(kEventStream),
            .headers = {{"X-Accel-Buffering", "no"}},
            .stream = [self = shared_from_this()](Send send) { self->Stream(send); }};
  }

 private:
  const Json& Parameter(std::string_view name) const {
    return MemberOf(MemberOf(message_, "params"), name);
  }
  const Json& ProgressToken() const { return MemberOf(Parameter("_meta"), "progressToken"); }

  Response Complete(std::string reply, std::optional<ErrorCode> error = std::nullopt) const {
    // Part of a batch may have been done, so it must not be repeated as a whole.
    if (!toolbox_.refusal().ok() && !message_.is_array()) {
      return Caller(site_, request_).Refuse(toolbox_.refusal());
    }
    if (reply.empty() && message_.contains("id") && message_.contains("method")) {
      return {.content_type = std::string(kEventStream), .body = ": cancelled\n\n"};
    }
    if (reply.empty()) return {.status = 202};
    Response response = JsonResponse(std::move(reply));
    if (error == ErrorCode::kInvalidRequest) response.status = 400;
    if (error == ErrorCode::kMethodNotFound && IsStateless(request_.headers, message_)) {
      response.status = 404;
    }
    if (!error.has_value() && MemberOf(message_, "method") == "initialize") {
      response.headers.emplace_back("Mcp-Session-Id", rpc::NewRequestId() + rpc::NewRequestId());
    }
    return response;
  }

  // False if it is time for a report.
  bool AwaitReply() {
    for (int i = 0; i < kWatchesPerReport; ++i) {
      if (reply_.wait_for(kWatchInterval) == std::future_status::ready) return true;
      if (request_.abandoned()) cancelled_ = true;
    }
    return false;
  }

  // Progress must grow, and indexing counts its files anew in each phase. So it counts reports.
  void Stream(Send send) {
    Json report = {{"jsonrpc", "2.0"}, {"method", "notifications/progress"}};
    report["params"]["progressToken"] = ProgressToken();
    int count = 0;
    do {
      report["params"]["progress"] = ++count;
      report["params"]["message"] = toolbox_.DescribeWait(Parameter("arguments"));
      if (cancelled_ || !send(Event(mcp::DumpJson(report)))) return;
    } while (!AwaitReply());
    if (const std::string reply = reply_.get(); !reply.empty()) send(Event(reply));
  }

  const SiteOptions& site_;
  const Request& request_;
  const Json message_;
  std::atomic<bool> cancelled_ = false;
  RunningCalls& running_;
  const RunningCalls::Entry entry_;
  const bool reports_;
  GatewayToolbox toolbox_;
  mcp::Session session_;
  std::future<std::string> reply_;
};

absl::StatusOr<std::vector<const mcp::Tool*>> ListedTools(const SiteOptions& site,
                                                          const Request& request) {
  const std::vector<std::string> sets =
      absl::StrSplit(ValueOf(request.query, "tools"), ',', absl::SkipEmpty());
  return mcp::ToolsOfSets(sets.empty() ? site.tool_sets : sets);
}

Response Serve(const SiteOptions& site, RunningCalls& running, const Request& request) {
  const Caller caller(site, request);
  const absl::StatusOr<std::string> principal = caller.Authenticate();
  if (!principal.ok()) return caller.Refuse(principal.status());
  // There is no stream of the server's own to GET, and no session to DELETE.
  if (request.method != "POST") return WrongMethod("POST");
  if (!HasJsonBody(request)) return NotJson();
  auto listed = ListedTools(site, request);
  if (!listed.ok()) return ErrorResponse(listed.status());

  absl::StatusOr<Json> message = mcp::ParseJson(request.body);
  if (!message.ok()) {
    const bool too_large = absl::IsResourceExhausted(message.status());
    Response refusal =
        ErrorAnswer(mcp::kNullId, {too_large ? ErrorCode::kInvalidRequest : ErrorCode::kParseError,
                                   std::string(message.status().message())});
    if (too_large) refusal.status = 413;
    return refusal;
  }
  const std::string id = mcp::IdText(MemberOf(*message, "id"));
  if (const auto error = CheckMirroredHeaders(request.headers, *message)) {
    return ErrorAnswer(id, *error);
  }
  const std::string session(ValueOf(request.headers, "mcp-session-id"));
  if (!session.empty() && MemberOf(*message, "method") == "notifications/cancelled") {
    const Json& target = MemberOf(MemberOf(*message, "params"), "requestId");
    if (!target.is_null()) running.Cancel({*principal, session, mcp::IdText(target)});
  }
  return std::make_shared<Post>(site, request, *std::move(listed), *std::move(message), running,
                                RunningCalls::Key(*principal, session, id))
      ->Answer();
}

}  // namespace

absl::StatusOr<Handler> MakeMcpEndpoint(const SiteOptions& site) {
  RETURN_IF_ERROR(mcp::ToolsOfSets(site.tool_sets).status());
  return [&site, running = std::make_shared<RunningCalls>()](const Request& request) {
    return Serve(site, *running, request);
  };
}

}  // namespace codelore::web
