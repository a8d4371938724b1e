#include "services/graph/store/object_store.h"

#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "lib/hash/hash.h"
#include "lib/parallel/parallel_for.h"
#include "lib/storage/compression.h"

namespace codelore::graph {
namespace {

absl::Status Missing(const Partition& partition, stored::ObjectKind kind, std::string_view key) {
  bool has_snapshots = false;
  RETURN_IF_ERROR(partition.database->Scan(partition.key(Space::kManifests).range(), [&](auto...) {
    has_snapshots = true;
    return false;
  }));
  const absl::Status loss = absl::DataLossError(absl::StrCat("the index has lost an object (",
                                                             stored::ObjectKind_Name(kind), " ",
                                                             absl::BytesToHexString(key), ")"));
  // A repository that was erased under its reader is no damage. A rebuild can empty one too.
  const bool was_erased = !has_snapshots && partition.database->rebuilds() == 0;
  return was_erased ? absl::Status(loss) : partition.database->NoteDamage(loss);
}

// The others are named by their content.
bool IsReplaceable(stored::ObjectKind kind) {
  return kind == stored::OBJECT_KIND_CHECKOUT || kind == stored::OBJECT_KIND_IDENTITY ||
         kind == stored::OBJECT_KIND_ANCHORS;
}

}  // namespace

std::string DigestOf(std::string_view data) {
  const auto half = [&](uint64_t seed) { return static_cast<int64_t>(Hash64(data, seed)); };
  return storage::Key().Number(half(1)).Number(half(2)).bytes();
}

storage::Key ObjectKey(std::string_view repository, stored::ObjectKind kind, std::string_view key) {
  return KeyOf(repository, Space::kObjects).Tag(static_cast<char>(kind)).Rest(key);
}

absl::Status ApplyPutObjects(const stored::Record& record, storage::Micros time,
                             storage::Transaction& transaction) {
  for (const stored::Record::NamedObject& named : record.put_objects().objects()) {
    const storage::Key key = ObjectKey(record.repository(), named.kind(), named.key());
    if (!IsReplaceable(named.kind())) {
      ASSIGN_OR_RETURN(const bool present, transaction.Has(key));
      if (!present) transaction.Put(key, named.object().SerializeAsString());
    } else if (named.has_object()) {
      stored::Object object = named.object();
      object.set_written_at(time);
      transaction.Put(key, object.SerializeAsString());
    } else {
      transaction.Delete(key);
    }
  }
  return absl::OkStatus();
}

absl::Status ObjectStore::Put(std::span<const NewObject> objects) {
  std::vector<stored::Record::NamedObject> packed(objects.size());
  RETURN_IF_ERROR(
      ParallelFor(objects.size(), [&](size_t i) { return Pack(objects[i], packed[i]); }));
  stored::Record record;
  for (stored::Record::NamedObject& object : packed) {
    if (!object.key().empty()) *record.mutable_put_objects()->add_objects() = std::move(object);
  }
  if (!record.has_put_objects()) return absl::OkStatus();
  return partition_.Append(std::move(record), storage::Durability::kBuffered).status();
}

absl::StatusOr<std::string> ObjectStore::PutPart(std::string_view data) {
  std::string key = DigestOf(data);
  const NewObject part{stored::OBJECT_KIND_PART, key, data};
  RETURN_IF_ERROR(Put({&part, 1}));
  return key;
}

absl::StatusOr<bool> ObjectStore::Hold(stored::ObjectKind kind, std::string_view key) {
  const storage::Key full_key = KeyFor(kind, key);
  leases_.Hold(full_key);
  return partition_.database->Has(full_key);
}

absl::StatusOr<std::optional<std::string>> ObjectStore::Find(stored::ObjectKind kind,
                                                             std::string_view key) const {
  ASSIGN_OR_RETURN(const auto object,
                   partition_.database->GetMessage<stored::Object>(KeyFor(kind, key)));
  if (!object) return std::nullopt;
  return Unpack(kind, *object);
}

absl::StatusOr<std::string> ObjectStore::Read(stored::ObjectKind kind, std::string_view key) const {
  ASSIGN_OR_RETURN(std::optional<std::string> data, Find(kind, key));
  if (!data) return Missing(partition_, kind, key);
  return *std::move(data);
}

absl::Status ObjectStore::Pack(const NewObject& object, stored::Record::NamedObject& packed) {
  if (object.key.empty() || object.key.size() > kMaxKeyBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("an object's key must have 1 to ", kMaxKeyBytes, " bytes"));
  }
  const bool replaceable = IsReplaceable(object.kind);
  ASSIGN_OR_RETURN(const bool present, Hold(object.kind, object.key));
  if (present && !replaceable) return absl::OkStatus();
  packed.set_kind(object.kind);
  packed.set_key(object.key);
  if (replaceable && object.data.empty()) return absl::OkStatus();

  std::string base_data;
  if (!replaceable && !object.similar_to.empty()) {
    const storage::Key base_key = KeyFor(object.kind, object.similar_to);
    leases_.Hold(base_key);
    ASSIGN_OR_RETURN(const auto base, partition_.database->GetMessage<stored::Object>(base_key));
    if (base && base->depth() < kMaxDepth) {
      ASSIGN_OR_RETURN(base_data, Unpack(object.kind, *base));
      packed.mutable_object()->set_base(object.similar_to);
      packed.mutable_object()->set_depth(base->depth() + 1);
    }
  }
  ASSIGN_OR_RETURN(*packed.mutable_object()->mutable_frame(),
                   storage::Compress(object.data, base_data));
  return absl::OkStatus();
}

absl::StatusOr<std::string> ObjectStore::Unpack(stored::ObjectKind kind,
                                                const stored::Object& object) const {
  const storage::Database& database = *partition_.database;
  if (object.base().empty()) return database.Checked(storage::Decompress(object.frame()));
  ASSIGN_OR_RETURN(const auto base,
                   database.GetMessage<stored::Object>(KeyFor(kind, object.base())));
  if (!base) return Missing(partition_, kind, object.base());
  if (base->depth() >= object.depth() || object.depth() > kMaxDepth) {
    return database.NoteDamage(absl::DataLossError("an object's bases form a circle"));
  }
  ASSIGN_OR_RETURN(const std::string base_data, Unpack(kind, *base));
  return database.Checked(storage::Decompress(object.frame(), base_data));
}

}  // namespace codelore::graph
