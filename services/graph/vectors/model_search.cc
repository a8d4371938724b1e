#include "services/graph/vectors/model_search.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/status/macros.h"
#include "lib/text/lines.h"

namespace codelore::graph {
namespace {

using embedding::Subject;

constexpr size_t kQuestionBytes = 4000;
constexpr size_t kRerankedCodeBytes = 200;
constexpr size_t kQuestionCacheBytes = 1 << 20;
// A question reads the stored vectors of this many nodes itself, in a few milliseconds. So the
// symbols that a save leaves alone keep theirs without a gap.
constexpr size_t kRestoredByQuestion = 1000;
constexpr absl::Duration kQuestionTimeout = absl::Seconds(2);
constexpr absl::Duration kRerankTimeout = absl::Seconds(5);
constexpr absl::Duration kPauseAfterFailure = absl::Seconds(30);
constexpr absl::Duration kLongestWait = absl::Minutes(1);
constexpr absl::Duration kAlivePeriod = absl::Milliseconds(100);

// Calls `ask(patience)`, which gives up at a provider's first failure. That is recorded.
template <typename Ask>
auto AskOnce(const Trouble::Model& model, Trouble& trouble, absl::Duration timeout,
             const rpc::CallScope& call, Ask ask) {
  absl::Status failure;
  auto answer = ask(
      embedding::Patience{.timeout = timeout,
                          .check_alive = [&] { return failure.ok() ? call.CheckAlive() : failure; },
                          .before_retry = [&](const absl::Status& status) { failure = status; }});
  if (call.CheckAlive().ok()) trouble.Record(model, answer.status(), kPauseAfterFailure);
  return answer;
}

}  // namespace

ModelSearch::ModelSearch(embedding::Models& models, const std::filesystem::path& folder,
                         bool long_lived)
    : models_(models),
      long_lived_(long_lived),
      questions_(kQuestionCacheBytes),
      index_(folder),
      maker_(models, index_) {}

std::vector<SemanticSearch::Neighbour> ModelSearch::Nearest(const Question& question, size_t count,
                                                            absl::FunctionRef<bool(Node)> wanted) {
  const VectorMaker::Job job = {std::string(question.repository), question.snapshot};
  const Embedder embedder = EmbedderAtHand(job);
  if (embedder == nullptr) return {};
  const SnapshotVectors vectors = index_.Of(*job.snapshot, {job.repository, embedder->id()});
  Coverage coverage = vectors.Count();
  if (!coverage.complete()) {
    // The maker meets any failure too, and reports it.
    if (VectorStore* store = long_lived_ ? index_.store() : index_.OpenStore().value_or(nullptr)) {
      vectors.Restore(*store, long_lived_ ? kRestoredByQuestion : SIZE_MAX).IgnoreError();
      coverage = vectors.Count();
    }
    if (long_lived_) maker_.Request(job);
  }
  if (!coverage.usable()) return {};
  const std::shared_ptr<const embedding::Vector> query = VectorOf(question, embedder);
  if (query == nullptr) return {};
  if (absl::Status fits = vectors.CheckSize(*query); !fits.ok()) {
    question_trouble_.Record(embedder, std::move(fits), kPauseAfterFailure);
    return {};
  }
  return vectors.Nearest(*query, count, wanted);
}

std::vector<float> ModelSearch::Rerank(const Question& question, std::span<const Node> candidates) {
  const auto reranker = long_lived_ ? models_.PeekReranker() : models_.GetReranker();
  if (absl::IsUnavailable(reranker.status())) {
    maker_.Request({std::string(question.repository), question.snapshot});
  }
  if (!reranker.ok() || reranker_trouble_.Pauses(*reranker)) return {};
  const auto passages = Passages(*question.snapshot, candidates, kRerankedCodeBytes);
  if (!passages.ok()) return {};
  const auto score = [&](const embedding::Patience& patience) {
    return (*reranker)->Score(Utf8Prefix(question.text, kQuestionBytes), *passages, patience);
  };
  return AskOnce(*reranker, reranker_trouble_, kRerankTimeout, question.call, score)
      .value_or(std::vector<float>());
}

absl::Status ModelSearch::Forget(std::string_view repository) {
  if (!index_.HasFolder()) return absl::OkStatus();
  ASSIGN_OR_RETURN(VectorStore * store, index_.OpenStore());
  return store->Forget(repository);
}

void ModelSearch::Start(const VectorMaker::Job& job) {
  const absl::Status model = models_.PeekEmbedder(Subject::kCode).status();
  if (long_lived_ && (model.ok() || absl::IsUnavailable(model))) maker_.Request(job);
}

absl::StatusOr<v1::DescribeVectorsResponse> ModelSearch::Describe(
    const VectorMaker::Job& job, const v1::DescribeVectorsRequest& request,
    const rpc::CallScope& call) {
  v1::DescribeVectorsResponse response;
  DescribeReranker(response);
  const absl::StatusOr<Embedder> chosen = models_.GetEmbedder(Subject::kCode);
  const absl::StatusOr<VectorStore*> store = chosen.ok() ? index_.OpenStore() : chosen.status();
  if (!store.ok()) {
    response.set_state(v1::VECTOR_STATE_OFF);
    response.set_problem(store.status().message());
    return response;
  }
  const Embedder& embedder = *chosen;
  if (request.retry()) {
    for (Trouble* trouble : {&maker_.trouble(), &question_trouble_}) trouble->Record(embedder, {});
  }
  const SnapshotVectors vectors = index_.Of(*job.snapshot, {job.repository, embedder->id()});
  absl::Status problem = vectors.Restore(**store);
  const bool makes = long_lived_ || request.wait_ms() > 0;
  if (makes && !vectors.Count().complete()) {
    maker_.Request(job);
    const absl::Time end =
        absl::Now() + std::min(absl::Milliseconds(request.wait_ms()), kLongestWait);
    while (absl::Now() < end && !maker_.Await(job, std::min(end - absl::Now(), kAlivePeriod))) {
      RETURN_IF_ERROR(call.CheckAlive());
    }
  }

  const Coverage coverage = vectors.Count();
  const bool has_failed = maker_.trouble().Pauses(embedder);
  if (!coverage.complete()) problem.Update(maker_.trouble().Of(embedder));
  problem.Update(question_trouble_.Of(embedder));
  response.set_state(coverage.complete() ? v1::VECTOR_STATE_COMPLETE
                     : has_failed        ? v1::VECTOR_STATE_FAILED
                     : makes             ? v1::VECTOR_STATE_BUILDING
                                         : v1::VECTOR_STATE_IDLE);
  response.set_problem(problem.message());
  response.set_in_use(coverage.usable() && !question_trouble_.Pauses(embedder));
  response.set_embedder(embedder->name());
  response.set_remote(embedder->is_remote());
  response.set_ready(coverage.ready);
  response.set_total(coverage.total);
  v1::VectorCost& cost = *response.mutable_cost();
  cost.set_memory_bytes(coverage.bytes);
  cost.set_disk_bytes((*store)->DiskBytes());
  cost.set_vectors_made(maker_.vectors_made());
  cost.set_cpu_ms(absl::ToInt64Milliseconds(maker_.cpu_time()));
  return response;
}

ModelSearch::Embedder ModelSearch::EmbedderAtHand(const VectorMaker::Job& job) {
  if (!long_lived_) {
    return index_.HasFolder() ? models_.GetEmbedder(Subject::kCode).value_or(nullptr) : nullptr;
  }
  const absl::StatusOr<Embedder> embedder = models_.PeekEmbedder(Subject::kCode);
  if (absl::IsUnavailable(embedder.status())) maker_.Request(job);
  return embedder.value_or(nullptr);
}

std::shared_ptr<const embedding::Vector> ModelSearch::VectorOf(const Question& question,
                                                               const Embedder& embedder) {
  const std::string_view start = Utf8Prefix(question.text, kQuestionBytes);
  const std::string text = embedder->is_remote() ? std::string(start) : AsWords(start);
  if (text.empty()) return nullptr;
  const std::string key = absl::StrCat(embedder->id(), " ", text);
  if (auto known = questions_.Find(key)) return known;
  if (question_trouble_.Pauses(embedder)) return nullptr;
  const auto embed = [&](const embedding::Patience& patience) {
    return embedder->Embed({&text, 1}, embedding::Role::kQuery, patience);
  };
  auto made = AskOnce(embedder, question_trouble_, kQuestionTimeout, question.call, embed);
  if (!made.ok()) return nullptr;
  auto vector = std::make_shared<const embedding::Vector>(std::move(made->front()));
  questions_.Put(key, vector, vector->size() + key.size());
  return vector;
}

void ModelSearch::DescribeReranker(v1::DescribeVectorsResponse& response) {
  const auto reranker = models_.GetReranker();
  if (reranker.ok()) response.set_reranker((*reranker)->name());
  const absl::Status status = reranker.ok() ? reranker_trouble_.Of(*reranker) : reranker.status();
  if (!absl::IsNotFound(status)) response.set_reranker_problem(status.message());
}

}  // namespace codelore::graph
