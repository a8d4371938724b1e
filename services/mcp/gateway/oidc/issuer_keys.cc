#include "services/mcp/gateway/oidc/issuer_keys.h"

#include <algorithm>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "lib/http/http.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "re2/re2.h"

namespace codelore::mcp {
namespace {

constexpr absl::Duration kLeastPause = absl::Seconds(5);
constexpr absl::Duration kFresh = absl::Minutes(10);
constexpr absl::Duration kUsable = absl::Hours(24);

bool IsLoopbackUrl(std::string_view url) {
  static constexpr LazyRE2 kLoopback = {R"(http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/\S*)?)"};
  return RE2::FullMatch(url, *kLoopback);
}

absl::StatusOr<Json> FetchJson(std::string url) {
  ASSIGN_OR_RETURN(const http::Response response,
                   http::Send({.url = std::move(url),
                               .headers = {{"Accept", "application/json"}},
                               .max_bytes = 1 << 20,
                               .timeout = absl::Seconds(5),
                               .max_redirects = 0}));
  RETURN_IF_ERROR(http::StatusOf(response));
  return ParseJson(response.body);
}

// OpenID Connect Discovery 1.0, section 4.
absl::StatusOr<std::string> DiscoverKeysUrl(const std::string& issuer) {
  ASSIGN_OR_RETURN(
      const Json metadata,
      FetchJson(absl::StrCat(absl::StripSuffix(issuer, "/"), "/.well-known/openid-configuration")));
  if (StringMember(metadata, "issuer") != issuer) {
    return absl::FailedPreconditionError(
        absl::StrCat("it calls itself ", Quoted(StringMember(metadata, "issuer"))));
  }
  std::string url = StringMember(metadata, "jwks_uri");
  if (!url.starts_with("https://") && !(IsLoopbackUrl(issuer) && IsLoopbackUrl(url))) {
    return absl::FailedPreconditionError(absl::StrCat("its jwks_uri is not https: ", Quoted(url)));
  }
  return url;
}

}  // namespace

bool IsSafeUrl(std::string_view url) { return url.starts_with("https://") || IsLoopbackUrl(url); }

absl::Status IssuerKeys::Verify(std::string_view key_id, std::string_view algorithm,
                                const std::string& data, const std::string& signature) {
  const auto signed_by = [&](const State& state) {
    return absl::Now() - state.fetched < kUsable &&
           std::ranges::any_of(
               state.keys,
               [&](const SigningKey& key) {
                 return key.algorithm == algorithm && (key_id.empty() || key.id == key_id) &&
                        key.verify(data, signature);
               });
  };
  if (absl::Now() - Current()->tried > kFresh && refresh_mutex_.try_lock()) {
    Refresh();
    refresh_mutex_.unlock();
  }
  const std::shared_ptr<const State> before = Current();
  if (signed_by(*before)) return absl::OkStatus();
  {
    const absl::MutexLock lock(refresh_mutex_);
    Refresh();
  }
  const std::shared_ptr<const State> after = Current();
  if (after != before && signed_by(*after)) return absl::OkStatus();
  if (after->failed) return absl::UnavailableError("the OIDC issuer's keys cannot be fetched");
  return absl::UnauthenticatedError("the token's signature is not the issuer's");
}

std::shared_ptr<const IssuerKeys::State> IssuerKeys::Current() {
  const absl::MutexLock lock(mutex_);
  return state_;
}

void IssuerKeys::Refresh() {
  if (absl::AbsDuration(absl::Now() - Current()->tried) < kLeastPause) return;
  auto next = std::make_shared<State>(*Current());
  absl::StatusOr<std::vector<SigningKey>> keys = Fetch();
  next->tried = absl::Now();
  next->failed = !keys.ok();
  if (keys.ok()) {
    next->keys = *std::move(keys);
    next->fetched = next->tried;
  } else {
    LOG(WARNING) << "cannot fetch the keys of " << options_.issuer << ": "
                 << keys.status().message();
  }
  const absl::MutexLock lock(mutex_);
  state_ = std::move(next);
}

absl::StatusOr<std::vector<SigningKey>> IssuerKeys::Fetch() const {
  std::string url = options_.jwks_url;
  if (url.empty()) {
    ASSIGN_OR_RETURN(url, DiscoverKeysUrl(options_.issuer));
  }
  ASSIGN_OR_RETURN(const Json key_set, FetchJson(std::move(url)));
  if (!key_set.contains("keys")) return absl::FailedPreconditionError("the answer is no key set");
  std::vector<SigningKey> keys = ReadSigningKeys(key_set, options_.algorithms);
  LOG_IF(WARNING, keys.empty()) << options_.issuer << " has no key for the allowed algorithms";
  return keys;
}

}  // namespace codelore::mcp
