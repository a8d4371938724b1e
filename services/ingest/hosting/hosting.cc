#include "services/ingest/hosting/hosting.h"

#include <functional>
#include <system_error>
#include <utility>

#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "proto/v1/removal.grpc.pb.h"
#include "services/ingest/changes/change_service.h"
#include "services/ingest/hosting/hosted_ingestor.h"
#include "services/ingest/hosting/repository_service.h"
#include "services/ingest/hosting/scheduler.h"
#include "services/ingest/ingest_rpcs.h"
#include "services/ingest/overlays/overlay_service.h"

namespace codelore::ingest {
namespace {

constexpr int kMostWorkers = 64;
constexpr int kNicest = 19;

absl::Status Check(const HostingOptions& options) {
  if (options.index_workers < 1 || options.index_workers > kMostWorkers) {
    return absl::InvalidArgumentError("--index-workers must be from 1 to 64");
  }
  if (options.index_niceness < 0 || options.index_niceness > kNicest) {
    return absl::InvalidArgumentError("--index-niceness must be from 0 to 19");
  }
  if (options.poll_interval < absl::ZeroDuration()) {
    return absl::InvalidArgumentError("--poll-interval must not be negative");
  }
  std::error_code error;
  const std::filesystem::path& credentials = options.origins.credentials_folder;
  if (!credentials.empty() && !std::filesystem::is_directory(credentials, error)) {
    return absl::InvalidArgumentError("--git-credentials-dir must be a folder");
  }
  return absl::OkStatus();
}

Worker::Free FreeThrough(const std::shared_ptr<grpc::Channel>& graph) {
  return [graph](const RepositoryRecord& record) {
    v1::FreeRepositoryRequest request;
    *request.mutable_context() = rpc::OwnerContext(record.id());
    request.set_keep_knowledge(record.keep_knowledge());
    using Stub = v1::RemovalService::Stub;
    Stub stub(graph);
    return rpc::Call(rpc::CallScope(), stub, &Stub::FreeRepository, request).status();
  };
}

class Assembly final : public Hosting {
 public:
  Assembly(const std::shared_ptr<grpc::Channel>& graph, const HostingOptions& options,
           OriginPolicy policy, std::unique_ptr<JobFeed> feed)
      : git_(std::move(policy), options.origins),
        tables_(graph),
        directory_(tables_),
        repositories_(git_, options, tables_, SnapshotStore(graph),
                      std::bind_front(&JobFeed::Owns, feed.get())),
        worker_(repositories_, tables_, FreeThrough(graph), options.index_workers),
        scheduler_(worker_, repositories_, directory_, tables_, std::move(feed), options),
        ingestor_(repositories_, directory_, tables_, Announcer(), options.index_niceness),
        ingest_service_(ingestor_),
        repository_service_(MakeRepositoryService(
            git_, directory_, tables_, WebhookReader(options.webhook_secrets), Announcer())),
        change_service_(MakeChangeService(MirrorOpener())),
        overlay_service_(MakeOverlayService(OverlaysOver(graph))) {}

  std::vector<grpc::Service*> services() override {
    return {&ingest_service_, repository_service_.get(), change_service_.get(),
            overlay_service_.get()};
  }

  void Stop() override {
    scheduler_.Stop();
    ingestor_.Stop();
    repositories_.Stop();
  }

 private:
  HostedIngestor::Announce Announcer() {
    return [this](const std::string& id) { scheduler_.Announce(id); };
  }

  decltype(OverlayOptions::open_mirror) MirrorOpener() {
    return [this](const std::string& id) { return ingestor_.OpenMirror(id); };
  }

  OverlayOptions OverlaysOver(const std::shared_ptr<grpc::Channel>& graph) {
    return {
        .graph = graph,
        .open_mirror = MirrorOpener(),
        .resolve = [this](const v1::ResolveRequest& request,
                          const StillWanted& alive) { return ingestor_.Resolve(request, alive); },
        .copy_linked =
            [this](const std::string& id, const std::string& snapshot) {
              const auto open = repositories_.IfOpen(id);
              return open == nullptr ? nullptr : open->indexer().CopyOf(snapshot);
            }};
  }

  const GitProgram git_;
  const Tables tables_;
  Directory directory_;
  HostedRepositories repositories_;
  Worker worker_;
  Scheduler scheduler_;
  HostedIngestor ingestor_;
  IngestRpcs<HostedIngestor> ingest_service_;
  const std::unique_ptr<grpc::Service> repository_service_;
  const std::unique_ptr<grpc::Service> change_service_;
  const std::unique_ptr<grpc::Service> overlay_service_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Hosting>> Hosting::Start(const std::shared_ptr<grpc::Channel>& graph,
                                                        const HostingOptions& options) {
  return Start(graph, options, std::make_unique<SoleWorkerFeed>());
}

absl::StatusOr<std::unique_ptr<Hosting>> Hosting::Start(const std::shared_ptr<grpc::Channel>& graph,
                                                        const HostingOptions& options,
                                                        std::unique_ptr<JobFeed> feed) {
  RETURN_IF_ERROR(Check(options));
  ASSIGN_OR_RETURN(OriginPolicy policy, OriginPolicy::Create(options.origins));
  return std::make_unique<Assembly>(graph, options, std::move(policy), std::move(feed));
}

}  // namespace codelore::ingest
