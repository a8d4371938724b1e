#include "services/graph/store/collector.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "lib/metrics/metrics.h"

namespace codelore::graph {
namespace {

using Names = absl::flat_hash_set<std::string>;

// The key of a file's facts starts with its blob id.
constexpr size_t kBlobIdBytes = 20;
// A restart builds the files over the base again. Up to an eighth of all files, or this many, that
// costs a small part of a cold index.
constexpr size_t kFewChanges = 256;
constexpr size_t kShareOfChanges = 8;

// Lets each named snapshot skip its unnamed ancestors other than the base, so that they can go.
absl::Status SkipUnnamedAncestors(Repository& repository, const Names& named) {
  for (const std::string& snapshot : named) {
    const absl::StatusOr<ManifestChain> chain = repository.manifests.Chain(snapshot);
    if (absl::IsNotFound(chain.status())) continue;
    RETURN_IF_ERROR(chain.status());
    size_t ancestor = 1;
    while (ancestor + 1 < chain->manifests.size() &&
           !named.contains(chain->manifests[ancestor]->snapshot())) {
      ++ancestor;
    }
    if (ancestor > 1) RETURN_IF_ERROR(repository.manifests.Reparent(*chain, ancestor));
  }
  return absl::OkStatus();
}

// One round of marking and sweeping. It runs while nothing can be held or loaded.
class Collection {
 public:
  Collection(Repository& repository, const Roots& roots, Leases::IsHeld is_held)
      : repository_(repository),
        partition_(repository.partition),
        roots_(roots),
        is_held_(is_held) {}

  // Tells whether anything was deleted.
  absl::StatusOr<bool> Run() {
    RETURN_IF_ERROR(MarkSnapshots());
    if (partition_.leads) RETURN_IF_ERROR(SweepObjects());
    ASSIGN_OR_RETURN(const bool dropped_segments, repository_.segments.KeepOnly(segments_));
    const int snapshots = garbage_.snapshots_size();
    if (!partition_.leads || (snapshots == 0 && garbage_.objects().empty()))
      return dropped_segments;
    RETURN_IF_ERROR(repository_.manifests.Delete(std::move(garbage_), roots_.began));
    static const metrics::Counter collected("codelore_snapshots_collected_total",
                                            "Snapshots deleted after they expired.");
    collected.Add(snapshots);
    return true;
  }

 private:
  struct Candidate {
    stored::ObjectKind kind;
    std::string key;
    std::string base;
  };

  std::string KeyFor(stored::ObjectKind kind, std::string_view key) const {
    return ObjectKey(partition_.repository, kind, key).bytes();
  }

  absl::Status MarkSnapshots() {
    const storage::Micros recent = absl::ToUnixMicros(partition_.clock() - Leases::kPeriod);
    ASSIGN_OR_RETURN(const std::vector<stored::Manifest> all, repository_.manifests.List());
    for (const stored::Manifest& manifest : all) {
      const std::string& id = manifest.snapshot();
      const bool in_use = roots_.present.contains(id) || manifest.stored_at() > recent ||
                          is_held_(ManifestKey(partition_.repository, id).bytes());
      if (!in_use && !roots_.named.contains(id)) continue;
      ASSIGN_OR_RETURN(const ManifestChain chain, repository_.manifests.Chain(id));
      for (const auto& ancestor : chain.manifests) {
        if (snapshots_.insert(ancestor->snapshot()).second) MarkObjectsOf(*ancestor);
      }
      if (in_use && bases_in_use_.insert(chain.base().snapshot()).second) {
        segments_.insert(SegmentFingerprint(RecordsOf(chain.base())));
      }
    }
    for (const stored::Manifest& manifest : all) {
      if (!snapshots_.contains(manifest.snapshot())) garbage_.add_snapshots(manifest.snapshot());
    }
    return absl::OkStatus();
  }

  void MarkObjectsOf(const stored::Manifest& manifest) {
    for (const auto* parts : {&manifest.parts(), &manifest.imported_parts()}) {
      for (const std::string& part : *parts)
        objects_.insert(KeyFor(stored::OBJECT_KIND_PART, part));
    }
    for (const stored::ManifestEntry& entry : manifest.entries()) {
      objects_.insert(KeyFor(stored::OBJECT_KIND_FILE, entry.record()));
      objects_.insert(KeyFor(stored::OBJECT_KIND_TEXT, entry.blob_id()));
    }
  }

