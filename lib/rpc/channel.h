// Channels to a server at an address.
#ifndef CODELORE_LIB_RPC_CHANNEL_H_
#define CODELORE_LIB_RPC_CHANNEL_H_

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "lib/rpc/tls.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::rpc {

// The metadata that carries ServerOptions::secret.
inline constexpr const char* kSecretKey = "x-codelore-secret";

struct ChannelOptions {
  // "HOST:PORT". Calls take turns among the addresses that the name has.
  std::string address;
  // With none the connection is plain.
  std::optional<TlsFiles> tls;
  // Sent with every call, such as "authorization". Values are printable ASCII.
  std::map<std::string, std::string> metadata;
  // Whether the variables https_proxy and no_proxy count.
  bool use_proxy = true;
};

// It connects on first use. While the server is down calls fail at once with UNAVAILABLE, and they
// work again within half a second of its return. A server that falls silent counts as down after 20
// seconds. FAILED_PRECONDITION if a TLS file is unreadable or does not fit.
absl::StatusOr<std::shared_ptr<grpc::Channel>> Connect(const ChannelOptions& options);

// For a channel from Connect. It does not block, and makes an idle channel connect.
bool IsConnected(grpc::Channel& channel);

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_CHANNEL_H_
