#include "lib/rpc/activity.h"

#include <string>
#include <string_view>
#include <utility>

#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "grpcpp/support/server_interceptor.h"
#include "lib/logging/logging.h"
#include "lib/rpc/request_id.h"

namespace codelore::rpc {
namespace {

namespace experimental = grpc::experimental;
using Hook = experimental::InterceptionHookPoints;

// A caller's mistakes are no concern of the operator's.
absl::LogSeverity SeverityOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  if (code == kInternal || code == kDataLoss || code == kUnknown) return absl::LogSeverity::kError;
  if (code == kUnavailable || code == kResourceExhausted || code == kDeadlineExceeded) {
    return absl::LogSeverity::kWarning;
  }
  return absl::LogSeverity::kInfo;
}

class Method {
 public:
  Method(std::string server, std::string method)
      : server_(std::move(server)),
        method_(std::move(method)),
        quiet_(server_ == "router" || method_.starts_with("codelore.v1.ClusterService/")),
        seconds_(absl::StrCat("codelore_", server_, "_seconds"), "Time to serve a call.",
                 {{"method", method_}}),
        successes_(CallsEndingIn(absl::StatusCode::kOk)) {}

  void Record(const grpc::Status& status, absl::Duration elapsed, std::string_view id,
              bool came_with_id) const {
    const auto code = static_cast<absl::StatusCode>(status.error_code());
    seconds_.Observe(elapsed);
    (status.ok() ? successes_ : CallsEndingIn(code)).Add();
    // Between services, a call without an id is background work such as a poll.
    const bool routine = quiet_ || (!came_with_id && server_ == "rpc");
    const absl::LogSeverity severity = SeverityOf(code);
    if ((routine && severity == absl::LogSeverity::kInfo) || !logging::Enabled(severity)) return;
    logging::Write(severity, status.ok() ? "served" : status.error_message(),
                   {{"request_id", id},
                    {"server", server_},
                    {"method", method_},
                    {"code", absl::StatusCodeToString(code)},
                    {"ms", static_cast<double>(absl::ToInt64Microseconds(elapsed)) / 1000}});
  }

 private:
  metrics::Counter CallsEndingIn(absl::StatusCode code) const {
    return {absl::StrCat("codelore_", server_, "_calls_total"),
            "Calls served, by their status.",
            {{"method", method_}, {"code", absl::StatusCodeToString(code)}}};
  }

  std::string server_;
  std::string method_;
  // A router's calls are logged by the shard that serves them, and its polls are of no interest.
  bool quiet_;
  metrics::Timer seconds_;
  metrics::Counter successes_;
};

// Lives as long as its call.
class Interceptor final : public experimental::Interceptor {
 public:
  Interceptor(const Method& method, Activity& activity) : method_(method), activity_(activity) {
    activity_.CountCalls(+1);
  }
  ~Interceptor() override { activity_.CountCalls(-1); }

  void Intercept(experimental::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(Hook::POST_RECV_INITIAL_METADATA) &&
        logging::Enabled(absl::LogSeverity::kError)) {
      AdoptRequestId(*batch->GetRecvInitialMetadata());
    }
    if (batch->QueryInterceptionHookPoint(Hook::PRE_SEND_STATUS)) {
      method_.Record(batch->GetSendStatus(), absl::Now() - start_, id_, came_with_id_);
    }
    batch->Proceed();
  }

 private:
  void AdoptRequestId(std::multimap<grpc::string_ref, grpc::string_ref>& metadata) {
    if (const auto given = metadata.find(kRequestIdKey); given != metadata.end()) {
      id_.assign(given->second.data(), given->second.size());
    }
    came_with_id_ = IsRequestId(id_);
    if (came_with_id_) return;
    id_ = NewRequestId();
    metadata.erase(kRequestIdKey);
    metadata.emplace(kRequestIdKey, id_);
  }

  const Method& method_;
  Activity& activity_;
  const absl::Time start_ = absl::Now();
  std::string id_;
  bool came_with_id_ = false;
};

class InterceptorFactory final : public experimental::ServerInterceptorFactoryInterface {
 public:
  InterceptorFactory(std::string server, Activity& activity)
      : server_(std::move(server)), activity_(activity) {}

  experimental::Interceptor* CreateServerInterceptor(experimental::ServerRpcInfo* call) override {
    std::string_view method = call->method() != nullptr ? call->method() : "";
    if (!method.starts_with("/codelore.")) return nullptr;
    method.remove_prefix(1);
    absl::MutexLock lock(mutex_);
    auto found = methods_.find(method);
    if (found == methods_.end()) {
      found = methods_.try_emplace(method, server_, std::string(method)).first;
    }
    return new Interceptor(found->second, activity_);
  }

 private:
  const std::string server_;
  Activity& activity_;
  absl::Mutex mutex_;
  absl::node_hash_map<std::string, Method> methods_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

Activity::Activity(const std::string& name)
    : name_(name),
      in_flight_(absl::StrCat("codelore_", name, "_in_flight"), "Calls running now.") {}

std::unique_ptr<experimental::ServerInterceptorFactoryInterface>
Activity::MakeInterceptorFactory() {
  return std::make_unique<InterceptorFactory>(name_, *this);
}

void Activity::CountCalls(int change) {
  in_flight_.Add(change);
  absl::MutexLock lock(mutex_);
  running_ += change;
  last_change_ = absl::Now();
}

absl::Duration Activity::IdleFor() const {
  absl::MutexLock lock(mutex_);
  return running_ > 0 ? absl::ZeroDuration() : absl::Now() - last_change_;
}

}  // namespace codelore::rpc
