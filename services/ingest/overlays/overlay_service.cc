#include "services/ingest/overlays/overlay_service.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"
#include "proto/v1/overlays.grpc.pb.h"
#include "services/ingest/overlays/allowance.h"
#include "services/ingest/overlays/layer_files.h"
#include "services/ingest/overlays/layer_indexer.h"
#include "services/ingest/overlays/limits.h"
#include "services/ingest/overlays/tree_listing.h"
#include "services/ingest/sources/commit_reader.h"

namespace codelore::ingest {
namespace {

absl::Status CheckCommit(std::string_view commit) {
  if (commit.size() == 2 * sizeof(ObjectId) && std::ranges::all_of(commit, absl::ascii_isxdigit)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError("a commit is named by 40 hexadecimal digits");
}

class OverlayService final : public v1::OverlayService::Service {
 public:
  explicit OverlayService(OverlayOptions options)
      : options_(std::move(options)), indexer_(options_) {}

  grpc::Status FindBase(grpc::ServerContext* /*context*/, const v1::FindBaseRequest* request,
                        v1::FindBaseResponse* response) override {
    return rpc::Reply(Find(*request), response);
  }

  grpc::Status ListTree(grpc::ServerContext* context, const v1::ListTreeRequest* request,
                        v1::ListTreeResponse* response) override {
    return rpc::Reply(List(*request, rpc::CallScope(context)), response);
  }

  grpc::Status PutLayer(grpc::ServerContext* context, const v1::PutLayerRequest* request,
                        v1::PutLayerResponse* response) override {
    return rpc::Reply(Put(*request, rpc::CallScope(context)), response);
  }

 private:
  absl::StatusOr<v1::FindBaseResponse> Find(const v1::FindBaseRequest& request) const {
    RETURN_IF_ERROR(rpc::CheckAccess(request.context(), v1::ACCESS_READ));
    if (std::cmp_greater(request.commits_size(), kMostBaseCandidates)) {
      return absl::InvalidArgumentError(
          absl::StrCat("at most ", kMostBaseCandidates, " commits can be asked for"));
    }
    ASSIGN_OR_RETURN(const auto mirror, options_.open_mirror(request.context().repository()));
    v1::FindBaseResponse response;
    for (const std::string& commit : request.commits()) {
      RETURN_IF_ERROR(CheckCommit(commit));
      if (!mirror->TreeOf(commit).ok()) continue;
      response.set_commit(commit);
      break;
    }
    return response;
  }

  absl::StatusOr<v1::ListTreeResponse> List(const v1::ListTreeRequest& request,
                                            const rpc::CallScope& scope) const {
    RETURN_IF_ERROR(rpc::CheckAccess(request.context(), v1::ACCESS_READ));
    if (!request.commit().empty()) RETURN_IF_ERROR(CheckCommit(request.commit()));
    ASSIGN_OR_RETURN(const auto base, Resolve(request.context(), request.commit(), scope));
    ASSIGN_OR_RETURN(const auto mirror, options_.open_mirror(base.repository()));
    ASSIGN_OR_RETURN(const TreeListing listing, ingest::ListTree(*mirror, base.commit()));
    ASSIGN_OR_RETURN(const Manifest indexed,
                     CommitReader().Read(*mirror, base.commit(),
                                         FilePolicy(SettingsOf(*mirror, base.commit()))));
    v1::ListTreeResponse response;
    response.set_commit(base.commit());
    for (const auto& [path, id] : listing) {
      v1::ListTreeResponse::Entry& entry = *response.add_entries();
      entry.set_path(path);
      entry.set_id(BytesOf(id));
      const FileEntry* file = indexed.Find(path);
      entry.set_listed(file != nullptr);
      if (file != nullptr) entry.set_refusal(ReasonFor(file->refusal));
    }
    return response;
  }

  absl::StatusOr<v1::PutLayerResponse> Put(const v1::PutLayerRequest& request,
                                           const rpc::CallScope& scope) {
    RETURN_IF_ERROR(rpc::CheckAccess(request.context(), v1::ACCESS_READ));
    const std::string& principal = request.context().rights().principal();
    if (principal.empty()) return absl::PermissionDeniedError("a layer needs an owner");
    RETURN_IF_ERROR(CheckCommit(request.base()));
    RETURN_IF_ERROR(CheckLayer(request));
    ASSIGN_OR_RETURN(const auto base,
                     Resolve(request.context(), request.base(), scope, request.wait_ms()));
    if (base.snapshot().empty()) {
      const v1::IndexProgress& progress = base.progress();
      return absl::DeadlineExceededError(
          absl::StrCat("No answer yet: still indexing the commit that your edits lie over (",
                       progress.files_done(), " of ", progress.files_total(),
                       " files). Repeat the call to wait."));
    }
    ASSIGN_OR_RETURN(const auto mirror, options_.open_mirror(base.repository()));
    const LayerIndexer::Layer layer = {base.repository(), principal, base.snapshot()};
    const v1::Settings settings = SettingsOf(*mirror, base.commit());
    ASSIGN_OR_RETURN(const LayerFiles files,
                     LayerFiles::Read(request, settings, *mirror, indexer_.StoreOf(layer)));
    v1::PutLayerResponse response;
    response.mutable_missing()->Assign(files.missing().begin(), files.missing().end());
    if (!files.missing().empty()) return response;
    RETURN_IF_ERROR(allowance_.Spend(principal, files.sent_bytes(), absl::Now()));
    Progress progress([&] { return scope.CheckAlive(); });
    ASSIGN_OR_RETURN(*response.mutable_snapshot(), indexer_.Index(layer, files, progress));
    return response;
  }

  absl::StatusOr<v1::ResolveResponse> Resolve(const v1::RequestContext& context,
                                              const std::string& commit,
                                              const rpc::CallScope& scope,
                                              uint32_t wait_ms = 0) const {
    v1::ResolveRequest request;
    request.set_wait_ms(wait_ms);
    *request.mutable_context() = context;
    request.set_rev(commit);
    return options_.resolve(request, [&] { return scope.CheckAlive(); });
  }

  const OverlayOptions options_;
  LayerIndexer indexer_;
  Allowance allowance_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeOverlayService(OverlayOptions options) {
  return std::make_unique<OverlayService>(std::move(options));
}

}  // namespace codelore::ingest
