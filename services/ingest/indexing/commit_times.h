// Works out when a branch stood at which commit, for the times that Codelore did not see. Times are
// microseconds since 1970, and intervals are half-open.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_COMMIT_TIMES_H_
#define CODELORE_SERVICES_INGEST_INDEXING_COMMIT_TIMES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/ingest/sources/git_repository.h"

namespace codelore::ingest {

// How far history is followed.
inline constexpr size_t kLongestHistory = 100'000;

inline constexpr int64_t kSecond = 1'000'000;

// Whether the start of a state on a timeline came from a commit's date. Git keeps whole seconds,
// and Codelore's clock microseconds.
inline bool IsCommitDate(int64_t time) { return time % kSecond == 0; }

struct CommitInterval {
  bool operator==(const CommitInterval&) const = default;

  std::string commit;
  int64_t from = 0;
  // 0 if it has not ended.
  int64_t to = 0;
};

// `chain` is a commit and its first parents, newest first, and the branch is known to have stood at
// that commit at `end`. Returns the intervals before `end`, newest first and with no gaps.
//
// A commit starts at its committer's time, but never before its parent, so dates that run backwards
// are raised. A date after `end` is taken to be the child's. A commit whose child starts at the
// same time has no interval. For the dates 1, 5, 3, 9 from oldest to newest, the second commit has
// none and the third lasts from 5 to 9.
std::vector<CommitInterval> IntervalsBefore(int64_t end, const std::vector<GitCommit>& chain);

// Finds, among the `moves` in a branch's reflog, one that Codelore missed while it held `seen` to
// be true, and that was in force at `at`. A move counts from the last microsecond of its second.
std::optional<CommitInterval> MissedMove(const CommitInterval& seen, int64_t at,
                                         const std::vector<GitCommit>& moves);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_COMMIT_TIMES_H_
