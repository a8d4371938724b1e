#include "cli/host/peer.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <csignal>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/host/platform.h"
#include "cli/host/process.grpc.pb.h"
#include "lib/rpc/client.h"
#include "lib/rpc/server.h"
#include "lib/status/macros.h"

namespace codelore::cli {
namespace {

using Stub = host::ProcessService::Stub;

constexpr absl::Duration kAnswerTimeout = absl::Seconds(30);
constexpr absl::Duration kStopTimeout = absl::Seconds(15);

// The process is no child of ours, so there is nothing to block on.
bool WaitUntilEnded(pid_t process, absl::Time deadline) {
  while (!HasEnded(process)) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(2));
  }
  return true;
}

}  // namespace

absl::StatusOr<Peer> ConnectToHost(const FolderLock& lock) {
  for (const std::string& path : lock.SocketPaths()) {
    sockaddr_un address = {.sun_family = AF_UNIX};
    path.copy(address.sun_path, sizeof(address.sun_path) - 1);
    Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (connection.valid() &&
        connect(connection.get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0) {
      const pid_t pid = PeerOf(connection.get());
      return Peer{.channel = rpc::ChannelOverSocket(connection.Release()), .pid = pid};
    }
    if (errno == EPERM || errno == EACCES) {
      return absl::ErrnoToStatus(errno, "cannot connect to " + path);
    }
  }
  return absl::UnavailableError("nobody listens on its socket");
}

absl::StatusOr<host::DescribeResponse> DescribeHost(const Channel& channel) {
  Stub process(channel);
  return rpc::Call({}, process, &Stub::Describe, host::DescribeRequest(), kAnswerTimeout);
}

absl::StatusOr<std::string> ReadHostMetrics(const Channel& channel) {
  Stub process(channel);
  ASSIGN_OR_RETURN(const host::ReadMetricsResponse metrics,
                   rpc::Call({}, process, &Stub::ReadMetrics, host::ReadMetricsRequest()));
  return metrics.text();
}

absl::Status StopHost(const Peer& peer) {
  const absl::Time deadline = absl::Now() + kStopTimeout;
  Stub process(peer.channel);
  absl::Status asked =
      rpc::Call({}, process, &Stub::Stop, host::StopRequest(), kStopTimeout).status();
  if (absl::IsFailedPrecondition(asked) || peer.pid == 0) return asked;
  if (WaitUntilEnded(peer.pid, deadline)) return absl::OkStatus();
  kill(peer.pid, SIGKILL);
  if (WaitUntilEnded(peer.pid, absl::Now() + kStopTimeout)) return absl::OkStatus();
  return absl::DeadlineExceededError(absl::StrCat("process ", peer.pid, " does not end"));
}

}  // namespace codelore::cli
