// What the host needs of Linux beyond POSIX.
#ifndef CODELORE_CLI_HOST_PLATFORM_H_
#define CODELORE_CLI_HOST_PLATFORM_H_

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <string>

#include "cli/host/descriptor.h"

namespace codelore::cli {

// When the running binary was last modified, in microseconds since 1970.
int64_t OwnBinaryTime();

// A path that starts this program: the upgrade, if one has replaced the running binary.
std::string OwnBinaryPath();

// The process at the other end of a Unix socket; 0 if it is not visible from here.
pid_t PeerOf(int socket);

// True also for a process that has ended but was not yet reaped.
bool HasEnded(pid_t process);

void CloseDescriptorsFrom(int first);

// Lifts the soft limit on open files to the hard one.
void AllowMoreDescriptors();

int64_t ResidentBytes();

// Becomes readable when the folder is moved or an entry of it is deleted. Read it empty to wait
// again. It is invalid if the system has no watches left.
Descriptor WatchForRemoval(const std::filesystem::path& folder);

// Blocks SIGTERM, SIGINT and SIGHUP in this thread and in those that it starts later. The result
// becomes readable when one arrives.
Descriptor CatchTermination();

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_PLATFORM_H_
