#include "services/graph/context/relations.h"

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "services/graph/context/neighbours.h"
#include "services/graph/context/walk.h"
#include "services/graph/search/test_project.h"

namespace codelore::graph {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class RelationsTest : public testing::Test {
 protected:
  v1::Subject Ask(std::string_view symbol, v1::Direction direction) {
    request_.set_symbol(symbol);
    request_.set_direction(direction);
    return GetRelations(*snapshot_, request_, {}).value().subjects().at(0);
  }

  v1::GetRelationsRequest request_;
  std::shared_ptr<const Snapshot> snapshot_ = SnapshotOf({
      {"tests/a.py", "def test_save():\n  save(1)\n"},
      {"z/app.py", R"(import z/store.py
def main():
  ~save()
  handle()
def handle():
  save(2) + save(3)
  ?save() + &Disk
  handle()
def build():
  Store()
)"},
      {"z/store.py", R"(def save():
  pass
class Store:
  def __init__():
    pass
  def put():
    pass
class Disk(Store):
  def put():
    pass
class Cached(Disk):
  pass
)"},
  });
};

TEST_F(RelationsTest, KeepsResolvedPossibleAndUnresolvedCallersApart) {
  const v1::Subject save = Ask("save", v1::DIRECTION_CALLERS);
  EXPECT_THAT(RowsOf(save, v1::GROUP_KIND_CALLERS),
              ElementsAre("z/app.py:6 handle", "tests/a.py:2 test_save"));
  EXPECT_THAT(RowsOf(save, v1::GROUP_KIND_POSSIBLE_CALLERS), ElementsAre("z/app.py:3 main"));
  EXPECT_THAT(RowsOf(save, v1::GROUP_KIND_UNRESOLVED_CALLERS), ElementsAre("z/app.py:7 handle"));
  EXPECT_EQ(save.groups(0).rows(0).text(), "save(2) + save(3)");
  EXPECT_EQ(save.groups(0).in_tests(), 1);
}

TEST_F(RelationsTest, GoesDeeperAndEndsOnCycles) {
  request_.set_depth(20);
  EXPECT_THAT(RowsOf(Ask("save", v1::DIRECTION_CALLERS), v1::GROUP_KIND_CALLERS),
              ElementsAre("z/app.py:6 handle", "tests/a.py:2 test_save", "z/app.py:4 main",
                          "z/app.py:8 handle"));
  request_.set_depth(21);
  EXPECT_TRUE(absl::IsInvalidArgument(GetRelations(*snapshot_, request_, {}).status()));
}

TEST_F(RelationsTest, ListsEachCalleeOnce) {
  const v1::Subject handle = Ask("handle", v1::DIRECTION_CALLEES);
  EXPECT_THAT(RowsOf(handle, v1::GROUP_KIND_CALLEES),
              ElementsAre("z/app.py:6 save", "z/app.py:8 handle"));
  EXPECT_THAT(RowsOf(handle, v1::GROUP_KIND_UNRESOLVED_CALLEES), ElementsAre("z/app.py:7 save"));
}

TEST_F(RelationsTest, AConstructorIsCalledThroughItsClass) {
  EXPECT_THAT(RowsOf(Ask("Store.__init__", v1::DIRECTION_CALLERS), v1::GROUP_KIND_CALLERS),
              ElementsAre("z/app.py:10 build"));
}

TEST_F(RelationsTest, WhatIsUsedButNeverCalledShowsItsUses) {
  EXPECT_THAT(RowsOf(Ask("Disk", v1::DIRECTION_CALLERS), v1::GROUP_KIND_REFERENCES),
              ElementsAre("z/app.py:7 handle", "z/store.py:11 Cached"));
}

TEST_F(RelationsTest, ShowsTheHierarchyOfTypesAndOfMethods) {
  EXPECT_THAT(RowsOf(Ask("Store", v1::DIRECTION_HIERARCHY), v1::GROUP_KIND_SUBTYPES),
              ElementsAre("z/store.py:8 Disk", "z/store.py:11 Cached"));
  EXPECT_THAT(RowsOf(Ask("Disk.put", v1::DIRECTION_HIERARCHY), v1::GROUP_KIND_OVERRIDES),
              ElementsAre("z/store.py:6 put"));
}

TEST_F(RelationsTest, APathPrefersResolvedCallsAndTriesTheOtherWay) {
  request_.set_target("save");
  EXPECT_THAT(RowsOf(Ask("main", v1::DIRECTION_PATH), v1::GROUP_KIND_PATH),
              ElementsAre("z/app.py:4 handle", "z/app.py:6 save"));
  request_.set_target("handle");
  const v1::Subject back = Ask("save", v1::DIRECTION_PATH);
  EXPECT_THAT(RowsOf(back, v1::GROUP_KIND_PATH), IsEmpty());
  EXPECT_THAT(RowsOf(back, v1::GROUP_KIND_REVERSE_PATH), ElementsAre("z/app.py:6 save"));
}

TEST_F(RelationsTest, AFilesContextIsItsOutlineAndImports) {
  const v1::Subject store = Ask("z/store.py", v1::DIRECTION_CONTEXT);
  EXPECT_EQ(RowsOf(store, v1::GROUP_KIND_MEMBERS).size(), 7);
  EXPECT_THAT(RowsOf(store, v1::GROUP_KIND_IMPORTERS), ElementsAre("z/app.py:1 app.py"));
}

TEST_F(RelationsTest, WindowsCoverEveryRowOnce) {
  std::multiset<uint32_t> positions;
  request_.mutable_window()->set_limit(3);
  for (const uint32_t offset : {0, 3, 6}) {
    request_.mutable_window()->set_offset(offset);
    const v1::Subject save = Ask("save", v1::DIRECTION_CALLERS);
    for (const v1::Group& group : save.groups()) {
      for (const v1::Relation& row : group.rows()) positions.insert(row.position());
    }
  }
  EXPECT_THAT(positions, ElementsAre(0, 1, 2, 3));
}

TEST_F(RelationsTest, AnswersForAFewNamesakesAndListsMany) {
  request_.set_symbol("put");
  EXPECT_EQ(GetRelations(*snapshot_, request_, {})->subjects_size(), 2);
  Project project;
  for (int i = 0; i < 6; ++i) project[absl::StrCat(i, ".py")] = "def put():\n  pass\n";
  ASSERT_OK_AND_ASSIGN(const auto response, GetRelations(*SnapshotOf(project), request_, {}));
  EXPECT_EQ(response.subjects_size(), 0);
  EXPECT_EQ(response.symbol().matches_size(), 6);
}

TEST_F(RelationsTest, AWalkStopsAtItsLimitAndSaysSo) {
  const auto callers = [&](Node node) { return EdgesInto(*snapshot_, node, kCalls); };
  ASSERT_OK_AND_ASSIGN(
      const Trail trail,
      Walk(snapshot_->NodesNamed("save"), {.way = Way::kBackward, .max_hops = 2}, callers, {}));
  EXPECT_TRUE(trail.truncated);
  EXPECT_EQ(trail.hops.size(), 2);
}

}  // namespace
}  // namespace codelore::graph
