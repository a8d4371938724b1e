#include "services/graph/history/log.h"

#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "services/graph/backend/store_fixture.h"
#include "services/graph/backend/upkeep.h"

namespace codelore::graph {
namespace {

using ::testing::ElementsAre;

class LogTest : public StoreFixture {
 protected:
  void SetUp() override {
    const std::string other = "def other():\n 0\n";
    Commit({{"a.py", other + "def doomed():\n 9\n"}});
    Commit({{"a.py", other + "def doomed():\n 9\ndef first():\n 1\n"}});
    Commit({{"a.py", other + "def first():\n 2\n"}});
    Commit({{"a.py", "\n" + other + "def second():\n 2\n"}});
    Commit({{"a.py", other}, {"b.py", "def second():\n 2\n"}});
    Commit({{"a.py", other}, {"b.py", "def second():\n 2\n"}, {"c.py", "x\n"}});
  }

  void Commit(const Project& project) {
    const int number = request_.states_size();
    const std::string id = absl::StrCat("c", number);
    ASSERT_OK(Put(id, project, number == 0 ? "" : absl::StrCat("c", number - 1)));
    ASSERT_OK(Move("branches/main", id));
    Advance(absl::Hours(1));
    v1::LogState& state = *request_.add_states();
    state.set_snapshot(id);
    state.set_revision(id);
  }

  std::vector<std::string> Trace(const std::string& symbol) {
    request_.set_symbol(symbol);
    const absl::StatusOr<v1::LogResponse> log = Log(repository(), request_);
    if (!log.ok()) return {absl::StatusCodeToString(log.status().code())};
    std::vector<std::string> lines;
    for (const v1::NodeSummary& namesake : log->namesakes()) lines.push_back(namesake.path());
    for (const v1::LogEntry& entry : log->entries()) {
      lines.push_back(
          entry.state().revision() +
          absl::StrReplaceAll(v1::ChangeKind_Name(entry.change().kind()), {{"CHANGE_KIND_", " "}}));
    }
    if (log->has_present_since()) lines.push_back("since " + log->present_since().revision());
    return lines;
  }

  v1::LogRequest request_;
};

TEST_F(LogTest, FollowsASymbolUnderItsNewNameOrAnOldOne) {
  for (const char* symbol : {"second", "b.py:2", "first", "a.py:second"}) {
    EXPECT_THAT(Trace(symbol), ElementsAre("c4 MOVED", "c3 RENAMED", "c2 CHANGED", "c1 ADDED"))
        << symbol;
  }
}

TEST_F(LogTest, SaysWhereHistoryBegins) {
  EXPECT_THAT(Trace("other"), ElementsAre("since c0"));
  EXPECT_THAT(Trace("doomed"), ElementsAre("c2 REMOVED", "since c0"));
  EXPECT_THAT(Trace("never"), ElementsAre("NOT_FOUND"));
}

TEST_F(LogTest, PrefersARemovedNameToAPresentOneInAnotherCase) {
  Commit({{"a.py", "class Doomed:\n x\n"}});
  EXPECT_THAT(Trace("doomed"), ElementsAre("c2 REMOVED", "since c0"));
}

TEST_F(LogTest, ListsNamesakes) {
  Commit({{"a.py", "def twin():\n 1\n"}, {"b.py", "def twin():\n 2\n"}});
  EXPECT_THAT(Trace("twin"), ElementsAre("a.py", "b.py"));
}

TEST_F(LogTest, LineageOutlivesItsSnapshots) {
  Advance(absl::Hours(24 * 365));
  ASSERT_OK(ExpireAndCollect(repository(), Retention()));
  ASSERT_FALSE(repository().manifests.Chain("c2").ok());
  request_.mutable_states()->DeleteSubrange(0, 5);
  EXPECT_THAT(Trace("second"), ElementsAre("c4 MOVED", "c3 RENAMED", "c2 CHANGED", "c1 ADDED"));
  EXPECT_THAT(Trace("doomed"), ElementsAre("c2 REMOVED", "since c2"));
}

}  // namespace
}  // namespace codelore::graph
