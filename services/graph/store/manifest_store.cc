#include "services/graph/store/manifest_store.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/privacy/privacy.h"
#include "services/graph/store/turns.h"

namespace codelore::graph {
namespace {

// Keeps the record that publishes a snapshot small, however many files it has.
constexpr int kEntriesPerPart = 1024;
// What an entry with a path of ordinary length takes in memory.
constexpr size_t kEntryBytes = 288;
// Writers keep chains far shorter, so only a circle gets this long.
constexpr size_t kLongestChain = 10'000;

absl::Status NotStored(std::string_view snapshot) {
  return absl::NotFoundError(
      absl::StrCat("snapshot \"", snapshot, "\" is not stored; it may have expired"));
}

}  // namespace

storage::Key ManifestKey(std::string_view repository, std::string_view snapshot) {
  return KeyOf(repository, Space::kManifests).Rest(snapshot);
}

absl::Status ApplyPutManifest(const stored::Record& record, storage::Micros time,
                              storage::Transaction& transaction) {
  stored::Manifest manifest = record.put_manifest().manifest();
  const storage::Key key = ManifestKey(record.repository(), manifest.snapshot());
  ASSIGN_OR_RETURN(const bool present, transaction.Has(key));
  if (present && !record.put_manifest().replace()) return absl::OkStatus();
  if (!manifest.parent().empty()) {
    ASSIGN_OR_RETURN(const bool has_parent,
                     transaction.Has(ManifestKey(record.repository(), manifest.parent())));
    if (!has_parent) return NotStored(manifest.parent());
  }
  if (manifest.stored_at() == 0) manifest.set_stored_at(time);
  transaction.Put(key, manifest.SerializeAsString());
  return absl::OkStatus();
}

absl::Status ApplyCollect(const stored::Record& record, storage::Transaction& transaction) {
  for (const std::string& snapshot : record.collect().snapshots()) {
    transaction.Delete(ManifestKey(record.repository(), snapshot));
  }
  for (const stored::Record::NamedObject& object : record.collect().objects()) {
    transaction.Delete(ObjectKey(record.repository(), object.kind(), object.key()));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> ManifestStore::Hold(std::string_view snapshot) {
  const storage::Key key = KeyFor(snapshot);
  leases_.Hold(key);
  if (cache_.Find(key.bytes()) != nullptr) return true;
  return partition_.database->Has(key);
}

absl::StatusOr<ManifestChain> ManifestStore::Chain(std::string_view snapshot) {
  const absl::ReaderMutexLock lock(mutex_);
  ManifestChain chain;
  do {
    ASSIGN_OR_RETURN(auto manifest, Load(snapshot));
    if (chain.manifests.size() == kLongestChain) {
      return partition_.database->NoteDamage(absl::DataLossError("a snapshot is its own ancestor"));
    }
    snapshot = manifest->parent();
    chain.manifests.push_back(std::move(manifest));
  } while (!snapshot.empty());
  return chain;
}

absl::StatusOr<std::vector<stored::Manifest>> ManifestStore::List() const {
  std::vector<stored::Manifest> manifests;
  RETURN_IF_ERROR(partition_.database->ScanMessages<stored::Manifest>(
      partition_.key(Space::kManifests).range(), [&](std::string_view, stored::Manifest& manifest) {
        manifests.push_back(std::move(manifest));
        return true;
      }));
  return manifests;
}

absl::StatusOr<size_t> ManifestStore::Count() const {
  size_t count = 0;
  const storage::Key space = partition_.key(Space::kManifests);
  RETURN_IF_ERROR(
      partition_.database->Scan(space.range(), [&](std::string_view key, std::string_view) {
        if (!privacy::IsPrivate(key.substr(space.bytes().size()))) ++count;
        return true;
      }));
  return count;
}

absl::Status ManifestStore::Publish(stored::Manifest manifest, storage::Micros began) {
  const bool is_base = manifest.parent().empty();
  return Write(std::move(manifest), /*replace=*/is_base, began);
}

absl::Status ManifestStore::Reparent(const ManifestChain& chain, size_t ancestor) {
  ASSIGN_OR_RETURN(const storage::Micros began, TimeOfState(partition_));
  ASSIGN_OR_RETURN(const bool present, partition_.database->Has(KeyFor(chain.head().snapshot())));
  if (!present) return NotStored(chain.head().snapshot());
  const bool is_base = ancestor >= chain.manifests.size();
  stored::Manifest manifest;
  manifest.set_snapshot(chain.head().snapshot());
  manifest.set_stored_at(chain.head().stored_at());
  if (!is_base) manifest.set_parent(chain.manifests[ancestor]->snapshot());
  for (const stored::ManifestEntry* entry : is_base ? chain.Files() : chain.Changes(ancestor)) {
    *manifest.add_entries() = *entry;
  }
  return Write(std::move(manifest), /*replace=*/true, began);
}

absl::Status ManifestStore::Delete(stored::Record::Collect garbage, storage::Micros began) {
  stored::Record record;
  record.set_began(began);
  *record.mutable_collect() = std::move(garbage);
  return partition_.Append(std::move(record), storage::Durability::kSynced).status();
}

absl::Status ManifestStore::Commit(std::span<const std::string_view> keys,
                                   absl::FunctionRef<absl::Status()> commit) {
  const absl::MutexLock lock(mutex_);
  for (const std::string_view key : keys) cache_.Erase(key);
  return commit();
}

absl::StatusOr<std::shared_ptr<const stored::Manifest>> ManifestStore::Load(
    std::string_view snapshot) {
  const storage::Key key = KeyFor(snapshot);
  if (auto cached = cache_.Find(key.bytes())) return cached;
  ASSIGN_OR_RETURN(auto found, partition_.database->GetMessage<stored::Manifest>(key));
  if (!found) return NotStored(snapshot);
  auto manifest = std::make_shared<stored::Manifest>(*std::move(found));
  for (const std::string& part_key : manifest->parts()) {
    ASSIGN_OR_RETURN(const std::string bytes, objects_.Read(stored::OBJECT_KIND_PART, part_key));
    ASSIGN_OR_RETURN(auto part,
                     partition_.database->Checked(storage::Parse<stored::Manifest>(bytes)));
    for (auto& entry : *part.mutable_entries()) *manifest->add_entries() = std::move(entry);
  }
  cache_.Put(key.bytes(), manifest, (manifest->entries_size() + 1) * kEntryBytes);
  return manifest;
}

absl::Status ManifestStore::MoveEntriesToParts(stored::Manifest& manifest) {
  stored::Manifest part;
  for (int i = 0; i < manifest.entries_size(); ++i) {
    *part.add_entries() = std::move(*manifest.mutable_entries(i));
    if (part.entries_size() < kEntriesPerPart && i + 1 < manifest.entries_size()) continue;
    ASSIGN_OR_RETURN(*manifest.add_parts(), objects_.PutPart(part.SerializeAsString()));
    part.Clear();
  }
  manifest.clear_entries();
  return absl::OkStatus();
}

absl::Status ManifestStore::Write(stored::Manifest manifest, bool replace, storage::Micros began) {
  if (manifest.entries_size() > kEntriesPerPart) RETURN_IF_ERROR(MoveEntriesToParts(manifest));
  stored::Record record;
  record.set_began(began);
  *record.mutable_put_manifest()->mutable_manifest() = std::move(manifest);
  record.mutable_put_manifest()->set_replace(replace);
  return partition_.Append(std::move(record), storage::Durability::kSynced).status();
}

}  // namespace codelore::graph
