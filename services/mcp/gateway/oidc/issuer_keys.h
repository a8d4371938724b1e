// An OIDC issuer's present keys, fetched on first use. Thread-safe.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_OIDC_ISSUER_KEYS_H_
#define CODELORE_SERVICES_MCP_GATEWAY_OIDC_ISSUER_KEYS_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "services/mcp/gateway/oidc/signing_keys.h"
#include "services/mcp/gateway/options.h"

namespace codelore::mcp {

// Whether keys from there can be trusted: https, or http on loopback.
bool IsSafeUrl(std::string_view url);

// They are fetched again after ten minutes, and for a signature that none of them made, but at
// most every five seconds. While the issuer is down they serve for a day.
class IssuerKeys {
 public:
  explicit IssuerKeys(OidcOptions options) : options_(std::move(options)) {}

  // An empty `key_id` tries every key. UNAUTHENTICATED if the issuer did not make the signature;
  // UNAVAILABLE if that cannot be told.
  absl::Status Verify(std::string_view key_id, std::string_view algorithm, const std::string& data,
                      const std::string& signature);

 private:
  struct State {
    std::vector<SigningKey> keys;
    absl::Time fetched = absl::InfinitePast();
    absl::Time tried = absl::InfinitePast();
    bool failed = false;
  };

  std::shared_ptr<const State> Current();
  void Refresh() ABSL_EXCLUSIVE_LOCKS_REQUIRED(refresh_mutex_);
  absl::StatusOr<std::vector<SigningKey>> Fetch() const;

  const OidcOptions options_;
  // Held while fetching, which only callers whose key is not at hand wait for.
  absl::Mutex refresh_mutex_;
  absl::Mutex mutex_ ABSL_ACQUIRED_AFTER(refresh_mutex_);
  std::shared_ptr<const State> state_ ABSL_GUARDED_BY(mutex_) = std::make_shared<State>();
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_OIDC_ISSUER_KEYS_H_
