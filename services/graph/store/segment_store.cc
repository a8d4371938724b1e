#include "services/graph/store/segment_store.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/log/log.h"
#include "lib/hash/hash.h"
#include "lib/metrics/metrics.h"
#include "lib/parallel/parallel_for.h"
#include "lib/storage/compression.h"
#include "services/graph/store/file_record.h"
#include "services/graph/store/segment_builder.h"

namespace codelore::graph {
namespace {

// How many decoded files are in memory at once while a segment is built.
constexpr size_t kFilesPerBatch = 256;

}  // namespace

uint64_t SegmentFingerprint(RecordKeys records) {
  uint64_t fingerprint = Segment::LayoutVersion();
  for (const std::string_view record : records) fingerprint = Hash64(record, fingerprint);
  return fingerprint;
}

absl::StatusOr<v1::FileGraph> SegmentStore::ReadFile(std::string_view record) const {
  ASSIGN_OR_RETURN(const std::string bytes, objects_.Read(stored::OBJECT_KIND_FILE, record));
  return partition_.database->Checked(DecodeFileRecord(bytes));
}

absl::StatusOr<FileTerms> SegmentStore::Analyze(const v1::FileGraph& file) const {
  if (file.symbols().empty()) return FileTerms();
  if (file.blob_id().empty()) return AnalyzeFile(file, "");
  ASSIGN_OR_RETURN(const std::string text, objects_.Read(stored::OBJECT_KIND_TEXT, file.blob_id()));
  return AnalyzeFile(file, text);
}

absl::StatusOr<std::shared_ptr<const Segment>> SegmentStore::Build(RecordKeys records) const {
  static const metrics::Counter rebuilt("codelore_segment_files_built_total",
                                        "Files read back from disk to build a segment.");
  rebuilt.Add(records.size());
  SegmentBuilder builder;
  while (!records.empty()) {
    const size_t count = std::min(records.size(), kFilesPerBatch);
    std::vector<v1::FileGraph> files(count);
    std::vector<FileTerms> terms(count);
    RETURN_IF_ERROR(ParallelFor(count, [&](size_t i) -> absl::Status {
      ASSIGN_OR_RETURN(files[i], ReadFile(records[i]));
      ASSIGN_OR_RETURN(terms[i], Analyze(files[i]));
      return absl::OkStatus();
    }));
    for (size_t i = 0; i < count; ++i) {
      RETURN_IF_ERROR(builder.Add(files[i], records[i], std::move(terms[i])));
    }
    records = records.subspan(count);
  }
  return std::move(builder).Finish();
}

absl::StatusOr<std::shared_ptr<const Segment>> SegmentStore::OpenBase(RecordKeys records) {
  const uint64_t fingerprint = SegmentFingerprint(records);
  {
    const absl::MutexLock lock(mutex_);
    if (auto shared = bases_[fingerprint].lock()) return shared;
  }
  absl::StatusOr<std::shared_ptr<const Segment>> segment = Load(fingerprint);
  if (segment.ok()) {
    Share(fingerprint, *segment);
    return segment;
  }
  segment = Build(records);
  if (segment.ok()) SaveBase(fingerprint, *segment);
  return segment;
}

void SegmentStore::SaveBase(uint64_t fingerprint, const std::shared_ptr<const Segment>& segment) {
  Share(fingerprint, segment);
  const absl::Status saved = Save(fingerprint, *segment);
  LOG_IF(WARNING, !saved.ok()) << "The next start will be slower: " << saved;
}

absl::StatusOr<bool> SegmentStore::KeepOnly(const absl::flat_hash_set<uint64_t>& fingerprints) {
  storage::Transaction transaction(partition_.database);
  RETURN_IF_ERROR(partition_.database->Scan(
      partition_.key(Space::kSegments).range(), [&](std::string_view key, std::string_view) {
        const auto owns = [&](uint64_t kept) { return key.starts_with(KeyFor(kept).bytes()); };
        if (std::ranges::none_of(fingerprints, owns)) transaction.Delete(storage::Key().Rest(key));
        return true;
      }));
  if (transaction.changes().empty()) return false;
  RETURN_IF_ERROR(partition_.database->Write(transaction, storage::Durability::kBuffered));
  return true;
}

storage::Key SegmentStore::KeyFor(uint64_t fingerprint) const {
  return partition_.key(Space::kSegments).Number(static_cast<int64_t>(fingerprint));
}

absl::StatusOr<std::shared_ptr<const Segment>> SegmentStore::Load(uint64_t fingerprint) const {
  // Two builds may order the same files differently, so all sections must come from one scan.
  std::vector<std::string> frames;
  RETURN_IF_ERROR(partition_.database->Scan(KeyFor(fingerprint).range(),
                                            [&](std::string_view, std::string_view frame) {
                                              frames.emplace_back(frame);
                                              return true;
                                            }));
  if (frames.size() != Segment::SectionCount()) return absl::NotFoundError("no saved segment");
  return Segment::Load([&](size_t section) { return storage::Decompress(frames[section]); });
}

absl::Status SegmentStore::Save(uint64_t fingerprint, const Segment& segment) const {
  // A write is in memory several times over, so each section has its own. Load takes only a full
  // set, and these two steps keep that from having sections of two builds.
  static absl::Mutex one_at_a_time(absl::kConstInit);
  const absl::MutexLock lock(one_at_a_time);
  storage::Transaction clearing(partition_.database);
  RETURN_IF_ERROR(clearing.DeleteRange(KeyFor(fingerprint).range()));
  RETURN_IF_ERROR(partition_.database->Write(clearing, storage::Durability::kBuffered));
  RETURN_IF_ERROR(ParallelFor(Segment::SectionCount(), [&](size_t section) -> absl::Status {
    ASSIGN_OR_RETURN(std::string frame, storage::Compress(segment.Section(section)));
    storage::Transaction transaction(partition_.database);
    transaction.Put(KeyFor(fingerprint).Number(section), std::move(frame));
    return partition_.database->Write(transaction, storage::Durability::kBuffered);
  }));
  // A base ends a bulk load, which would otherwise stay in memory and be replayed at the next
  // start.
  return partition_.database->StartFlush();
}

void SegmentStore::Share(uint64_t fingerprint, const std::shared_ptr<const Segment>& segment) {
  const absl::MutexLock lock(mutex_);
  absl::erase_if(bases_, [](const auto& base) { return base.second.expired(); });
  bases_[fingerprint] = segment;
}

}  // namespace codelore::graph
