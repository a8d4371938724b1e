// Those of knowledge, graph and ingest that one process of a server runs.
#ifndef CODELORE_CLI_SERVER_INNER_SERVICES_H_
#define CODELORE_CLI_SERVER_INNER_SERVICES_H_

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/server/peers.h"
#include "cli/server/settings.h"

namespace codelore::cli {

class InnerServices {
 public:
  // Adds them to `peers`. A process that runs just one of them listens on the inner address. In a
  // cluster it first catches up with the log, unless `stopping` ends that with CANCELLED.
  static absl::StatusOr<std::unique_ptr<InnerServices>> Start(
      const ServerSettings& settings, Peers& peers, const std::function<bool()>& stopping);
  // Cancels what still runs, and closes the databases.
  virtual ~InnerServices() = default;

  // 0 if it listens on none.
  virtual int port() const = 0;

  // As those of Shard. Outside a cluster they are OK.
  virtual absl::Status Ready() const = 0;
  virtual absl::Status Alive() const = 0;

  // For gRPC's health checks.
  virtual void SetServing(bool serving) = 0;

  // Refuses new calls, and cancels those that still run at the deadline.
  virtual void Drain(absl::Time deadline) = 0;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SERVER_INNER_SERVICES_H_
