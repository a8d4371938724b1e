#include "services/knowledge/store/store.h"

#include <algorithm>
#include <optional>
#include <system_error>

#include "lib/status/macros.h"
#include "services/knowledge/store/schema.h"

namespace codelore::knowledge {
namespace {

constexpr size_t kMergeCacheBytes = 8 << 20;
constexpr size_t kBytesPerMerge = 400;

class EmptyReader : public storage::Reader {
 public:
  absl::StatusOr<std::optional<std::string>> Get(std::string_view /*key*/) const override {
    return std::nullopt;
  }
  absl::Status Scan(const storage::KeyRange& /*range*/, Visitor /*visit*/) const override {
    return absl::OkStatus();
  }
};

}  // namespace

Store::Store(std::filesystem::path folder, StoreOptions options)
    : folder_(std::move(folder)), options_(std::move(options)), merges_(kMergeCacheBytes) {
  const absl::MutexLock lock(open_mutex_);
  if (options_.volumes != nullptr) Adopt(options_.volumes);
}

Store::~Store() {
  if (storage::Volumes* opened = opened_.load()) opened->Watch(nullptr);
}

void Store::Adopt(std::shared_ptr<storage::Volumes> volumes) {
  volumes->Watch([this](const storage::Transaction& transaction, auto commit) {
    const bool erases = transaction.changes().contains(storage::PurgeKey().bytes());
    const absl::MutexLockMaybe lock(erases ? &erasure_mutex_ : nullptr);
    return commit();
  });
  owned_ = std::move(volumes);
  opened_ = owned_.get();
}

absl::StatusOr<storage::Volume> Store::Open(std::string_view repository, bool create) {
  if (storage::Volumes* opened = opened_.load()) return opened->Of(repository);
  const absl::MutexLock lock(open_mutex_);
  if (owned_ == nullptr) {
    std::error_code error;
    if (!create && !std::filesystem::exists(folder_, error) && !error) return storage::Volume();
    ASSIGN_OR_RETURN(auto volumes, storage::OpenEmbedded(folder_, KnowledgeSchema(),
                                                         {options_.clock, options_.env}));
    Adopt(std::move(volumes));
  }
  return owned_->Of(repository);
}

absl::StatusOr<View> Store::Read(std::string_view repository, const v1::KnowledgeMoment& moment) {
  static const auto* const empty = new EmptyReader;
  ASSIGN_OR_RETURN(const storage::Volume volume, Open(repository, /*create=*/false));
  const storage::Reader* reader = empty;
  if (volume.database != nullptr) reader = volume.database;
  Micros now = absl::ToUnixMicros(options_.clock());
  if (moment.has_known_at()) {
    // Asking the journal waits for the write that is under way, which may be earlier than that.
    if (volume.journal != nullptr) now = volume.journal->Now();
    if (moment.known_at() > now) return absl::InvalidArgumentError("knownAt is in the future");
    if (volume.journal != nullptr) RETURN_IF_ERROR(volume.journal->Settle(moment.known_at()));
  }
  Tables tables(reader, repository);
  ASSIGN_OR_RETURN(pb::Summary summary, tables.ReadSummary());
  now = std::max(now, summary.changed_at());
  const Micros known_at = moment.has_known_at() ? moment.known_at() : summary.changed_at();
  const Micros at = moment.has_at() ? std::min(moment.at(), kNever - 1)
                                    : (moment.has_known_at() ? known_at : now);
  ASSIGN_OR_RETURN(auto merges, MergesOf(tables, summary, known_at));
  return View(std::move(tables), std::move(summary), std::move(merges), at, known_at, now);
}

absl::StatusOr<std::shared_ptr<const Merges>> Store::MergesOf(const Tables& tables,
                                                              const pb::Summary& summary,
                                                              Micros known_at) {
  if (summary.merged_at() == 0) return std::make_shared<const Merges>();
  known_at = std::min(known_at, summary.merged_at());
  const std::string key = tables.root().Number(summary.merged_at()).Number(known_at).bytes();
  if (auto cached = merges_.Find(key)) return cached;
  ASSIGN_OR_RETURN(Merges read, Merges::Read(tables, known_at));
  auto merges = std::make_shared<const Merges>(std::move(read));
  merges_.Put(key, merges, merges->size() * kBytesPerMerge);
  return merges;
}

absl::StatusOr<Applied> Store::Append(const pb::Record& record, storage::Durability durability) {
  ASSIGN_OR_RETURN(const storage::Volume volume, Open(record.repository(), /*create=*/true));
  const bool erases = record.has_erase_id() || record.has_erase_source() || record.has_erase_all();
  const absl::StatusOr<storage::Receipt> receipt =
      volume.journal->Append(record.SerializeAsString(), durability);
  // An erasure that finds nothing may be the retry of one whose compaction failed.
  if (erases) RETURN_IF_ERROR(volume.database->PurgeIfAsked());
  RETURN_IF_ERROR(receipt.status());
  const Tables tables(volume.database, record.repository());
  ASSIGN_OR_RETURN(auto change,
                   tables.reader().GetMessage<pb::Change>(tables.Changes().Number(receipt->time)));
  return Applied{receipt->time, std::move(change).value_or(pb::Change())};
}

absl::Status Store::CacheVectors(const View& view,
                                 std::span<const std::pair<std::string, std::string>> vectors) {
  ASSIGN_OR_RETURN(const storage::Volume volume,
                   Open(*RepositoryOfKey(view.tables().root().bytes()), /*create=*/true));
  const absl::MutexLock lock(erasure_mutex_);
  ASSIGN_OR_RETURN(const pb::Summary summary, view.tables().ReadSummary());
  if (summary.erased_at() != view.summary().erased_at()) return absl::OkStatus();
  storage::Transaction transaction(volume.database);
  for (const auto& [id, vector] : vectors) transaction.Put(view.tables().VectorKey(id), vector);
  return volume.database->Write(transaction, storage::Durability::kBuffered);
}

uint64_t Store::DiskBytes() const {
  storage::Volumes* const opened = opened_.load();
  if (opened == nullptr) return 0;
  uint64_t bytes = 0;
  for (const storage::Volume& volume : opened->All()) bytes += volume.database->DiskBytes();
  return bytes;
}

}  // namespace codelore::knowledge
