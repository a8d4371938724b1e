// Which snapshot rev, at and known_at name.
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "tests/freshness/test_services.h"

namespace codelore::ingest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

int64_t Now() { return absl::ToUnixMicros(absl::Now()); }

int64_t MidYear(int year) {
  return absl::ToUnixMicros(absl::FromCivil(absl::CivilDay(year, 7, 1), absl::UTCTimeZone()));
}

struct When {
  std::string rev;
  std::optional<int64_t> at;
  std::optional<int64_t> known_at;
  bool merge_base = false;
};

class TimeTest : public testing::Test {
 protected:
  void Save(std::string_view name) {
    project_.Write("a.py", absl::StrCat("def ", name, "(): pass"));
  }

  // A year of 0 means now.
  std::string Commit(std::string_view name, int year = 0) {
    Save(name);
    return project_.Commit(year == 0 ? "" : absl::StrCat(year, "-01-01T00:00:00Z"));
  }

  v1::ResolveRequest Request(const When& when) const {
    v1::ResolveRequest request = RequestFor(project_);
    request.set_rev(when.rev);
    if (when.at) request.set_at(*when.at);
    if (when.known_at) request.set_known_at(*when.known_at);
    request.set_merge_base(when.merge_base);
    return request;
  }

  // The name of the one function in the snapshot, or else the error.
  std::string Ask(const When& when = {}) {
    const auto resolved = services_.ingestor().Resolve(Request(when));
    if (!resolved.ok()) return std::string(resolved.status().message());
    const std::string graph = services_.Export(*resolved);
    constexpr std::string_view kBefore = "NODE_KIND_FUNCTION name: \"";
    const size_t start = graph.find(kBefore) + kBefore.size();
    return graph.substr(start, graph.find('"', start) - start);
  }

  v1::BackfillResponse Backfill(int commits) {
    v1::BackfillRequest request;
    *request.mutable_context() = Request({}).context();
    *request.mutable_worktree() = Request({}).worktree();
    request.set_commits(commits);
    v1::BackfillResponse last;
    EXPECT_OK(services_.ingestor().Backfill(request, [&](const v1::BackfillResponse& response) {
      last = response;
      return absl::OkStatus();
    }));
    return last;
  }

  std::vector<std::string> History(const When& when = {}) {
    v1::ListHistoryRequest request;
    *request.mutable_until() = Request(when);
    const v1::ListHistoryResponse response = services_.ingestor().ListHistory(request).value();
    std::vector<std::string> commits;
    for (const v1::HistoryEntry& entry : response.entries()) commits.push_back(entry.commit());
    return commits;
  }

  TestProject project_ = TestProject::InGit();
  TestServices services_{NewTestFolder(), {.start_watcher = nullptr}};
};

TEST_F(TimeTest, AnyGitRevisionIsIndexedWithoutACheckout) {
  const std::string first = Commit("one");
  project_.Run("git tag -a -m Release v1 && git checkout -q -b feature");
  Commit("two");
  project_.Run("git checkout -q main");
  Commit("three");
  Save("edited");
  EXPECT_EQ(Ask({"v1"}), "one");
  EXPECT_EQ(Ask({first.substr(0, 8)}), "one");
  EXPECT_EQ(Ask({"feature"}), "two");
  EXPECT_EQ(Ask({"HEAD"}), "three");
  EXPECT_EQ(Ask({.rev = "feature", .merge_base = true}), "one");
  EXPECT_EQ(Ask(), "edited");
  EXPECT_THAT(Ask({"nowhere"}), HasSubstr("unknown revision \"nowhere\""));
  EXPECT_THAT(Ask({"HEAD:a.py"}), HasSubstr("is not a commit"));
}

TEST_F(TimeTest, AMarkGoesBeforeAGitRevision) {
  Commit("one");
  Save("marked");
  const v1::ResolveResponse resolved = services_.Resolve(project_);
  const int64_t before = Now();
  v1::RefState mark;
  mark.set_ref("marks/main");
  mark.set_snapshot(resolved.snapshot());
  ASSERT_OK(services_.StoreOf(resolved).MoveRefs({mark}));
  Commit("two");
  EXPECT_EQ(Ask({"main"}), "marked");
  EXPECT_THAT(Ask({.rev = "main", .known_at = before}), HasSubstr("was set after"));
}

TEST_F(TimeTest, AtIsTheBranchAndKnownAtIsWhatWasAnswered) {
  const int64_t before_all = Now();
  Commit("one", 2020);
  Save("edited");
  EXPECT_EQ(Ask(), "edited");
  const int64_t then = Now();
  Commit("two");
  absl::SleepFor(absl::Milliseconds(20));  // Past the next tick of the clock that dates files.
  EXPECT_EQ(Ask({.at = Now()}), "two");
  EXPECT_EQ(Ask({.at = then}), "one");
  EXPECT_EQ(Ask({.known_at = then}), "edited");
  EXPECT_EQ(Ask({.at = Now(), .known_at = then}), "one");
  EXPECT_THAT(Ask({.known_at = before_all}), HasSubstr("before its first record"));
  EXPECT_THAT(Ask({.known_at = MidYear(2999)}), HasSubstr("in the future"));
}

