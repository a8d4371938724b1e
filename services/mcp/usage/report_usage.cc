#include "services/mcp/usage/report_usage.h"

#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "lib/rpc/client.h"
#include "lib/text/tokens.h"
#include "proto/v1/usage.grpc.pb.h"

namespace codelore::mcp {
namespace {

constexpr absl::Duration kTimeout = absl::Seconds(1);
constexpr int kBusyCalls = 50;
constexpr int kMaxBatchCalls = 500;
constexpr absl::Duration kBatchDelay = absl::Milliseconds(500);
constexpr size_t kMaxCitedPaths = 1000;
constexpr size_t kMaxPathBytes = 1024;

// Answers cite "path:line". A path may hold spaces, so all that precedes the first number of a line
// is offered too. The graph service knows which of these are files.
void AddCitedPaths(std::string_view text, v1::RecordUsageRequest& request) {
  absl::flat_hash_set<std::string_view> seen;
  const auto offer = [&](std::string_view path) {
    if (path.empty() || path.size() > kMaxPathBytes || seen.size() == kMaxCitedPaths) return;
    if (seen.insert(path).second) request.add_cited_paths(path);
  };
  for (std::string_view rest : absl::StrSplit(text, '\n')) {
    bool is_first = true;
    for (size_t colon = rest.find(':'); colon != std::string_view::npos; colon = rest.find(':')) {
      const std::string_view before = rest.substr(0, colon);
      rest.remove_prefix(colon + 1);
      if (rest.empty() || !absl::ascii_isdigit(rest.front())) continue;
      offer(before.substr(before.rfind(' ') + 1));
      if (std::exchange(is_first, false)) offer(absl::StripLeadingAsciiWhitespace(before));
    }
  }
}

void Send(const Backends& backends, const rpc::CallScope& scope,
          const v1::RecordUsageRequest& request) {
  using Stub = v1::UsageService::Stub;
  Stub usage(backends.graph);
  rpc::Call(scope, usage, &Stub::RecordUsage, request, kTimeout).IgnoreError();
}

}  // namespace

UsageReporter::~UsageReporter() {
  const absl::MutexLock lock(mutex_);
  stopping_ = true;
}

void UsageReporter::Report(std::string_view tool, const ToolResult& result, const Caller& caller,
                           const rpc::CallScope& scope) {
  if (result.progress.has_value()) return;
  v1::RecordUsageRequest request;
  *request.mutable_context()->mutable_rights() = caller.rights;
  request.mutable_context()->set_repository(result.repository);
  if (result.repository.empty()) {
    const absl::StatusOr<Snapshot> own =
        ToolCall(backends_, caller, scope, Arguments(), std::nullopt).Identify();
    if (!own.ok()) return;
    *request.mutable_context() = own->context;
  }
  request.set_tool(tool);
  request.set_failed(result.code != absl::StatusCode::kOk);
  request.set_tokens(EstimateTokens(result.text));
  request.set_snapshot(result.snapshot);
  if (!result.snapshot.empty()) AddCitedPaths(result.text, request);
  if (!backends_.is_shared() || !PutOff(request)) Send(backends_, scope, request);
}

bool UsageReporter::PutOff(v1::RecordUsageRequest& call) {
  const int64_t second = absl::ToUnixSeconds(absl::Now());
  const absl::MutexLock lock(mutex_);
  if (second != second_) {
    was_busy_ = second == second_ + 1 && calls_in_second_ > kBusyCalls;
    second_ = second;
    calls_in_second_ = 0;
  }
  if (++calls_in_second_ <= kBusyCalls && !was_busy_) return false;
  v1::RecordUsageRequest& batch = batches_[call.context().repository()];
  if (batch.more_size() == kMaxBatchCalls) return false;
  (batch.has_context() ? *batch.add_more() : batch) = std::move(call);
  if (!sender_.joinable()) sender_ = std::jthread([this] { SendUntilStopped(); });
  return true;
}

void UsageReporter::SendUntilStopped() {
  for (bool is_last = false; !is_last;) {
    std::map<std::string, v1::RecordUsageRequest> batches;
    {
      const absl::MutexLock lock(mutex_);
      is_last = mutex_.AwaitWithTimeout(absl::Condition(&stopping_), kBatchDelay);
      batches.swap(batches_);
    }
    for (const auto& [repository, batch] : batches) Send(backends_, {}, batch);
  }
}

}  // namespace codelore::mcp
