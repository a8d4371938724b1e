#include "services/graph/history/import.h"

#include <algorithm>
#include <string>

#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "lib/status/testing.h"
#include "services/graph/backend/store_fixture.h"
#include "services/graph/backend/upkeep.h"
#include "services/graph/history/diff.h"
#include "services/graph/history/export.h"

namespace codelore::graph {
namespace {

using ::testing::HasSubstr;

constexpr char kNode[] =
    R"(nodes { id: "n1" file_path: "a.py" symbol { kind: NODE_KIND_FUNCTION name: "f" } })";

v1::GraphPart GraphOf(const std::string& text) {
  v1::GraphPart graph;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &graph));
  return graph;
}

class ImportTest : public StoreFixture {
 protected:
  absl::StatusOr<std::string> Import(const v1::GraphPart& graph) {
    Importer importer;
    RETURN_IF_ERROR(importer.Add(graph));
    ASSIGN_OR_RETURN(const auto response, std::move(importer).Finish(repository(), "mark", ""));
    return response.snapshot();
  }

  v1::GraphPart Exported(std::string_view snapshot) {
    v1::GraphPart whole;
    EXPECT_OK(Export(repository(), snapshot, [&](const v1::GraphPart& part) {
      whole.MergeFrom(part);
      return absl::OkStatus();
    }));
    return whole;
  }

  std::string Refusal(const std::string& text) {
    return std::string(Import(GraphOf(text)).status().message());
  }
};

TEST_F(ImportTest, AnExportComesBackAsTheSameGraph) {
  ASSERT_OK(Put("s", {{"a.py", "import b.py\ndef f():\n \"Doc.\"\n g() g()\n ?run()\n"},
                      {"b.py", "def g():\n 1\nclass A:\n def run():\n  &f\n"}}));
  const v1::GraphPart original = Exported("s");
  v1::GraphPart shuffled = original;
  std::ranges::shuffle(*shuffled.mutable_nodes(), random_);
  std::ranges::shuffle(*shuffled.mutable_edges(), random_);
  ASSERT_OK_AND_ASSIGN(const std::string imported, Import(shuffled));

  EXPECT_EQ(Dump(**repository().loader.Open(imported)), Dump(**repository().loader.Open("s")));
  v1::DiffRequest request;
  request.set_from_snapshot(imported);
  request.set_to_snapshot("s");
  EXPECT_EQ(Diff(repository(), request)->totals().ByteSizeLong(), 0);

  Advance(absl::Hours(24 * 1000));
  ASSERT_OK(ExpireAndCollect(repository(), Retention()));
  EXPECT_EQ(Exported(imported).DebugString(), original.DebugString());
}

TEST_F(ImportTest, KeepsForeignIdsAndPropertiesAndSurvivesCircles) {
  const v1::GraphPart graph = GraphOf(absl::StrCat(kNode, R"(
      nodes { id: "n2" file_path: "a.py" other_properties: "{\"x\":1}"
              symbol { kind: NODE_KIND_CLASS name: "C" start_line: 3 } }
      edges { kind: EDGE_KIND_CONTAINS from: "n1" to: "n2" }
      edges { kind: EDGE_KIND_CALLS from: "n1" to: "n2" line: 2 }
      edges { kind: EDGE_KIND_CONTAINS from: "n2" to: "n1" })"));
  ASSERT_OK_AND_ASSIGN(const std::string imported, Import(graph));
  EXPECT_EQ(Exported(imported).DebugString(), graph.DebugString());

  ASSERT_OK_AND_ASSIGN(const auto snapshot, repository().loader.Open(imported));
  const Node function = snapshot->NodesNamed("f").at(0);
  EXPECT_EQ(snapshot->Parent(function)->kind(), v1::NODE_KIND_FILE);
  EXPECT_EQ(snapshot->Outgoing(function, {v1::EDGE_KIND_CALLS}).at(0).certainty,
            v1::CERTAINTY_POSSIBLE);
  EXPECT_THAT(snapshot->ReadText(function.file()).status().message(), HasSubstr("imported"));
}

TEST_F(ImportTest, NamesWhatIsWrongAndStoresNothing) {
  EXPECT_EQ(Refusal(absl::StrCat(kNode, kNode)),
            "nodes[1] (id \"n1\") has the id of an earlier node");
  EXPECT_THAT(Refusal(R"(nodes { id: "x" })"), HasSubstr("has no known kind"));
  EXPECT_THAT(Refusal(R"(nodes { id: "x" symbol { kind: NODE_KIND_FILE } })"),
              HasSubstr("has no filePath"));
  EXPECT_EQ(Refusal(absl::StrCat(kNode, R"(edges { kind: EDGE_KIND_CALLS from: "n1" to: "n9" })")),
            "edges[0] ends at \"n9\", which is no node");
  EXPECT_EQ(*repository().manifests.Count(), 0);
}

}  // namespace
}  // namespace codelore::graph
