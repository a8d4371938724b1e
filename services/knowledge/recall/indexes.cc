#include "services/knowledge/recall/indexes.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/embedding/priority.h"
#include "lib/memory/derived.h"
#include "lib/status/macros.h"

namespace codelore::knowledge {
namespace {

constexpr size_t kBatchSize = 32;
constexpr absl::Duration kLongestWait = absl::Seconds(5);

// What a cached vector starts with, so that one of another model or text is not taken for it.
std::string VectorLabel(std::string_view model_id, const Row& row) {
  return absl::StrCat(model_id, " ", row.text_hash, " ");
}

// What a passage states is found by the passage's vector, and a speaker's name needs none.
bool NeedsVector(const Row& row) {
  return !row.is_replaced && (!row.is_derived || row.id().starts_with(kEntity));
}

}  // namespace

struct Indexes::Entry : memory::Derived {
  absl::Status Refresh(const View& view, bool with_relationships)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    absl::Status status = words.Refresh(view, with_relationships);
    CountMemory();
    return status;
  }

  // One that is larger than the budget stays until another needs room, since it is slow to build.
  void CountMemory() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    Release(counted_bytes);
    counted_bytes = words.MemoryBytes() + vectors.capacity() * sizeof(std::string) + vector_bytes;
    Charge(counted_bytes);
  }

  absl::Mutex mutex;
  WordIndex words ABSL_GUARDED_BY(mutex);
  // The vectors belong to this model, and to the rows as they were numbered at this erasure.
  std::string model_id ABSL_GUARDED_BY(mutex);
  Micros erased_at ABSL_GUARDED_BY(mutex) = 0;
  // By row, for the rows that have been looked for in the store.
  std::vector<std::string> vectors ABSL_GUARDED_BY(mutex);
  std::set<uint32_t> missing ABSL_GUARDED_BY(mutex);
  size_t vector_bytes ABSL_GUARDED_BY(mutex) = 0;
  size_t counted_bytes ABSL_GUARDED_BY(mutex) = 0;
};

// The next batch of rows without a vector.
struct Indexes::Missing {
  struct Wanted {
    uint32_t row;
    std::string id;
    std::string label;
  };
  std::vector<Wanted> batch;
  size_t total = 0;
  Micros erased_at = 0;
};

Indexes::Indexes(Store* store, embedding::Models* models) : store_(*store), models_(models) {}

Indexes::~Indexes() {
  {
    const absl::MutexLock lock(mutex_);
    stopping_ = true;
  }
  if (worker_.joinable()) worker_.join();
}

std::shared_ptr<Indexes::Entry> Indexes::EntryOf(std::string_view repository) {
  const absl::MutexLock lock(mutex_);
  std::shared_ptr<const void>& owner = owners_[std::string(repository)];
  if (owner == nullptr) owner = std::make_shared<char>();
  return memory::Derived::Of<Entry>(owner);
}

void Indexes::Forget(std::string_view repository) {
  const absl::MutexLock lock(mutex_);
  owners_.erase(std::string(repository));
  memory::DropOrphans();
}

std::shared_ptr<const embedding::Embedder> Indexes::Embedder() const {
  if (models_ == nullptr) return nullptr;
  return models_->GetEmbedder(embedding::Subject::kProse).value_or(nullptr);
}

absl::Status Indexes::Read(std::string_view repository, const View& view, bool with_relationships,
                           const Meaning& meaning,
                           absl::FunctionRef<void(const WordIndex&, std::span<const float>)> read) {
  const std::shared_ptr<Entry> entry = EntryOf(repository);
  const auto read_locked = [&]() ABSL_SHARED_LOCKS_REQUIRED(entry->mutex) {
    std::vector<float> similarities;
    if (!meaning.vector.empty() && meaning.model_id == entry->model_id &&
        entry->erased_at == entry->words.erased_at()) {
      similarities.resize(entry->words.rows().size());
      for (size_t row = 0; row < entry->vectors.size(); ++row) {
        similarities[row] = embedding::Similarity(meaning.vector, entry->vectors[row]);
      }
    }
    read(entry->words, similarities);
    return absl::OkStatus();
  };
  {
    const absl::ReaderMutexLock lock(entry->mutex);
    if (entry->words.IsFresh(view, with_relationships)) return read_locked();
  }
  const absl::MutexLock lock(entry->mutex);
  RETURN_IF_ERROR(entry->Refresh(view, with_relationships));
  return read_locked();
}

absl::StatusOr<Indexes::Missing> Indexes::FindMissing(Entry& entry, const View& view,
                                                      std::string_view model_id) {
  const absl::MutexLock lock(entry.mutex);
  RETURN_IF_ERROR(entry.Refresh(view, /*with_relationships=*/true));
  if (entry.model_id != model_id || entry.erased_at != entry.words.erased_at()) {
    entry.model_id = model_id;
    entry.erased_at = entry.words.erased_at();
    entry.vectors.clear();
    entry.vector_bytes = 0;
    entry.missing.clear();
  }
  const std::vector<Row>& rows = entry.words.rows();
  for (size_t number = entry.vectors.size(); number < rows.size(); ++number) {
    std::optional<std::string> cached;
    if (NeedsVector(rows[number])) {
      ASSIGN_OR_RETURN(
          cached, view.tables().reader().Get(view.tables().VectorKey(rows[number].id()).bytes()));
    }
    std::string_view vector;
    if (cached) vector = *cached;
    if (!absl::ConsumePrefix(&vector, VectorLabel(model_id, rows[number]))) vector = "";
    entry.vector_bytes += entry.vectors.emplace_back(vector).size();
    if (vector.empty() && NeedsVector(rows[number])) entry.missing.insert(number);
  }
  entry.CountMemory();
  Missing missing = {.total = entry.missing.size(), .erased_at = entry.erased_at};
  for (const uint32_t number : entry.missing) {
    if (missing.batch.size() == kBatchSize) break;
    missing.batch.push_back(
        {number, std::string(rows[number].id()), VectorLabel(model_id, rows[number])});
  }
  return missing;
}

