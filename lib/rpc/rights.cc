#include "lib/rpc/rights.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace codelore::rpc {
namespace {

v1::Access Granted(const v1::Rights& rights, std::string_view repository) {
  const auto grant = rights.repositories().find(repository);
  if (repository.empty() || grant == rights.repositories().end()) return rights.everywhere();
  return std::max(rights.everywhere(), grant->second);
}

std::string_view NameOf(v1::Access access) {
  if (access == v1::ACCESS_READ) return "read";
  return access == v1::ACCESS_WRITE ? "write" : "admin";
}

}  // namespace

absl::Status CheckAccess(const v1::Rights& rights, std::string_view repository, v1::Access needed) {
  if (Granted(rights, repository) >= needed) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat("this call needs ", NameOf(needed), " access to the repository"));
}

absl::Status CheckAccess(const v1::RequestContext& context, v1::Access needed) {
  if (context.repository().empty()) {
    return absl::InvalidArgumentError("the request names no repository");
  }
  return CheckAccess(context.rights(), context.repository(), needed);
}

v1::RequestContext OwnerContext(std::string_view repository) {
  v1::RequestContext context;
  context.set_repository(repository);
  context.mutable_rights()->set_principal("owner");
  context.mutable_rights()->set_everywhere(v1::ACCESS_ADMIN);
  return context;
}

}  // namespace codelore::rpc
