#include "lib/rpc/server.h"

#include <fcntl.h>

#include <chrono>
#include <utility>

#include "absl/base/call_once.h"
#include "absl/container/node_hash_map.h"
#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "grpcpp/create_channel_posix.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "grpcpp/support/server_interceptor.h"
#include "lib/metrics/metrics.h"
#include "lib/rpc/limits.h"

namespace codelore::rpc {
namespace {

namespace experimental = grpc::experimental;

// A thread that finds this many others waiting for calls ends. With gRPC's default of two, nested
// calls would start and end a thread for each question.
constexpr int kMaxIdleThreads = 8;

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

class MetricsInterceptor final : public experimental::Interceptor {
 public:
  explicit MetricsInterceptor(const MethodMetrics* metrics) : metrics_(metrics) {}

  void Intercept(experimental::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(experimental::InterceptionHookPoints::PRE_SEND_STATUS)) {
      metrics_->Record(static_cast<absl::StatusCode>(batch->GetSendStatus().error_code()),
                       absl::Now() - start_);
    }
    batch->Proceed();
  }

 private:
  const MethodMetrics* metrics_;
  absl::Time start_ = absl::Now();
};

class MetricsInterceptorFactory final : public experimental::ServerInterceptorFactoryInterface {
 public:
  experimental::Interceptor* CreateServerInterceptor(experimental::ServerRpcInfo* call) override {
    // A caller chooses the name of an unknown method, so those are not told apart.
    const std::string_view method = call->method() != nullptr ? call->method() : "";
    const std::string name(method.starts_with("/codelore.") ? method.substr(1) : "other");
    absl::MutexLock lock(mutex_);
    return new MetricsInterceptor(&methods_.try_emplace(name, name).first->second);
  }

 private:
  absl::Mutex mutex_;
  absl::node_hash_map<std::string, MethodMetrics> methods_ ABSL_GUARDED_BY(mutex_);
};

grpc::ChannelArguments ChannelLimits() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetMaxSendMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  return arguments;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  static absl::once_flag plugins;
  absl::call_once(plugins, [] {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  });

  grpc::ServerBuilder builder;
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.SetMaxSendMessageSize(kMaxMessageBytes);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kMaxIdleThreads);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  std::vector<std::unique_ptr<experimental::ServerInterceptorFactoryInterface>> interceptors;
  interceptors.push_back(std::make_unique<MetricsInterceptorFactory>());
  builder.experimental().SetInterceptorCreators(std::move(interceptors));
  for (grpc::Service* service : options.services) builder.RegisterService(service);
  if (!options.address.empty()) {
    builder.AddListeningPort(options.address, grpc::InsecureServerCredentials());
  }

  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server == nullptr) {
    return absl::UnavailableError(absl::StrCat("cannot listen on ", options.address));
  }
  for (const std::string& name : options.health_names) {
    server->GetHealthCheckService()->SetServingStatus(name, true);
  }
  return absl::WrapUnique(new Server(std::move(server)));
}

Server::Server(std::unique_ptr<grpc::Server> server) : server_(std::move(server)) {}

Server::~Server() { Shutdown(absl::ZeroDuration()); }

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  return server_->InProcessChannel(ChannelLimits());
}

void Server::Shutdown(absl::Duration grace) {
  server_->Shutdown(std::chrono::system_clock::now() + absl::ToChronoMicroseconds(grace));
}

std::shared_ptr<grpc::Channel> ChannelOverSocket(int socket) {
  fcntl(socket, F_SETFL, fcntl(socket, F_GETFL) | O_NONBLOCK);
  return grpc::CreateCustomInsecureChannelFromFd("localhost", socket, ChannelLimits());
}

}  // namespace codelore::rpc
