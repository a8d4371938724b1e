// The host of a data folder, as another process sees it.
#ifndef CODELORE_CLI_HOST_PEER_H_
#define CODELORE_CLI_HOST_PEER_H_

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "cli/host/folder_lock.h"
#include "cli/host/process.pb.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::cli {

using Channel = std::shared_ptr<grpc::Channel>;

struct Peer {
  Channel channel;
  // 0 if the process is not visible from here.
  pid_t pid = 0;
};

// UNAVAILABLE if nobody listens; PERMISSION_DENIED if a sandbox forbids sockets.
absl::StatusOr<Peer> ConnectToHost(const FolderLock& lock);

absl::StatusOr<host::DescribeResponse> DescribeHost(const Channel& channel);
absl::StatusOr<std::string> ReadHostMetrics(const Channel& channel);

// Returns once the process is gone, killing it if it does not leave in time. FAILED_PRECONDITION if
// it is no background process.
absl::Status StopHost(const Peer& peer);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_PEER_H_
