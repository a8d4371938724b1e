#include "services/graph/history/diff.h"

#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "services/graph/backend/store_fixture.h"

namespace codelore::graph {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr char kBody[] =
    "  total = price * count\n  total = total - rebate[user]\n  return total\n";

std::string Def(std::string_view head, std::string_view more = "") {
  return absl::StrCat("def ", head, ":\n", kBody, more);
}

std::string Place(const v1::NodeSummary& node) { return node.path() + ":" + node.qualified_name(); }

std::string Kind(v1::ChangeKind kind) {
  return absl::StrReplaceAll(v1::ChangeKind_Name(kind), {{"CHANGE_KIND_", ""}});
}

class DiffTest : public StoreFixture {
 protected:
  // A layer and a base with the same files must give the same answer.
  void Compare(const Project& before, const Project& after, uint32_t limit = 0) {
    ASSERT_OK(Put("before", before));
    ASSERT_OK(Put("layer", after, "before"));
    ASSERT_OK(Put("base", after));
    v1::DiffRequest request;
    request.set_from_snapshot("before");
    request.set_to_snapshot("layer");
    request.set_limit(limit);
    ASSERT_OK_AND_ASSIGN(diff_, Diff(repository(), request));
    request.set_to_snapshot("base");
    EXPECT_EQ(Diff(repository(), request)->DebugString(), diff_.DebugString());
  }

  std::vector<std::string> Symbols() const {
    std::vector<std::string> lines;
    for (const v1::SymbolChange& change : diff_.symbols()) {
      std::string line = Kind(change.kind());
      if (change.has_before()) line += " " + Place(change.before());
      if (change.has_after() && change.kind() != v1::CHANGE_KIND_CHANGED) {
        line += " " + Place(change.after());
      }
      if (change.text_changed()) line += change.signature_changed() ? " signature" : " text";
      lines.push_back(change.follows_parent() ? "(" + line + ")" : line);
    }
    return lines;
  }

  std::vector<std::string> Edges() const {
    std::vector<std::string> lines;
    for (const auto* edges : {&diff_.edges_gained(), &diff_.edges_lost()}) {
      for (const v1::EdgeChange& edge : *edges) {
        lines.push_back(absl::StrCat(edges == &diff_.edges_gained() ? "+" : "-", edge.from().name(),
                                     ">", edge.to().qualified_name()));
      }
    }
    for (const v1::DanglingCall& call : diff_.dangling_calls()) {
      lines.push_back(absl::StrCat(call.caller().path(), ":", call.line(), " dangles from ",
                                   call.target().name()));
    }
    return lines;
  }

