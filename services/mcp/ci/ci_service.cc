#include "services/mcp/ci/ci_service.h"

#include <utility>

#include "lib/rpc/status.h"
#include "proto/v1/ci.grpc.pb.h"
#include "services/mcp/ci/affected_tests.h"

namespace codelore::mcp {
namespace {

class CiService final : public v1::CiService::Service {
 public:
  explicit CiService(Backends backends) : backends_(std::move(backends)) {}

  grpc::Status AffectedTests(grpc::ServerContext* context, const v1::AffectedTestsRequest* request,
                             v1::AffectedTestsResponse* response) override {
    return rpc::Reply(Answer(*request, rpc::CallScope(context)), response);
  }

 private:
  absl::StatusOr<v1::AffectedTestsResponse> Answer(const v1::AffectedTestsRequest& request,
                                                   const rpc::CallScope& scope) const {
    if (request.files().empty() && request.base().empty() && !request.allow_no_files()) {
      return absl::InvalidArgumentError("name the change by `files` or by `base`");
    }
    const Caller caller = {.rights = request.context().rights(),
                           .worktree = request.worktree(),
                           .repository = request.context().repository(),
                           .clone = request.clone()};
    ToolCall call(backends_, caller, scope, Arguments(), /*cursor=*/std::nullopt);
    const absl::StatusOr<Snapshot> head = call.ResolveRevision(request.head());
    absl::StatusOr<v1::AffectedTestsResponse> response =
        head.ok() ? FindAffectedTests(call, *head, request) : head.status();
    if (call.question().has_value()) *response.emplace().mutable_question() = *call.question();
    return response;
  }

  const Backends backends_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCiService(std::shared_ptr<grpc::Channel> ingest,
                                             std::shared_ptr<grpc::Channel> graph) {
  return std::make_unique<CiService>(
      Backends{.ingest = std::move(ingest), .graph = std::move(graph)});
}

std::unique_ptr<grpc::Service> MakeServerCiService(std::shared_ptr<grpc::Channel> ingest,
                                                   std::shared_ptr<grpc::Channel> graph) {
  return std::make_unique<CiService>(
      Backends{.ingest = std::move(ingest), .graph = std::move(graph), .place = Place::kServer});
}

}  // namespace codelore::mcp
