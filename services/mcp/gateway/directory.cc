#include "services/mcp/gateway/directory.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/access/grants.h"
#include "lib/access/tables.h"
#include "lib/privacy/team.h"
#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "proto/v1/catalog.grpc.pb.h"

namespace codelore::mcp {

using privacy::kTeam;

absl::StatusOr<Directory> Directory::Read(const std::shared_ptr<grpc::Channel>& catalog,
                                          absl::Duration timeout) {
  using Stub = v1::CatalogService::Stub;
  Stub stub(catalog);
  const auto read = [&](std::string_view table, Table& rows) {
    v1::ScanRowsRequest request;
    *request.mutable_context() = rpc::OwnerContext();
    request.set_table(table);
    while (true) {
      const auto page = rpc::Call(rpc::CallScope(), stub, &Stub::ScanRows, request, timeout);
      if (!page.ok()) return absl::UnavailableError("the server's catalog cannot be reached");
      for (const v1::CatalogRow& row : page->rows()) rows[row.key()] = row.value();
      if (!page->more()) return absl::OkStatus();
      request.set_after(page->rows().rbegin()->key());
    }
  };
  Directory directory;
  RETURN_IF_ERROR(read(access::kNamesTable, directory.ids_by_name_));
  RETURN_IF_ERROR(read(access::kAliasesTable, directory.ids_by_alias_));
  for (const auto& [name, id] : directory.ids_by_name_) directory.names_by_id_[id] = name;
  return directory;
}

std::string Directory::IdOf(std::string_view name) const {
  if (name == kTeam || names_by_id_.contains(name)) return std::string(name);
  for (const Table* table : {&ids_by_name_, &ids_by_alias_}) {
    if (const auto found = table->find(name); found != table->end()) return found->second;
  }
  return "";
}

std::string Directory::NameOf(std::string_view id) const {
  const auto found = names_by_id_.find(id);
  if (found != names_by_id_.end()) return found->second;
  return std::string(id == kTeam ? kTeam : "");
}

v1::Rights Directory::RightsOf(const Identity& identity) const {
  v1::Rights rights;
  rights.set_principal(identity.principal);
  const auto give = [&](std::string_view id, v1::Access access) {
    v1::Access& held = (*rights.mutable_repositories())[id];
    held = std::max(held, access);
  };
  for (const v1::Grant& grant : identity.grants) {
    const std::string& pattern = grant.repositories();
    if (pattern == access::kEverywhere) {
      rights.set_everywhere(std::max(rights.everywhere(), grant.access()));
    } else if (pattern == kTeam) {
      give(kTeam, grant.access());
    } else if (absl::StrContains(pattern, '*')) {
      for (const auto& [name, id] : ids_by_name_) {
        if (access::MatchesPattern(pattern, name)) give(id, grant.access());
      }
    } else if (const auto found = ids_by_name_.find(pattern); found != ids_by_name_.end()) {
      give(found->second, grant.access());
    }
  }
  // Whoever may read or write some repository may do the same with the team's knowledge.
  v1::Access most = v1::ACCESS_UNSPECIFIED;
  for (const auto& [id, access] : rights.repositories()) most = std::max(most, access);
  if (most > rights.everywhere()) give(kTeam, std::min(most, v1::ACCESS_WRITE));
  return rights;
}

std::string Directory::ReadableId(const v1::Rights& rights, std::string_view name,
                                  bool exactly) const {
  std::string id = IdOf(name);
  if (!id.empty() && rpc::CheckAccess(rights, id, v1::ACCESS_READ).ok()) return id;
  return exactly ? "" : OnlyReadable(rights, absl::StrCat("/", name));
}

std::string Directory::OnlyReadable(const v1::Rights& rights, std::string_view ending) const {
  std::string only;
  for (const auto& [id, name] : names_by_id_) {
    if (!name.ends_with(ending) || !rpc::CheckAccess(rights, id, v1::ACCESS_READ).ok()) continue;
    if (!only.empty()) return "";
    only = id;
  }
  return only;
}

}  // namespace codelore::mcp
