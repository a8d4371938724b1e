// The mcp service of a server.
//
//   HTTP port -> site -> gateway <- public gRPC port
//                           |
//   owner's socket -> a gateway that asks for no token -> tools, ingest, graph, knowledge
#ifndef CODELORE_CLI_SERVER_FRONT_DOOR_H_
#define CODELORE_CLI_SERVER_FRONT_DOOR_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/host/folder_lock.h"
#include "cli/server/peers.h"
#include "cli/server/settings.h"

namespace codelore::cli {

class FrontDoor {
 public:
  // `lock` is held. It and `peers` must outlive the result.
  static absl::StatusOr<std::unique_ptr<FrontDoor>> Start(const ServerSettings& settings,
                                                          const FolderLock& lock,
                                                          const Peers& peers);
  // Cancels what still runs.
  virtual ~FrontDoor() = default;

  virtual int http_port() const = 0;
  virtual int grpc_port() const = 0;

  // As in InnerServices.
  virtual void SetServing(bool serving) = 0;
  virtual void Drain(absl::Time deadline) = 0;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SERVER_FRONT_DOOR_H_
