#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "lib/access/tables.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/status.h"
#include "proto/v1/access.grpc.pb.h"
#include "services/graph/registry/audit_log.h"
#include "services/graph/registry/services.h"
#include "services/graph/registry/tokens.h"

namespace codelore::graph {
namespace {

absl::Status CheckAdmin(const v1::RequestContext& context) {
  if (context.rights().everywhere() == v1::ACCESS_ADMIN) return absl::OkStatus();
  return absl::PermissionDeniedError("this call needs admin access to the whole server");
}

bool MaySee(const v1::RequestContext& context, const v1::Token& token) {
  return CheckAdmin(context).ok() || token.principal() == context.rights().principal();
}

bool HasEnded(const v1::Token& token, absl::Time now) {
  return token.revoked_at() != 0 ||
         (token.expires_at() != 0 && token.expires_at() <= absl::ToUnixMicros(now));
}

class AccessService final : public v1::AccessService::Service {
 public:
  AccessService(Catalog& catalog, absl::Duration audit_retention)
      : catalog_(catalog), audit_log_(&catalog, audit_retention) {}

  grpc::Status WhoAmI(grpc::ServerContext* /*context*/, const v1::WhoAmIRequest* request,
                      v1::WhoAmIResponse* response) override {
    const v1::Rights& rights = request->context().rights();
    response->set_principal(rights.principal());
    response->set_everywhere(rights.everywhere());
    return rpc::ToGrpc(catalog_.Scan(access::kNamesTable, "", "", [&](const v1::CatalogRow& row) {
      const auto grant = rights.repositories().find(row.value());
      const v1::Access granted = grant == rights.repositories().end()
                                     ? rights.everywhere()
                                     : std::max(rights.everywhere(), grant->second);
      if (granted < v1::ACCESS_READ) return true;
      v1::WhoAmIResponse::RepositoryAccess& repository = *response->add_repositories();
      repository.set_name(row.key());
      repository.set_id(row.value());
      repository.set_access(granted);
      return true;
    }));
  }

  grpc::Status CreateToken(grpc::ServerContext* /*context*/, const v1::CreateTokenRequest* request,
                           v1::CreateTokenResponse* response) override {
    const absl::Status allowed = CheckAdmin(request->context());
    if (!allowed.ok()) return rpc::ToGrpc(allowed);
    return rpc::Reply(graph::CreateToken(catalog_, *request, absl::Now()), response);
  }

  grpc::Status ListTokens(grpc::ServerContext* /*context*/, const v1::ListTokensRequest* request,
                          v1::ListTokensResponse* response) override {
    absl::StatusOr<std::vector<v1::Token>> tokens = AllTokens(catalog_);
    if (!tokens.ok()) return rpc::ToGrpc(tokens.status());
    const absl::Time now = absl::Now();
    for (v1::Token& token : *tokens) {
      if (MaySee(request->context(), token) && (request->with_ended() || !HasEnded(token, now))) {
        *response->add_tokens() = std::move(token);
      }
    }
    return grpc::Status::OK;
  }

  grpc::Status RevokeToken(grpc::ServerContext* /*context*/, const v1::RevokeTokenRequest* request,
                           v1::RevokeTokenResponse* response) override {
    const auto visible = [&](const v1::Token& token) { return MaySee(request->context(), token); };
    return rpc::Reply(graph::RevokeToken(catalog_, request->id(), absl::Now(), visible),
                      response->mutable_token());
  }

  grpc::Status ListAuditEntries(grpc::ServerContext* /*context*/,
                                const v1::ListAuditEntriesRequest* request,
                                v1::ListAuditEntriesResponse* response) override {
    const v1::RequestContext& caller = request->context();
    const absl::Status allowed = caller.repository().empty()
                                     ? CheckAdmin(caller)
                                     : rpc::CheckAccess(caller, v1::ACCESS_ADMIN);
    if (!allowed.ok()) return rpc::ToGrpc(allowed);
    return rpc::Reply(audit_log_.List(*request, absl::Now()), response);
  }

  grpc::Status FindToken(grpc::ServerContext* /*context*/, const v1::FindTokenRequest* request,
                         v1::FindTokenResponse* response) override {
    const absl::Status allowed = CheckAdmin(request->context());
    if (!allowed.ok()) return rpc::ToGrpc(allowed);
    return rpc::Reply(graph::FindToken(catalog_, request->id(), request->digest()),
                      response->mutable_token());
  }

  grpc::Status PutAuditEntry(grpc::ServerContext* /*context*/,
                             const v1::PutAuditEntryRequest* request,
                             v1::PutAuditEntryResponse* response) override {
    const absl::Status allowed = CheckAdmin(request->context());
    if (!allowed.ok()) return rpc::ToGrpc(allowed);
    return rpc::Reply(audit_log_.Put(request->entry(), absl::Now()), response->mutable_entry());
  }

 private:
  Catalog& catalog_;
  AuditLog audit_log_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeAccessService(Catalog& catalog, absl::Duration audit_retention) {
  return std::make_unique<AccessService>(catalog, audit_retention);
}

}  // namespace codelore::graph
