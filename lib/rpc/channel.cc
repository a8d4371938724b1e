#include "lib/rpc/channel.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "grpcpp/channel.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/support/channel_arguments.h"
#include "grpcpp/support/client_interceptor.h"
#include "lib/rpc/credentials.h"
#include "lib/rpc/setup.h"
#include "lib/status/macros.h"

namespace codelore::rpc {
namespace {

namespace experimental = grpc::experimental;
using Metadata = std::map<std::string, std::string>;

class MetadataAdder final : public experimental::Interceptor {
 public:
  explicit MetadataAdder(const Metadata& metadata) : metadata_(metadata) {}

  void Intercept(experimental::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(
            experimental::InterceptionHookPoints::PRE_SEND_INITIAL_METADATA)) {
      batch->GetSendInitialMetadata()->insert(metadata_.begin(), metadata_.end());
    }
    batch->Proceed();
  }

 private:
  const Metadata& metadata_;
};

class MetadataAdders final : public experimental::ClientInterceptorFactoryInterface {
 public:
  explicit MetadataAdders(Metadata metadata) : metadata_(std::move(metadata)) {}

  experimental::Interceptor* CreateClientInterceptor(experimental::ClientRpcInfo*) override {
    return new MetadataAdder(metadata_);
  }

 private:
  const Metadata metadata_;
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
  grpc::ChannelArguments arguments = ChannelLimits();
  arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 400);
  // Despite its name, the time that one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kKeepaliveMilliseconds);
  // A pod that restarts has a new address.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 500);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveMilliseconds);
  arguments.SetInt("grpc.http2.ping_timeout_ms", kKeepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, options.use_proxy ? 1 : 0);
  std::vector<std::unique_ptr<experimental::ClientInterceptorFactoryInterface>> interceptors;
  if (!options.metadata.empty()) {
    interceptors.push_back(std::make_unique<MetadataAdders>(options.metadata));
  }
  return experimental::CreateCustomChannelWithInterceptors(
      absl::StrCat("dns:///", options.address), credentials, arguments, std::move(interceptors));
}

bool IsConnected(grpc::Channel& channel) {
  return channel.GetState(/*try_to_connect=*/true) == GRPC_CHANNEL_READY;
}

}  // namespace codelore::rpc
