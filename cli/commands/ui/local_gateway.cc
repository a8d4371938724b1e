#include "cli/commands/ui/local_gateway.h"

#include "lib/rpc/server.h"
#include "lib/status/macros.h"
#include "services/mcp/gateway/gateway.h"

namespace codelore::cli {

// Destroyed in the opposite order, so the server ends before its services.
struct LocalGateway::Instance {
  Channel host;
  std::unique_ptr<mcp::Gateway> gateway;
  std::unique_ptr<rpc::Server> server;
  Channel channel;
};

absl::Status LocalGateway::Run(web::ChannelWork work) {
  return connector_.Run([&](const Channel& host) -> absl::Status {
    ASSIGN_OR_RETURN(const std::shared_ptr<Instance> instance, InstanceFor(host));
    return work(instance->channel);
  });
}

absl::Status LocalGateway::Check() {
  return connector_.Run([&](const Channel& host) -> absl::Status {
    RETURN_IF_ERROR(InstanceFor(host).status());
    return DescribeHost(host).status();
  });
}

absl::StatusOr<std::string> LocalGateway::Authenticate(std::string_view authorization) {
  absl::MutexLock lock(mutex_);
  return current_->gateway->Authenticate(authorization);
}

absl::StatusOr<std::shared_ptr<LocalGateway::Instance>> LocalGateway::InstanceFor(
    const Channel& host) {
  absl::MutexLock lock(mutex_);
  if (current_ != nullptr && current_->host == host) return current_;
  auto instance = std::make_shared<Instance>(host);
  ASSIGN_OR_RETURN(instance->gateway,
                   mcp::Gateway::Create({host, host, host, host},
                                        {.authentication = mcp::Authentication::kLocalOwner,
                                         .admin_token = token_}));
  ASSIGN_OR_RETURN(instance->server,
                   rpc::Server::Start({.services = instance->gateway->services()}));
  instance->channel = instance->server->InProcessChannel();
  current_ = instance;
  return instance;
}

}  // namespace codelore::cli
