// The public keys of a JSON Web Key Set (RFC 7517), and the signatures that they make (RFC 7518).
#ifndef CODELORE_SERVICES_MCP_GATEWAY_OIDC_SIGNING_KEYS_H_
#define CODELORE_SERVICES_MCP_GATEWAY_OIDC_SIGNING_KEYS_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "services/mcp/json/json.h"

namespace codelore::mcp {

// One key, for use with one algorithm.
struct SigningKey {
  std::string id;
  std::string algorithm;
  // Thread-safe.
  std::function<bool(const std::string& data, const std::string& signature)> verify;
};

// RS, PS or ES, with 256, 384 or 512. Never one with a shared secret, nor "none".
bool IsKnownAlgorithm(std::string_view name);

// Passes over the keys that are damaged, weak, not for signatures or for none of `algorithms`.
std::vector<SigningKey> ReadSigningKeys(const Json& key_set,
                                        const std::vector<std::string>& algorithms);

// "" unless `object` has such a member, and it is a string.
std::string StringMember(const Json& object, const std::string& name);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_OIDC_SIGNING_KEYS_H_
