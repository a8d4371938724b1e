#include "services/mcp/gateway/authenticator.h"

#include <algorithm>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "lib/access/grants.h"
#include "lib/access/secret.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"

namespace codelore::mcp {
namespace {

constexpr std::string_view kScheme = "Bearer ";
constexpr size_t kMinAdminTokenBytes = 16;

Identity Admin(std::string principal, std::string credential) {
  v1::Grant all;
  all.set_repositories(access::kEverywhere);
  all.set_access(v1::ACCESS_ADMIN);
  return {std::move(principal), std::move(credential), {std::move(all)}};
}

Identity Owner() { return Admin(rpc::OwnerContext().rights().principal(), "none"); }

absl::Status UnknownToken() { return absl::UnauthenticatedError("the token is not valid here"); }

}  // namespace

absl::StatusOr<std::unique_ptr<Authenticator>> Authenticator::Create(
    const GatewayOptions& options, std::shared_ptr<grpc::Channel> catalog) {
  auto made = absl::WrapUnique(new Authenticator(options.authentication, std::move(catalog)));
  const std::string& admin_token = options.admin_token;
  if (!admin_token.empty() || options.authentication == Authentication::kLocalOwner) {
    if (admin_token.size() < kMinAdminTokenBytes ||
        !std::ranges::all_of(admin_token, absl::ascii_isgraph)) {
      return absl::InvalidArgumentError(
          "the admin token needs at least 16 characters, in ASCII and without white space");
    }
    made->admin_digest_ = access::Digest(admin_token);
  }
  const OidcOptions& oidc = options.oidc;
  if (!oidc.issuer.empty() || !oidc.audience.empty() || !oidc.grants.empty()) {
    if (options.authentication != Authentication::kTokens) {
      return absl::InvalidArgumentError("OIDC is set up, but authentication is off");
    }
    ASSIGN_OR_RETURN(made->oidc_, OidcVerifier::Create(oidc));
  }
  return made;
}

absl::StatusOr<Identity> Authenticator::Identify(std::string_view authorization) {
  if (mode_ == Authentication::kNone) return Owner();
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) {
    return absl::UnauthenticatedError("this server needs a token: \"Authorization: Bearer TOKEN\"");
  }
  const std::string_view secret = absl::StripAsciiWhitespace(authorization.substr(kScheme.size()));
  const std::string digest = access::Digest(secret);
  if (access::SameDigest(digest, admin_digest_)) {
    return mode_ == Authentication::kLocalOwner ? Owner() : Admin("admin", "admin-token");
  }
  if (mode_ == Authentication::kLocalOwner) return UnknownToken();
  if (const std::string_view id = access::IdOfSecret(secret); !id.empty()) {
    return IdentifyToken(id, digest);
  }
  if (oidc_ != nullptr && std::ranges::count(secret, '.') == 2) return oidc_->Verify(secret);
  return UnknownToken();
}

absl::StatusOr<Identity> Authenticator::IdentifyToken(std::string_view id,
                                                      const std::string& digest) {
  const absl::StatusOr<v1::Token> found = tokens_.Find(id, digest);
  if (absl::IsNotFound(found.status())) return UnknownToken();
  if (!found.ok()) return absl::UnavailableError("the server's catalog cannot be reached");
  const v1::Token& token = *found;
  if (token.revoked_at() != 0) return absl::UnauthenticatedError("the token has been revoked");
  if (token.expires_at() != 0 && token.expires_at() <= absl::ToUnixMicros(absl::Now())) {
    return absl::UnauthenticatedError("the token has expired");
  }
  return Identity{token.principal(), token.id(), {token.grants().begin(), token.grants().end()}};
}

}  // namespace codelore::mcp
