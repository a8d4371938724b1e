#include "services/graph/store/snapshot_writer.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/parallel/parallel_for.h"
#include "services/graph/store/file_record.h"
#include "services/graph/store/segment_builder.h"
#include "services/graph/store/turns.h"

namespace codelore::graph {
namespace {

absl::StatusOr<ManifestChain> ShortChainOf(ManifestStore& manifests, std::string_view snapshot) {
  ASSIGN_OR_RETURN(ManifestChain chain, manifests.HoldChain(snapshot));
  if (chain.manifests.size() < SnapshotWriter::kMaxChainLength) return chain;
  RETURN_IF_ERROR(manifests.Reparent(chain, chain.manifests.size() - 1));
  return manifests.Chain(snapshot);
}

}  // namespace

struct SnapshotWriter::Prepared {
  std::string record;
  std::string key;
  FileTerms terms;
};

absl::StatusOr<std::unique_ptr<SnapshotWriter>> SnapshotWriter::Begin(Repository* repository,
                                                                      std::string_view id,
                                                                      std::string_view parent) {
  if (id.empty() || id.size() > kMaxIdBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("a snapshot's id must have 1 to ", kMaxIdBytes, " bytes"));
  }
  ASSIGN_OR_RETURN(const storage::Micros first_state, TimeOfState(repository->partition));
  ASSIGN_OR_RETURN(const bool was_stored, repository->manifests.Hold(id));
  ManifestChain chain;
  if (!parent.empty()) {
    ASSIGN_OR_RETURN(chain, ShortChainOf(repository->manifests, parent));
  }
  return std::unique_ptr<SnapshotWriter>(
      new SnapshotWriter(repository, id, std::move(chain), was_stored, first_state));
}

SnapshotWriter::SnapshotWriter(Repository* repository, std::string_view id, ManifestChain parent,
                               bool was_stored, storage::Micros first_state)
    : repository_(*repository),
      parent_(std::move(parent)),
      was_stored_(was_stored),
      began_(repository->partition.clock()),
      first_state_(first_state) {
  manifest_.set_snapshot(id);
  if (is_base()) {
    builder_ = std::make_unique<SegmentBuilder>();
  } else {
    manifest_.set_parent(parent_.head().snapshot());
  }
}

SnapshotWriter::~SnapshotWriter() = default;

absl::Status SnapshotWriter::Add(Files& files) {
  if (was_stored_ && !is_base()) return absl::OkStatus();
  std::vector<Prepared> prepared(files.size());
  RETURN_IF_ERROR(
      ParallelFor(files.size(), [&](size_t i) { return Prepare(files[i], prepared[i]); }));
  std::vector<NewObject> objects;
  for (int i = 0; i < files.size(); ++i) {
    RETURN_IF_ERROR(Enter(files[i], prepared[i]));
    const stored::ManifestEntry* earlier = parent_.Find(files[i].path());
    objects.push_back({stored::OBJECT_KIND_FILE, prepared[i].key, prepared[i].record,
                       earlier == nullptr ? std::string_view() : earlier->record()});
  }
  return repository_.objects.Put(objects);
}

void SnapshotWriter::Remove(std::string_view path) {
  if (parent_.Find(path) != nullptr) entries_[path].set_path(path);
}

absl::Status SnapshotWriter::AddImportedPart(std::string_view part) {
  ASSIGN_OR_RETURN(*manifest_.add_imported_parts(), repository_.objects.PutPart(part));
  return absl::OkStatus();
}

absl::Status SnapshotWriter::Publish() {
  // The leases on the first objects must outlast the write of the manifest.
  if (repository_.partition.clock() - began_ > Leases::kPeriod - absl::Minutes(5)) {
    return absl::AbortedError("the snapshot took too long to arrive; send it again");
  }
  for (auto& [path, entry] : entries_) {
    const stored::ManifestEntry* earlier = parent_.Find(path);
    if (earlier == nullptr || earlier->record() != entry.record()) {
      *manifest_.add_entries() = std::move(entry);
    }
  }
  if (!is_base()) return repository_.manifests.Publish(std::move(manifest_), first_state_);

  const std::string id = manifest_.snapshot();
  std::shared_ptr<const Segment> segment = std::move(*builder_).Finish();
  builder_.reset();
  repository_.segments.SaveBase(SegmentFingerprint(RecordsOf(manifest_)), segment);
  RETURN_IF_ERROR(repository_.manifests.Publish(std::move(manifest_), first_state_));
  repository_.loader.AdoptBase(id, std::move(segment), was_stored_);
  return absl::OkStatus();
}

absl::Status SnapshotWriter::Prepare(v1::FileGraph& file, Prepared& prepared) const {
  RETURN_IF_ERROR(CheckFileGraph(file));
  if (file.skip_reason().empty() && !file.blob_id().empty()) {
    ASSIGN_OR_RETURN(const bool has_text,
                     repository_.objects.Hold(stored::OBJECT_KIND_TEXT, file.blob_id()));
    if (!has_text) {
      return absl::FailedPreconditionError(
          absl::StrCat("the text of ", file.path(), " must be stored before its snapshot"));
    }
  }
  prepared.record = EncodeFileRecord(file);
  prepared.key = DigestOf(prepared.record);
  if (is_base()) {
    ASSIGN_OR_RETURN(prepared.terms, repository_.segments.Analyze(file));
  }
  return absl::OkStatus();
}

absl::Status SnapshotWriter::Enter(const v1::FileGraph& file, Prepared& prepared) {
  stored::ManifestEntry& entry = entries_[file.path()];
  if (!entry.record().empty()) {
    return absl::InvalidArgumentError(absl::StrCat("the snapshot has ", file.path(), " twice"));
  }
  entry.set_path(file.path());
  entry.set_record(prepared.key);
  entry.set_blob_id(file.blob_id());
  entry.set_size(file.skip_reason().empty() ? file.size() : 0);
  if (!is_base()) return absl::OkStatus();
  return builder_->Add(file, prepared.key, std::move(prepared.terms));
}

}  // namespace codelore::graph
