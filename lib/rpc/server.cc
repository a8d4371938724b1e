#include "lib/rpc/server.h"

#include <fcntl.h>

#include <chrono>
#include <utility>

#include "absl/base/call_once.h"
#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "grpc/grpc.h"
#include "grpcpp/create_channel_posix.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "grpcpp/support/server_interceptor.h"
#include "lib/rpc/activity.h"
#include "lib/rpc/credentials.h"
#include "lib/rpc/current_call.h"
#include "lib/rpc/limits.h"
#include "lib/rpc/setup.h"
#include "lib/status/macros.h"

namespace codelore::rpc {
namespace {

namespace experimental = grpc::experimental;

// A thread that finds this many others waiting for calls ends. With gRPC's default of two, nested
// calls would start and end a thread for each question.
constexpr int kMaxIdleThreads = 8;
// A client that pings more often is cut off.
constexpr int kMinPingMilliseconds = 1000;
constexpr int kPingClientMilliseconds = 60'000;
constexpr int kMaxConnections = 8192;

class CurrentCallSetter final : public grpc::Server::GlobalCallbacks {
 public:
  void PreSynchronousRequest(grpc::ServerContext* context) override { SetCurrentCall(context); }
  void PostSynchronousRequest(grpc::ServerContext* /*context*/) override {
    SetCurrentCall(nullptr);
  }
};

}  // namespace

// Without a reference that is never dropped, gRPC would shut down with its last channel and start
// again for the next.
void InitializeGrpc() {
  static absl::once_flag once;
  absl::call_once(once, [] {
    grpc_init();
    grpc::Server::SetGlobalCallbacks(new CurrentCallSetter);
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  });
}

grpc::ChannelArguments ChannelLimits() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetMaxSendMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  return arguments;
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  InitializeGrpc();
  grpc::ServerBuilder builder;
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.SetMaxSendMessageSize(kMaxMessageBytes);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kMaxIdleThreads);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  std::vector<std::unique_ptr<experimental::ServerInterceptorFactoryInterface>> interceptors;
  auto activity = std::make_unique<Activity>(options.name);
  interceptors.push_back(activity->MakeInterceptorFactory());
  builder.experimental().SetInterceptorCreators(std::move(interceptors));
  for (grpc::Service* service : options.services) builder.RegisterService(service);
  if (options.max_handlers > 0 || options.max_buffered_bytes > 0) {
    grpc::ResourceQuota quota;
    if (options.max_handlers > 0) quota.SetMaxThreads(options.max_handlers + kMaxIdleThreads);
    if (options.max_buffered_bytes > 0) quota.Resize(options.max_buffered_bytes);
    builder.SetResourceQuota(quota);
  }
  int port = 0;
  if (!options.address.empty()) {
    ASSIGN_OR_RETURN(auto credentials, MakeServerCredentials(options.tls, options.secret));
    builder.AddListeningPort(options.address, std::move(credentials), &port);
    // A second server on the port must fail, and not take half of the connections.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                               kMinPingMilliseconds);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
    builder.AddChannelArgument(GRPC_ARG_MAX_ALLOWED_INCOMING_CONNECTIONS, kMaxConnections);
    // So that the calls of a client that has vanished end. One on a Unix socket cannot vanish, but
    // may be suspended.
    if (!options.address.starts_with("unix:")) {
      builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingClientMilliseconds);
    }
  }

  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server == nullptr) {
    return absl::UnavailableError(absl::StrCat("cannot listen on ", options.address));
  }
  for (const std::string& name : options.health_names) {
    server->GetHealthCheckService()->SetServingStatus(name, true);
  }
  return absl::WrapUnique(new Server(std::move(activity), std::move(server), port));
}

Server::Server(std::unique_ptr<Activity> activity, std::unique_ptr<grpc::Server> server, int port)
    : activity_(std::move(activity)), server_(std::move(server)), port_(port) {}

Server::~Server() { Shutdown(absl::ZeroDuration()); }

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  return server_->InProcessChannel(ChannelLimits());
}

void Server::SetServing(bool serving) {
  server_->GetHealthCheckService()->SetServingStatus(serving);
}

absl::Duration Server::IdleFor() const { return activity_->IdleFor(); }

void Server::Shutdown(absl::Duration grace) {
  server_->Shutdown(std::chrono::system_clock::now() + absl::ToChronoMicroseconds(grace));
}

std::shared_ptr<grpc::Channel> ChannelOverSocket(int socket) {
  InitializeGrpc();
  fcntl(socket, F_SETFL, fcntl(socket, F_GETFL) | O_NONBLOCK);
  return grpc::CreateCustomInsecureChannelFromFd("localhost", socket, ChannelLimits());
}

}  // namespace codelore::rpc
