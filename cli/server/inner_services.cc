#include "cli/server/inner_services.h"

#include <utility>
#include <vector>

#include "absl/log/log.h"
#include "absl/time/clock.h"
#include "cli/host/data_folder.h"
#include "cli/host/graph_services.h"
#include "cli/host/memory_budget.h"
#include "grpcpp/impl/service_type.h"
#include "lib/backup/services.h"
#include "lib/rpc/server.h"
#include "lib/status/macros.h"
#include "lib/storage/volumes.h"
#include "services/graph/repositories/removal_service.h"
#include "services/ingest/hosting/hosting.h"
#include "services/ingest/hosting/kafka_feed.h"
#include "services/knowledge/knowledge_service.h"
#include "services/knowledge/store/schema.h"

namespace codelore::cli {
namespace {

// The front door lets in far fewer calls. This is for many front doors, and for calls that pile up
// behind a stalled disk.
constexpr int kMaxHandlers = 2048;

class Services final : public InnerServices {
 public:
  ~Services() override { Drain(absl::Now()); }

  absl::Status JoinCluster(const ServerSettings& settings, const std::function<bool()>& stopping) {
    const Role role = settings.Runs(kGraph) ? Role::kGraph : Role::kKnowledge;
    ASSIGN_OR_RETURN(shard_, Shard::Open(role, *settings.cluster, settings.data_folder, stopping));
    return absl::OkStatus();
  }

  absl::Status StartKnowledge(const ServerSettings& settings, Peers& peers) {
    const std::filesystem::path folder = settings.data_folder / kKnowledgeName;
    knowledge::KnowledgeOptions options = {.shared = true,
                                           .is_replica = shard_ != nullptr,
                                           .volumes = Volumes(),
                                           .allowed_hosts = settings.allowed_document_hosts};
    // The service would wait for a first call, and be ready with a database that it cannot open.
    if (options.volumes == nullptr) {
      auto opened = storage::OpenEmbedded(folder, knowledge::KnowledgeSchema());
      // Answers about code go on without it, and each call that needs it reports the damage.
      if (!absl::IsDataLoss(opened.status())) RETURN_IF_ERROR(opened.status());
      LOG_IF(ERROR, !opened.ok()) << opened.status().message();
      options.volumes = std::move(opened).value_or(nullptr);
    }
    knowledge_ = knowledge::MakeKnowledgeService(folder, std::move(options));
    std::vector services = {knowledge_.get(), Upkeep(settings, {kKnowledgeName})};
    ASSIGN_OR_RETURN(knowledge_server_, Serve(kKnowledge, std::move(services), settings, peers));
    return absl::OkStatus();
  }

  absl::Status StartGraph(const ServerSettings& settings, Peers& peers) {
    ASSIGN_OR_RETURN(auto backend, graph::Backend::Open(settings.data_folder / kStoreName,
                                                        Volumes(), settings.cache_bytes));
    graph_ = std::make_unique<GraphServices>(std::move(backend), settings.data_folder,
                                             peers.Of(kKnowledge), /*long_lived=*/true);
    graph::RegistryOptions registry = settings.registry;
    if (shard_ != nullptr) registry.volumes = shard_->catalog();
    ASSIGN_OR_RETURN(registry_, graph::Registry::Open(registry));
    removal_ = graph::MakeRemovalService(graph_->store(), graph_->vectors(), peers.Of(kKnowledge));
    std::vector<grpc::Service*> services = graph_->services();
    for (grpc::Service* service : registry_->services()) services.push_back(service);
    services.insert(services.end(), {removal_.get(), Upkeep(settings, {kCatalogName, kStoreName})});
    ASSIGN_OR_RETURN(graph_server_, Serve(kGraph, std::move(services), settings, peers));
    return absl::OkStatus();
  }

