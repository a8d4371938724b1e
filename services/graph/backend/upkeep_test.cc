#include "services/graph/backend/upkeep.h"

#include <string>
#include <thread>
#include <vector>

#include "lib/status/testing.h"
#include "services/graph/backend/store_fixture.h"
#include "services/graph/store/collector.h"

namespace codelore::graph {
namespace {

constexpr absl::Duration kDay = absl::Hours(24);

Project Version(int number) {
  return {{"a.py", absl::StrCat("def f():\n  g()\n  return ", number, "\n")},
          {"b.py", "def g():\n  x\n"}};
}

std::string BlobOf(int number) { return IndexProject(Version(number))[0].graph.blob_id(); }

class UpkeepTest : public StoreFixture {
 protected:
  // Stores the versions from 0 to `last`, each as a layer over the one before.
  void PutVersions(int last) {
    for (int i = 0; i <= last; ++i) {
      ASSERT_OK(Put(absl::StrCat(i), Version(i), i == 0 ? "" : absl::StrCat(i - 1)));
    }
  }
  void CollectAfter(absl::Duration time) {
    Advance(time);
    ASSERT_OK(ExpireAndCollect(repository(), Retention()));
  }
  bool HasSnapshot(std::string_view id) { return repository().manifests.Chain(id).ok(); }
  bool HasObject(stored::ObjectKind kind, std::string_view key) {
    return repository().objects.Find(kind, key).value().has_value();
  }
  void PutObject(stored::ObjectKind kind, std::string_view key) {
    const NewObject object{kind, key, "data"};
    ASSERT_OK(repository().objects.Put({&object, 1}));
  }
};

TEST_F(UpkeepTest, KeepsWhatRefsNameAndTheBasesOfItsDifferences) {
  PutVersions(5);
  for (const int version : {2, 3}) PutObject(stored::OBJECT_KIND_FACTS, BlobOf(version) + "tag");
  ASSERT_OK(Move("marks/m", "3"));
  CollectAfter(1000 * kDay);

  for (const char* id : {"1", "2", "4", "5"}) EXPECT_FALSE(HasSnapshot(id)) << id;
  EXPECT_FALSE(HasObject(stored::OBJECT_KIND_TEXT, BlobOf(4)));
  EXPECT_FALSE(HasObject(stored::OBJECT_KIND_FACTS, BlobOf(2) + "tag"));
  EXPECT_TRUE(HasObject(stored::OBJECT_KIND_FACTS, BlobOf(3) + "tag"));
  Restart();
  ExpectSnapshot("3", Version(3));
}

TEST_F(UpkeepTest, KeepsWhatIsHeld) {
  PutVersions(2);
  PutObject(stored::OBJECT_KIND_TEXT, "probed");
  PutObject(stored::OBJECT_KIND_TEXT, "abandoned");
  Advance(kDay);
  ASSERT_OK(repository().loader.Open("1"));
  ASSERT_TRUE(*repository().objects.Hold(stored::OBJECT_KIND_TEXT, "probed"));
  CollectAfter(absl::Minutes(30));

  ExpectSnapshot("1", Version(1));
  EXPECT_FALSE(HasSnapshot("2"));
  EXPECT_TRUE(HasObject(stored::OBJECT_KIND_TEXT, "probed"));
  EXPECT_FALSE(HasObject(stored::OBJECT_KIND_TEXT, "abandoned"));

  CollectAfter(kDay);
  EXPECT_EQ(repository().loader.Open("1").status().code(), absl::StatusCode::kNotFound);
  EXPECT_FALSE(HasObject(stored::OBJECT_KIND_TEXT, BlobOf(0)));
}

TEST_F(UpkeepTest, AnUnusedCheckoutGoesWithItsNotes) {
  PutVersions(0);
  ASSERT_OK(Move("checkouts/gone/worktree", "0"));
  PutObject(stored::OBJECT_KIND_CHECKOUT, "gone");
  PutObject(stored::OBJECT_KIND_IDENTITY, "origin");
  PutObject(stored::OBJECT_KIND_ANCHORS, "mention");
  CollectAfter(29 * kDay);
  EXPECT_TRUE(HasSnapshot("0"));
  EXPECT_TRUE(HasObject(stored::OBJECT_KIND_CHECKOUT, "gone"));
  CollectAfter(2 * kDay);
  EXPECT_FALSE(HasSnapshot("0"));
  EXPECT_FALSE(HasObject(stored::OBJECT_KIND_CHECKOUT, "gone"));
  EXPECT_TRUE(HasObject(stored::OBJECT_KIND_IDENTITY, "origin"));
  EXPECT_TRUE(HasObject(stored::OBJECT_KIND_ANCHORS, "mention"));
}

TEST_F(UpkeepTest, AShortLivedProcessCollectsWhatIsDue) {
  const auto run_briefly = [this] {
    Restart();
    const Upkeep upkeep(&store(), Retention());
  };
  PutVersions(0);
  run_briefly();
  Advance(kCollectionPeriod / 2);
  run_briefly();
  EXPECT_TRUE(HasSnapshot("0"));
  Advance(kCollectionPeriod);
  run_briefly();
  EXPECT_FALSE(HasSnapshot("0"));
}

TEST_F(UpkeepTest, WritersAndReadersAreSafeBesideTheCollector) {
  PutVersions(0);
  ASSERT_OK(Move("main", "0"));
  const std::jthread collector([this](const std::stop_token& stop) {
    const Retention none{absl::ZeroDuration(), absl::ZeroDuration()};
    while (!stop.stop_requested()) EXPECT_OK(ExpireAndCollect(repository(), none));
  });
  for (int i = 1; i <= 60; ++i) {
    // Texts come back again and again, so the writer finds some that are about to be collected.
    const std::string id = absl::StrCat(i);
    ASSERT_OK(Put(id, Version(i % 7), absl::StrCat(i - 1)));
    ASSERT_OK(Move("main", id));
    ExpectSnapshot(id, Version(i % 7));
    Advance(absl::Minutes(45));
  }
}

TEST_F(UpkeepTest, ASnapshotFarFromItsBaseBecomesOne) {
  Project project = Version(0);
  ASSERT_OK(Put("base", project));
  for (int i = 0; i < 1100; ++i) project[absl::StrCat(i, ".txt")] = "text\n";
  ASSERT_OK(Put("far", project, "base"));
  ASSERT_OK(Put("near", Version(1), "base"));
  for (const char* id : {"far", "near"}) ASSERT_OK(RebaseIfWorthwhile(repository(), id));
  EXPECT_EQ(repository().manifests.Chain("near")->manifests.size(), 2);

  ASSERT_OK(Move("main", "far"));
  CollectAfter(kDay);
  EXPECT_FALSE(HasSnapshot("base"));
  Restart();
  ExpectSnapshot("far", project);
}

TEST(MovedRefsTest, ARefIsDueWhenItRestsAndNowAndThenIfItNeverDoes) {
  using Due = std::vector<MovedRefs::Due>;
  MovedRefs moved;
  moved.Note("repository", "calm", "first");
  EXPECT_EQ(moved.Tick(), Due());
  EXPECT_EQ(moved.Tick(), (Due{{"repository", "first"}}));

  for (int tick = 1; tick <= 3 * MovedRefs::kMostTicksWithoutRest; ++tick) {
    const std::string snapshot = absl::StrCat(tick);
    moved.Note("repository", "busy", snapshot);
    const bool is_due = tick % MovedRefs::kMostTicksWithoutRest == 0;
    EXPECT_EQ(moved.Tick(), is_due ? (Due{{"repository", snapshot}}) : Due()) << tick;
  }
}

}  // namespace
}  // namespace codelore::graph
