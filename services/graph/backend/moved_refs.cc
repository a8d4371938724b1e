#include "services/graph/backend/moved_refs.h"

namespace codelore::graph {

void MovedRefs::Note(std::string_view repository, std::string_view ref, std::string_view snapshot) {
  const absl::MutexLock lock(mutex_);
  Move& move = moves_[std::pair<std::string, std::string>(repository, ref)];
  move.snapshot = snapshot;
  move.is_fresh = true;
}

std::vector<MovedRefs::Due> MovedRefs::Tick() {
  std::vector<Due> due;
  const absl::MutexLock lock(mutex_);
  absl::erase_if(moves_, [&](auto& entry) {
    auto& [ref, move] = entry;
    if (std::exchange(move.is_fresh, false) && ++move.ticks_waited < kMostTicksWithoutRest) {
      return false;
    }
    due.emplace_back(ref.first, move.snapshot);
    return true;
  });
  return due;
}

}  // namespace codelore::graph
