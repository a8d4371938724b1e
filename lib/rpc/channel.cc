#include "lib/rpc/channel.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "grpcpp/channel.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/impl/client_unary_call.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/channel_arguments.h"
#include "grpcpp/support/client_interceptor.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/credentials.h"
#include "lib/rpc/setup.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"

namespace codelore::rpc {
namespace {

namespace experimental = grpc::experimental;
using Hook = experimental::InterceptionHookPoints;

// No server has it, so UNIMPLEMENTED shows that the call got past the credentials.
constexpr const char* kProbeMethod = "/probe.Probe/Probe";

class Interceptor final : public experimental::Interceptor {
 public:
  Interceptor(const ChannelOptions& options, experimental::ClientRpcInfo& call)
      : options_(options), call_(call), probes_(std::string_view(call.method()) == kProbeMethod) {}

  void Intercept(experimental::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(Hook::PRE_SEND_INITIAL_METADATA)) {
      batch->GetSendInitialMetadata()->insert(options_.metadata.begin(), options_.metadata.end());
    }
    if (batch->QueryInterceptionHookPoint(Hook::POST_RECV_STATUS) && !probes_ &&
        !options_.inner_service.empty() && DidNotArrive(*batch->GetRecvStatus())) {
      *batch->GetRecvStatus() = ToGrpc(Unreachable(options_.inner_service));
    }
    batch->Proceed();
  }

 private:
  bool DidNotArrive(const grpc::Status& status) const {
    if (status.error_code() == grpc::UNAUTHENTICATED) return status.error_message() == kNoSecret;
    return status.error_code() == grpc::UNAVAILABLE &&
           call_.channel()->GetState(/*try_to_connect=*/false) != GRPC_CHANNEL_READY;
  }

  const ChannelOptions& options_;
  experimental::ClientRpcInfo& call_;
  const bool probes_;
};

class InterceptorFactory final : public experimental::ClientInterceptorFactoryInterface {
 public:
  explicit InterceptorFactory(ChannelOptions options) : options_(std::move(options)) {}

  experimental::Interceptor* CreateClientInterceptor(experimental::ClientRpcInfo* call) override {
    return new Interceptor(options_, *call);
  }

 private:
  const ChannelOptions options_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::Channel>> Connect(const ChannelOptions& options) {
  for (const auto& [key, value] : options.metadata) {
    // gRPC would abort the process.
    if (!std::ranges::all_of(value, absl::ascii_isprint)) {
      return absl::InvalidArgumentError(absl::StrCat("the ", key, " is not printable ASCII"));
    }
  }
  InitializeGrpc();
  ASSIGN_OR_RETURN(const auto credentials, MakeChannelCredentials(options.tls));
  const int patience = absl::ToInt64Milliseconds(options.patience);
  grpc::ChannelArguments arguments = ChannelLimits();
  arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 400);
  // Despite its name, the time that one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, patience);
  // A pod that restarts has a new address.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 500);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 2000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, patience);
  arguments.SetInt("grpc.http2.ping_timeout_ms", patience);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, options.use_proxy ? 1 : 0);
  std::vector<std::unique_ptr<experimental::ClientInterceptorFactoryInterface>> interceptors;
  interceptors.push_back(std::make_unique<InterceptorFactory>(options));
  const char* scheme = absl::StrContains(options.address, ',') ? "ipv4:" : "dns:///";
  return experimental::CreateCustomChannelWithInterceptors(
      absl::StrCat(scheme, options.address), credentials, arguments, std::move(interceptors));
}

bool IsConnected(grpc::Channel& channel) {
  return channel.GetState(/*try_to_connect=*/true) == GRPC_CHANNEL_READY;
}

absl::Status Probe(const std::shared_ptr<grpc::Channel>& channel, absl::Duration timeout) {
  const grpc::Slice nothing;
  grpc::ByteBuffer reply;
  const absl::Status status = FromGrpc(grpc::internal::BlockingUnaryCall(
      channel.get(), {kProbeMethod, grpc::internal::RpcMethod::NORMAL_RPC},
      CallScope().NewContext(timeout).get(), grpc::ByteBuffer(&nothing, 1), &reply));
  return absl::IsUnimplemented(status) ? absl::OkStatus() : status;
}

absl::Status Unreachable(std::string_view service) {
  return absl::UnavailableError(absl::StrCat("the ", service, " service cannot be reached"));
}

}  // namespace codelore::rpc
