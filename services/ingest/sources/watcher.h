// Learns from the operating system which paths of a working tree have changed. It writes nothing
// into the tree. Paths are relative to the root and not escaped.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_WATCHER_H_
#define CODELORE_SERVICES_INGEST_SOURCES_WATCHER_H_

#include <functional>
#include <memory>
#include <set>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace codelore::ingest {

// Thread-safe.
class Watcher {
 public:
  virtual ~Watcher() = default;

  // Reports changes to the entries of one folder from now on, so call it before listing the folder.
  // After a failure, such as at the system's limit, the watcher is of no more use.
  virtual absl::Status Watch(const std::string& folder) = 0;
  virtual void Forget(const std::string& folder) = 0;

  // Changes in this folder, given by its absolute path, only cause the callback.
  virtual void WakeOn(const std::string& folder) = 0;

  // Both are barriers: they cover every write that ended before the call. A path stands for all
  // that is under it, so the root's empty path means that events were lost.
  virtual bool HasChanges() = 0;
  virtual std::set<std::string> TakeChanges() = 0;
};

// Makes a watcher for a root, or says why there can be none. The watcher calls `on_change`, from a
// thread of its own, when a burst of changes has ended.
using WatcherFactory = std::function<absl::StatusOr<std::unique_ptr<Watcher>>(
    const std::string& root, std::function<void()> on_change)>;

// The factory for this platform.
absl::StatusOr<std::unique_ptr<Watcher>> StartSystemWatcher(const std::string& root,
                                                            std::function<void()> on_change);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_WATCHER_H_
