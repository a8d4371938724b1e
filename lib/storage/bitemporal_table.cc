#include "lib/storage/bitemporal_table.h"

#include <algorithm>
#include <optional>

#include "proto/stored/storage.pb.h"

namespace codelore::storage {
namespace {

// Versions that are believed now: by key and the end of valid time. A seek to a moment then lands
// on the only version that can contain it.
constexpr char kCurrentTag = 'c';
// All others: by key, the end of system time, and the end of valid time.
constexpr char kSupersededTag = 's';
// For each key, one rectangle around all of its versions that have expired.
constexpr char kExpiredTag = 'x';

Version FromRow(stored::Version& row) {
  return {.key = std::move(*row.mutable_key()),
          .value = std::move(*row.mutable_value()),
          .valid = {row.valid_from(), row.valid_to()},
          .known = {row.known_from(), row.known_to()}};
}

std::string ToRow(const Version& version) {
  stored::Version row;
  row.set_key(version.key);
  row.set_value(version.value);
  row.set_valid_from(version.valid.from);
  row.set_valid_to(version.valid.to);
  row.set_known_from(version.known.from);
  row.set_known_to(version.known.to);
  return row.SerializeAsString();
}

absl::Status ScanVersions(const Reader& reader, const KeyRange& range,
                          absl::FunctionRef<bool(Version)> visit) {
  return reader.ScanMessages<stored::Version>(
      range, [&](std::string_view, stored::Version& row) { return visit(FromRow(row)); });
}

absl::StatusOr<std::vector<Version>> AllVersions(const Reader& reader, const KeyRange& range) {
  std::vector<Version> versions;
  RETURN_IF_ERROR(ScanVersions(reader, range, [&](Version version) {
    versions.push_back(std::move(version));
    return true;
  }));
  return versions;
}

// The rows under `rows` whose next part is greater than `time`.
KeyRange After(const Key& rows, Micros time) {
  return {rows.Number(time + 1).bytes(), rows.range().end};
}

Interval Hull(Interval left, Interval right) {
  return {std::min(left.from, right.from), std::max(left.to, right.to)};
}

}  // namespace

absl::Status BitemporalTable::Assert(Transaction& transaction, Micros now, std::string_view key,
                                     std::string_view value, Interval valid) const {
  ASSIGN_OR_RETURN(const std::vector<Version> touched, Overlapping(transaction, key, valid));
  if (touched.size() == 1 && touched[0].value == value &&
      Hull(touched[0].valid, valid) == touched[0].valid) {
    return absl::OkStatus();
  }
  for (const Version& version : touched) Supersede(transaction, now, version, valid);
  PutRow(transaction, {std::string(key), std::string(value), valid, {now, kNever}});
  return absl::OkStatus();
}

absl::Status BitemporalTable::End(Transaction& transaction, Micros now, std::string_view key,
                                  Micros end) const {
  return Retract(transaction, now, key, {end, kNever});
}

absl::Status BitemporalTable::Retract(Transaction& transaction, Micros now, std::string_view key,
                                      Interval valid) const {
  ASSIGN_OR_RETURN(const std::vector<Version> touched, Overlapping(transaction, key, valid));
  for (const Version& version : touched) Supersede(transaction, now, version, valid);
  return absl::OkStatus();
}

absl::Status BitemporalTable::Expire(Transaction& transaction,
                                     absl::FunctionRef<bool(const Version&)> expired) const {
  for (const char tag : {kCurrentTag, kSupersededTag}) {
    ASSIGN_OR_RETURN(const auto versions, AllVersions(transaction, prefix_.Tag(tag).range()));
    for (const Version& version : versions) {
      if (!expired(version)) continue;
      transaction.Delete(RowKey(version));
      RETURN_IF_ERROR(NoteExpiry(transaction, version));
    }
  }
  return absl::OkStatus();
}

absl::Status BitemporalTable::Erase(Transaction& transaction, std::string_view key) const {
  for (const char tag : {kCurrentTag, kSupersededTag, kExpiredTag}) {
    RETURN_IF_ERROR(transaction.DeleteRange(prefix_.Tag(tag).Text(key).range()));
  }
  return absl::OkStatus();
}

// A version only ever moves from current to superseded to expired. Looking in that order finds it
// even if it moves meanwhile.
absl::StatusOr<Version> BitemporalTable::Read(const Reader& reader, std::string_view key, Micros at,
                                              Micros known_at) const {
  at = std::min(at, kNever - 1);
  known_at = std::min(known_at, kNever - 1);
  std::optional<Version> found;
  const auto take = [&](Version version) {
    if (version.valid.Contains(at) && version.known.Contains(known_at)) found = std::move(version);
    return !found;
  };
  RETURN_IF_ERROR(
      ScanVersions(reader, After(prefix_.Tag(kCurrentTag).Text(key), at), [&](Version version) {
        take(std::move(version));
        return false;
      }));
  if (found) return *std::move(found);
  RETURN_IF_ERROR(
      ScanVersions(reader, After(prefix_.Tag(kSupersededTag).Text(key), known_at), take));
  if (found) return *std::move(found);
  RETURN_IF_ERROR(ScanVersions(reader, prefix_.Tag(kExpiredTag).Text(key).range(), take));
  return found ? absl::OutOfRangeError("that moment has expired")
               : absl::NotFoundError("nothing is recorded for that moment");
}

absl::StatusOr<std::vector<Version>> BitemporalTable::Current(const Reader& reader,
                                                              std::string_view key_prefix) const {
  return AllVersions(reader, prefix_.Tag(kCurrentTag).TextStart(key_prefix).range());
}

absl::StatusOr<std::vector<Version>> BitemporalTable::Superseded(
    const Reader& reader, std::string_view key_prefix) const {
  return AllVersions(reader, prefix_.Tag(kSupersededTag).TextStart(key_prefix).range());
}

Key BitemporalTable::RowKey(const Version& version) const {
  const Key rows = version.known.to == kNever
                       ? prefix_.Tag(kCurrentTag).Text(version.key)
                       : prefix_.Tag(kSupersededTag).Text(version.key).Number(version.known.to);
  return rows.Number(version.valid.to);
}

void BitemporalTable::PutRow(Transaction& transaction, const Version& version) const {
  if (version.valid.from < version.valid.to && version.known.from < version.known.to) {
    transaction.Put(RowKey(version), ToRow(version));
  }
}

absl::StatusOr<std::vector<Version>> BitemporalTable::Overlapping(const Reader& reader,
                                                                  std::string_view key,
                                                                  Interval valid) const {
  if (valid.from >= valid.to) {
    return absl::InvalidArgumentError("an interval must end later than it starts");
  }
  std::vector<Version> versions;
  RETURN_IF_ERROR(ScanVersions(reader, After(prefix_.Tag(kCurrentTag).Text(key), valid.from),
                               [&](Version version) {
                                 if (version.valid.from >= valid.to) return false;
                                 versions.push_back(std::move(version));
                                 return true;
                               }));
  return versions;
}

void BitemporalTable::Supersede(Transaction& transaction, Micros now, const Version& version,
                                Interval valid) const {
  transaction.Delete(RowKey(version));
  const auto put = [&](Interval new_valid, Interval new_known) {
    PutRow(transaction, {version.key, version.value, new_valid, new_known});
  };
  put(version.valid, {version.known.from, now});
  put({version.valid.from, valid.from}, {now, kNever});
  put({valid.to, version.valid.to}, {now, kNever});
}

absl::Status BitemporalTable::NoteExpiry(Transaction& transaction, const Version& version) const {
  const Key key = prefix_.Tag(kExpiredTag).Text(version.key);
  Version hull{.valid = version.valid, .known = version.known};
  ASSIGN_OR_RETURN(std::optional<stored::Version> row,
                   transaction.GetMessage<stored::Version>(key));
  if (row) {
    const Version before = FromRow(*row);
    hull.valid = Hull(hull.valid, before.valid);
    hull.known = Hull(hull.known, before.known);
  }
  transaction.Put(key, ToRow(hull));
  return absl::OkStatus();
}

}  // namespace codelore::storage
