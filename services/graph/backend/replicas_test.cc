// Two stores, each with its own database and leases, that share one journal.
#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "lib/status/testing.h"
#include "lib/storage/test_folder.h"
#include "services/graph/backend/graph_data.h"
#include "services/graph/backend/store_fixture.h"
#include "services/graph/backend/upkeep.h"
#include "services/graph/catalog/ref_catalog.h"
#include "services/graph/store/snapshot_writer.h"

namespace codelore::graph {
namespace {

// One replica's volume. What it appends is applied to its twin as well.
class Twin : public storage::Volumes, public storage::Journal {
 public:
  Twin(const std::filesystem::path& folder, uint64_t writer, const absl::Time* now)
      : writer_(writer),
        own_(*storage::OpenEmbedded(folder, GraphSchema(), {[now] { return *now; }})) {}

  absl::StatusOr<storage::Volume> Of(std::string_view /*repository*/) override { return All()[0]; }
  std::vector<storage::Volume> All() override { return {{Own().database, this, true, writer_}}; }
  void Watch(const storage::CommitHook& hook) override { own_->Watch(hook); }

  absl::StatusOr<storage::Receipt> Append(std::string_view record,
                                          storage::Durability durability) override {
    const absl::Status there = other_->Own().journal->Append(record, durability).status();
    absl::StatusOr<storage::Receipt> here = Own().journal->Append(record, durability);
    EXPECT_EQ(here.status(), there);
    return here;
  }
  storage::Micros Now() override { return Own().journal->Now(); }
  absl::Status Settle(storage::Micros /*time*/) override { return absl::OkStatus(); }

  void Pair(Twin* other) { other_ = other; }

 private:
  storage::Volume Own() { return own_->All()[0]; }

  const uint64_t writer_;
  Twin* other_ = nullptr;
  const std::shared_ptr<storage::Volumes> own_;
};

class ReplicasTest : public testing::Test {
 protected:
  ReplicasTest() {
    const std::filesystem::path folder = storage::NewTestFolder();
    const auto one = std::make_shared<Twin>(folder / "one", 10, &now_);
    const auto two = std::make_shared<Twin>(folder / "two", 20, &now_);
    two->Pair(one.get());
    one->Pair(two.get());
    const auto clock = [this] { return now_; };
    data_[0] = *GraphData::Open("", {.clock = clock, .volumes = one});
    data_[1] = *GraphData::Open("", {.clock = clock, .volumes = two});
  }

  Repository& first() { return data_[0]->store().repository("repository"); }
  Repository& second() { return data_[1]->store().repository("repository"); }

  // A snapshot that sets one file, all but published.
  static std::unique_ptr<SnapshotWriter> Prepare(Repository& repository, const std::string& id,
                                                 const std::string& path,
                                                 const std::string& parent = "") {
    const auto [graph, text] = IndexProject({{path, "def run\n"}}).front();
    const NewObject object{stored::OBJECT_KIND_TEXT, graph.blob_id(), text};
    EXPECT_OK(repository.objects.Put({&object, 1}));
    std::unique_ptr<SnapshotWriter> writer = *SnapshotWriter::Begin(&repository, id, parent);
    SnapshotWriter::Files files;
    *files.Add() = graph;
    EXPECT_OK(writer->Add(files));
    return writer;
  }

  static absl::Status Name(Repository& repository, const std::string& snapshot) {
    v1::MoveRefRequest request;
    v1::RefState& move = *request.add_moves();
    move.set_ref("marks/" + snapshot);
    move.set_snapshot(snapshot);
    return RefCatalog(&repository).Move(request).status();
  }

  absl::Time now_ = absl::FromUnixSeconds(1'700'000'000);
  std::array<std::unique_ptr<GraphData>, 2> data_;
};

TEST_F(ReplicasTest, ASnapshotIsRefusedIfAnotherReplicaCollectedItsObjects) {
  const auto writer = Prepare(second(), "new", "a.toy");
  ASSERT_OK(ExpireAndCollect(first(), Retention()));
  EXPECT_TRUE(absl::IsAborted(writer->Publish()));
  ASSERT_OK(Prepare(second(), "new", "a.toy")->Publish());
  EXPECT_OK(first().loader.Open("new"));
}

TEST_F(ReplicasTest, ACollectionIsRefusedIfAnotherReplicaNamedItsGarbage) {
  ASSERT_OK(Prepare(first(), "old", "a.toy")->Publish());
  now_ += absl::Hours(2);
  ASSERT_OK_AND_ASSIGN(const Roots roots, RefCatalog(&first()).NamedSnapshots());
  ASSERT_OK(Name(second(), "old"));
  EXPECT_TRUE(absl::IsAborted(CollectGarbage(first(), roots)));
  ASSERT_OK(ExpireAndCollect(first(), Retention()));
  EXPECT_OK(first().loader.Open("old"));
}

TEST_F(ReplicasTest, CachesFollowAnotherReplicasCollection) {
  ASSERT_OK(Prepare(first(), "base", "a.toy")->Publish());
  ASSERT_OK(Prepare(first(), "middle", "b.toy", "base")->Publish());
  ASSERT_OK(Prepare(first(), "top", "c.toy", "middle")->Publish());
  ASSERT_OK(Name(first(), "top"));
  ASSERT_OK(second().loader.Open("middle"));
  ASSERT_OK(second().manifests.Chain("top"));
  now_ += absl::Hours(2);
  ASSERT_OK(ExpireAndCollect(first(), Retention()));
  EXPECT_TRUE(absl::IsNotFound(second().loader.Open("middle").status()));
  ASSERT_OK_AND_ASSIGN(const ManifestChain chain, second().manifests.Chain("top"));
  EXPECT_EQ(chain.manifests.size(), 2);
  EXPECT_EQ(chain.Files().size(), 3);

  ASSERT_OK(EraseRepository(first()));
  EXPECT_TRUE(absl::IsNotFound(second().manifests.Chain("top").status()));
}

}  // namespace
}  // namespace codelore::graph
