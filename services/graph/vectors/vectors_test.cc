#include <atomic>
#include <random>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "lib/storage/test_folder.h"
#include "services/graph/search/test_project.h"
#include "services/graph/vectors/model_search.h"

namespace codelore::graph {
namespace {

using embedding::Patience;
using embedding::Role;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A text's vector says which of a few words it has.
class WordEmbedder final : public embedding::Embedder {
 public:
  explicit WordEmbedder(std::vector<std::string> words) : words_(std::move(words)) {}

  std::string_view name() const override { return words_.front(); }
  std::string_view id() const override { return words_.front(); }
  bool is_remote() const override { return false; }

  absl::StatusOr<std::vector<embedding::Vector>> Embed(std::span<const std::string> texts,
                                                       Role role,
                                                       const Patience& patience) const override {
    while (role == Role::kDocument && is_stuck) {
      RETURN_IF_ERROR(patience.check_alive());
      absl::SleepFor(absl::Milliseconds(1));
    }
    if (is_broken) return absl::UnavailableError("out of order");
    if (role == Role::kDocument) documents += texts.size();
    std::vector<embedding::Vector> vectors;
    for (const std::string& text : texts) {
      std::vector<float> values;
      values.reserve(words_.size());
      for (const std::string& word : words_) values.push_back(absl::StrContains(text, word));
      vectors.push_back(embedding::Quantize(values));
    }
    return vectors;
  }

  mutable std::atomic<int> documents = 0;
  std::atomic<bool> is_stuck = false;
  std::atomic<bool> is_broken = false;

 private:
  const std::vector<std::string> words_;
};

class VectorsTest : public testing::Test, public embedding::Models {
 protected:
  using SnapshotPointer = std::shared_ptr<const Snapshot>;

  VectorsTest() { Restart(); }

  absl::StatusOr<std::shared_ptr<const embedding::Embedder>> GetEmbedder(
      embedding::Subject /*subject*/) override {
    return uses_other_ ? other_ : embedder_;
  }
  absl::StatusOr<std::shared_ptr<const embedding::Reranker>> GetReranker() override {
    return absl::NotFoundError("");
  }

  void Restart(bool long_lived = true) {
    search_.reset();
    search_ = std::make_unique<ModelSearch>(*this, folder_, long_lived);
  }

