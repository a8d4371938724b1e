#include "services/ingest/indexing/commit_times.h"

#include <algorithm>

namespace codelore::ingest {

std::vector<CommitInterval> IntervalsBefore(int64_t end, const std::vector<GitCommit>& chain) {
  std::vector<int64_t> starts;
  starts.reserve(chain.size());
  for (const GitCommit& commit : chain) {
    const int64_t of_child = starts.empty() ? end : starts.back();
    starts.push_back(commit.time > end ? of_child : commit.time);
  }
  for (size_t i = starts.size(); i-- > 1;) starts[i - 1] = std::max(starts[i - 1], starts[i]);
  std::vector<CommitInterval> intervals;
  for (size_t i = 0; i < chain.size(); ++i) {
    if (starts[i] < end) intervals.push_back({chain[i].id, starts[i], end});
    end = starts[i];
  }
  return intervals;
}

std::optional<CommitInterval> MissedMove(const CommitInterval& seen, int64_t at,
                                         const std::vector<GitCommit>& moves) {
  // For such an interval the reflog is no better: git writes a backdated commit's date there too.
  if (IsCommitDate(seen.from)) return std::nullopt;
  std::optional<CommitInterval> missed;
  for (const GitCommit& move : moves) {
    const int64_t moved = move.time + kSecond - 1;
    // The second case is what remains of a state after an earlier missed move was recorded.
    const bool is_later = move.time > seen.from || moved == seen.from;
    if (!is_later) continue;
    if (moved <= at) {
      missed = {move.id, moved, seen.to};
    } else if (missed && (missed->to == 0 || moved < missed->to)) {
      missed->to = moved;
    }
  }
  return missed && missed->commit != seen.commit ? missed : std::nullopt;
}

}  // namespace codelore::ingest