  v1::DiffResponse diff_;
};

TEST_F(DiffTest, ShiftedLinesChangeOnlyTheFile) {
  Compare({{"a.py", Def("f()", "  f()\n")}}, {{"a.py", "\n\n" + Def("f()", "  f()\n")}});
  ASSERT_EQ(diff_.files_size(), 1);
  EXPECT_THAT(Symbols(), IsEmpty());
  EXPECT_THAT(Edges(), IsEmpty());
}

TEST_F(DiffTest, ListsAddedRemovedAndChangedSymbolsWithTheirEdges) {
  Compare({{"a.py", "def f():\n old()\ndef g(a):\n 1\ndef old():\n 2\n"}},
          {{"a.py", "def f():\n g()\ndef g(a, b):\n 1\nclass New:\n def m():\n  3\n"}});
  EXPECT_THAT(Symbols(), ElementsAre("CHANGED a.py:f text", "CHANGED a.py:g signature",
                                     "REMOVED a.py:old", "ADDED a.py:New", "(ADDED a.py:New.m)"));
  EXPECT_THAT(Edges(), ElementsAre("+f>g", "-f>old"));
}

TEST_F(DiffTest, EdgesFollowARenameAndAForgottenCallDangles) {
  Compare(
      {{"a.py", Def("old()")}, {"b.py", "def b():\n old()\n"}, {"c.py", "def c():\n old()\n"}},
      {{"a.py", Def("new()")}, {"b.py", "def b():\n new()\n"}, {"c.py", "def c():\n ?old()\n"}});
  EXPECT_THAT(Symbols(), testing::Contains("RENAMED a.py:old a.py:new"));
  EXPECT_THAT(Edges(), ElementsAre("-c>old", "c.py:2 dangles from old"));
}

TEST_F(DiffTest, AnUnchangedCallDanglesEvenIfItNowLooksExternal) {
  Compare({{"a.py", Def("gone()")}, {"b.py", "def b():\n gone()\n"}},
          {{"b.py", "\ndef b():\n gone()\n"}});
  EXPECT_THAT(Edges(), ElementsAre("-b>gone", "b.py:3 dangles from gone"));
}

TEST_F(DiffTest, ACallThatNeverHadATargetDoesNotDangle) {
  const std::string caller = "def b():\n f()\n ?f()\n";
  Compare({{"a.py", Def("f()")}, {"b.py", caller}}, {{"c.py", Def("f()")}, {"b.py", caller}});
  EXPECT_THAT(Edges(), IsEmpty());
}

TEST_F(DiffTest, FollowsAnEditedMethodIntoAnotherClass) {
  Compare({{"a.py", "class A:\n " + Def("m()") + "class B:\n b\n"}},
          {{"a.py", "class A:\n a\nclass B:\n " + Def("m()", "  more\n")}});
  EXPECT_THAT(Symbols(), testing::Contains("MOVED a.py:A.m a.py:B.m text"));
}

TEST_F(DiffTest, FollowsAMoveWithAnEdit) {
  Compare({{"a.py", Def("f()") + "def stays():\n f()\n"}, {"b.py", "x\n"}},
          {{"a.py", "def stays():\n f()\n"}, {"b.py", Def("f()", "  more\n")}});
  EXPECT_THAT(Symbols(), ElementsAre("MOVED a.py:f b.py:f text"));
  EXPECT_THAT(Edges(), IsEmpty());
}

TEST_F(DiffTest, FollowsARenameOfARecursiveFunction) {
  Compare({{"a.py", Def("old()", "  old()\n")}}, {{"a.py", Def("new()", "  new()\n")}});
  EXPECT_THAT(Symbols(), ElementsAre("RENAMED a.py:old a.py:new text"));
}

TEST_F(DiffTest, MembersFollowTheirClassAndSymbolsTheirFile) {
  Compare({{"a.py", "class Old:\n def m():\n  1\n"}, {"b.py", Def("f()")}},
          {{"a.py", "class New:\n def m():\n  1\n"}, {"lib/c.py", Def("f()")}});
  EXPECT_THAT(Symbols(), ElementsAre("RENAMED a.py:Old a.py:New", "(RENAMED a.py:Old.m a.py:New.m)",
                                     "(MOVED b.py:f lib/c.py:f)"));
  EXPECT_EQ(diff_.files(1).old_path(), "b.py");
}

TEST_F(DiffTest, DoesNotGuessAmongEqualCandidates) {
  Compare({{"a.py", Def("one()") + Def("two()")}}, {{"a.py", Def("three()")}});
  EXPECT_THAT(Symbols(), ElementsAre("REMOVED a.py:one", "ADDED a.py:three", "REMOVED a.py:two"));
}

TEST_F(DiffTest, FindsPossibleCallsThatChangeInOtherFiles) {
  const std::string caller = "def f():\n ?run()\n";
  Compare({{"a.py", caller}}, {{"a.py", caller}, {"b.py", "class A:\n def run():\n  1\n"}});
  EXPECT_THAT(Edges(), ElementsAre("+f>A.run"));
}

TEST_F(DiffTest, CountsWhatTheLimitCuts) {
  Compare({}, {{"a.py", "def f\ndef g\ndef h\n"}}, /*limit=*/2);
  EXPECT_EQ(diff_.symbols_size(), 2);
  EXPECT_EQ(diff_.totals().symbols(), 3);
}

}  // namespace
}  // namespace codelore::graph
