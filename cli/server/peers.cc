#include "cli/server/peers.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/logging/logging.h"
#include "lib/metrics/metrics.h"
#include "lib/rpc/channel.h"
#include "lib/status/macros.h"

namespace codelore::cli {
namespace {

// A router has other replicas to turn to.
constexpr absl::Duration kPatienceWithAReplica = absl::Seconds(5);

}  // namespace

absl::Status Peers::Connect(const ServerSettings& settings) {
  const InnerSettings& inner = settings.inner;
  for (const auto& [service, addresses] : inner.peers) {
    SetHealth(service, false);
    Peer& peer = peers_[service] = {.address = absl::StrJoin(addresses, ",")};
    rpc::ChannelOptions options = {
        .address = peer.address, .tls = inner.tls, .use_proxy = false, .inner_service = service};
    if (!inner.secret.empty()) options.metadata[rpc::kSecretKey] = inner.secret;
    if (!settings.cluster || service == kIngest) {
      ASSIGN_OR_RETURN(peer.channel, rpc::Connect(options));
      continue;
    }
    options.patience = kPatienceWithAReplica;
    Router::Members members;
    for (const std::string& address : addresses) {
      options.address = address;
      ASSIGN_OR_RETURN(auto channel, rpc::Connect(options));
      members.emplace_back(address, std::move(channel));
    }
    const Role role = service == kGraph ? Role::kGraph : Role::kKnowledge;
    ASSIGN_OR_RETURN(peer.router, Router::Start(std::move(members), role));
    peer.channel = peer.router->channel();
  }
  return absl::OkStatus();
}

void Peers::Add(const std::string& service, std::shared_ptr<grpc::Channel> channel) {
  if (peers_.try_emplace(service, Peer{.channel = std::move(channel)}).second) {
    SetHealth(service, true);
  }
}

const std::shared_ptr<grpc::Channel>& Peers::Of(const std::string& service) const {
  return peers_.at(service).channel;
}

void Peers::Check() {
  for (auto& [service, peer] : peers_) {
    if (peer.router != nullptr) {
      SetHealth(service, peer.router->Connected());
      continue;
    }
    // A peer that is only slow stays up, so that load does not take the front doors out of service.
    if (peer.address.empty() || (peer.last_probe.ok() && rpc::IsConnected(*peer.channel))) continue;
    const absl::Status probe = rpc::Probe(peer.channel, absl::Seconds(1));
    SetHealth(service, probe.ok());
    if (std::exchange(peer.last_probe, probe).code() == probe.code()) continue;
    logging::Write(probe.ok() ? absl::LogSeverity::kInfo : absl::LogSeverity::kWarning,
                   probe.ok() ? "connected" : absl::StrCat("not connected: ", probe.message()),
                   {{"peer", service}, {"address", peer.address}});
  }
}

void Peers::SetHealth(const std::string& service, bool up) {
  metrics::Gauge("codelore_peer_up", "1 while that service can be reached.", {{"peer", service}})
      .Set(up ? 1 : 0);
  const absl::MutexLock lock(mutex_);
  health_[service] = up ? absl::OkStatus() : rpc::Unreachable(service);
}

std::map<std::string, absl::Status> Peers::Health() const {
  const absl::MutexLock lock(mutex_);
  return health_;
}

}  // namespace codelore::cli
