// One repository's compressed, immutable objects.
//
// An object may be kept as its difference from a similar one, its base. A base is stored before
// what depends on it and never changes, so chains of bases have no cycles.
#ifndef CODELORE_SERVICES_GRAPH_STORE_OBJECT_STORE_H_
#define CODELORE_SERVICES_GRAPH_STORE_OBJECT_STORE_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "lib/storage/transaction.h"
#include "proto/stored/graph.pb.h"
#include "services/graph/store/leases.h"
#include "services/graph/store/partition.h"

namespace codelore::graph {

struct NewObject {
  stored::ObjectKind kind;
  std::string_view key;
  std::string_view data;
  // The key of an earlier version, which need not be stored.
  std::string_view similar_to;
};

// The key of an object that is named by its content: 16 bytes.
std::string DigestOf(std::string_view data);

storage::Key ObjectKey(std::string_view repository, stored::ObjectKind kind, std::string_view key);

absl::Status ApplyPutObjects(const stored::Record& record, storage::Micros time,
                             storage::Transaction& transaction);

// Thread-safe.
class ObjectStore {
 public:
  // Reading an object decompresses at most this many bases.
  static constexpr uint32_t kMaxDepth = 24;
  static constexpr size_t kMaxKeyBytes = 4096;

  ObjectStore(const Partition* partition, Leases* leases)
      : partition_(*partition), leases_(*leases) {}

  // Holds the objects, and stores those that are new. They are durable after the next synced write.
  absl::Status Put(std::span<const NewObject> objects);
  // Stores one OBJECT_KIND_PART, and returns its key.
  absl::StatusOr<std::string> PutPart(std::string_view data);

  // Holds the object, and tells whether it is stored.
  absl::StatusOr<bool> Hold(stored::ObjectKind kind, std::string_view key);

  absl::StatusOr<std::optional<std::string>> Find(stored::ObjectKind kind,
                                                  std::string_view key) const;
  // For an object that a stored snapshot needs: DATA_LOSS if it is missing.
  absl::StatusOr<std::string> Read(stored::ObjectKind kind, std::string_view key) const;

 private:
  storage::Key KeyFor(stored::ObjectKind kind, std::string_view key) const {
    return ObjectKey(partition_.repository, kind, key);
  }
  // Leaves `packed` empty if the object is stored already.
  absl::Status Pack(const NewObject& object, stored::Record::NamedObject& packed);
  absl::StatusOr<std::string> Unpack(stored::ObjectKind kind, const stored::Object& object) const;

  const Partition& partition_;
  Leases& leases_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_OBJECT_STORE_H_
