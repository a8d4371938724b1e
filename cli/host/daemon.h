// The background process: how it is started, and its life.
//
// The caller takes the folder's lock and passes it on, so of many callers at once exactly one
// starts a process. That process reports through a pipe when it listens, or why it cannot.
#ifndef CODELORE_CLI_HOST_DAEMON_H_
#define CODELORE_CLI_HOST_DAEMON_H_

#include <filesystem>
#include <string_view>

#include "absl/status/status.h"
#include "cli/host/folder_lock.h"

namespace codelore::cli {

// `codelore background-process FOLDER` is what LaunchDaemon runs.
inline constexpr std::string_view kDaemonCommand = "background-process";

// `lock` is held. Returns when the new process listens; it keeps none of the caller's descriptors.
absl::Status LaunchDaemon(FolderLock lock);

// The main function of that process, to be called before any thread starts. It leaves when told to,
// when idle, or when its folder is gone.
int RunDaemon(const std::filesystem::path& folder);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_DAEMON_H_
