#include "lib/process/child_process.h"

#include <dlfcn.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "lib/status/macros.h"

namespace codelore {
namespace {

constexpr size_t kMostErrorBytes = 4096;
constexpr absl::Duration kTimeToTidy = absl::Milliseconds(500);

// Sockets, since writing to a closed pipe would raise SIGPIPE.
struct Channel {
  ~Channel() {
    Close(ours);
    Close(theirs);
  }

  static void Close(int& descriptor) {
    if (descriptor >= 0) close(std::exchange(descriptor, -1));
  }

  int ours = -1;
  int theirs = -1;
};

using Channels = Channel[3];  // Standard input, output and error.

// A relative entry of PATH could lead into a repository.
absl::StatusOr<std::string> FindProgram(std::string_view name) {
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : absl::StrSplit(folders ? folders : "/usr/bin:/bin", ':')) {
    std::string path = absl::StrCat(folder, "/", name);
    if (folder.starts_with('/') && access(path.c_str(), X_OK) == 0) return path;
  }
  return absl::NotFoundError(absl::StrCat(name, " is not on PATH"));
}

std::vector<std::string> EnvironmentOf(const ChildOptions& options) {
  std::vector<std::string> variables = options.environment;
  variables.insert(variables.end(), {"PATH", "LD_LIBRARY_PATH"});
  std::vector<std::string> environment;
  for (std::string& variable : variables) {
    if (variable.find('=') != std::string::npos) {
      environment.push_back(std::move(variable));
    } else if (const char* value = std::getenv(variable.c_str())) {
      environment.push_back(absl::StrCat(variable, "=", value));
    }
  }
  return environment;
}

std::vector<char*> PointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Libraries open sockets that a child would inherit, and so keep a port bound after our end.
void CloseInheritedFiles(posix_spawn_file_actions_t& actions) {
  using CloseFrom = int (*)(posix_spawn_file_actions_t*, int);
  // It came with glibc 2.34.
  static const auto close_from =
      reinterpret_cast<CloseFrom>(dlsym(RTLD_DEFAULT, "posix_spawn_file_actions_addclosefrom_np"));
  if (close_from != nullptr) {
    close_from(&actions, STDERR_FILENO + 1);
    return;
  }
  for (int file = STDERR_FILENO + 1; file < FD_SETSIZE; ++file) {
    posix_spawn_file_actions_addclose(&actions, file);
  }
}

// The child leads a session of its own, so its id also names all that it starts.
absl::StatusOr<pid_t> Spawn(std::vector<std::string>& arguments,
                            std::vector<std::string> environment, Channels& channels) {
  ASSIGN_OR_RETURN(const std::string program, FindProgram(arguments[0]));
  for (Channel& channel : channels) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
      return absl::ErrnoToStatus(errno, "cannot make a socket");
    }
    channel.ours = ends[0];
    channel.theirs = ends[1];
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, channels[i].theirs, i);
  CloseInheritedFiles(actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, &attributes,
                                PointersTo(arguments).data(), PointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return absl::ErrnoToStatus(error, absl::StrCat("cannot run ", program));
  for (Channel& channel : channels) Channel::Close(channel.theirs);
  return child;
}

// The limit on processor time ends a child that outlives this process.
void Confine(pid_t child, const ChildOptions& options) {
  const rlim_t seconds =
      std::max<int64_t>(absl::ToInt64Seconds(options.deadline - absl::Now()), 0) + 2;
  for (const auto& [resource, most] :
       {std::pair<__rlimit_resource, rlim_t>(RLIMIT_AS, *options.memory_bytes),
        {RLIMIT_CPU, seconds},
        {RLIMIT_FSIZE, 0},
        {RLIMIT_CORE, 0}}) {
    const rlimit limit{most, most};
    prlimit(child, resource, &limit, nullptr);  // Fails only if the limit is lower already.
  }
}

// The child gets a moment to remove its locks and unfinished files.
void End(pid_t child) {
  kill(-child, SIGTERM);
  for (const absl::Time end = absl::Now() + kTimeToTidy; absl::Now() < end;) {
    siginfo_t ended = {};
    if (waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) break;
    absl::SleepFor(absl::Milliseconds(2));
  }
  kill(-child, SIGKILL);
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
}

}  // namespace

absl::StatusOr<ChildOutcome> RunChild(
    std::vector<std::string> arguments, std::string_view input, const ChildOptions& options,
    absl::FunctionRef<absl::Status(std::string_view)> take_output) {
  Channels channels;
  ASSIGN_OR_RETURN(const pid_t child, Spawn(arguments, EnvironmentOf(options), channels));
  absl::Cleanup killer = [child] { End(child); };
  if (options.memory_bytes) Confine(child, options);
  ChildOutcome outcome{};
  int status = 0;
  while (true) {
    const bool is_drained = channels[1].ours < 0 && channels[2].ours < 0;
    if (is_drained && waitpid(child, &status, WNOHANG) != 0) break;
    if (absl::Now() >= options.deadline) return absl::DeadlineExceededError("time ran out");
    RETURN_IF_ERROR(options.check_alive());
    pollfd waits[] = {
        {channels[0].ours, POLLOUT}, {channels[1].ours, POLLIN}, {channels[2].ours, POLLIN}};
    if (poll(waits, 3, is_drained ? 1 : 100) <= 0) continue;
    if (waits[0].revents != 0) {
      const ssize_t sent =
          send(waits[0].fd, input.data(), input.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (sent > 0) input.remove_prefix(sent);
      if (input.empty() || (sent < 0 && errno != EAGAIN)) Channel::Close(channels[0].ours);
    }
    for (const int stream : {1, 2}) {
      if (waits[stream].revents == 0) continue;
      char buffer[1 << 16];
      const ssize_t size = recv(waits[stream].fd, buffer, sizeof buffer, MSG_DONTWAIT);
      if (size <= 0) {
        if (size == 0 || errno != EAGAIN) Channel::Close(channels[stream].ours);
      } else if (stream == 1) {
        RETURN_IF_ERROR(take_output(std::string_view(buffer, size)));
      } else if (outcome.errors.size() < kMostErrorBytes) {
        outcome.errors.append(buffer, size);
      }
    }
  }
  std::move(killer).Cancel();
  outcome.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  return outcome;
}

}  // namespace codelore
