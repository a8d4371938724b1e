// One repository's share of the graph service's database and journal.
#ifndef CODELORE_SERVICES_GRAPH_STORE_PARTITION_H_
#define CODELORE_SERVICES_GRAPH_STORE_PARTITION_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/storage/database.h"
#include "lib/storage/journal.h"
#include "lib/storage/key.h"
#include "proto/stored/graph.pb.h"

namespace codelore::graph {

// Every key is the repository's id, one of these, and then what the comment says.
enum class Space : char {
  kSegments = 'c',   // A base's fingerprint and a section. A cache, written without the journal.
  kUpkeep = 'k',     // Nothing. When this replica last collected; written without the journal.
  kLineage = 'l',    // A LineageStep's subject, time and symbol.
  kManifests = 'm',  // A snapshot's id.
  kObjects = 'o',    // An object's kind and key.
  kRefs = 'r',       // The bitemporal table of refs.
  kUsage = 't',      // A day, and a tool's name.
  kCheckouts = 'u',  // A checkout's id.
  kTurns = 'w',      // One letter. See turns.h.
};

inline storage::Key KeyOf(std::string_view repository, Space space) {
  return storage::Key().Text(repository).Tag(static_cast<char>(space));
}

// Thread-safe. Owns nothing that it points at.
struct Partition {
  static constexpr uint64_t kAnyWriter = 1;

  storage::Key key(Space space) const { return KeyOf(repository, space); }

  absl::StatusOr<storage::Receipt> Append(stored::Record record,
                                          storage::Durability durability) const {
    RETURN_IF_ERROR(held);
    record.set_repository(repository);
    if (record.has_put_objects() || record.has_put_manifest() || record.has_collect()) {
      record.set_writer(writer);
    } else if (record.has_move_refs() && writer != 0) {
      // A move that is tried again on another replica must have the same bytes, to count once.
      record.set_writer(kAnyWriter);
    }
    return journal->Append(record.SerializeAsString(), durability);
  }

  std::string repository;
  storage::Database* database;
  storage::Journal* journal;
  // For leases and schedules, which need no order among replicas.
  storage::EmbeddedJournal::Clock clock;
  // As in storage::Volume.
  bool leads = true;
  uint64_t writer = 0;
  // An error if another shard has the repository, which then looks empty.
  absl::Status held;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_PARTITION_H_
