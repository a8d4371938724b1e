// Values on two time axes: when they were true (valid time), and when that was known (system time).
//
// A version is a rectangle in that plane, and the versions of one key never overlap. A write at
// system time T ends the versions that it touches at T, and adds their untouched parts again from T
// on. So it changes nothing before T, and a read at a past system time always gives the same value.
//
//   Assert("a", [10, never)) at 100, then Assert("b", [20, 30)) at 200:
//     "a" valid [10, never)  known [100, 200)
//     "a" valid [10, 20)     known [200, never)
//     "b" valid [20, 30)     known [200, never)
//     "a" valid [30, never)  known [200, never)
#ifndef CODELORE_LIB_STORAGE_BITEMPORAL_TABLE_H_
#define CODELORE_LIB_STORAGE_BITEMPORAL_TABLE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "lib/storage/journal.h"
#include "lib/storage/key.h"
#include "lib/storage/reader.h"
#include "lib/storage/transaction.h"

namespace codelore::storage {

inline constexpr Micros kAlways = INT64_MIN;
inline constexpr Micros kNever = INT64_MAX;

// Half-open.
struct Interval {
  bool Contains(Micros time) const { return from <= time && time < to; }
  bool operator==(const Interval&) const = default;

  Micros from = kAlways;
  Micros to = kNever;
};

struct Version {
  std::string key;
  std::string value;
  Interval valid;
  Interval known;
};

// Holds no state but its place among the keys. Writes belong in an Applier, with `now` being the
// record's time. Reads are safe beside them.
class BitemporalTable {
 public:
  explicit BitemporalTable(Key prefix) : prefix_(std::move(prefix)) {}

  // `key` has `value` throughout `valid`. INVALID_ARGUMENT if that is empty.
  absl::Status Assert(Transaction& transaction, Micros now, std::string_view key,
                      std::string_view value, Interval valid) const;
  // It stopped being true at `end`: it keeps its values before that.
  absl::Status End(Transaction& transaction, Micros now, std::string_view key, Micros end) const;
  // It was never true during `valid`. That it was once believed stays on record.
  absl::Status Retract(Transaction& transaction, Micros now, std::string_view key,
                       Interval valid = {}) const;

  // Deletes the versions that `expired` picks. Reading their moments then gives OUT_OF_RANGE.
  absl::Status Expire(Transaction& transaction,
                      absl::FunctionRef<bool(const Version&)> expired) const;
  // Deletes every trace of `key`.
  absl::Status Erase(Transaction& transaction, std::string_view key) const;

  // NOT_FOUND if `key` had no value then, and OUT_OF_RANGE if it may have had one that expired.
  // With kNever for `known_at`, reads what is known now.
  absl::StatusOr<Version> Read(const Reader& reader, std::string_view key, Micros at,
                               Micros known_at = kNever) const;
  // What is known now of the keys that start with `key_prefix`, by key and valid time.
  absl::StatusOr<std::vector<Version>> Current(const Reader& reader,
                                               std::string_view key_prefix) const;
  // What was once believed of them, by key and the end of that belief.
  absl::StatusOr<std::vector<Version>> Superseded(const Reader& reader,
                                                  std::string_view key_prefix) const;

 private:
  Key RowKey(const Version& version) const;
  void PutRow(Transaction& transaction, const Version& version) const;
  absl::StatusOr<std::vector<Version>> Overlapping(const Reader& reader, std::string_view key,
                                                   Interval valid) const;
  void Supersede(Transaction& transaction, Micros now, const Version& version,
                 Interval valid) const;
  absl::Status NoteExpiry(Transaction& transaction, const Version& version) const;

  Key prefix_;
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_BITEMPORAL_TABLE_H_
