// How an operator sets up the gateway.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_OPTIONS_H_
#define CODELORE_SERVICES_MCP_GATEWAY_OPTIONS_H_

#include <cstdint>
#include <string>
#include <vector>

namespace codelore::mcp {

enum class Authentication {
  // Tokens of `codelore token`, the admin token, and OIDC if it has an issuer.
  kTokens,
  // Everybody is "owner" and an admin, but can name no path. Only for loopback or a private socket.
  kNone,
  // Over an embedded host: `admin_token` means the data folder's owner, who may name paths. There
  // is no catalog, so no other token, no audit log and no names of repositories.
  kLocalOwner,
};

struct OidcOptions {
  // An https URL, or http on loopback, exactly as tokens spell it. Empty turns OIDC off.
  std::string issuer;
  // What a token's `aud` must hold: usually the server's public URL.
  std::string audience;
  // Default: what the issuer's /.well-known/openid-configuration says.
  std::string jwks_url;
  std::vector<std::string> algorithms = {"RS256", "ES256"};
  // The principal is "oidc:" and this claim's value.
  std::string principal_claim = "sub";
  // Each "CLAIM=VALUE=GRANT", such as "groups=payments=acme/pay-*:write", or "*=GRANT" for all.
  std::vector<std::string> grants;
};

// For each principal, in each front door. 0 means no limit.
struct CallerLimits {
  // It may save up five seconds' worth.
  int calls_per_second = 500;
  int concurrent_calls = 128;
  int64_t request_bytes = 48 << 20;
  // Of all the messages of one client stream.
  int64_t stream_bytes = int64_t{1} << 30;
};

struct GatewayOptions {
  Authentication authentication = Authentication::kTokens;
  // A secret of at least 16 characters that is an admin everywhere and is stored nowhere.
  std::string admin_token;
  OidcOptions oidc;
  CallerLimits per_caller;
  // The calls of all callers that may run at once. 0 means no limit.
  int max_calls = 256;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_OPTIONS_H_
