#include "cli/host/connector.h"

#include <algorithm>
#include <cstdio>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/host/daemon.h"
#include "cli/host/data_folder.h"
#include "cli/host/host.h"
#include "cli/host/platform.h"
#include "lib/encoding/utf8.h"
#include "lib/status/macros.h"
#include "lib/storage/set_aside.h"

namespace codelore::cli {
namespace {

// Commands with --no-daemon take turns as the host, so each may lose its host many times. A
// background process that is lost again and again is crashing.
constexpr int kMaxAttemptsInBackground = 4;
constexpr int kMaxAttemptsHere = 100;

bool HostIsGone(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsCancelled(status);
}

// Waits while another process holds the lock but does not listen: it is starting or leaving.
class Patience {
 public:
  absl::Status Wait(const FolderLock& lock, const absl::Status& unreachable) {
    if (absl::Now() > deadline_) {
      return absl::FailedPreconditionError(absl::StrCat(
          "another process holds the data folder ", lock.folder().native(), " but ",
          "cannot be reached (", unreachable.message(), "); use --local or CODELORE_DATA_DIR"));
    }
    absl::SleepFor(pause_);
    pause_ = std::min(2 * pause_, absl::Milliseconds(16));
    return absl::OkStatus();
  }

 private:
  const absl::Time deadline_ = absl::Now() + absl::Seconds(45);
  absl::Duration pause_ = absl::Milliseconds(1);
};

}  // namespace

Connector::Connector(std::filesystem::path folder, Hosting hosting)
    : folder_(std::move(folder)), hosting_(hosting) {}

Connector::~Connector() {
  const std::string news = TakeNews();
  if (!news.empty()) std::fprintf(stderr, "codelore: %s", news.c_str());
}

std::string Connector::TakeNews() const { return ToValidUtf8(storage::TakeNewReports(folder_)); }

absl::Status Connector::Run(absl::FunctionRef<absl::Status(const Channel&)> work) {
  const int attempts =
      hosting_ == Hosting::kBackground ? kMaxAttemptsInBackground : kMaxAttemptsHere;
  absl::Status status;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const absl::StatusOr<Channel> channel = Current();
    status = channel.ok() ? work(*channel) : channel.status();
    if (!HostIsGone(status)) return status;
    if (channel.ok()) Forget(*channel);
  }
  return absl::InternalError(absl::StrCat("the background process failed ", attempts, " times (",
                                          status.message(), "); see ",
                                          (folder_ / kLogName).native()));
}

absl::StatusOr<Channel> Connector::Current() {
  absl::MutexLock lock(mutex_);
  if (channel_ == nullptr) {
    ASSIGN_OR_RETURN(channel_, Connect());
  }
  return channel_;
}

void Connector::Forget(const Channel& channel) {
  absl::MutexLock lock(mutex_);
  if (channel_ == channel && own_host_ == nullptr) channel_ = nullptr;
}

absl::StatusOr<Channel> Connector::Connect() {
  for (Patience patience;;) {
    ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Open(folder_));
    ASSIGN_OR_RETURN(const bool acquired, lock.TryAcquire());
    if (acquired) return MakeHost(std::move(lock));
    absl::StatusOr<Channel> channel = UseHost(lock);
    if (channel.ok()) return channel;
    if (absl::IsDeadlineExceeded(channel.status())) {
      return absl::DeadlineExceededError(
          "the background process does not answer; `codelore stop` ends it");
    }
    RETURN_IF_ERROR(patience.Wait(lock, channel.status()));
  }
}

absl::StatusOr<Channel> Connector::UseHost(const FolderLock& lock) {
  ASSIGN_OR_RETURN(const Peer peer, ConnectToHost(lock));
  ASSIGN_OR_RETURN(const host::DescribeResponse host, DescribeHost(peer.channel));
  if (!may_replace_ || !host.background() || host.binary_time() >= OwnBinaryTime()) {
    return peer.channel;
  }
  may_replace_ = false;
  RETURN_IF_ERROR(StopHost(peer));
  return absl::UnavailableError("it is being replaced");
}

absl::StatusOr<Channel> Connector::MakeHost(FolderLock lock) {
  if (hosting_ != Hosting::kBackground) {
    absl::StatusOr<std::unique_ptr<Host>> host =
        Host::Start(std::move(lock), {.may_watch = hosting_ == Hosting::kHere});
    if (!host.ok()) return absl::FailedPreconditionError(host.status().message());
    own_host_ = *std::move(host);
    return own_host_->InProcessChannel();
  }
  RETURN_IF_ERROR(LaunchDaemon(std::move(lock)));
  ASSIGN_OR_RETURN(const FolderLock theirs, FolderLock::Open(folder_));
  ASSIGN_OR_RETURN(const Peer peer, ConnectToHost(theirs));
  return peer.channel;
}

absl::StatusOr<std::optional<pid_t>> StopBackgroundProcess(const std::filesystem::path& folder) {
  if (std::error_code ignored; !std::filesystem::exists(folder / kLockName, ignored)) {
    return std::nullopt;
  }
  ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Open(folder));
  for (Patience patience;;) {
    ASSIGN_OR_RETURN(const bool is_free, lock.TryAcquire());
    if (is_free) {
      for (const std::string& stale : lock.SocketPaths()) unlink(stale.c_str());
      return std::nullopt;
    }
    const absl::StatusOr<Peer> peer = ConnectToHost(lock);
    if (peer.ok()) {
      const absl::Status stopped = StopHost(*peer);
      if (absl::IsFailedPrecondition(stopped)) return std::nullopt;
      RETURN_IF_ERROR(stopped);
      return peer->pid;
    }
    RETURN_IF_ERROR(patience.Wait(lock, peer.status()));
  }
}

}  // namespace codelore::cli
