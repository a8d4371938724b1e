#include "cli/host/daemon.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "cli/host/data_folder.h"
#include "cli/host/host.h"
#include "cli/host/platform.h"
#include "lib/embedding/models.h"
#include "lib/metrics/metrics.h"
#include "lib/status/macros.h"

namespace codelore::cli {
namespace {

// The descriptors that the process inherits.
constexpr int kLockDescriptor = 3;
constexpr int kReportDescriptor = 4;
constexpr int kFirstFreeDescriptor = 5;
// Any other report is an error message.
constexpr std::string_view kListening = "listening";

constexpr int kDefaultIdleSeconds = 30 * 60;
constexpr int kCheckMilliseconds = 1000;
constexpr off_t kMaxLogBytes = 1 << 20;

// The log outlives a restart, since it may say why the last process died.
Descriptor OpenLog(const std::filesystem::path& path) {
  struct stat status = {};
  const bool too_long = stat(path.c_str(), &status) == 0 && status.st_size > kMaxLogBytes;
  return Descriptor(open(path.c_str(),
                         O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (too_long ? O_TRUNC : 0),
                         S_IRUSR | S_IWUSR));
}

// Runs the daemon's command with `inherited[n]` as its descriptor n, and waits for it to fork.
absl::Status Spawn(const std::filesystem::path& folder,
                   const std::array<int, kFirstFreeDescriptor>& inherited) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  std::array<Descriptor, kFirstFreeDescriptor> copies;  // Numbered so that none is overwritten.
  for (int number = 0; number < kFirstFreeDescriptor; ++number) {
    copies[number] = Descriptor(fcntl(inherited[number], F_DUPFD_CLOEXEC, kFirstFreeDescriptor));
    posix_spawn_file_actions_adddup2(&actions, copies[number].get(), number);
  }
  std::array<std::string, 3> words = {OwnBinaryPath(), std::string(kDaemonCommand),
                                      folder.native()};
  const std::array<char*, 4> argv = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return absl::ErrnoToStatus(error, absl::StrCat("cannot run ", words[0]));
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  return absl::OkStatus();
}

// Until the end, or until a descriptor that does not block has no more.
std::string ReadAvailable(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer;
  while (true) {
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return text;
    if (count > 0) text.append(buffer.data(), count);
  }
}

// Leaves the caller's session and folder. The first process ends, so the caller has no child left.
void Detach() {
  if (fork() != 0) std::_Exit(EXIT_SUCCESS);
  setsid();
  CloseDescriptorsFrom(kFirstFreeDescriptor);
  fcntl(kLockDescriptor, F_SETFD, FD_CLOEXEC);
  umask(S_IRWXG | S_IRWXO);
  if (chdir("/") != 0) std::perror("chdir");
  AllowMoreDescriptors();
}

void Report(std::string_view report) {
  const Descriptor pipe(kReportDescriptor);
  // The caller may have gone, which harms nobody.
  [[maybe_unused]] const ssize_t written = write(pipe.get(), report.data(), report.size());
}

absl::StatusOr<int> NumberFromEnvironment(const char* name, int fallback, int lowest, int highest) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return fallback;
  if (int number = 0; absl::SimpleAtoi(text, &number) && number >= lowest && number <= highest) {
    return number;
  }
  return absl::InvalidArgumentError(
      absl::StrCat(name, " must be a number from ", lowest, " to ", highest));
}

void WaitUntilDone(const Host& host, const Descriptor& termination, const Descriptor& removal,
                   absl::Duration max_idle) {
  std::array<pollfd, 2> events = {
      {{.fd = termination.get(), .events = POLLIN}, {.fd = removal.get(), .events = POLLIN}}};
  do {
    poll(events.data(), events.size(), kCheckMilliseconds);
    ReadAvailable(removal.get());
    host.ExitIfFolderIsGone();
  } while (events[0].revents == 0 && host.Reachable() && host.IdleFor() < max_idle);
}

// Fails only before it has reported.
absl::Status Serve(const std::filesystem::path& folder) {
  const Descriptor termination = CatchTermination();
  ASSIGN_OR_RETURN(
      const int idle_seconds,
      NumberFromEnvironment("CODELORE_IDLE_SECONDS", kDefaultIdleSeconds, 1, INT32_MAX));
  ASSIGN_OR_RETURN(const int port, NumberFromEnvironment("CODELORE_METRICS_PORT", -1, 0, 65535));
  HostOptions options = {.stop = [] { kill(getpid(), SIGTERM); }};
  std::unique_ptr<metrics::Endpoint> endpoint;
  if (port >= 0) {
    ASSIGN_OR_RETURN(endpoint, metrics::Endpoint::Listen(port));
    options.metrics_port = endpoint->port();
  }
  const Descriptor removal = WatchForRemoval(folder);
  ASSIGN_OR_RETURN(const std::unique_ptr<Host> host,
                   Host::Start(FolderLock(folder, Descriptor(kLockDescriptor)), options));
  Report(kListening);
  WaitUntilDone(*host, termination, removal, absl::Seconds(idle_seconds));
  endpoint.reset();  // Its port must be free by the time that the lock is.
  return absl::OkStatus();
}

}  // namespace

absl::Status LaunchDaemon(FolderLock lock) {
  const std::filesystem::path log_path = lock.folder() / kLogName;
  const Descriptor log = OpenLog(log_path);
  if (!log.valid()) return absl::ErrnoToStatus(errno, "cannot write " + log_path.native());
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return absl::ErrnoToStatus(errno, "cannot make a pipe");
  const Descriptor reader(ends[0]);
  {
    const Descriptor writer(ends[1]);
    RETURN_IF_ERROR(Spawn(lock.folder(),
                          {nothing.get(), log.get(), log.get(), lock.descriptor(), writer.get()}));
  }
  const std::string report = ReadAvailable(reader.get());
  if (report == kListening) return absl::OkStatus();
  if (report.empty()) return absl::UnavailableError("it ended while starting");
  return absl::FailedPreconditionError("cannot start the background process: " + report);
}

int RunDaemon(const std::filesystem::path& folder) {
  embedding::Models::OfProcess();  // Notes the current folder, for paths in variables.
  Detach();
  const absl::Status served = Serve(folder);
  if (!served.ok()) Report(served.message());
  return served.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace codelore::cli