  bool IsNeeded(std::string_view full_key, const Candidate& name,
                const stored::Object& object) const {
    if (objects_.contains(full_key) || is_held_(full_key)) return true;
    if (name.kind == stored::OBJECT_KIND_CHECKOUT) {
      return absl::FromUnixMicros(object.written_at()) >= roots_.checkouts_since;
    }
    if (name.kind == stored::OBJECT_KIND_IDENTITY || name.kind == stored::OBJECT_KIND_ANCHORS) {
      return true;
    }
    return name.kind == stored::OBJECT_KIND_FACTS &&
           objects_.contains(KeyFor(stored::OBJECT_KIND_TEXT, name.key.substr(0, kBlobIdBytes)));
  }

  absl::Status SweepObjects() {
    const storage::Key space = partition_.key(Space::kObjects);
    absl::flat_hash_map<std::string, Candidate> unneeded;
    std::vector<std::string> bases;
    RETURN_IF_ERROR(partition_.database->ScanMessages<stored::Object>(
        space.range(), [&](std::string_view key, const stored::Object& object) {
          const std::string_view rest = key.substr(space.bytes().size());
          const auto kind = static_cast<stored::ObjectKind>(rest.front());
          Candidate name{kind, std::string(rest.substr(1)), KeyFor(kind, object.base())};
          if (!IsNeeded(key, name, object)) {
            unneeded.emplace(key, std::move(name));
          } else if (!object.base().empty()) {
            bases.push_back(std::move(name.base));
          }
          return true;
        }));
    while (!bases.empty()) {
      auto rescued = unneeded.extract(bases.back());
      bases.pop_back();
      if (!rescued.empty()) bases.push_back(std::move(rescued.mapped().base));
    }
    for (const auto& [key, name] : unneeded) {
      stored::Record::NamedObject& object = *garbage_.add_objects();
      object.set_kind(name.kind);
      object.set_key(name.key);
    }
    return absl::OkStatus();
  }

  Repository& repository_;
  const Partition& partition_;
  const Roots& roots_;
  const Leases::IsHeld is_held_;
  // What stays. Objects are listed by their whole keys.
  Names snapshots_, bases_in_use_, objects_;
  absl::flat_hash_set<uint64_t> segments_;
  stored::Record::Collect garbage_;
};

}  // namespace

absl::Status CollectGarbage(Repository& repository, const Roots& roots) {
  if (repository.partition.leads) RETURN_IF_ERROR(SkipUnnamedAncestors(repository, roots.named));
  bool deleted = false;
  RETURN_IF_ERROR(repository.loader.Exclude([&] {
    return repository.leases.Exclude([&](Leases::IsHeld is_held) -> absl::Status {
      ASSIGN_OR_RETURN(deleted, Collection(repository, roots, is_held).Run());
      return absl::OkStatus();
    });
  }));
  if (!deleted) return absl::OkStatus();
  const Partition& partition = repository.partition;
  return partition.database->Compact(storage::Key().Text(partition.repository).range());
}

absl::Status EraseRepository(Repository& repository) {
  stored::Record record;
  record.set_erase_repository(true);
  const Partition& partition = repository.partition;
  RETURN_IF_ERROR(partition.Append(std::move(record), storage::Durability::kSynced).status());
  return partition.database->PurgeIfAsked();
}

absl::Status ApplyEraseRepository(const stored::Record& record, storage::Transaction& transaction) {
  RETURN_IF_ERROR(transaction.DeleteRange(storage::Key().Text(record.repository()).range()));
  // A retry must not ask for a second purge while the first still runs.
  if (!transaction.changes().empty()) transaction.Put(storage::PurgeKey(), "");
  return absl::OkStatus();
}

absl::Status RebaseIfWorthwhile(Repository& repository, std::string_view snapshot) {
  ASSIGN_OR_RETURN(const ManifestChain chain, repository.manifests.Chain(snapshot));
  const size_t changes = chain.Changes(chain.manifests.size() - 1).size();
  if (changes <= std::max(kFewChanges, chain.base().entries_size() / kShareOfChanges)) {
    return absl::OkStatus();
  }
  std::vector<std::string_view> records;
  for (const stored::ManifestEntry* entry : chain.Files()) records.push_back(entry->record());
  ASSIGN_OR_RETURN(auto segment, repository.segments.OpenBase(records));
  RETURN_IF_ERROR(repository.manifests.Reparent(chain, chain.manifests.size()));
  repository.loader.AdoptBase(snapshot, std::move(segment), /*was_stored=*/true);
  return absl::OkStatus();
}

}  // namespace codelore::graph
