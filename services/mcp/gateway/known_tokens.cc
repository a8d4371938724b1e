#include "services/mcp/gateway/known_tokens.h"

#include "lib/access/tables.h"
#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "proto/v1/access.grpc.pb.h"
#include "proto/v1/catalog.grpc.pb.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMaxKnownTokens = 20'000;
constexpr absl::Duration kTimeout = absl::Seconds(10);

}  // namespace

absl::StatusOr<v1::Token> KnownTokens::Find(std::string_view id, const std::string& digest) {
  ASSIGN_OR_RETURN(const auto version,
                   version_.Get([this](absl::Duration timeout) { return ReadVersion(timeout); }));
  {
    const absl::MutexLock lock(mutex_);
    const auto found = known_.find(digest);
    if (found != known_.end() && found->second.version == *version) return found->second.token;
  }
  ASSIGN_OR_RETURN(v1::Token token, ReadToken(id, digest));
  const absl::MutexLock lock(mutex_);
  if (known_.size() >= kMaxKnownTokens) known_.clear();
  known_[digest] = {token, *version};
  return token;
}

absl::StatusOr<int64_t> KnownTokens::ReadVersion(absl::Duration timeout) const {
  v1::GetRowRequest request;
  *request.mutable_context() = rpc::OwnerContext();
  request.set_table(access::kVersionsTable);
  request.set_key(access::kTokensTable);
  using Stub = v1::CatalogService::Stub;
  Stub stub(catalog_);
  const auto response = rpc::Call(rpc::CallScope(), stub, &Stub::GetRow, request, timeout);
  if (!response.ok()) return absl::UnavailableError(response.status().message());
  return response->row().version();
}

absl::StatusOr<v1::Token> KnownTokens::ReadToken(std::string_view id,
                                                 const std::string& digest) const {
  v1::FindTokenRequest request;
  *request.mutable_context() = rpc::OwnerContext();
  request.set_id(id);
  request.set_digest(digest);
  using Stub = v1::AccessService::Stub;
  Stub stub(catalog_);
  ASSIGN_OR_RETURN(const auto response,
                   rpc::Call(rpc::CallScope(), stub, &Stub::FindToken, request, kTimeout));
  return response.token();
}

}  // namespace codelore::mcp
