#include "cli/team_call.h"

#include <fcntl.h>

#include <filesystem>

#include "absl/time/clock.h"
#include "cli/common_options.h"
#include "cli/host/data_folder.h"
#include "cli/host/peer.h"

namespace codelore::cli {
namespace {

constexpr absl::Duration kWaitForStart = absl::Seconds(5);
constexpr absl::Duration kPause = absl::Milliseconds(20);

// It does not try the lock, which a server that is starting may want at that moment.
bool HasHost(const std::filesystem::path& folder) {
  Descriptor file(open((folder / kLockName).c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
  return file.valid() && ConnectToHost(FolderLock(folder, std::move(file))).ok();
}

}  // namespace

absl::Status NoTeamServer(std::string_view why_needed) {
  return absl::FailedPreconditionError(absl::StrCat(
      why_needed, ": give --server URL, or run this with its data folder while it runs"));
}

absl::StatusOr<std::unique_ptr<Client>> TeamClient(const Invocation& invocation,
                                                   std::string_view why_needed) {
  ASSIGN_OR_RETURN(std::unique_ptr<Client> client, Client::Create(invocation));
  if (client->server() != nullptr) return client;
  ASSIGN_OR_RETURN(const std::filesystem::path folder, DataFolder(invocation));
  for (const absl::Time deadline = absl::Now() + kWaitForStart; !HasHost(folder);) {
    if (absl::Now() > deadline) return NoTeamServer(why_needed);
    absl::SleepFor(kPause);
  }
  return client;
}

}  // namespace codelore::cli
