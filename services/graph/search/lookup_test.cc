#include "services/graph/search/lookup.h"

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "services/graph/search/test_project.h"

namespace codelore::graph {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class LookupTest : public testing::Test {
 protected:
  std::vector<std::string> Meant(std::string_view symbol) const {
    const std::vector<Node> nodes = LookUp(*snapshot_, symbol).value();
    std::vector<std::string> places;
    places.reserve(nodes.size());
    for (const Node node : nodes)
      places.push_back(absl::StrCat(node.path(), ":", node.start_line()));
    return places;
  }

  std::string Suggested(std::string_view symbol) const {
    const v1::Lookup lookup = DescribeLookup(*snapshot_, symbol, {});
    return lookup.suggestions().empty() ? "" : lookup.suggestions(0).name();
  }

  const std::shared_ptr<const Snapshot> snapshot_ = SnapshotOf({
      {"http/api.py", "def get(url):\n  Session.get(url)\n"},
      {"http/odd:name.py", "def odd():\n  ?missing()\n"},
      {"http/sessions.py",
       "class Session:\n  def get(self):\n    pass\nclass RetrySession(Session):\n  pass\n"},
      {"logo.png", kSkipped},
      {"tests/api.py", "def get():\n  pass\n"},
  });
};

TEST_F(LookupTest, ListsNamesakesWithTheMostUsedSourceFirst) {
  EXPECT_THAT(Meant("get"), ElementsAre("http/sessions.py:2", "http/api.py:1", "tests/api.py:1"));
  EXPECT_THAT(Meant("api.py:get"), ElementsAre("http/api.py:1", "tests/api.py:1"));
}

TEST_F(LookupTest, TakesEveryWayOfNamingOneSymbol) {
  for (const char* symbol :
       {"Session.get", "Session::get", "Session#get", "(*Session).get", " Session.get() ",
        "http.sessions.Session.get", "http.Session.get", "session.GET", "RetrySession.get",
        "http/sessions.py:get", "./http/sessions.py:3", "sessions.py:2:7", "sessions.py:2-3",
        "http/sessions.py::Session::get", "/elsewhere/http/sessions.py:3"}) {
    EXPECT_THAT(Meant(symbol), ElementsAre("http/sessions.py:2")) << symbol;
  }
}

TEST_F(LookupTest, FindsFiles) {
  EXPECT_THAT(Meant("http/odd:name.py:odd"), ElementsAre("http/odd:name.py:1"));
  EXPECT_EQ(LookUp(*snapshot_, "http.sessions")->at(0).kind(), v1::NODE_KIND_FILE);
  EXPECT_EQ(LookUp(*snapshot_, "http/api.py")->at(0).kind(), v1::NODE_KIND_FILE);
}

TEST_F(LookupTest, AWrongQualifierIsAMissAndNotAGuess) {
  EXPECT_THAT(Meant("Client.get"), IsEmpty());
  EXPECT_THAT(Meant("http/api.py:Session"), IsEmpty());
  EXPECT_EQ(Suggested("Client.get"), "get");
}

TEST_F(LookupTest, SuggestsNearNames) {
  EXPECT_EQ(Suggested("Sesison"), "Session");
  EXPECT_EQ(Suggested("RetrySes"), "RetrySession");
  EXPECT_EQ(Suggested("http/sesions.py"), "sessions.py");
  EXPECT_EQ(Suggested("unheard_of"), "");
  EXPECT_EQ(DescribeLookup(*snapshot_, "missing", {}).unresolved_calls(), 1);
}

TEST_F(LookupTest, NamesTheCauseOfAFailure) {
  EXPECT_THAT(LookUp(*snapshot_, "logo.png").status().message(), HasSubstr("binary"));
  EXPECT_THAT(LookUp(*snapshot_, "http/api.py:9").status().message(), HasSubstr("has 2 lines"));
  EXPECT_TRUE(absl::IsInvalidArgument(LookUp(*snapshot_, " ").status()));
  EXPECT_TRUE(absl::IsInvalidArgument(LookUp(*snapshot_, std::string(9000, 'a')).status()));
  for (const char* signs : {":", "::", ".", "/", "()", ":1"}) EXPECT_THAT(Meant(signs), IsEmpty());
}

}  // namespace
}  // namespace codelore::graph
