#include "cli/server/status_port.h"

#include <ctime>
#include <string>
#include <system_error>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/host/platform.h"
#include "lib/metrics/metrics.h"
#include "lib/status/macros.h"
#include "lib/storage/database.h"
#include "services/mcp/version.h"

namespace codelore::cli {
namespace {

constexpr size_t kMaxConnections = 256;

web::Response Text(int status, std::string_view line) {
  return {.status = status,
          .content_type = "text/plain; charset=utf-8",
          .body = absl::StrCat(line, "\n")};
}

// With what is measured only when it is asked for.
std::string ScrapeAll(const std::filesystem::path& data_folder) {
  storage::Database::PublishMetrics();
  metrics::Gauge("process_resident_memory_bytes", "Resident memory.").Set(ResidentBytes());
  std::error_code error;
  if (const auto space = std::filesystem::space(data_folder, error); !error) {
    metrics::Gauge("codelore_disk_free_bytes", "Room on the data's volume.").Set(space.available);
    metrics::Gauge("codelore_disk_size_bytes", "Size of the data's volume.").Set(space.capacity);
  }
  return absl::StrCat(metrics::Scrape(), "# HELP process_cpu_seconds_total CPU time used.\n",
                      "# TYPE process_cpu_seconds_total counter\nprocess_cpu_seconds_total ",
                      std::clock() / (CLOCKS_PER_SEC / 1000), "e-3\n");
}

}  // namespace

absl::StatusOr<std::unique_ptr<StatusPort>> StatusPort::Open(const ServerSettings& settings) {
  metrics::Gauge("codelore_build_info", "The release, and which services the process runs.",
                 {{"version", std::string(mcp::kVersion)}, {"role", settings.service}})
      .Set(1);
  metrics::Gauge("process_start_time_seconds", "When the process started.")
      .Set(absl::ToUnixSeconds(absl::Now()));
  auto status = absl::WrapUnique(new StatusPort(settings.data_folder));
  status->SetReadiness(absl::UnavailableError("starting"));
  const auto answer = [self = status.get()](const web::Request& request) {
    return self->Answer(request);
  };
  ASSIGN_OR_RETURN(status->server_, web::Server::Start({.handler = answer,
                                                        .name = "status",
                                                        .host = settings.status.host,
                                                        .port = settings.status.port,
                                                        .max_connections = kMaxConnections,
                                                        .max_requests = kMaxConnections,
                                                        .max_body_bytes = 1024}));
  return status;
}

void StatusPort::SetReadiness(const absl::Status& readiness) {
  static const metrics::Gauge ready("codelore_ready", "1 while /readyz answers 200.");
  ready.Set(readiness.ok() ? 1 : 0);
  const absl::MutexLock lock(mutex_);
  readiness_ = readiness;
}

web::Response StatusPort::Answer(const web::Request& request) {
  if (request.method != "GET") return web::WrongMethod("GET, HEAD");
  if (request.path == "/healthz") return Text(200, "ok");
  if (request.path == "/readyz") {
    const absl::MutexLock lock(mutex_);
    return readiness_.ok() ? Text(200, "ready") : Text(503, readiness_.message());
  }
  if (request.path == "/metrics") {
    return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
            .body = ScrapeAll(data_folder_)};
  }
  return Text(404, "this port has /healthz, /readyz and /metrics");
}

}  // namespace codelore::cli
