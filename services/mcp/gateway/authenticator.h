// Finds who a credential stands for. Thread-safe.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_AUTHENTICATOR_H_
#define CODELORE_SERVICES_MCP_GATEWAY_AUTHENTICATOR_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "services/mcp/gateway/identity.h"
#include "services/mcp/gateway/known_tokens.h"
#include "services/mcp/gateway/oidc/verifier.h"
#include "services/mcp/gateway/options.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::mcp {

class Authenticator {
 public:
  // INVALID_ARGUMENT names the option that is wrong.
  static absl::StatusOr<std::unique_ptr<Authenticator>> Create(
      const GatewayOptions& options, std::shared_ptr<grpc::Channel> catalog);

  // For the value of an Authorization header. UNAUTHENTICATED says why it is no good, and
  // UNAVAILABLE that this cannot be told now.
  absl::StatusOr<Identity> Identify(std::string_view authorization);

 private:
  Authenticator(Authentication mode, std::shared_ptr<grpc::Channel> catalog)
      : mode_(mode), tokens_(std::move(catalog)) {}

  absl::StatusOr<Identity> IdentifyToken(std::string_view id, const std::string& digest);

  const Authentication mode_;
  std::string admin_digest_;
  std::unique_ptr<OidcVerifier> oidc_;
  KnownTokens tokens_;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_AUTHENTICATOR_H_
