// The watcher for Linux. The kernel queues an event before the system call that caused it returns,
// so reading the queue until it is empty is a barrier.
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <thread>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "lib/files/paths.h"
#include "services/ingest/sources/watcher.h"

namespace codelore::ingest {
namespace {

constexpr uint32_t kEvents = IN_CREATE | IN_DELETE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB |
                             IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR | IN_DONT_FOLLOW |
                             IN_EXCL_UNLINK;

// A burst has ended after this pause, or at the latest after this long.
constexpr int kPauseMilliseconds = 40;
constexpr absl::Duration kLongestBurst = absl::Seconds(5);

// Past this, one scan is cheaper than looking at each path.
constexpr size_t kMostChanges = 20'000;

// File systems that others can write to without this kernel's knowledge.
constexpr uint32_t kSharedFileSystems[] = {
    0x6969,      // NFS
    0x517B,      // SMB
    0xFE534D42,  // SMB2
    0xFF534D42,  // CIFS
    0x01021997,  // 9P
    0x65735546,  // FUSE and virtiofs
    0x00C36400,  // Ceph
    0x5346414F,  // AFS
    0x786F4256,  // VirtualBox
};

class InotifyWatcher final : public Watcher {
 public:
  InotifyWatcher(std::string root, int events, int wake, std::function<void()> on_change)
      : root_(std::move(root)),
        events_(events),
        wake_(wake),
        on_change_(std::move(on_change)),
        thread_([this](const std::stop_token& stop) { Run(stop); }) {}

  ~InotifyWatcher() override {
    thread_.request_stop();
    eventfd_write(wake_, 1);
    thread_.join();
    close(events_);
    close(wake_);
  }

  absl::Status Watch(const std::string& folder) override {
    const absl::MutexLock lock(mutex_);
    const int watch = inotify_add_watch(events_, JoinPath(root_, folder).c_str(), kEvents);
    if (watch < 0 && (errno == ENOSPC || errno == ENOMEM)) {
      return absl::ResourceExhaustedError(
          "the system's limit on watched folders is reached (raise fs.inotify.max_user_watches)");
    }
    // Of a folder that is gone or closed to us, the folder above it reports any change.
    if (watch < 0) return absl::OkStatus();
    if (const auto old = watches_.find(folder); old != watches_.end() && old->second != watch) {
      Remove(folder);
    }
    // A folder that was moved keeps its watch, which now stands for the new path.
    folders_[watch] = folder;
    watches_[folder] = watch;
    return absl::OkStatus();
  }

  void Forget(const std::string& folder) override {
    const absl::MutexLock lock(mutex_);
    Remove(folder);
  }

  void WakeOn(const std::string& folder) override {
    inotify_add_watch(events_, folder.c_str(), IN_MOVED_TO | IN_MODIFY | IN_ONLYDIR | IN_MASK_ADD);
  }

  bool HasChanges() override {
    const absl::MutexLock lock(mutex_);
    Drain();
    return !changes_.empty();
  }

  std::set<std::string> TakeChanges() override {
    const absl::MutexLock lock(mutex_);
    Drain();
    return std::exchange(changes_, {});
  }

 private:
  void Remove(const std::string& folder) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const auto watch = watches_.extract(folder);
    if (watch.empty()) return;
    const auto owner = folders_.find(watch.mapped());
    if (owner == folders_.end() || owner->second != folder) return;
    inotify_rm_watch(events_, watch.mapped());
    folders_.erase(owner);
  }

  // Returns whether there were events.
  bool Drain() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    alignas(inotify_event) char buffer[16 << 10];
    bool any = false;
    for (ssize_t size = 0; (size = read(events_, buffer, sizeof buffer)) > 0; any = true) {
      for (const char* at = buffer; at < buffer + size;) {
        const auto* event = reinterpret_cast<const inotify_event*>(at);
        Note(*event);
        at += sizeof *event + event->len;
      }
    }
    return any;
  }

  void Note(const inotify_event& event) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if ((event.mask & IN_Q_OVERFLOW) != 0 || changes_.size() > kMostChanges) changes_ = {""};
    const auto folder = folders_.find(event.wd);
    if (folder == folders_.end()) return;
    if (!changes_.contains("")) {
      changes_.insert(JoinPath(folder->second, event.len > 0 ? event.name : ""));
    }
    if ((event.mask & IN_IGNORED) != 0) folders_.erase(folder);
  }

  bool DrainUnlocked() {
    const absl::MutexLock lock(mutex_);
    return Drain();
  }

  void Run(const std::stop_token& stop) {
    pollfd waits[] = {{.fd = wake_, .events = POLLIN}, {.fd = events_, .events = POLLIN}};
    while (!stop.stop_requested()) {
      if (poll(waits, 2, -1) <= 0) continue;
      const absl::Time latest = absl::Now() + kLongestBurst;
      DrainUnlocked();
      do {
        if (poll(waits, 1, kPauseMilliseconds) > 0) return;
      } while (DrainUnlocked() && absl::Now() < latest);
      on_change_();
    }
  }

  const std::string root_;
  const int events_;
  const int wake_;
  const std::function<void()> on_change_;
  absl::Mutex mutex_;
  absl::flat_hash_map<int, std::string> folders_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<std::string, int> watches_ ABSL_GUARDED_BY(mutex_);
  std::set<std::string> changes_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Watcher>> StartSystemWatcher(const std::string& root,
                                                            std::function<void()> on_change) {
  if (struct statfs system; statfs(root.c_str(), &system) == 0 &&
                            absl::c_linear_search(kSharedFileSystems, system.f_type & 0xFFFFFFFF)) {
    return absl::FailedPreconditionError("a network or FUSE file system does not report changes");
  }
  const int events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  const int wake = events < 0 ? -1 : eventfd(0, EFD_CLOEXEC);
  if (wake < 0) {
    if (events >= 0) close(events);
    return absl::ResourceExhaustedError(
        "the system's limit on watchers is reached (raise fs.inotify.max_user_instances)");
  }
  return std::make_unique<InotifyWatcher>(root, events, wake, std::move(on_change));
}

}  // namespace codelore::ingest
