#include "cli/host/platform.h"

#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <system_error>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"

namespace codelore::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOwnBinary = "/proc/self/exe";

}  // namespace

int64_t OwnBinaryTime() {
  struct stat status = {};
  stat(kOwnBinary, &status);
  return absl::ToUnixMicros(absl::TimeFromTimespec(status.st_mtim));
}

std::string OwnBinaryPath() {
  std::error_code ignored;
  std::string path(absl::StripSuffix(fs::read_symlink(kOwnBinary, ignored).native(), " (deleted)"));
  return access(path.c_str(), X_OK) == 0 ? path : kOwnBinary;
}

pid_t PeerOf(int socket) {
  ucred peer = {};
  socklen_t size = sizeof(peer);
  getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer.pid;
}

bool HasEnded(pid_t process) {
  // "PID (NAME) STATE ...", where the name may hold anything.
  std::string status;
  std::ifstream file(absl::StrCat("/proc/", process, "/stat"));
  std::getline(file, status, '\0');
  const size_t name_end = status.rfind(") ");
  return name_end == std::string::npos || status[name_end + 2] == 'Z';
}

void CloseDescriptorsFrom(int first) {
  std::vector<int> open;
  std::error_code error;
  for (fs::directory_iterator entry("/proc/self/fd", error), end; !error && entry != end;
       entry.increment(error)) {
    if (int number = 0; absl::SimpleAtoi(entry->path().filename().native(), &number)) {
      open.push_back(number);
    }
  }
  for (const int number : open) {
    if (number >= first) close(number);
  }
}

void AllowMoreDescriptors() {
  if (rlimit files = {}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

int64_t ResidentBytes() {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

Descriptor WatchForRemoval(const fs::path& folder) {
  Descriptor watch(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  inotify_add_watch(watch.get(), folder.c_str(), IN_DELETE | IN_MOVED_FROM | IN_MOVE_SELF);
  return watch;
}

Descriptor CatchTermination() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
}

}  // namespace codelore::cli
