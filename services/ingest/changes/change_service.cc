#include "services/ingest/changes/change_service.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/encoding/file_name.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "proto/v1/changes.grpc.pb.h"
#include "services/ingest/changes/changed_paths.h"
#include "services/ingest/sources/git_repository.h"
#include "services/ingest/sources/location.h"

namespace codelore::ingest {
namespace {

// A shallow clone mostly has one branch only, so the command fetches the others too.
std::string FetchCommand(const std::string& base, bool is_known) {
  std::string command = "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'";
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("/._-").find(c) != std::string_view::npos;
  };
  const bool is_local_name = !is_known && !base.starts_with("origin/") && !base.starts_with('-') &&
                             std::ranges::all_of(base, is_plain) &&
                             !std::ranges::all_of(base, absl::ascii_isxdigit);
  return is_local_name ? absl::StrCat(command, " ", base, ":", base) : command;
}

absl::StatusOr<std::unique_ptr<GitRepository>> OpenCheckout(const v1::ListChangesRequest& request) {
  const std::string root = UnescapeFileName(request.root());
  ASSIGN_OR_RETURN(auto git, GitRepository::Open(root));
  RETURN_IF_ERROR(rpc::CheckAccess(request.context().rights(), NameRepository(root, git.get()).id,
                                   v1::ACCESS_READ));
  return git;
}

class ChangeService final : public v1::ChangeService::Service {
 public:
  explicit ChangeService(MirrorOpener open_mirror) : open_mirror_(std::move(open_mirror)) {}

  grpc::Status ListChanges(grpc::ServerContext* context, const v1::ListChangesRequest* request,
                           v1::ListChangesResponse* response) override {
    return rpc::Reply(FindChanges(*request, rpc::CallScope(context)), response);
  }

 private:
  absl::StatusOr<v1::ListChangesResponse> FindChanges(const v1::ListChangesRequest& request,
                                                      const rpc::CallScope& call) const {
    RETURN_IF_ERROR(rpc::CheckAccess(request.context(), v1::ACCESS_READ));
    ASSIGN_OR_RETURN(const auto git, open_mirror_ ? open_mirror_(request.context().repository())
                                                  : OpenCheckout(request));
    ASSIGN_OR_RETURN(const std::string head, git->ResolveCommit(request.head()));
    const absl::StatusOr<std::string> base = git->ResolveCommit(request.base());
    const absl::StatusOr<std::string> shared = base.ok() ? git->MergeBase(*base, head) : base;
    v1::ListChangesResponse response;
    if (absl::IsNotFound(shared.status())) {
      if (git->IsShallow()) response.set_fetch_command(FetchCommand(request.base(), base.ok()));
      return response;
    }
    RETURN_IF_ERROR(shared.status());
    response.set_merge_base(*shared);
    ASSIGN_OR_RETURN(const std::vector<std::string> paths,
                     ChangedPaths(*git, *shared, head, [&] { return call.CheckAlive(); }));
    response.mutable_paths()->Assign(paths.begin(), paths.end());
    return response;
  }

  const MirrorOpener open_mirror_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeChangeService(MirrorOpener open_mirror) {
  return std::make_unique<ChangeService>(std::move(open_mirror));
}

}  // namespace codelore::ingest