  v1::DescribeVectorsResponse Describe(const SnapshotPointer& snapshot, bool waits = true,
                                       bool retry = false) {
    v1::DescribeVectorsRequest request;
    request.set_wait_ms(waits ? 60'000 : 0);
    request.set_retry(retry);
    return search_->Describe({repository_, snapshot}, request, {}).value();
  }

  // The functions that have something in common with `text`.
  std::vector<std::string> Near(const SnapshotPointer& snapshot, std::string_view text,
                                size_t count = 100) {
    const auto is_function = [](Node node) { return node.kind() == v1::NODE_KIND_FUNCTION; };
    std::vector<std::string> names;
    for (const SemanticSearch::Neighbour& neighbour :
         search_->Nearest({repository_, snapshot, text}, count, is_function)) {
      names.emplace_back(neighbour.node.name());
    }
    return names;
  }

  static SnapshotPointer Saved(const SnapshotPointer& parent, const Project& changed) {
    return MakeTestSnapshot(parent, LinkProject(changed));
  }

  const std::filesystem::path folder_ = storage::NewTestFolder();
  const std::shared_ptr<WordEmbedder> embedder_ =
      std::make_shared<WordEmbedder>(std::vector<std::string>{"cat", "dog", "owl"});
  const std::shared_ptr<WordEmbedder> other_ =
      std::make_shared<WordEmbedder>(std::vector<std::string>{"dog", "cat", "owl"});
  std::atomic<bool> uses_other_ = false;
  std::string repository_ = "pets";
  const SnapshotPointer base_ = SnapshotOf({{"a.py", "def purr():\n  cat\ndef bark():\n  dog\n"},
                                            {"b.py", "def chase():\n  dog cat\n"},
                                            {"vendor/c.py", "def stray():\n  cat\n"}});
  std::unique_ptr<ModelSearch> search_;
};

TEST_F(VectorsTest, NoQuestionWaitsForVectors) {
  embedder_->is_stuck = true;
  EXPECT_THAT(Near(base_, "cat"), IsEmpty());
  EXPECT_EQ(Describe(base_, /*waits=*/false).state(), v1::VECTOR_STATE_BUILDING);
  Restart();  // Nor does leaving.
  embedder_->is_stuck = false;
  EXPECT_EQ(Describe(base_).ready(), 5);
  EXPECT_THAT(Near(base_, "cat"), ElementsAre("purr", "chase"));
  EXPECT_THAT(Near(base_, "dog", 1), ElementsAre("bark"));
}

TEST_F(VectorsTest, ASaveCostsWhatItChangesAndShowsAtOnce) {
  Describe(base_);
  embedder_->documents = 0;
  embedder_->is_stuck = true;
  const auto saved = Saved(base_, {{"a.py", "\ndef purr():\n  cat\ndef bark():\n  owl\n"}});
  EXPECT_THAT(Near(saved, "cat"), ElementsAre("purr", "chase"));
  EXPECT_THAT(Near(saved, "dog"), ElementsAre("chase"));
  embedder_->is_stuck = false;
  Describe(saved);
  EXPECT_THAT(Near(saved, "owl"), ElementsAre("bark"));
  EXPECT_THAT(Near(base_, "owl"), IsEmpty());
  EXPECT_LE(embedder_->documents, 2);
}

TEST_F(VectorsTest, StoredVectorsServeOnlyTheirModelAndRepository) {
  Describe(base_);
  other_->is_stuck = uses_other_ = true;
  EXPECT_THAT(Near(base_, "cat"), IsEmpty());
  other_->is_stuck = false;
  Describe(base_);
  EXPECT_THAT(Near(base_, "cat"), ElementsAre("purr", "chase"));

  uses_other_ = false;
  Restart(/*long_lived=*/false);
  EXPECT_THAT(Near(base_, "cat"), ElementsAre("purr", "chase"));
  EXPECT_EQ(embedder_->documents, 5);
  Restart(/*long_lived=*/false);
  repository_ = "another";
  EXPECT_THAT(Near(base_, "cat"), IsEmpty());
  EXPECT_EQ(Describe(base_, /*waits=*/false).state(), v1::VECTOR_STATE_IDLE);
}

TEST_F(VectorsTest, AFailureIsReportedAndNotRunIntoAgainAtOnce) {
  embedder_->is_broken = true;
  EXPECT_THAT(Describe(base_).problem(), HasSubstr("out of order"));
  embedder_->is_broken = false;
  EXPECT_EQ(Describe(base_).state(), v1::VECTOR_STATE_FAILED);
  EXPECT_TRUE(Describe(base_, /*waits=*/true, /*retry=*/true).in_use());

  embedder_->is_broken = true;
  EXPECT_THAT(Near(base_, "cat"), IsEmpty());
  EXPECT_FALSE(Describe(base_).in_use());
  EXPECT_THAT(Describe(base_).problem(), HasSubstr("out of order"));
}

TEST_F(VectorsTest, LayeringNeverShows) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const auto word = [&] { return std::array{"cat", "dog", "owl"}[random() % 3]; };
  Project project;
  SnapshotPointer layered = SnapshotOf({});
  for (int step = 0; step < 20; ++step) {
    std::string text;
    for (uint32_t i = random() % 4; i < 4; ++i) {
      absl::StrAppend(&text, "def f", step, "_", i, "():\n  ", word(), " ", word(), "\n");
    }
    const std::string path = absl::StrCat(random() % 6, ".py");
    project[path] = text;
    layered = Saved(layered, {{path, text}});
    const SnapshotPointer fresh = SnapshotOf(project);
    EXPECT_EQ(Describe(layered).ready(), Describe(fresh).total());
    const std::string question = word();
    EXPECT_EQ(Near(layered, question, 5), Near(fresh, question, 5));
  }
}

TEST(PassagesTest, ADigestSaysEachWordOnce) {
  const auto snapshot = SnapshotOf({{"src/net/client.py", R"(class HttpClient:
  def sendRequest(self):
    "Signs it."
    self.retry_request(a, retry_delay)
)"}});
  const std::vector<Node> nodes = snapshot->FindFile("src/net/client.py")->nodes();
  EXPECT_THAT(*Passages(*snapshot, nodes, 0),
              ElementsAre("net client: .  http", "net client: http client.  send request",
                          "net client: http client send request. Signs it. def self retry delay"));
  EXPECT_THAT(Passages(*snapshot, nodes, 10)->back(), testing::EndsWith("delay\n  def send"));
}

TEST(VectorStoreTest, ForgetsWhatIsNotRead) {
  absl::Time now = absl::FromUnixSeconds(1'800'000'000);
  ASSERT_OK_AND_ASSIGN(const auto store,
                       VectorStore::Open(storage::NewTestFolder(), [&] { return now; }));
  const std::vector<uint64_t> keys = {1, UINT64_MAX};
  ASSERT_OK(store->Write({"r", "m"}, keys, std::vector<std::string>{"used", "unused"}));
  for (int round = 0; round < 3; ++round) {
    now += kVectorDays * absl::Hours(24);
    ASSERT_OK(store->ExpireIfDue());
    EXPECT_THAT(*store->Read({"r", "m"}, std::span(keys).first(1)), ElementsAre("used"));
  }
  EXPECT_THAT(*store->Read({"r", "m"}, keys), ElementsAre("used", ""));
}

}  // namespace
}  // namespace codelore::graph
