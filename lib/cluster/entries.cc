#include "lib/cluster/entries.h"

#include <memory>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/hash/hash.h"
#include "lib/kafka/kafka.h"
#include "proto/stored/storage.pb.h"

namespace codelore::cluster {
namespace {

using storage::Key;
using storage::Micros;

constexpr uint32_t kFormat = 1;
constexpr size_t kPartBytes = kafka::Producer::kMaxValueBytes - 128;
constexpr Micros kMinute = 60'000'000;

Key Outcomes() { return Key().Tag(storage::kOwnKeys).Tag('o'); }
Key Parts() { return Key().Tag(storage::kOwnKeys).Tag('s'); }
Key LastChangeKey() { return Key().Tag(storage::kOwnKeys).Rest("changed"); }

int64_t RandomNumber() {
  thread_local absl::BitGen random;
  return absl::Uniform<uint64_t>(random);
}

// What is older than this is forgotten at `time`. It moves once a minute.
Micros Horizon(Micros time) { return time - time % kMinute - absl::ToInt64Microseconds(kMemory); }

absl::Status FromNewer(std::string_view what) {
  return absl::UnimplementedError(absl::StrCat(what, ": a newer Codelore wrote it"));
}

// Drops the fields that the message's type lacks, and tells whether there were any.
bool DropUnknownFields(google::protobuf::Message& message) {
  const size_t size = message.ByteSizeLong();
  message.DiscardUnknownFields();
  return message.ByteSizeLong() != size;
}

// Tells a failure of the database, which other replicas need not share, from the applier's own.
class WatchedReader : public storage::Reader {
 public:
  explicit WatchedReader(const Reader* base) : base_(*base) {}

  absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const override {
    auto value = base_.Get(key);
    failure_.Update(value.status());
    return value;
  }
  absl::Status Scan(const storage::KeyRange& range, Visitor visit) const override {
    absl::Status status = base_.Scan(range, visit);
    failure_.Update(status);
    return status;
  }
  const absl::Status& failure() const { return failure_; }

 private:
  const Reader& base_;
  mutable absl::Status failure_;
};

// Gives the whole payload once `message` is the last part, unless one before it was lost.
absl::StatusOr<std::optional<std::string>> Assemble(const stored::LogMessage& message, Micros time,
                                                    storage::Transaction& transaction) {
  if (message.time() < Horizon(time)) return std::nullopt;
  const Key whole = Parts().Number(message.time()).Number(message.whole());
  if (message.part() + 1 < message.parts()) {
    transaction.Put(whole.Number(message.part()), message.payload());
    return std::nullopt;
  }
  std::string payload;
  uint32_t found = 1;
  RETURN_IF_ERROR(transaction.Scan(whole.range(), [&](std::string_view, std::string_view part) {
    payload += part;
    ++found;
    return true;
  }));
  RETURN_IF_ERROR(transaction.DeleteRange(whole.range()));
  if (found != message.parts()) return std::nullopt;
  return payload.append(message.payload());
}

absl::Status ApplyRecord(const storage::Schema& schema, std::string_view record, Micros time,
                         storage::Transaction& transaction, stored::LogOutcome& outcome) {
  if (schema.record != nullptr) {
    const std::unique_ptr<google::protobuf::Message> parsed(schema.record->New());
    if (parsed->ParseFromString(record) && DropUnknownFields(*parsed)) {
      return FromNewer("the record has unknown fields");
    }
  }
  const WatchedReader watched(&transaction);
  storage::Transaction trial(&watched);
  absl::Status status = schema.apply(record, time, trial);
  RETURN_IF_ERROR(watched.failure());
  if (absl::IsUnimplemented(status)) return status;
  if (status.ok()) transaction.Absorb(std::move(trial));
  outcome.set_code(status.raw_code());
  outcome.set_message(status.message());
  return absl::OkStatus();
}

absl::StatusOr<stored::LogOutcome> ApplyEntry(const storage::Schema& schema,
                                              const stored::LogEntry& entry,
                                              storage::Receipt receipt,
                                              storage::Transaction& transaction) {
  const Key key = Outcomes().Number(entry.issued()).Rest(entry.id());
  ASSIGN_OR_RETURN(auto first, transaction.GetMessage<stored::LogOutcome>(key));
  if (first) return *std::move(first);
  stored::LogOutcome outcome;
  outcome.set_position(receipt.position);
  outcome.set_time(receipt.time);
  if (entry.has_record()) {
    RETURN_IF_ERROR(ApplyRecord(schema, entry.record(), receipt.time, transaction, outcome));
  }
  for (const stored::LogEntry::Row& row : entry.rows().rows()) {
    transaction.Put(Key().Rest(row.key()), row.value());
  }
  if (entry.content_case() == stored::LogEntry::CONTENT_NOT_SET) return outcome;
  if (entry.issued() >= Horizon(receipt.time)) transaction.Put(key, outcome.SerializeAsString());
  return outcome;
}

void NoteChange(storage::Receipt receipt, storage::Transaction& transaction) {
  stored::AppliedRecord change;
  change.set_time(receipt.time);
  transaction.Put(LastChangeKey(), change.SerializeAsString());
}

}  // namespace

std::string DigestOf(std::string_view bytes) {
  return Key().Number(Hash64(bytes, 1)).Number(Hash64(bytes, 2)).bytes();
}

void GiveNewId(stored::LogEntry& entry) {
  entry.set_id(Key().Number(RandomNumber()).Number(RandomNumber()).bytes());
  entry.set_issued(absl::ToUnixMicros(absl::Now()));
}

absl::StatusOr<std::string> Vetted(const storage::Schema& schema, std::string_view record) {
  if (schema.record == nullptr) return std::string(record);
  const std::unique_ptr<google::protobuf::Message> parsed(schema.record->New());
  if (!parsed->ParseFromString(record)) {
    return absl::InvalidArgumentError("the write cannot be stored: a text in it is not UTF-8");
  }
  return DropUnknownFields(*parsed) ? parsed->SerializeAsString() : std::string(record);
}

absl::StatusOr<std::vector<std::string>> MessagesOf(const stored::LogEntry& entry, Micros time) {
  const std::string payload = entry.SerializeAsString();
  if (payload.size() > kMaxEntryBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("one write may have at most ", kMaxEntryBytes >> 20, " MiB"));
  }
  stored::LogMessage message;
  message.set_format(kFormat);
  message.set_time(time);
  if (payload.size() > kPartBytes) {
    message.set_whole(RandomNumber());
    message.set_parts((payload.size() + kPartBytes - 1) / kPartBytes);
  }
  std::vector<std::string> values;
  for (size_t start = 0; start < payload.size(); start += kPartBytes) {
    message.set_part(values.size());
    message.set_payload(std::string_view(payload).substr(start, kPartBytes));
    values.push_back(message.SerializeAsString());
  }
  return values;
}

