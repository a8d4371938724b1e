#include "cli/host/host.h"

#include <cstdlib>
#include <utility>
#include <vector>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "cli/host/data_folder.h"
#include "cli/host/graph_services.h"
#include "cli/host/memory_budget.h"
#include "cli/host/process.pb.h"
#include "cli/host/process_service.h"
#include "grpcpp/impl/service_type.h"
#include "lib/backup/services.h"
#include "lib/status/macros.h"
#include "services/ingest/changes/change_service.h"
#include "services/knowledge/knowledge_service.h"
#include "services/mcp/ci/ci_service.h"
#include "services/mcp/mcp_service.h"

namespace codelore::cli {
namespace {

constexpr absl::Duration kGrace = absl::Seconds(5);

constexpr std::string_view kServiceNames[] = {
    "Backup", "Change", "Ci",    "Graph",     "History",  "Ingest", "Inventory", "Knowledge",
    "Mcp",    "Notes",  "Query", "Selection", "Snapshot", "Usage",  "Vector"};

}  // namespace

absl::StatusOr<std::unique_ptr<Host>> Host::Start(FolderLock lock, const HostOptions& options) {
  auto host = absl::WrapUnique(new Host(std::move(lock), /*background=*/options.stop != nullptr));
  RETURN_IF_ERROR(host->StartInnerServers(options));
  RETURN_IF_ERROR(host->StartOuterServer(options));
  return host;
}

Host::Host(FolderLock lock, bool background) : lock_(std::move(lock)), background_(background) {}

Host::~Host() {
  // A background process was told to leave, and does not wait for indexing. A command that is done
  // lets the calls of others finish if it can.
  if (ingest_ != nullptr && background_) ingest_->Stop();
  if (outer_server_ != nullptr) outer_server_->Shutdown(kGrace);
  if (ingest_ != nullptr) ingest_->Stop();
  if (!socket_.empty()) unlink(socket_.c_str());
}

grpc::Service* Host::Own(std::unique_ptr<grpc::Service> service) {
  return owned_services_.emplace_back(std::move(service)).get();
}

absl::StatusOr<std::unique_ptr<rpc::Server>> Host::StartInner(
    std::vector<grpc::Service*> services) {
  inner_services_.insert(inner_services_.end(), services.begin(), services.end());
  return rpc::Server::Start({.services = std::move(services)});
}

absl::Status Host::StartInnerServers(const HostOptions& options) {
  RETURN_IF_ERROR(CheckNoRestoreIsUnfinished(lock_.folder()));
  ASSIGN_OR_RETURN(const size_t snapshot_bytes, ApplyMemoryBudget());
  ASSIGN_OR_RETURN(auto backend, graph::Backend::Open(lock_.folder() / kStoreName,
                                                      /*volumes=*/nullptr, snapshot_bytes));
  knowledge_service_ = knowledge::MakeKnowledgeService(lock_.folder() / kKnowledgeName);
  ASSIGN_OR_RETURN(knowledge_server_, StartInner({knowledge_service_.get()}));

  graph_ = std::make_unique<GraphServices>(std::move(backend), lock_.folder(),
                                           knowledge_server_->InProcessChannel(),
                                           /*long_lived=*/options.may_watch);
  ASSIGN_OR_RETURN(graph_server_, StartInner(graph_->services()));

  ingest_ = ingest::IngestService::Create(graph_server_->InProcessChannel(),
                                          {.may_watch = options.may_watch,
                                           .data_folder = lock_.folder(),
                                           .rebuilds = [this] { return graph_->rebuilds(); }});
  grpc::Service* checkpoints = Own(backup::MakeCheckpointService(
      lock_.folder(), {kBackedUpNames.begin(), kBackedUpNames.end()}));
  ASSIGN_OR_RETURN(ingest_server_,
                   StartInner({ingest_->service(), Own(ingest::MakeChangeService()), checkpoints}));
  return absl::OkStatus();
}

absl::Status Host::StartOuterServer(const HostOptions& options) {
  const auto ingest = ingest_server_->InProcessChannel();
  const auto graph = graph_server_->InProcessChannel();
  mcp_service_ = mcp::MakeMcpService(ingest, graph, knowledge_server_->InProcessChannel(),
                                     lock_.folder() / kProjectsName);
  ci_service_ = mcp::MakeCiService(ingest, graph);
  std::vector<backup::Source> sources;
  sources.reserve(kBackedUpNames.size());
  for (const char* name : kBackedUpNames) sources.push_back({name, ingest});
  backup_service_ = backup::MakeBackupService(std::move(sources));
  const auto describe = [this, metrics_port = options.metrics_port] {
    if (background_) ExitIfFolderIsGone();  // The caller may have come through the moved folder.
    host::DescribeResponse self = DescribeProcess(lock_.folder(), socket_);
    self.set_background(background_);
    self.set_metrics_port(metrics_port);
    return self;
  };
  process_service_ = MakeProcessService(describe, options.stop);

  rpc::ServerOptions outer = {.services = inner_services_};
  outer.services.insert(outer.services.end(), {mcp_service_.get(), ci_service_.get(),
                                               backup_service_.get(), process_service_.get()});
  for (const std::string_view name : kServiceNames) {
    outer.health_names.push_back(absl::StrCat("codelore.v1.", name, "Service"));
  }
  absl::Status listening = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(socket_, lock_.PrepareSocketPath());
    rpc::ServerOptions with_socket = outer;
    with_socket.address = "unix:" + socket_;
    ASSIGN_OR_RETURN(outer_server_, rpc::Server::Start(with_socket));
    chmod(socket_.c_str(), S_IRUSR | S_IWUSR);
    return absl::OkStatus();
  }();
  if (listening.ok() || background_) return listening;
  socket_.clear();
  ASSIGN_OR_RETURN(outer_server_, rpc::Server::Start(outer));
  return absl::OkStatus();
}

absl::Duration Host::IdleFor() const {
  return ingest_->Busy() ? absl::ZeroDuration() : outer_server_->IdleFor();
}

bool Host::Reachable() const { return access(socket_.c_str(), F_OK) == 0; }

void Host::ExitIfFolderIsGone() const {
  if (lock_.InPlace()) return;
  unlink(socket_.c_str());
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace codelore::cli
