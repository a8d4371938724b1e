#include "services/graph/store/turns.h"

#include <algorithm>
#include <utility>

#include "services/graph/store/manifest_store.h"

namespace codelore::graph {
namespace {

constexpr char kWriting = 'w';
constexpr char kCollecting = 'c';

storage::Key TurnKey(std::string_view repository, char activity) {
  return KeyOf(repository, Space::kTurns).Tag(activity);
}

absl::StatusOr<stored::Turn> ReadTurn(const storage::Reader& reader, std::string_view repository,
                                      char activity) {
  ASSIGN_OR_RETURN(auto turn, reader.GetMessage<stored::Turn>(TurnKey(repository, activity)));
  return std::move(turn).value_or(stored::Turn());
}

absl::Status RefuseAfterOthers(const stored::Record& record, char activity,
                               const storage::Reader& reader, std::string_view why) {
  ASSIGN_OR_RETURN(const stored::Turn turn, ReadTurn(reader, record.repository(), activity));
  const storage::Micros last = turn.writer() == record.writer() ? turn.others_time() : turn.time();
  return last > record.began() ? absl::AbortedError(why) : absl::OkStatus();
}

absl::Status Note(const stored::Record& record, char activity, storage::Micros time,
                  storage::Transaction& transaction) {
  ASSIGN_OR_RETURN(stored::Turn turn, ReadTurn(transaction, record.repository(), activity));
  if (turn.writer() != record.writer()) turn.set_others_time(turn.time());
  turn.set_writer(record.writer());
  turn.set_time(time);
  transaction.Put(TurnKey(record.repository(), activity), turn.SerializeAsString());
  return absl::OkStatus();
}

absl::Status Require(const storage::Reader& reader, const storage::Key& key) {
  ASSIGN_OR_RETURN(const bool present, reader.Has(key));
  return present ? absl::OkStatus()
                 : absl::AbortedError("what the write builds on has just expired; send it again");
}

}  // namespace

absl::StatusOr<storage::Micros> TimeOfState(const Partition& partition) {
  storage::Micros time = 0;
  if (partition.writer == 0) return time;
  for (const char activity : {kWriting, kCollecting}) {
    ASSIGN_OR_RETURN(const stored::Turn turn,
                     ReadTurn(*partition.database, partition.repository, activity));
    time = std::max(time, turn.time());
  }
  return time;
}

absl::Status TakeTurn(const stored::Record& record, storage::Micros time,
                      storage::Transaction& transaction) {
  if (record.writer() == 0) return absl::OkStatus();
  if (record.has_collect()) {
    RETURN_IF_ERROR(RefuseAfterOthers(record, kWriting, transaction,
                                      "another replica wrote during the collection"));
    return Note(record, kCollecting, time, transaction);
  }
  if (record.has_put_manifest()) {
    RETURN_IF_ERROR(RefuseAfterOthers(record, kCollecting, transaction,
                                      "another replica collected meanwhile; send it again"));
  } else if (!record.has_put_objects() && !record.has_move_refs()) {
    return absl::OkStatus();
  }
  for (const stored::Record::NamedObject& named : record.put_objects().objects()) {
    if (named.object().base().empty()) continue;
    RETURN_IF_ERROR(
        Require(transaction, ObjectKey(record.repository(), named.kind(), named.object().base())));
  }
  for (const stored::Record::Move& move : record.move_refs().moves()) {
    if (move.target().snapshot().empty()) continue;
    RETURN_IF_ERROR(
        Require(transaction, ManifestKey(record.repository(), move.target().snapshot())));
  }
  return Note(record, kWriting, time, transaction);
}

}  // namespace codelore::graph