absl::StatusOr<stored::LogMessage> ReadMessage(std::string_view value) {
  stored::LogMessage message;
  if (!message.ParseFromString(value) || message.format() == 0) {
    return absl::UnimplementedError("the message is not one of Codelore's");
  }
  if (message.format() > kFormat) {
    return FromNewer(absl::StrCat("the message has format ", message.format()));
  }
  if (DropUnknownFields(message)) return FromNewer("the message has unknown fields");
  return message;
}

absl::StatusOr<std::optional<Applied>> ApplyMessage(const storage::Schema& schema,
                                                    const stored::LogMessage& message,
                                                    storage::Receipt receipt, Micros earlier,
                                                    storage::Transaction& transaction) {
  if (const Micros from = Horizon(earlier), to = Horizon(receipt.time); from != to) {
    for (const Key& table : {Outcomes(), Parts()}) {
      RETURN_IF_ERROR(
          transaction.DeleteRange({table.Number(from).bytes(), table.Number(to).bytes()}));
    }
  }
  std::optional<std::string> assembled;
  if (message.parts() > 1) {
    NoteChange(receipt, transaction);
    ASSIGN_OR_RETURN(assembled, Assemble(message, receipt.time, transaction));
    if (!assembled) return std::nullopt;
  }
  stored::LogEntry entry;
  if (!entry.ParseFromString(assembled ? *assembled : message.payload())) {
    return absl::UnimplementedError("the message holds no entry");
  }
  if (std::cmp_greater(entry.schema(), schema.format_version) || DropUnknownFields(entry)) {
    return FromNewer("the entry has an unknown format");
  }
  if (entry.content_case() != stored::LogEntry::CONTENT_NOT_SET) NoteChange(receipt, transaction);
  ASSIGN_OR_RETURN(stored::LogOutcome outcome, ApplyEntry(schema, entry, receipt, transaction));
  return Applied{entry.id(), std::move(outcome)};
}

absl::StatusOr<Micros> LastChange(const storage::Reader& reader) {
  ASSIGN_OR_RETURN(const auto change, reader.GetMessage<stored::AppliedRecord>(LastChangeKey()));
  return change ? change->time() : 0;
}

}  // namespace codelore::cluster
