#include "services/graph/store/snapshot.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "lib/hash/hash.h"
#include "services/graph/backend/store_fixture.h"

namespace codelore::graph {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Node Named(const Snapshot& snapshot, std::string_view qualified_name) {
  const auto nodes = snapshot.NodesNamed(qualified_name.substr(qualified_name.rfind('.') + 1));
  return *std::ranges::find(nodes, qualified_name, &Node::qualified_name);
}

std::string Show(const Edge& edge) {
  return absl::StrCat(edge.from.qualified_name(), ":", edge.line,
                      edge.certainty == v1::CERTAINTY_POSSIBLE ? " ~ " : " > ",
                      edge.to.qualified_name());
}

// Sorted. Checks too that each is found from its other end.
std::vector<std::string> CallsFrom(const Snapshot& snapshot, std::string_view caller) {
  std::vector<std::string> forward;
  std::vector<std::string> backward;
  for (const Edge& edge : snapshot.Outgoing(Named(snapshot, caller), {v1::EDGE_KIND_CALLS})) {
    forward.push_back(Show(edge));
  }
  for (const File file : snapshot.Files()) {
    for (const Node node : file.nodes()) {
      for (const Edge& edge : snapshot.Incoming(node, {v1::EDGE_KIND_CALLS})) {
        if (edge.from.qualified_name() == caller) backward.push_back(Show(edge));
      }
    }
  }
  std::ranges::sort(forward);
  EXPECT_THAT(backward, testing::UnorderedElementsAreArray(forward));
  return forward;
}

std::string Methods(std::initializer_list<std::string_view> types) {
  std::string text;
  for (const std::string_view type : types) absl::StrAppend(&text, "class ", type, "\n def run\n");
  return text;
}

TEST(SnapshotTest, DispatchReachesOverridesInSubtypesOfTheReceiverOnly) {
  std::vector<TestFile> files = IndexProject(
      {{"a.py", "def any\n Shape.run()\ndef square\n Shape.run()\ndef fixed\n run()\n"},
       {"b.py", Methods({"Shape"}) + "class Square(Shape)\n"},
       {"c.py", Methods({"Circle(Shape)"})}});
  files[0].graph.mutable_links(0)->set_receiver_type(Hash64("b.py:Shape"));
  files[0].graph.mutable_links(1)->set_receiver_type(Hash64("b.py:Square"));
  const auto base = MakeTestSnapshot({files[0], files[1]});
  EXPECT_THAT(CallsFrom(*base, "any"), ElementsAre("any:2 > Shape.run"));

  const auto layered = MakeTestSnapshot(base, {files[2]});
  EXPECT_THAT(CallsFrom(*layered, "any"), ElementsAre("any:2 > Shape.run", "any:2 ~ Circle.run"));
  EXPECT_THAT(CallsFrom(*layered, "square"), ElementsAre("square:4 > Shape.run"));
  EXPECT_THAT(CallsFrom(*layered, "fixed"), ElementsAre("fixed:6 > Shape.run"));
  EXPECT_THAT(layered->Overriders(Named(*layered, "Shape.run")),
              ElementsAre(Named(*layered, "Circle.run")));
  EXPECT_THAT(CallsFrom(*MakeTestSnapshot(layered, {}, {"c.py"}), "any"),
              ElementsAre("any:2 > Shape.run"));
}

TEST(SnapshotTest, GuessesOnlyAmongFewMethodsThatTheCallerCouldMean) {
  std::vector<TestFile> files = IndexProject({{"a.py", "def f\n ?run()\ndef run\n"},
                                              {"b.py", Methods({"A", "B", "C"})},
                                              {"other.py", Methods({"Foreign"})},
                                              {"tests/t.py", "def t\n ?run()\n" + Methods({"T"})}});
  files[2].graph.set_language("go");
  const auto snapshot = MakeTestSnapshot(files);
  EXPECT_THAT(CallsFrom(*snapshot, "f"), ElementsAre("f:2 ~ A.run", "f:2 ~ B.run", "f:2 ~ C.run"));
  EXPECT_THAT(CallsFrom(*snapshot, "t"), IsEmpty());
  const std::vector<UnresolvedSite> sites = snapshot->UnresolvedNamed("run");
  ASSERT_EQ(sites.size(), 2);
  EXPECT_TRUE(sites[0].guessed);
  EXPECT_FALSE(sites[1].guessed);

  const auto fewer = MakeTestSnapshot(snapshot, IndexProject({{"b.py", Methods({"A"})}}));
  EXPECT_THAT(CallsFrom(*fewer, "t"), ElementsAre("t:2 ~ A.run", "t:2 ~ T.run"));
}

TEST(SnapshotTest, APackageIsTheUnionOfItsVisibleMentions) {
  std::vector<TestFile> files = IndexProject({{"a.py", "import flask\n"}, {"lock.txt", "x\n"}});
  for (TestFile& file : files) {
    v1::PackageMention& mention = *file.graph.add_packages();
    mention.set_id(Hash64("flask"));
    mention.set_name("flask");
  }
  files[1].graph.mutable_packages(0)->set_locked_version("3.0");
  const auto both = MakeTestSnapshot(MakeTestSnapshot({files[0]}), {files[1]});
  ASSERT_EQ(both->Packages().size(), 1);
  const Node flask = Named(*both, "flask");
  EXPECT_EQ(both->DescribePackage(flask).locked_version, "3.0");
  EXPECT_EQ(Show(both->Incoming(flask).at(0)), "a.py:1 > flask");
  EXPECT_THAT(MakeTestSnapshot(both, {}, {"a.py", "lock.txt"})->Packages(), IsEmpty());
}

TEST(SnapshotTest, FindsNodesByLineAndParent) {
  const auto snapshot = MakeTestSnapshot(IndexProject({{"a.py", "x\nclass A\n def m\n  y\n z\n"}}));
  const File file = *snapshot->FindFile("a.py");
  EXPECT_EQ(file.NodeAt(1), file.node());
  EXPECT_EQ(file.NodeAt(4).name(), "m");
  EXPECT_EQ(file.NodeAt(5).name(), "A");
  EXPECT_THAT(snapshot->Children(file.NodeAt(5)), ElementsAre(file.NodeAt(4)));
  EXPECT_EQ(snapshot->Parent(file.NodeAt(5)), file.node());
  EXPECT_EQ(snapshot->Parent(file.node()), std::nullopt);
}

}  // namespace
}  // namespace codelore::graph
