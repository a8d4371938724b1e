// How entries become Kafka messages, and what each message does to a database.
//
// Parts wait in the database for the last one, so an entry is applied whole or not at all, across
// restarts and checkpoints. What came of an entry is kept there too, under its id, so a repeat
// changes nothing and gets the same answer. Both are forgotten after kMemory of system time.
#ifndef CODELORE_LIB_CLUSTER_ENTRIES_H_
#define CODELORE_LIB_CLUSTER_ENTRIES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/storage/volumes.h"
#include "proto/stored/log.pb.h"

namespace codelore::cluster {

inline constexpr absl::Duration kMemory = absl::Minutes(30);
// Well within what a producer can queue.
inline constexpr size_t kMaxEntryBytes = 128 << 20;

inline constexpr size_t kDigestBytes = 16;

std::string DigestOf(std::string_view bytes);

// Gives the entry an id that no other has.
void GiveNewId(stored::LogEntry& entry);

// `record` without the fields that this build does not know, at which every replica would stop.
// INVALID_ARGUMENT if it could not be read back.
absl::StatusOr<std::string> Vetted(const storage::Schema& schema, std::string_view record);

// The values of the messages, in order. RESOURCE_EXHAUSTED past kMaxEntryBytes.
absl::StatusOr<std::vector<std::string>> MessagesOf(const stored::LogEntry& entry,
                                                    storage::Micros time);

// UNIMPLEMENTED unless this build understands all of it.
absl::StatusOr<stored::LogMessage> ReadMessage(std::string_view value);

struct Applied {
  std::string id;
  stored::LogOutcome outcome;
};

// Gives nothing unless the message completes an entry. A refusal by the service is an outcome. A
// failure means that the replica cannot go on. `earlier` is the system time of the message before.
absl::StatusOr<std::optional<Applied>> ApplyMessage(const storage::Schema& schema,
                                                    const stored::LogMessage& message,
                                                    storage::Receipt receipt,
                                                    storage::Micros earlier,
                                                    storage::Transaction& transaction);

// The system time of the last message with any content, or 0.
absl::StatusOr<storage::Micros> LastChange(const storage::Reader& reader);

}  // namespace codelore::cluster

#endif  // CODELORE_LIB_CLUSTER_ENTRIES_H_
