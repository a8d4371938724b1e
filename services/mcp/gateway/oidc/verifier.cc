#include "services/mcp/gateway/oidc/verifier.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "lib/access/grants.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/gateway/oidc/issuer_keys.h"

namespace codelore::mcp {
namespace {

// How far the issuer's clock may be from ours.
constexpr double kLeewaySeconds = 30;
constexpr size_t kMaxTokenBytes = 16 << 10;
constexpr size_t kMaxPrincipalBytes = 255;

struct GrantRule {
  // Empty if the rule is for all.
  std::string claim;
  std::string value;
  v1::Grant grant;
};

// The value may hold "=", as an LDAP name does.
absl::StatusOr<GrantRule> ParseRule(std::string_view text) {
  const size_t first = text.find('=');
  const size_t last = text.rfind('=');
  GrantRule rule;
  if (first != last && first > 0 && last > first + 1) {
    rule.claim = text.substr(0, first);
    rule.value = text.substr(first + 1, last - first - 1);
  } else if (first != last || !text.starts_with("*=")) {
    return absl::InvalidArgumentError(
        absl::StrCat("an OIDC grant is CLAIM=VALUE=GRANT or *=GRANT, not ", Quoted(text)));
  }
  ASSIGN_OR_RETURN(rule.grant, access::ParseGrant(text.substr(last + 1)));
  return rule;
}

// By its whole name, or else by a path such as "realm_access.roles".
const Json* FindClaim(const Json& claims, const std::string& name) {
  if (const auto found = claims.find(name); found != claims.end()) return &*found;
  const Json* value = &claims;
  for (const std::string_view part : absl::StrSplit(name, '.')) {
    const auto found = value->find(part);
    if (found == value->end()) return nullptr;
    value = &*found;
  }
  return value;
}

bool ClaimHolds(const Json& claims, const std::string& name, const std::string& wanted) {
  const Json* claim = FindClaim(claims, name);
  if (claim == nullptr || claim->is_object()) return false;
  if (claim->is_string() && (name == "scope" || name == "scp")) {
    const std::vector<std::string> scopes = absl::StrSplit(claim->get<std::string>(), ' ');
    return std::ranges::count(scopes, wanted) > 0;
  }
  // A single value is a range of itself.
  return std::any_of(claim->begin(), claim->end(), [&](const Json& value) {
    return (value.is_string() ? value.get<std::string>() : DumpJson(value)) == wanted;
  });
}

absl::Status Wrong(std::string_view what) {
  return absl::UnauthenticatedError(absl::StrCat("the token ", what));
}

absl::StatusOr<Json> DecodePart(std::string_view part) {
  std::string text;
  if (!absl::WebSafeBase64Unescape(part, &text)) return Wrong("is damaged");
  absl::StatusOr<Json> object = ParseJson(text);
  if (!object.ok() || !object->is_object()) return Wrong("is damaged");
  return object;
}

absl::Status CheckTimes(const Json& claims) {
  const double now = absl::ToDoubleSeconds(absl::Now() - absl::UnixEpoch());
  const auto expires = claims.find("exp");
  if (expires == claims.end() || !expires->is_number()) return Wrong("has no expiry");
  if (expires->get<double>() + kLeewaySeconds <= now) return Wrong("has expired");
  const auto starts = claims.find("nbf");
  if (starts != claims.end() &&
      (!starts->is_number() || starts->get<double>() - kLeewaySeconds > now)) {
    return Wrong("is not valid yet");
  }
  return absl::OkStatus();
}

class Verifier final : public OidcVerifier {
 public:
  Verifier(const OidcOptions& options, std::vector<GrantRule> rules)
      : options_(options), rules_(std::move(rules)), keys_(options) {}

  absl::StatusOr<Identity> Verify(std::string_view token) override {
    if (token.size() > kMaxTokenBytes) return Wrong("is longer than 16 KiB");
    const std::vector<std::string_view> parts = absl::StrSplit(token, '.');
    std::string signature;
    if (parts.size() != 3 || !absl::WebSafeBase64Unescape(parts[2], &signature)) {
      return Wrong("is damaged");
    }
    ASSIGN_OR_RETURN(const Json header, DecodePart(parts[0]));
    ASSIGN_OR_RETURN(const Json claims, DecodePart(parts[1]));
    const std::string algorithm = StringMember(header, "alg");
    if (std::ranges::count(options_.algorithms, algorithm) == 0) {
      return Wrong("is signed with an algorithm that is not allowed");
    }
    if (header.contains("crit")) return Wrong("needs an extension that is not supported");
    if (StringMember(claims, "iss") != options_.issuer) return Wrong("is from another issuer");
    // Keys come from the issuer alone, whatever the header's jku, x5u or jwk may say.
    RETURN_IF_ERROR(keys_.Verify(StringMember(header, "kid"), algorithm,
                                 std::string(token.substr(0, token.rfind('.'))), signature));
    if (!ClaimHolds(claims, "aud", options_.audience)) return Wrong("is for another audience");
    RETURN_IF_ERROR(CheckTimes(claims));
    return IdentityOf(claims);
  }

 private:
  absl::StatusOr<Identity> IdentityOf(const Json& claims) const {
    const std::string name = StringMember(claims, options_.principal_claim);
    if (name.empty() || name.size() > kMaxPrincipalBytes ||
        std::ranges::any_of(name, absl::ascii_iscntrl)) {
      return Wrong(absl::StrCat("has no usable claim ", Quoted(options_.principal_claim)));
    }
    // Some issuers let anybody claim any address, and say so. Others say nothing of it.
    const bool unverified = ClaimHolds(claims, "email_verified", "false");
    if (unverified && options_.principal_claim == "email") {
      return Wrong("has an email address that is not verified");
    }
    Identity identity = {.principal = "oidc:" + name, .credential = "oidc"};
    for (const GrantRule& rule : rules_) {
      if (unverified && rule.claim == "email") continue;
      if (rule.claim.empty() || ClaimHolds(claims, rule.claim, rule.value)) {
        identity.grants.push_back(rule.grant);
      }
    }
    return identity;
  }

  const OidcOptions options_;
  const std::vector<GrantRule> rules_;
  IssuerKeys keys_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<OidcVerifier>> OidcVerifier::Create(const OidcOptions& options) {
  if (!IsSafeUrl(options.issuer) || (!options.jwks_url.empty() && !IsSafeUrl(options.jwks_url))) {
    return absl::InvalidArgumentError(
        "the OIDC issuer and its keys need an https URL, or an http one on loopback");
  }
  if (options.audience.empty()) return absl::InvalidArgumentError("OIDC needs an audience");
  if (options.principal_claim.empty()) {
    return absl::InvalidArgumentError("OIDC needs a claim that names the principal");
  }
  if (options.algorithms.empty() || !std::ranges::all_of(options.algorithms, IsKnownAlgorithm)) {
    return absl::InvalidArgumentError(
        "the OIDC algorithms are RS256, RS384, RS512, PS256, PS384, PS512, ES256, ES384 and ES512");
  }
  std::vector<GrantRule> rules;
  for (const std::string& text : options.grants) {
    ASSIGN_OR_RETURN(rules.emplace_back(), ParseRule(text));
  }
  return std::make_unique<Verifier>(options, std::move(rules));
}

}  // namespace codelore::mcp
