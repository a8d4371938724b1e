#include "cli/server/server.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdlib>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "cli/host/data_folder.h"
#include "cli/host/folder_lock.h"
#include "cli/host/peer.h"
#include "cli/host/platform.h"
#include "cli/server/front_door.h"
#include "cli/server/inner_services.h"
#include "cli/server/peers.h"
#include "cli/server/status_port.h"
#include "lib/logging/logging.h"
#include "lib/status/macros.h"
#include "services/mcp/version.h"

namespace codelore::cli {
namespace {

using enum absl::LogSeverity;

constexpr absl::Duration kCheckInterval = absl::Milliseconds(100);

// Notified by the first signal. The second ends the process.
const absl::Notification& WatchSignals() {
  static absl::Notification stop;
  // A write past a limit on file sizes then fails, as one on a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  // A blocked signal arrives even if it is ignored, as SIGHUP is under nohup.
  const bool ignores_hangup = std::signal(SIGHUP, SIG_DFL) == SIG_IGN;
  std::thread([ignores_hangup, signals = CatchTermination()] {
    for (signalfd_siginfo signal = {};;) {
      if (read(signals.get(), &signal, sizeof signal) <= 0) continue;
      if (ignores_hangup && signal.ssi_signo == SIGHUP) continue;
      if (stop.HasBeenNotified()) std::_Exit(128 + static_cast<int>(signal.ssi_signo));
      stop.Notify();
    }
  }).detach();
  return stop;
}

absl::StatusOr<FolderLock> LockFolder(const ServerSettings& settings) {
  ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Open(settings.data_folder));
  // Any command on the folder starts a background process, if it comes before the server. The
  // default folder's is left alone, since agents are likely to be using it.
  if (std::getenv("CODELORE_DATA_DIR") != nullptr) {
    const absl::StatusOr<Peer> host = ConnectToHost(lock);
    const auto self = host.ok() ? DescribeHost(host->channel) : host.status();
    if (self.ok() && self->background()) RETURN_IF_ERROR(StopHost(*host));
  }
  ASSIGN_OR_RETURN(const bool acquired, settings.service == kAllServices
                                            ? lock.TryAcquire()
                                            : lock.TryAcquireFor(settings.service));
  if (!acquired) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the data folder ", settings.data_folder.native(), " is in use by another server or by ",
        "the background process; set CODELORE_DATA_DIR to another, or run `codelore stop`"));
  }
  RETURN_IF_ERROR(CheckNoRestoreIsUnfinished(settings.data_folder));
  return lock;
}

std::string Bound(HostPort address, int port) {
  address.port = port;
  return port != 0 ? address.ToString() : "";
}

class Process {
 public:
  Process(const ServerSettings& settings, FolderLock lock)
      : settings_(settings), lock_(std::move(lock)) {}

  absl::Status Start(const absl::Notification& stop) {
    ASSIGN_OR_RETURN(status_, StatusPort::Open(settings_));
    RETURN_IF_ERROR(peers_.Connect(settings_));
    const auto stopping = [&stop] { return stop.HasBeenNotified(); };
    ASSIGN_OR_RETURN(inner_, InnerServices::Start(settings_, peers_, stopping));
    if (settings_.Runs(kMcp)) {
      ASSIGN_OR_RETURN(door_, FrontDoor::Start(settings_, lock_, peers_));
    }
    SetReadiness(CheckReadiness());
    Announce();
    return absl::OkStatus();
  }

  absl::Status ServeUntil(const absl::Notification& stop) {
    while (!stop.WaitForNotificationWithTimeout(kCheckInterval)) {
      RETURN_IF_ERROR(inner_->Alive());
      SetReadiness(CheckReadiness());
    }
    return absl::OkStatus();
  }

  void Drain() {
    SetReadiness(absl::UnavailableError("draining"));
    absl::SleepFor(settings_.drain_delay);
    const absl::Time deadline = absl::Now() + settings_.drain_timeout;
    if (door_ != nullptr) door_->Drain(deadline);
    inner_->Drain(deadline);
  }

 private:
  void Announce() const {
    const FrontDoorSettings& front = settings_.front_door;
    logging::Write(kInfo, "listening",
                   {{"version", mcp::kVersion},
                    {"http", Bound(front.http, door_ != nullptr ? door_->http_port() : 0)},
                    {"grpc", Bound(front.grpc, door_ != nullptr ? door_->grpc_port() : 0)},
                    {"inner", Bound(settings_.inner.address, inner_->port())},
                    {"status", Bound(settings_.status, status_->port())},
                    {"data", settings_.data_folder.native()}});
    if (door_ != nullptr && !front.tls && !(front.http.IsLoopback() && front.grpc.IsLoopback())) {
      logging::Write(kWarning, "there is no --tls-cert, so a proxy must protect tokens with TLS");
    }
  }

  // The front door needs the catalog for every call. Without another service it still has answers.
  absl::Status CheckReadiness() {
    peers_.Check();
    return door_ != nullptr ? peers_.Health().at(kGraph) : inner_->Ready();
  }

  void SetReadiness(const absl::Status& readiness) {
    if (std::exchange(readiness_, readiness) == readiness) return;
    inner_->SetServing(readiness.ok());
    if (door_ != nullptr) door_->SetServing(readiness.ok());
    status_->SetReadiness(readiness);
    logging::Write(kInfo,
                   readiness.ok() ? "ready" : absl::StrCat("not ready: ", readiness.message()));
  }

  const ServerSettings& settings_;
  const FolderLock lock_;
  absl::Status readiness_ = absl::UnavailableError("starting");
  // Destroyed in the opposite order.
  std::unique_ptr<StatusPort> status_;
  Peers peers_;
  std::unique_ptr<InnerServices> inner_;
  std::unique_ptr<FrontDoor> door_;
};

}  // namespace

absl::Status RunServer(const ServerSettings& settings) {
  const absl::Notification& stop = WatchSignals();
  umask(S_IRWXG | S_IRWXO);
  AllowMoreDescriptors();
  logging::Start(settings.service, settings.log_level);
  {
    ASSIGN_OR_RETURN(FolderLock lock, LockFolder(settings));
    Process process(settings, std::move(lock));
    const absl::Status started = process.Start(stop);
    if (absl::IsCancelled(started)) return absl::OkStatus();
    RETURN_IF_ERROR(started);
    RETURN_IF_ERROR(process.ServeUntil(stop));
    process.Drain();
  }
  logging::Write(kInfo, "stopped");
  return absl::OkStatus();
}

}  // namespace codelore::cli
