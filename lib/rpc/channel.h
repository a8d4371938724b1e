// Channels to a server at an address.
#ifndef CODELORE_LIB_RPC_CHANNEL_H_
#define CODELORE_LIB_RPC_CHANNEL_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/rpc/tls.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::rpc {

// The metadata that carries ServerOptions::secret.
inline constexpr const char* kSecretKey = "x-codelore-secret";

struct ChannelOptions {
  // "HOST:PORT", or several "IPV4:PORT" with commas between. Calls take turns among the addresses.
  std::string address;
  // With none the connection is plain.
  std::optional<TlsFiles> tls;
  // Sent with every call, such as "authorization". Values are printable ASCII.
  std::map<std::string, std::string> metadata;
  // A server that leaves a ping unanswered for this long counts as down. One is sent every two
  // seconds while a call waits.
  absl::Duration patience = absl::Seconds(20);
  // Whether the variables https_proxy and no_proxy count.
  bool use_proxy = true;
  // For a channel between services, the name of the one that it reaches. A call that does not get
  // there then fails as Unreachable says, since users are to learn no inner address.
  std::string inner_service;
};

// It connects on first use. While the server is down calls fail at once with UNAVAILABLE, and they
// work again within half a second of its return. FAILED_PRECONDITION if a TLS file is unreadable or
// does not fit.
absl::StatusOr<std::shared_ptr<grpc::Channel>> Connect(const ChannelOptions& options);

// For a channel from Connect. It does not block, and makes an idle channel connect.
bool IsConnected(grpc::Channel& channel);

// OK if the server lets this channel's calls in. Otherwise gRPC's own account of why not.
absl::Status Probe(const std::shared_ptr<grpc::Channel>& channel, absl::Duration timeout);

// UNAVAILABLE: "the graph service cannot be reached".
absl::Status Unreachable(std::string_view service);

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_CHANNEL_H_
