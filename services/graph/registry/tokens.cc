#include "services/graph/registry/tokens.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/access/grants.h"
#include "lib/access/secret.h"
#include "lib/access/tables.h"
#include "lib/rpc/rights.h"

namespace codelore::graph {
namespace {

using access::kTokensTable;

constexpr uint64_t kDay = 24 * 3600;
constexpr uint64_t kDefaultLifetime = 90 * kDay;
constexpr uint64_t kMaxLifetime = 36'500 * kDay;
constexpr size_t kMaxPrincipalBytes = 200;
constexpr size_t kMaxDescriptionBytes = 500;
constexpr int kMaxGrants = 1000;

absl::Status NoSuchToken() { return absl::NotFoundError("there is no such token"); }

std::string_view DigestIn(const v1::CatalogRow& row) {
  return std::string_view(row.value()).substr(0, access::kDigestBytes);
}

absl::StatusOr<v1::Token> TokenIn(const v1::CatalogRow& row) {
  return storage::Parse<v1::Token>(std::string_view(row.value()).substr(DigestIn(row).size()));
}

absl::Status Store(Catalog& catalog, const v1::Token& token, std::string_view digest,
                   int64_t if_version) {
  v1::RowChange change =
      PutRow(kTokensTable, token.id(), absl::StrCat(digest, token.SerializeAsString()));
  change.set_if_version(if_version);
  return catalog.Write({std::move(change), PutRow(access::kVersionsTable, kTokensTable, "")})
      .status();
}

absl::Status Check(const v1::CreateTokenRequest& request) {
  const std::string& principal = request.principal();
  if (principal.empty() || principal.size() > kMaxPrincipalBytes ||
      std::ranges::any_of(principal, [](char c) { return c == ' ' || absl::ascii_iscntrl(c); })) {
    return absl::InvalidArgumentError(
        "a token's principal has from 1 to 200 bytes, and no white space");
  }
  if (principal == rpc::OwnerContext().rights().principal()) {
    return absl::InvalidArgumentError("the principal \"owner\" stands for the server itself");
  }
  if (request.description().size() > kMaxDescriptionBytes ||
      std::ranges::any_of(request.description(), absl::ascii_iscntrl)) {
    return absl::InvalidArgumentError("a token's description is one line of at most 500 bytes");
  }
  if (request.grants().empty() || request.grants_size() > kMaxGrants) {
    return absl::InvalidArgumentError("a token has from 1 to 1,000 grants");
  }
  for (const v1::Grant& grant : request.grants()) RETURN_IF_ERROR(access::CheckGrant(grant));
  if (request.lifetime_seconds() > kMaxLifetime) {
    return absl::InvalidArgumentError("a token lives at most 100 years, or else for ever");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::CreateTokenResponse> CreateToken(Catalog& catalog,
                                                    const v1::CreateTokenRequest& request,
                                                    absl::Time now) {
  RETURN_IF_ERROR(Check(request));
  v1::CreateTokenResponse response;
  response.set_secret(access::NewSecret());
  v1::Token& token = *response.mutable_token();
  token.set_id(access::IdOfSecret(response.secret()));
  token.set_principal(request.principal());
  token.set_description(request.description());
  *token.mutable_grants() = request.grants();
  token.set_created_by(request.context().rights().principal());
  token.set_created_at(absl::ToUnixMicros(now));
  const uint64_t lifetime =
      request.has_lifetime_seconds() ? request.lifetime_seconds() : kDefaultLifetime;
  if (lifetime != 0) token.set_expires_at(absl::ToUnixMicros(now + absl::Seconds(lifetime)));
  RETURN_IF_ERROR(Store(catalog, token, access::Digest(response.secret()), /*if_version=*/0));
  return response;
}

absl::StatusOr<v1::Token> FindToken(const Catalog& catalog, std::string_view id,
                                    std::string_view digest) {
  ASSIGN_OR_RETURN(const v1::CatalogRow row, catalog.Get(kTokensTable, id));
  if (!access::SameDigest(DigestIn(row), digest)) return NoSuchToken();
  return TokenIn(row);
}

absl::StatusOr<std::vector<v1::Token>> AllTokens(const Catalog& catalog) {
  std::vector<v1::Token> tokens;
  absl::Status parsed;
  RETURN_IF_ERROR(catalog.Scan(kTokensTable, "", "", [&](const v1::CatalogRow& row) {
    absl::StatusOr<v1::Token> token = TokenIn(row);
    parsed = token.status();
    if (token.ok()) tokens.push_back(*std::move(token));
    return parsed.ok();
  }));
  RETURN_IF_ERROR(parsed);
  std::ranges::sort(tokens, {}, &v1::Token::created_at);
  return tokens;
}

absl::StatusOr<v1::Token> RevokeToken(Catalog& catalog, std::string_view id, absl::Time now,
                                      absl::FunctionRef<bool(const v1::Token&)> visible) {
  // A token changes only by being revoked, so a second round finds that done.
  while (true) {
    ASSIGN_OR_RETURN(const v1::CatalogRow row, catalog.Get(kTokensTable, id));
    ASSIGN_OR_RETURN(v1::Token token, TokenIn(row));
    if (row.version() == 0 || !visible(token)) return NoSuchToken();
    if (token.revoked_at() != 0) return token;
    token.set_revoked_at(absl::ToUnixMicros(now));
    absl::Status stored = Store(catalog, token, DigestIn(row), row.version());
    if (stored.ok()) return token;
    if (!absl::IsAborted(stored)) return stored;
  }
}

}  // namespace codelore::graph
