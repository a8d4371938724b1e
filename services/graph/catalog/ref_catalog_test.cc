#include "services/graph/catalog/ref_catalog.h"

#include <optional>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "services/graph/backend/store_fixture.h"

namespace codelore::graph {
namespace {

using ::testing::ElementsAre;

constexpr absl::Duration kDay = absl::Hours(24);

class RefCatalogTest : public StoreFixture {
 protected:
  void SetUp() override {
    for (const char* id : {"a", "b", "c"}) ASSERT_OK(Put(id, {}));
  }

  RefCatalog refs() { return RefCatalog(&repository()); }

  // Returns a moment soon after the move.
  storage::Micros MoveAndWait(const std::string& ref, const std::string& snapshot,
                              bool uncommitted = false) {
    EXPECT_OK(Move(ref, snapshot, uncommitted));
    const storage::Micros moment = now();
    Advance(absl::Minutes(1));
    return moment;
  }

  void Backfill(const std::string& snapshot, storage::Micros from, storage::Micros to) {
    v1::MoveRefRequest request;
    v1::RefState& state = *request.add_moves();
    state.set_ref("main");
    state.set_snapshot(snapshot);
    state.set_valid_from(from);
    state.set_valid_to(to);
    ASSERT_OK(refs().Move(request));
  }

  // The snapshot, or the name of the error.
  std::string Read(const std::string& ref, std::optional<storage::Micros> at = {},
                   std::optional<storage::Micros> known_at = {}) {
    v1::ReadRefRequest request;
    request.set_ref(ref);
    if (at) request.set_at(*at);
    if (known_at) request.set_known_at(*known_at);
    const auto response = refs().Read(request);
    return response.ok() ? response->state().snapshot()
                         : absl::StatusCodeToString(response.status().code());
  }

  std::vector<std::string> List(const std::string& prefix, bool with_history) {
    v1::ListRefsRequest request;
    request.set_prefix(prefix);
    request.set_with_history(with_history);
    const v1::ListRefsResponse response = *refs().List(request);
    std::vector<std::string> states;
    for (const auto& state : response.states())
      states.push_back(state.ref() + "=" + state.snapshot());
    return states;
  }

  void ExpireAfter(absl::Duration time) {
    Advance(time);
    ASSERT_OK(refs().Expire(Retention().CutoffsAt(absl::FromUnixMicros(now()))));
  }
};

TEST_F(RefCatalogTest, ABackfillChangesThePastButNotWhatWasKnown) {
  const storage::Micros first = MoveAndWait("main", "b");
  const storage::Micros second = MoveAndWait("main", "c");
  Backfill("a", 1000, first);
  LosePower();

  EXPECT_EQ(Read("main"), "c");
  EXPECT_EQ(Read("main", first), "b");
  EXPECT_EQ(Read("main", {}, first), "b");
  EXPECT_EQ(Read("main", 2000), "a");
  EXPECT_EQ(Read("main", 2000, second), "NOT_FOUND");
  EXPECT_EQ(Read("main", 999), "NOT_FOUND");
  EXPECT_EQ(Read("main", {}, now() + 1), "INVALID_ARGUMENT");
}

TEST_F(RefCatalogTest, ListsAndDropsRefs) {
  for (const char* snapshot : {"a", "a", "b"}) MoveAndWait("marks/x", snapshot);
  MoveAndWait("main", "c");
  EXPECT_THAT(List("", false), ElementsAre("main=c", "marks/x=b"));
  EXPECT_THAT(List("marks/", true), ElementsAre("marks/x=a", "marks/x=b"));
  v1::DropRefsRequest request;
  request.add_refs("marks/x");
  ASSERT_OK(refs().Drop(request));
  EXPECT_THAT(List("", true), ElementsAre("main=c"));
  EXPECT_EQ(Move("main", "unknown").code(), absl::StatusCode::kNotFound);
  EXPECT_EQ(Move("", "a").code(), absl::StatusCode::kInvalidArgument);
}

TEST_F(RefCatalogTest, EditsExpireBeforeCommitsAndThePresentNever) {
  const storage::Micros commit = MoveAndWait("main", "a");
  const storage::Micros edit = MoveAndWait("main", "b", /*uncommitted=*/true);
  MoveAndWait("main", "c", /*uncommitted=*/true);
  Backfill("a", 1000, 2000);
  ExpireAfter(6 * kDay);
  EXPECT_EQ(Read("main", edit), "b");
  ExpireAfter(2 * kDay);
  EXPECT_EQ(Read("main", edit), "OUT_OF_RANGE");
  EXPECT_EQ(Read("main", {}, edit), "OUT_OF_RANGE");
  EXPECT_EQ(Read("main", commit), "a");
  EXPECT_EQ(Read("main", 1500), "a");
  ExpireAfter(90 * kDay);
  EXPECT_EQ(Read("main", commit), "OUT_OF_RANGE");
  EXPECT_EQ(Read("main"), "c");
  EXPECT_THAT(refs().NamedSnapshots()->named, ElementsAre("c"));
}

TEST_F(RefCatalogTest, ReadingAnyRefKeepsItsCheckout) {
  for (const char* ref : {"checkouts/1/x", "checkouts/12/x", "checkouts/12/y"})
    MoveAndWait(ref, "a");
  Advance(20 * kDay);
  EXPECT_EQ(Read("checkouts/12/x"), "a");
  ExpireAfter(20 * kDay);
  EXPECT_THAT(List("", false), ElementsAre("checkouts/12/x=a", "checkouts/12/y=a"));
}

TEST_F(RefCatalogTest, AMoveThatWasPlannedBeforeAnotherIsRefused) {
  const auto move_if = [&](const std::string& snapshot, storage::Micros valid_from) {
    Advance(absl::Minutes(1));
    v1::MoveRefRequest request;
    request.add_moves()->set_ref("main");
    request.mutable_moves(0)->set_snapshot(snapshot);
    (*request.mutable_if_valid_from())["main"] = valid_from;
    return refs().Move(request);
  };
  const auto first = move_if("a", 0);
  ASSERT_OK(first);
  EXPECT_TRUE(absl::IsAborted(move_if("b", 0).status()));
  const auto second = move_if("b", first->known_at());
  ASSERT_OK(second);
  ASSERT_OK(move_if("a", second->known_at()));
  // The ref is back where it was, but not since the same time.
  EXPECT_TRUE(absl::IsAborted(move_if("c", first->known_at()).status()));
  EXPECT_EQ(Read("main"), "a");
}

TEST_F(RefCatalogTest, ARefThatEndsKeepsItsPast) {
  const storage::Micros before = MoveAndWait("main", "a");
  MoveAndWait("main", "");
  EXPECT_EQ(Read("main"), "NOT_FOUND");
  EXPECT_EQ(Read("main", before), "a");
}

}  // namespace
}  // namespace codelore::graph
