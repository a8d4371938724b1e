// Turns TLS files and a shared secret into gRPC's credentials.
#ifndef CODELORE_LIB_RPC_CREDENTIALS_H_
#define CODELORE_LIB_RPC_CREDENTIALS_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "lib/rpc/tls.h"

namespace grpc {
class ChannelCredentials;
class ServerCredentials;
}  // namespace grpc

namespace codelore::rpc {

// The message of a call that is refused for want of the secret.
inline constexpr const char* kNoSecret = "this port is only for the services that share its secret";

// Both fail with FAILED_PRECONDITION, naming the file, if one is unreadable or does not fit.

// With a `secret`, calls that lack it end as UNAUTHENTICATED before any handler runs. Health checks
// need none.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> MakeServerCredentials(
    const std::optional<TlsFiles>& tls, const std::string& secret);

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> MakeChannelCredentials(
    const std::optional<TlsFiles>& tls);

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_CREDENTIALS_H_
