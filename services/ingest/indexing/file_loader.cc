#include "services/ingest/indexing/file_loader.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/parallel/parallel_for.h"
#include "lib/rpc/limits.h"
#include "lib/status/macros.h"
#include "services/ingest/extract/extract.h"
#include "services/ingest/languages/registry.h"
#include "services/ingest/link/facts_budget.h"
#include "services/ingest/sources/source_text.h"

namespace codelore::ingest {
namespace {

// Batches are large enough to make calls to the store cheap, and many enough to keep cores busy.
constexpr size_t kLargestBatch = 64;
constexpr size_t kBatchesWanted = 32;

FileEntry::Measure MeasureOf(std::string_view text, size_t bytes) {
  const bool open_line = !text.empty() && !text.ends_with('\n');
  uint32_t lines = open_line;
  // Counts that fit a byte are made sixteen at a time.
  for (; !text.empty(); text.remove_prefix(std::min<size_t>(text.size(), 240))) {
    uint8_t count = 0;
    for (const char c : text.substr(0, 240)) count += c == '\n';
    lines += count;
  }
  return {lines, static_cast<uint32_t>(bytes)};
}

}  // namespace

std::string FactsKey(std::string_view blob_id, const Language& language) {
  return absl::StrCat(blob_id, NameOf(language), ".", kIndexerVersion);
}

// What the store has of some files, and what is yet to be sent to it.
struct FileLoader::Batch {
  void Add(v1::ObjectKind kind, std::string_view key, std::string data,
           std::string_view similar_to) {
    outgoing_bytes += data.size();
    v1::Object& object = *outgoing.add_objects();
    object.set_kind(kind);
    object.set_key(key);
    object.set_data(std::move(data));
    if (similar_to != key) object.set_similar_to(similar_to);
  }

  absl::Status Send(const SnapshotStore& store) {
    outgoing_bytes = 0;
    return store.PutObjects(std::exchange(outgoing, {}));
  }

