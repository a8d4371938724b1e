#include "services/ingest/indexing/commit_times.h"

#include "gtest/gtest.h"

namespace codelore::ingest {
namespace {

using Intervals = std::vector<CommitInterval>;

TEST(IntervalsBefore, RaisesDatesThatRunBackwards) {
  EXPECT_EQ(IntervalsBefore(20, {{"d", 9}, {"c", 3}, {"b", 5}, {"a", 1}}),
            (Intervals{{"d", 9, 20}, {"c", 5, 9}, {"a", 1, 5}}));
}

TEST(IntervalsBefore, LetsNoDateInTheFutureHideLaterCommits) {
  EXPECT_EQ(IntervalsBefore(20, {{"d", 99}, {"c", 7}, {"b", 99}, {"a", 1}}),
            (Intervals{{"c", 7, 20}, {"a", 1, 7}}));
}

TEST(MissedMove, FindsEachMoveWithinAStateThatWasSeen) {
  const std::vector<GitCommit> moves = {
      {"a", 10 * kSecond}, {"b", 20 * kSecond}, {"backdated", kSecond}, {"c", 30 * kSecond}};
  const CommitInterval seen{"a", 10 * kSecond + 5, 50 * kSecond};
  EXPECT_EQ(MissedMove(seen, 20 * kSecond + 7, moves), std::nullopt);
  const CommitInterval second{"b", 21 * kSecond - 1, 31 * kSecond - 1};
  EXPECT_EQ(MissedMove(seen, 25 * kSecond, moves), second);
  EXPECT_EQ(MissedMove({"a", second.to, seen.to}, 40 * kSecond, moves),
            (CommitInterval{"c", second.to, seen.to}));
}

TEST(MissedMove, LeavesIntervalsFromCommitDatesAlone) {
  EXPECT_EQ(MissedMove({"a", kSecond, 9 * kSecond}, 8 * kSecond, {{"b", 5 * kSecond}}),
            std::nullopt);
}

}  // namespace
}  // namespace codelore::ingest