  absl::Status StartIngest(const ServerSettings& settings, Peers& peers) {
    if (settings.cluster) {
      ASSIGN_OR_RETURN(const kafka::Config kafka, KafkaConfigOf(*settings.cluster));
      ASSIGN_OR_RETURN(auto feed, ingest::MakeKafkaFeed(kafka));
      ASSIGN_OR_RETURN(hosting_,
                       ingest::Hosting::Start(peers.Of(kGraph), settings.hosting, std::move(feed)));
    } else {
      ASSIGN_OR_RETURN(hosting_, ingest::Hosting::Start(peers.Of(kGraph), settings.hosting));
    }
    ASSIGN_OR_RETURN(ingest_server_, Serve(kIngest, hosting_->services(), settings, peers));
    return absl::OkStatus();
  }

  int port() const override { return listener_ != nullptr ? listener_->port() : 0; }
  absl::Status Ready() const override {
    return shard_ != nullptr ? shard_->Ready() : absl::OkStatus();
  }
  absl::Status Alive() const override {
    return shard_ != nullptr ? shard_->Alive() : absl::OkStatus();
  }

  void SetServing(bool serving) override {
    if (listener_ != nullptr) listener_->SetServing(serving);
  }

  void Drain(absl::Time deadline) override {
    if (ingest_server_ != nullptr) ingest_server_->Shutdown(deadline - absl::Now());
    if (hosting_ != nullptr) hosting_->Stop();
    if (graph_server_ != nullptr) graph_server_->Shutdown(deadline - absl::Now());
    if (knowledge_server_ != nullptr) knowledge_server_->Shutdown(deadline - absl::Now());
  }

 private:
  std::shared_ptr<storage::Volumes> Volumes() const {
    return shard_ != nullptr ? shard_->volumes() : nullptr;
  }

  // The service about a process's databases: a shard tells routers of them, and others send
  // backups.
  grpc::Service* Upkeep(const ServerSettings& settings, std::vector<std::string> databases) {
    if (shard_ != nullptr) return shard_->service();
    return checkpoints_
        .emplace_back(backup::MakeCheckpointService(settings.data_folder, std::move(databases)))
        .get();
  }

  absl::StatusOr<std::unique_ptr<rpc::Server>> Serve(const std::string& name,
                                                     std::vector<grpc::Service*> services,
                                                     const ServerSettings& settings, Peers& peers) {
    rpc::ServerOptions options = {.services = std::move(services), .max_handlers = kMaxHandlers};
    if (settings.service == name) {
      options.address = settings.inner.address.ToString();
      options.tls = settings.inner.tls;
      options.secret = settings.inner.secret;
    }
    ASSIGN_OR_RETURN(std::unique_ptr<rpc::Server> server, rpc::Server::Start(options));
    if (settings.service == name) listener_ = server.get();
    peers.Add(name, server->InProcessChannel());
    return server;
  }

  // Destroyed in the opposite order, so each ends before what it uses.
  std::unique_ptr<Shard> shard_;
  std::vector<std::unique_ptr<grpc::Service>> checkpoints_;
  std::unique_ptr<grpc::Service> knowledge_;
  std::unique_ptr<rpc::Server> knowledge_server_;
  std::unique_ptr<GraphServices> graph_;
  std::unique_ptr<graph::Registry> registry_;
  std::unique_ptr<grpc::Service> removal_;
  std::unique_ptr<rpc::Server> graph_server_;
  std::unique_ptr<ingest::Hosting> hosting_;
  std::unique_ptr<rpc::Server> ingest_server_;
  rpc::Server* listener_ = nullptr;
};

}  // namespace

absl::StatusOr<std::unique_ptr<InnerServices>> InnerServices::Start(
    const ServerSettings& settings, Peers& peers, const std::function<bool()>& stopping) {
  // The share for snapshots has a flag of its own here.
  RETURN_IF_ERROR(ApplyMemoryBudget().status());
  auto services = std::make_unique<Services>();
  if (settings.cluster && (settings.Runs(kGraph) || settings.Runs(kKnowledge))) {
    RETURN_IF_ERROR(services->JoinCluster(settings, stopping));
  }
  if (settings.Runs(kKnowledge)) RETURN_IF_ERROR(services->StartKnowledge(settings, peers));
  if (settings.Runs(kGraph)) RETURN_IF_ERROR(services->StartGraph(settings, peers));
  if (settings.Runs(kIngest)) RETURN_IF_ERROR(services->StartIngest(settings, peers));
  return services;
}

}  // namespace codelore::cli