  SnapshotStore::Objects stored_texts;
  SnapshotStore::Objects stored_facts;
  v1::PutObjectsRequest outgoing;
  size_t outgoing_bytes = 0;
};

absl::Status FileLoader::Prepare(std::vector<FileChange>& changes) {
  std::vector<FileChange*> to_read;
  for (FileChange& change : changes) {
    if (change.entry && change.entry->refusal == Refusal::kNone) to_read.push_back(&change);
  }
  progress_.Begin(Phase::kParsing, to_read.size());
  const size_t step = std::clamp<size_t>(to_read.size() / kBatchesWanted, 1, kLargestBatch);
  return ParallelFor((to_read.size() + step - 1) / step, [&](size_t batch) {
    const size_t first = batch * step;
    return PrepareBatch(std::span(to_read).subspan(first, std::min(step, to_read.size() - first)));
  });
}

absl::Status FileLoader::PrepareBatch(std::span<FileChange* const> changes) {
  Batch batch;
  if (cache_ != FactsCache::kReplace) {
    std::vector<std::string> keys;
    for (const FileChange* change : changes) keys.emplace_back(BytesOf(change->entry->blob));
    ASSIGN_OR_RETURN(batch.stored_texts,
                     store_.GetObjects(v1::OBJECT_KIND_TEXT, keys, /*without_data=*/true));
    keys.clear();
    for (const FileChange* change : changes) {
      const FileEntry& entry = *change->entry;
      if (entry.language == nullptr || !batch.stored_texts.contains(BytesOf(entry.blob))) continue;
      keys.push_back(FactsKey(BytesOf(entry.blob), *entry.language));
    }
    // Facts that cannot be had, as when they are too many for one message, are parsed again.
    batch.stored_facts =
        store_.GetObjects(v1::OBJECT_KIND_FACTS, keys).value_or(batch.stored_facts);
  }
  for (FileChange* change : changes) {
    RETURN_IF_ERROR(progress_.CheckAlive());
    RETURN_IF_ERROR(PrepareFile(*change, batch));
    if (batch.outgoing_bytes >= rpc::kBatchBytes) RETURN_IF_ERROR(batch.Send(store_));
    ++progress_.files_done;
  }
  return batch.Send(store_);
}

absl::Status FileLoader::PrepareFile(FileChange& change, Batch& batch) {
  ASSIGN_OR_RETURN(FileContent content, read_(change.path, *change.entry));
  change.entry = content.entry;
  if (!change.entry || change.entry->refusal != Refusal::kNone) return absl::OkStatus();
  const absl::Status added =
      content.skip_reason.empty()
          ? AddText(change.path, *change.entry, std::move(content.bytes), batch)
          : absl::InvalidArgumentError(content.skip_reason);
  if (!added.ok()) {
    const absl::MutexLock lock(mutex_);
    skip_reasons_[change.path] = added.message();
  }
  return absl::OkStatus();
}

absl::Status FileLoader::AddText(const std::string& path, FileEntry& entry, std::string bytes,
                                 Batch& batch) {
  const size_t size = bytes.size();
  ASSIGN_OR_RETURN(std::string text, SourceText(std::move(bytes), path, entry.language));
  const FileEntry* earlier = base_.Find(path);
  if (earlier != nullptr && !earlier->measure) earlier = nullptr;
  if (entry.language != nullptr) RETURN_IF_ERROR(AddFacts(entry, earlier, text, batch));
  entry.measure = MeasureOf(text, size);
  if (batch.stored_texts.try_emplace(BytesOf(entry.blob)).second) {
    batch.Add(v1::OBJECT_KIND_TEXT, BytesOf(entry.blob), std::move(text),
              earlier ? BytesOf(earlier->blob) : "");
  }
  return absl::OkStatus();
}

absl::Status FileLoader::AddFacts(const FileEntry& entry, const FileEntry* earlier,
                                  std::string_view text, Batch& batch) {
  std::string key = FactsKey(BytesOf(entry.blob), *entry.language);
  if (IsPrepared(key)) return absl::OkStatus();
  std::shared_ptr<const FileFacts> facts;
  if (const auto stored = batch.stored_facts.find(key); stored != batch.stored_facts.end()) {
    facts = DecodeFacts(stored->second).value_or(nullptr);
  }
  if (facts == nullptr) {
    ++files_parsed_;
    ASSIGN_OR_RETURN(facts, Extract(*entry.language, text));
    if (cache_ != FactsCache::kReadOnly) {
      batch.Add(v1::OBJECT_KIND_FACTS, key, EncodeFacts(*facts),
                earlier ? FactsKey(BytesOf(earlier->blob), *entry.language) : "");
    }
  }
  const absl::MutexLock lock(mutex_);
  const auto [prepared, is_new] = facts_.try_emplace(std::move(key));
  if (is_new && CountedFactsBytes() + held_bytes_ < FactsBudget()) {
    held_bytes_ += MemoryOf(*facts);
    prepared->second = {facts, facts};
  }
  return absl::OkStatus();
}

bool FileLoader::IsPrepared(const std::string& key) const {
  const absl::MutexLock lock(mutex_);
  return facts_.contains(key);
}

std::shared_ptr<const FileFacts> FileLoader::TakePrepared(const std::string& key) {
  const absl::MutexLock lock(mutex_);
  const auto found = facts_.find(key);
  if (found == facts_.end()) return nullptr;
  Prepared& prepared = found->second;
  return prepared.held != nullptr ? std::move(prepared.held) : prepared.alive.lock();
}

std::string FileLoader::SkipReason(const std::string& path, const FileEntry& entry) const {
  if (entry.refusal != Refusal::kNone) return std::string(ReasonFor(entry.refusal));
  const absl::MutexLock lock(mutex_);
  return skip_reasons_.at(path);
}

absl::StatusOr<std::shared_ptr<const FileFacts>> FileLoader::Load(const SourceFile& file) {
  const std::string key = FactsKey(file.blob_id, *file.language);
  if (auto facts = TakePrepared(key)) return facts;
  RETURN_IF_ERROR(progress_.CheckAlive());
  if (const auto stored = store_.GetObjects(v1::OBJECT_KIND_FACTS, {key});
      stored.ok() && stored->contains(key)) {
    if (auto facts = DecodeFacts(stored->at(key)); facts.ok()) return facts;
  }
  ASSIGN_OR_RETURN(const auto texts, store_.GetObjects(v1::OBJECT_KIND_TEXT, {file.blob_id}));
  if (texts.empty()) return absl::DataLossError(absl::StrCat("no text is stored for ", file.path));
  ++files_parsed_;
  ASSIGN_OR_RETURN(auto facts, Extract(*file.language, texts.begin()->second));
  if (cache_ != FactsCache::kReadOnly) {
    Batch batch;
    batch.Add(v1::OBJECT_KIND_FACTS, key, EncodeFacts(*facts), "");
    RETURN_IF_ERROR(batch.Send(store_));
  }
  return facts;
}

}  // namespace codelore::ingest
