// Tells when the snapshot of a ref that has moved is worth a look: once the ref comes to rest, and
// now and then if it never does, as a busy team's main branch. Thread-safe.
#ifndef CODELORE_SERVICES_GRAPH_BACKEND_MOVED_REFS_H_
#define CODELORE_SERVICES_GRAPH_BACKEND_MOVED_REFS_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"

namespace codelore::graph {

class MovedRefs {
 public:
  // A repository, and the snapshot that one of its refs names.
  using Due = std::pair<std::string, std::string>;

  static constexpr int kMostTicksWithoutRest = 4;

  void Note(std::string_view repository, std::string_view ref, std::string_view snapshot);

  // Returns and forgets the refs that have not moved since the last tick, or have waited longest.
  std::vector<Due> Tick();

 private:
  struct Move {
    std::string snapshot;
    // Whether no tick has passed since.
    bool is_fresh = false;
    int ticks_waited = 0;
  };

  absl::Mutex mutex_;
  // By repository and ref.
  absl::flat_hash_map<std::pair<std::string, std::string>, Move> moves_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_BACKEND_MOVED_REFS_H_
