#include "services/graph/backend/private_requests.h"

#include <string>
#include <string_view>

#include "lib/privacy/privacy.h"
#include "lib/status/macros.h"
#include "services/graph/catalog/ref_catalog.h"

namespace codelore::graph {
namespace {

absl::Status CheckRef(const v1::Rights& rights, std::string_view ref) {
  return privacy::MaySeeRef(rights, ref) ? absl::OkStatus()
                                         : absl::NotFoundError("that ref is not recorded");
}

}  // namespace

absl::Status CheckPrivacy(const v1::PutSnapshotRequest& request) {
  RETURN_IF_ERROR(privacy::CheckSnapshot(request.context().rights(), request.snapshot()));
  RETURN_IF_ERROR(privacy::CheckSnapshot(request.context().rights(), request.parent()));
  if (privacy::IsPrivate(request.parent()) && !privacy::IsPrivate(request.snapshot())) {
    return absl::InvalidArgumentError("a shared snapshot cannot lie over a private one");
  }
  return absl::OkStatus();
}

absl::Status CheckPrivacy(const v1::MoveRefRequest& request) {
  const v1::Rights& rights = request.context().rights();
  for (const v1::RefState& move : request.moves()) {
    RETURN_IF_ERROR(CheckRef(rights, move.ref()));
    RETURN_IF_ERROR(privacy::CheckSnapshot(rights, move.snapshot()));
    if (privacy::IsPrivate(move.snapshot()) &&
        !move.ref().starts_with(privacy::PrivateRefPrefix(rights.principal()))) {
      return absl::InvalidArgumentError("a shared ref cannot point at a private snapshot");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckPrivacy(const v1::ReadRefRequest& request) {
  return CheckRef(request.context().rights(), request.ref());
}

absl::Status CheckPrivacy(const v1::DropRefsRequest& request) {
  for (const std::string& ref : request.refs()) {
    RETURN_IF_ERROR(CheckRef(request.context().rights(), ref));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ListRefsResponse> ListVisibleRefs(Repository& repository,
                                                     const v1::ListRefsRequest& request) {
  ASSIGN_OR_RETURN(v1::ListRefsResponse response, RefCatalog(&repository).List(request));
  google::protobuf::erase_if(*response.mutable_states(), [&](const v1::RefState& state) {
    return !privacy::MaySeeRef(request.context().rights(), state.ref());
  });
  return response;
}

}  // namespace codelore::graph
