// The embedded shape: all services of one data folder in one process.
//
// Each service calls the next through an in-process channel, and so needs that one's server to run
// first. Hence four servers: knowledge, graph, ingest, and the outer one, which has every service
// and the socket.
#ifndef CODELORE_CLI_HOST_HOST_H_
#define CODELORE_CLI_HOST_HOST_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/host/folder_lock.h"
#include "lib/rpc/server.h"
#include "services/ingest/ingest_service.h"

namespace codelore::cli {

class GraphServices;

struct HostOptions {
  // Set in a background process, and only there: asks it to leave, without blocking.
  std::function<void()> stop;
  bool may_watch = true;
  int metrics_port = 0;
};

class Host {
 public:
  // `lock` is held. A background process fails without a socket; any other can do without.
  static absl::StatusOr<std::unique_ptr<Host>> Start(FolderLock lock, const HostOptions& options);
  // Lets running calls finish for a few seconds, then closes the store and frees the lock.
  ~Host();

  // Reaches every service.
  std::shared_ptr<grpc::Channel> InProcessChannel() { return outer_server_->InProcessChannel(); }

  // Zero while a call or indexing goes on.
  absl::Duration IdleFor() const;

  // False once a cleaner of temporary files has removed the socket.
  bool Reachable() const;

  // Ends the process at once if the data folder was deleted or moved. Closing the store would write
  // to its old path, which may by now be another folder. All acknowledged writes are durable.
  void ExitIfFolderIsGone() const;

 private:
  Host(FolderLock lock, bool background);

  // For a service that calls no other.
  grpc::Service* Own(std::unique_ptr<grpc::Service> service);
  absl::StatusOr<std::unique_ptr<rpc::Server>> StartInner(std::vector<grpc::Service*> services);
  absl::Status StartInnerServers(const HostOptions& options);
  absl::Status StartOuterServer(const HostOptions& options);

  // Destroyed in the opposite order, so each server ends before what it uses.
  const FolderLock lock_;
  const bool background_;
  std::string socket_;
  std::unique_ptr<grpc::Service> knowledge_service_;
  std::unique_ptr<rpc::Server> knowledge_server_;
  std::unique_ptr<GraphServices> graph_;
  std::vector<std::unique_ptr<grpc::Service>> owned_services_;
  std::vector<grpc::Service*> inner_services_;
  std::unique_ptr<rpc::Server> graph_server_;
  std::unique_ptr<ingest::IngestService> ingest_;
  std::unique_ptr<rpc::Server> ingest_server_;
  std::unique_ptr<grpc::Service> mcp_service_;
  std::unique_ptr<grpc::Service> ci_service_;
  std::unique_ptr<grpc::Service> backup_service_;
  std::unique_ptr<grpc::Service> process_service_;
  std::unique_ptr<rpc::Server> outer_server_;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_HOST_H_