absl::Status Indexes::Embed(Entry& entry, const View& view, const embedding::Embedder& embedder,
                            const Missing& missing, const embedding::Patience& patience,
                            bool in_background) {
  std::vector<std::string> texts;
  for (const Missing::Wanted& wanted : missing.batch) {
    ASSIGN_OR_RETURN(const Versions versions, view.tables().All(wanted.id));
    if (versions.empty()) return absl::AbortedError("an item was erased meanwhile");
    const pb::Claim& claim = versions.front().claim;
    const bool is_said = claim.type() == kUtteranceType && !claim.speaker().empty();
    texts.push_back(absl::StrCat(is_said ? claim.speaker() + ": " : "", SearchableText(versions)));
  }
  absl::StatusOr<std::vector<embedding::Vector>> vectors;
  const auto embed = [&] { vectors = embedder.Embed(texts, embedding::Role::kDocument, patience); };
  in_background ? static_cast<void>(embedding::RunAtLowPriority(embed)) : embed();
  RETURN_IF_ERROR(vectors.status());

  std::vector<std::pair<std::string, std::string>> labelled;
  labelled.reserve(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    labelled.emplace_back(missing.batch[i].id, missing.batch[i].label + (*vectors)[i]);
  }
  RETURN_IF_ERROR(store_.CacheVectors(view, labelled));
  const absl::MutexLock lock(entry.mutex);
  if (entry.model_id != embedder.id() || entry.erased_at != missing.erased_at) {
    return absl::OkStatus();
  }
  for (size_t i = 0; i < texts.size(); ++i) {
    const uint32_t row = missing.batch[i].row;
    if (entry.missing.erase(row) == 0) continue;
    entry.vectors[row] = std::move((*vectors)[i]);
    entry.vector_bytes += entry.vectors[row].size();
  }
  entry.CountMemory();
  return absl::OkStatus();
}

Meaning Indexes::MeaningOf(std::string_view repository, const View& view, std::string_view question,
                           const Call& call) {
  if (view.summary().changed_at() == 0) return {};
  const std::shared_ptr<const embedding::Embedder> embedder = Embedder();
  if (embedder == nullptr) return {};
  Meaning meaning;
  const absl::Status status = [&]() -> absl::Status {
    const embedding::Patience patience = {.timeout = kLongestWait, .check_alive = call.check_alive};
    const std::shared_ptr<Entry> entry = EntryOf(repository);
    ASSIGN_OR_RETURN(const Missing missing, FindMissing(*entry, view, embedder->id()));
    if (missing.total > kBatchSize) {
      NoteWrite(repository);
      meaning.warning = absl::StrCat(
          missing.total, " items are found only by their words until they are embedded");
    } else if (missing.total > 0) {
      RETURN_IF_ERROR(Embed(*entry, view, *embedder, missing, patience, /*in_background=*/false));
    }
    const std::string texts[] = {std::string(question)};
    ASSIGN_OR_RETURN(auto vectors, embedder->Embed(texts, embedding::Role::kQuery, patience));
    meaning.model_id = embedder->id();
    meaning.vector = std::move(vectors.front());
    return absl::OkStatus();
  }();
  if (!status.ok()) meaning.warning = absl::StrCat("by words only: ", status.message());
  return meaning;
}

void Indexes::NoteWrite(std::string_view repository) {
  if (models_ == nullptr) return;
  const absl::MutexLock lock(mutex_);
  waiting_.emplace(repository);
  if (!worker_.joinable()) worker_ = std::thread([this] { Work(); });
}

absl::Status Indexes::EmbedAll(std::string_view repository) {
  const embedding::Patience patience = {.check_alive = [this] {
    return stopping_ ? absl::CancelledError("stopping") : absl::OkStatus();
  }};
  while (!stopping_) {
    const std::shared_ptr<const embedding::Embedder> embedder = Embedder();
    if (embedder == nullptr) break;
    ASSIGN_OR_RETURN(const View view, store_.Read(repository));
    const std::shared_ptr<Entry> entry = EntryOf(repository);
    ASSIGN_OR_RETURN(const Missing missing, FindMissing(*entry, view, embedder->id()));
    if (missing.total == 0) break;
    RETURN_IF_ERROR(Embed(*entry, view, *embedder, missing, patience, /*in_background=*/true));
  }
  return absl::OkStatus();
}

void Indexes::Work() {
  const auto has_work = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return stopping_ || !waiting_.empty();
  };
  while (true) {
    std::string repository;
    {
      const absl::MutexLock lock(mutex_, absl::Condition(&has_work));
      if (stopping_) return;
      repository = std::move(waiting_.extract(waiting_.begin()).value());
    }
    const absl::Status status = EmbedAll(repository);
    if (!status.ok() && !stopping_) LOG(WARNING) << "Cannot embed knowledge: " << status;
  }
}

}  // namespace codelore::knowledge
