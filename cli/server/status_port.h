// What a supervisor and Prometheus ask of a process: /healthz, /readyz and /metrics.
#ifndef CODELORE_CLI_SERVER_STATUS_PORT_H_
#define CODELORE_CLI_SERVER_STATUS_PORT_H_

#include <memory>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "cli/server/settings.h"
#include "services/mcp/http/server.h"

namespace codelore::cli {

// Thread-safe. It has threads of its own, so it answers however busy the services are.
class StatusPort {
 public:
  // At first the process is not ready.
  static absl::StatusOr<std::unique_ptr<StatusPort>> Open(const ServerSettings& settings);

  int port() const { return server_->port(); }

  // OK, or why the process should get no calls.
  void SetReadiness(const absl::Status& readiness);

 private:
  explicit StatusPort(std::filesystem::path data_folder) : data_folder_(std::move(data_folder)) {}

  web::Response Answer(const web::Request& request);

  const std::filesystem::path data_folder_;
  absl::Mutex mutex_;
  absl::Status readiness_ ABSL_GUARDED_BY(mutex_);
  std::unique_ptr<web::Server> server_;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SERVER_STATUS_PORT_H_