TEST_F(TimeTest, AForcePushLeavesThePastAlone) {
  Commit("one", 2020);
  Commit("two", 2021);
  Save("edited");
  Ask();
  const int64_t then = Now();
  project_.Run("git reset -q --hard HEAD~");
  Commit("rewritten", 2021);
  Backfill(5);
  EXPECT_EQ(Ask({.at = MidYear(2021)}), "two");
  project_.Run("git reflog expire --expire=now --all && git gc -q --prune=now");
  EXPECT_EQ(Ask({.at = then}), "two");
  EXPECT_EQ(Ask({.at = MidYear(2020)}), "one");
  EXPECT_EQ(Ask({.at = Now()}), "rewritten");
}

TEST_F(TimeTest, BackfillAddsKnowledgeAndKeepsTimeMovingForward) {
  Commit("one", 2018);
  Commit("two", 2021);
  Commit("backdated", 2019);
  Commit("four", 2023);
  Ask();
  const int64_t before = Now();
  const v1::BackfillResponse done = Backfill(10);
  EXPECT_EQ(done.commits_done(), 4);
  EXPECT_THAT(done.warning(), HasSubstr("only 4 commits"));
  for (const std::optional<int64_t> known_at : {std::optional(Now()), std::optional<int64_t>()}) {
    EXPECT_EQ(Ask({"", MidYear(2019), known_at}), "one");
    EXPECT_EQ(Ask({"main", MidYear(2021), known_at}), "backdated");
    EXPECT_EQ(Ask({"HEAD", MidYear(2023), known_at}), "four");
  }
  EXPECT_THAT(Ask({"", MidYear(2019), before}), HasSubstr("before its first record"));
  EXPECT_THAT(Ask({.at = MidYear(2017)}), HasSubstr("starts at 2018-01-01T00:00:00Z"));
}

TEST_F(TimeTest, ALaterBackfillCorrectsThePastButNotWhatWasKnownOrSeen) {
  Commit("one", 2018);
  Backfill(5);
  const int64_t known = Now();
  Commit("pulled", 2020);
  Backfill(5);
  EXPECT_EQ(Ask({.at = MidYear(2020)}), "pulled");
  EXPECT_EQ(Ask({"", MidYear(2020), known}), "one");
  EXPECT_EQ(Ask({.at = known}), "one");
}

TEST_F(TimeTest, AMomentIsIndexedOnDemandAndThenStaysPut) {
  Commit("one", 2018);
  Commit("two", 2019);
  Commit("three", 2020);
  project_.Run("git branch other HEAD~");
  EXPECT_EQ(Ask({.at = MidYear(2018)}), "one");
  const int64_t known = Now();
  EXPECT_EQ(Ask({"other", MidYear(2020)}), "two");
  Backfill(3);
  EXPECT_EQ(Ask({"", MidYear(2018), known}), "one");
  EXPECT_EQ(Ask({"", MidYear(2019), Now()}), "two");
}

TEST_F(TimeTest, TheReflogTellsOfMovesThatNobodySaw) {
  Commit("one");
  Ask();
  absl::SleepFor(absl::Milliseconds(1100));
  Commit("unseen");
  absl::SleepFor(absl::Milliseconds(1100));
  const int64_t then = Now();
  Commit("three");
  EXPECT_EQ(Ask({.at = then}), "unseen");
  EXPECT_EQ(Ask({.known_at = then}), "one");
}

TEST_F(TimeTest, HistoryListsIndexedCommitsAndThenEdits) {
  Commit("one");
  const std::string second = Commit("two");
  const std::string third = Commit("three");
  Save("edited");
  Backfill(2);
  EXPECT_THAT(History(), ElementsAre(second, third, ""));
  EXPECT_THAT(History({"HEAD~"}), ElementsAre(second));
}

TEST_F(TimeTest, ShallowAndPartialClonesSayWhatTheyLack) {
  Commit("one", 2018);
  Commit("two", 2020);
  project_.Run("git config uploadpack.allowFilter true");
  const std::string url = "file://" + project_.root();

  project_ = TestProject();
  project_.Run("git clone -q --filter=blob:none " + url + " .");
  EXPECT_EQ(Ask(), "two");
  EXPECT_THAT(Ask({"HEAD~"}), HasSubstr("partial clone"));

  project_ = TestProject();
  project_.Run("git clone -q --depth 1 " + url + " .");
  EXPECT_THAT(Ask({"HEAD~"}), HasSubstr("shallow"));
  EXPECT_THAT(Ask({.at = MidYear(2019)}), HasSubstr("shallow"));
  EXPECT_THAT(Backfill(5).warning(), HasSubstr("shallow"));
  project_.Run("git fetch -q --unshallow");
  EXPECT_EQ(Ask({"HEAD~"}), "one");
}

TEST_F(TimeTest, AFolderOutsideGitHasTheStatesItWasSeenIn) {
  project_ = TestProject();
  Save("one");
  Ask();
  const int64_t then = Now();
  Save("two");
  EXPECT_EQ(Ask({.at = then}), "one");
  EXPECT_EQ(Ask({.known_at = then}), "one");
  EXPECT_EQ(History().size(), 2);
  EXPECT_THAT(Ask({"HEAD"}), HasSubstr("not in a git repository"));
}

}  // namespace
}  // namespace codelore::ingest
