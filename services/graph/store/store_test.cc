#include "services/graph/store/store.h"

#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "services/graph/backend/store_fixture.h"
#include "services/graph/store/file_record.h"
#include "services/graph/store/snapshot_writer.h"

namespace codelore::graph {
namespace {

using ::testing::HasSubstr;

class StoreTest : public StoreFixture {
 protected:
  int Pick(int bound) { return std::uniform_int_distribution(0, bound - 1)(random_); }

  std::string RandomText() {
    if (Pick(12) == 0) return kSkipped;
    std::string text;
    for (const char* name : {"f", "g"}) {
      absl::StrAppend(&text, std::string(Pick(3), '\n'), "def ", name, Pick(6), "\n f", Pick(6),
                      "()\n ?m", Pick(3), "()\n");
    }
    return absl::StrCat(text, "class C", Pick(6), "\n def m", Pick(3), "\n  &g", Pick(6), "\n");
  }

  uint64_t ObjectBytes() {
    uint64_t bytes = 0;
    const Partition& partition = repository().partition;
    EXPECT_OK(
        partition.database->Scan(partition.key(Space::kObjects).range(), [&](auto, auto value) {
          bytes += value.size();
          return true;
        }));
    return bytes;
  }

  absl::Status AddToBase(const std::vector<v1::FileGraph>& files) {
    SnapshotWriter::Files batch(files.begin(), files.end());
    return SnapshotWriter::Begin(&repository(), "s", "").value()->Add(batch);
  }
};

TEST_F(StoreTest, RandomLayersEqualFreshSnapshotsThroughCrashes) {
  std::vector<Project> projects(1);
  ASSERT_OK(Put("0", projects[0]));
  for (int step = 1; step <= 200; ++step) {
    const int parent = step < 150 ? step - 1 : Pick(step);
    Project& project = projects.emplace_back(Project(projects[parent]));
    for (int edits = 1 + Pick(3); edits > 0; --edits) {
      const std::string path = absl::StrCat(Pick(4) == 0 ? "tests/" : "", Pick(8), ".py");
      project[path] = RandomText();
      if (Pick(4) == 0) project.erase(path);
    }
    ASSERT_OK(Put(absl::StrCat(step), project, absl::StrCat(parent)));
    if (Pick(30) == 0) LosePower();
    const int checked = Pick(4) == 0 ? Pick(step) : step;
    ExpectSnapshot(absl::StrCat(checked), projects[checked]);
    ASSERT_FALSE(HasFailure());
  }
  EXPECT_LE(repository().manifests.Chain("149")->manifests.size(), SnapshotWriter::kMaxChainLength);
}

TEST_F(StoreTest, SavesShareTheBaseAndKeepTheStackShort) {
  Project project = {{"a.py", "def f\n x\n"}};
  ASSERT_OK(Put("0", project));
  const auto base = *repository().loader.Open("0");
  for (int i = 1; i <= 100; ++i) {
    project[absl::StrCat(i, ".txt")] = "text\n";
    ASSERT_OK(Put(absl::StrCat(i), project, absl::StrCat(i - 1)));
    const auto saved = *repository().loader.Open(absl::StrCat(i));
    EXPECT_EQ(saved->layers()[0].segment, base->layers()[0].segment);
    EXPECT_LE(saved->layers().size(), 8);
  }
}

TEST_F(StoreTest, OldVersionsOfALargeFileLeaveMemory) {
  Project project = {{"a.py", "def f\n x\n"}};
  ASSERT_OK(Put("0", project));
  for (int i = 1; i <= 5; ++i) {
    // Too large for a quick merge, and beside a file that keeps its layer alive.
    project["busy.txt"] = absl::StrCat(i, std::string(300'000, '\n'));
    project[absl::StrCat(i, ".txt")] = "text\n";
    ASSERT_OK(Put(absl::StrCat(i), project, absl::StrCat(i - 1)));
    EXPECT_EQ(repository().loader.Open(absl::StrCat(i)).value()->layers().size(), 2);
  }
  ExpectSnapshot("5", project);
}

TEST_F(StoreTest, AnEditThatShiftsEveryLineCostsLittleDisk) {
  std::string text;
  for (int i = 0; i < 500; ++i) absl::StrAppend(&text, "def f", i, "\n f", Pick(500), "()\n");
  ASSERT_OK(Put("base", {{"a.py", text}}));
  const uint64_t whole = ObjectBytes();
  ASSERT_OK(Put("edit", {{"a.py", "def first\n f1()\n" + text}}, "base"));
  EXPECT_LT(ObjectBytes() - whole, whole / 25);
}

TEST_F(StoreTest, ARestartLoadsTheSavedSegmentOrElseBuildsIt) {
  const Project project = {{"a.py", "def f\n g()\n"}, {"b.py", "def g\n x\n"}};
  ASSERT_OK(Put("s", project));
  const auto write = [this](const storage::Key& key, const char* value) {
    storage::Transaction transaction(repository().partition.database);
    const auto damage = [&](std::string_view found, std::string_view) {
      transaction.Put(storage::Key().Rest(found), value);
      return true;
    };
    ASSERT_OK(repository().partition.database->Scan(key.range(), damage));
    ASSERT_OK(repository().partition.database->Write(transaction, storage::Durability::kSynced));
    Restart();
  };
  write(repository().partition.key(Space::kSegments), "damaged");
  ExpectSnapshot("s", project);
  write(ObjectKey("repository", stored::OBJECT_KIND_FILE, ""), "unreadable");
  ExpectSnapshot("s", project);
}

TEST_F(StoreTest, StaysWithinItsMemoryBudget) {
  options_.memory.snapshots = 1;
  Restart();
  ASSERT_OK(Put("a", {{"a.py", "def f\n"}}));
  const std::weak_ptr<const Snapshot> first = *repository().loader.Open("a");
  EXPECT_FALSE(first.expired());
  ASSERT_OK(Put("b", {{"b.py", "def g\n"}}));
  EXPECT_TRUE(first.expired());
  ExpectSnapshot("a", {{"a.py", "def f\n"}});
}

TEST_F(StoreTest, ABaseReplacesAStoredSnapshotAndALayerDoesNot) {
  const Project one = {{"a.py", "def one\n"}};
  const Project two = {{"a.py", "def two\n"}};
  ASSERT_OK(Put("a", one));
  ASSERT_OK(Put("b", two, "a"));
  ASSERT_OK(Put("a", one, "b"));
  EXPECT_EQ(repository().manifests.Chain("a")->manifests.size(), 1);
  ExpectSnapshot("b", two);
  ASSERT_OK(Put("b", one));
  ExpectSnapshot("b", one);
  EXPECT_EQ(Put("c", two, "missing").code(), absl::StatusCode::kNotFound);
}

TEST_F(StoreTest, RefusesMalformedFiles) {
  v1::FileGraph file = IndexProject({{"a.py", "def f\n f()\n"}})[0].graph;
  file.clear_blob_id();
  EXPECT_THAT(AddToBase({file, file}).message(), HasSubstr("a.py twice"));
  file.mutable_links(0)->set_from(2);
  EXPECT_THAT(AddToBase({file}).message(), HasSubstr("a link starts at no symbol"));
  file.clear_symbols();
  EXPECT_THAT(AddToBase({file}).message(), HasSubstr("either a node or a reason"));
}

TEST(FileRecordTest, KeepsEveryField) {
  v1::FileGraph file = IndexProject({{"a.py", "def f\n ?g()\n f()\n"}})[0].graph;
  file.set_link_state("state");
  file.add_warnings("warning");
  file.mutable_links(0)->set_line(UINT32_MAX);
  const std::string original = file.SerializeAsString();
  EXPECT_EQ(DecodeFileRecord(EncodeFileRecord(file))->SerializeAsString(), original);
  EXPECT_EQ(file.SerializeAsString(), original);
}

}  // namespace
}  // namespace codelore::graph
