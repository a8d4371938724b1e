#include "lib/rpc/activity.h"

#include <string>
#include <string_view>

#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "grpcpp/support/server_interceptor.h"
#include "lib/metrics/metrics.h"

namespace codelore::rpc {
namespace {

namespace experimental = grpc::experimental;

class MethodMetrics {
 public:
  explicit MethodMetrics(const std::string& method)
      : method_(method),
        seconds_("codelore_rpc_seconds", "Time to serve a call.", {{"method", method}}),
        successes_(CallsEndingIn(absl::StatusCode::kOk)) {}

  void Record(absl::StatusCode code, absl::Duration elapsed) const {
    seconds_.Observe(elapsed);
    (code == absl::StatusCode::kOk ? successes_ : CallsEndingIn(code)).Add();
  }

 private:
  metrics::Counter CallsEndingIn(absl::StatusCode code) const {
    return {"codelore_rpc_calls_total",
            "Calls served, by their status.",
            {{"method", method_}, {"code", absl::StatusCodeToString(code)}}};
  }

  std::string method_;
  metrics::Timer seconds_;
  metrics::Counter successes_;
};

// Lives as long as its call.
class Interceptor final : public experimental::Interceptor {
 public:
  Interceptor(const MethodMetrics& metrics, Activity& activity)
      : metrics_(metrics), activity_(activity) {
    activity_.CountCalls(+1);
  }
  ~Interceptor() override { activity_.CountCalls(-1); }

  void Intercept(experimental::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(experimental::InterceptionHookPoints::PRE_SEND_STATUS)) {
      metrics_.Record(static_cast<absl::StatusCode>(batch->GetSendStatus().error_code()),
                      absl::Now() - start_);
    }
    batch->Proceed();
  }

 private:
  const MethodMetrics& metrics_;
  Activity& activity_;
  const absl::Time start_ = absl::Now();
};

class InterceptorFactory final : public experimental::ServerInterceptorFactoryInterface {
 public:
  explicit InterceptorFactory(Activity& activity) : activity_(activity) {}

  experimental::Interceptor* CreateServerInterceptor(experimental::ServerRpcInfo* call) override {
    const std::string_view method = call->method() != nullptr ? call->method() : "";
    if (!method.starts_with("/codelore.")) return nullptr;
    const std::string name(method.substr(1));
    absl::MutexLock lock(mutex_);
    return new Interceptor(methods_.try_emplace(name, name).first->second, activity_);
  }

 private:
  Activity& activity_;
  absl::Mutex mutex_;
  absl::node_hash_map<std::string, MethodMetrics> methods_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<experimental::ServerInterceptorFactoryInterface>
Activity::MakeInterceptorFactory() {
  return std::make_unique<InterceptorFactory>(*this);
}

void Activity::CountCalls(int change) {
  absl::MutexLock lock(mutex_);
  running_ += change;
  last_change_ = absl::Now();
}

absl::Duration Activity::IdleFor() const {
  absl::MutexLock lock(mutex_);
  return running_ > 0 ? absl::ZeroDuration() : absl::Now() - last_change_;
}

}  // namespace codelore::rpc
