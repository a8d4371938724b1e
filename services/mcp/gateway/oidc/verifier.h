// Checks the JSON Web Tokens of one OIDC issuer, and turns their claims into grants. Thread-safe.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_OIDC_VERIFIER_H_
#define CODELORE_SERVICES_MCP_GATEWAY_OIDC_VERIFIER_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "services/mcp/gateway/identity.h"
#include "services/mcp/gateway/options.h"

namespace codelore::mcp {

class OidcVerifier {
 public:
  // INVALID_ARGUMENT names the option that is wrong. It does not yet call the issuer.
  static absl::StatusOr<std::unique_ptr<OidcVerifier>> Create(const OidcOptions& options);
  virtual ~OidcVerifier() = default;

  // UNAUTHENTICATED says which check failed; UNAVAILABLE that the issuer cannot be reached.
  virtual absl::StatusOr<Identity> Verify(std::string_view token) = 0;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_OIDC_VERIFIER_H_
