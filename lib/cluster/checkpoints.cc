#include "lib/cluster/checkpoints.h"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/cluster/entries.h"
#include "lib/cluster/files.h"
#include "proto/stored/storage.pb.h"

namespace codelore::cluster {
namespace {

constexpr uint32_t kFormat = 1;

std::string HexDigestOf(std::string_view bytes) { return absl::BytesToHexString(DigestOf(bytes)); }

// Damaged, or pruned by another replica.
bool IsLost(const absl::Status& status) {
  return absl::IsDataLoss(status) || absl::IsNotFound(status);
}

absl::StatusOr<storage::Receipt> VerifyDatabase(const std::filesystem::path& folder, int version) {
  ASSIGN_OR_RETURN(const auto database,
                   storage::Database::Open(folder, {.format_version = version, .read_only = true}));
  RETURN_IF_ERROR(database->Verify());
  return LastRecordOf(*database);
}

}  // namespace

absl::StatusOr<storage::Receipt> LastRecordOf(const storage::Reader& database) {
  ASSIGN_OR_RETURN(const auto last,
                   database.GetMessage<stored::AppliedRecord>(storage::Replica::AppliedKey()));
  return last ? storage::Receipt{last->position(), last->time()} : storage::Receipt();
}

Checkpoints::Checkpoints(const s3::Bucket* bucket, std::string_view log_name, int partition)
    : bucket_(*bucket), root_(absl::StrCat(log_name, "/", partition, "/")) {}

absl::StatusOr<Checkpoints::Listing> Checkpoints::List(std::string_view log_id) const {
  ASSIGN_OR_RETURN(const std::vector<s3::Object> objects, bucket_.List(root_));
  Listing listing;
  for (const s3::Object& object : objects) {
    std::string_view rest = absl::StripPrefix(object.key, root_);
    if (absl::ConsumePrefix(&rest, "files/") && !rest.empty()) {
      listing.files.emplace(rest, object);
      continue;
    }
    if (!absl::ConsumePrefix(&rest, "checkpoints/")) continue;
    const std::vector<std::string_view> parts = absl::StrSplit(rest, '-');
    Name name = {
        .key = object.key, .log_id = std::string(parts.back()), .stored_at = object.modified};
    if (parts.size() != 3 || !absl::SimpleAtoi(parts[0], &name.last_record.time) ||
        !absl::SimpleAtoi(parts[1], &name.last_record.position)) {
      continue;
    }
    if (!log_id.empty() && name.log_id != log_id) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the bucket's checkpoint ", object.key,
          " is of another log: the topic was made anew or gained partitions, or another cluster "
          "uses this prefix of the bucket"));
    }
    listing.checkpoints.push_back(std::move(name));
  }
  std::ranges::sort(listing.checkpoints, {},
                    [](const Name& name) { return name.last_record.time; });
  return listing;
}

absl::Status Checkpoints::Save(const std::filesystem::path& folder, int format_version,
                               std::string_view log_id, const Listing& listing) const {
  ASSIGN_OR_RETURN(const storage::Receipt last, VerifyDatabase(folder, format_version));
  // Any other file in the bucket may be about to be pruned.
  std::set<std::string> reusable;
  if (!listing.checkpoints.empty()) {
    const absl::StatusOr<stored::Checkpoint> newest = Read(listing.checkpoints.back());
    if (!IsLost(newest.status())) RETURN_IF_ERROR(newest.status());
    const stored::Checkpoint base = newest.value_or(stored::Checkpoint());
    for (const auto& file : base.files()) {
      const auto stored = listing.files.find(file.digest());
      if (stored != listing.files.end() && stored->second.size == file.size()) {
        reusable.insert(file.digest());
      }
    }
  }
  stored::Checkpoint checkpoint;
  checkpoint.set_format(kFormat);
  ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesIn(folder));
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(std::string bytes, ReadWhole(folder / name));
    stored::Checkpoint::File& file = *checkpoint.add_files();
    file.set_name(name);
    file.set_size(bytes.size());
    file.set_digest(HexDigestOf(bytes));
    if (bytes.empty() || reusable.contains(file.digest())) continue;
    RETURN_IF_ERROR(bucket_.Put(absl::StrCat(root_, "files/", file.digest()), std::move(bytes)));
    RETURN_IF_ERROR(ReadFile(file).status());
  }
  const Name name = {
      absl::StrCat(root_, "checkpoints/", last.time, "-", last.position, "-", log_id)};
  // Its digest goes first, so that one that has lost its end is not taken for a smaller one.
  const std::string bytes = checkpoint.SerializeAsString();
  RETURN_IF_ERROR(bucket_.Put(name.key, DigestOf(bytes) + bytes));
  return Read(name).status();
}

absl::Status Checkpoints::Load(const Name& name, const std::filesystem::path& folder) const {
  ASSIGN_OR_RETURN(const stored::Checkpoint checkpoint, Read(name));
  RETURN_IF_ERROR(MakeEmptyFolder(folder));
  for (const stored::Checkpoint::File& file : checkpoint.files()) {
    if (file.name().find('/') != std::string::npos) {
      return absl::DataLossError(absl::StrCat(name.key, " names a file outside its folder"));
    }
    ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
    RETURN_IF_ERROR(WriteSynced(folder / file.name(), bytes));
  }
  return absl::OkStatus();
}

absl::Status Checkpoints::CheckWhole(const Name& name, const Listing& listing) const {
  ASSIGN_OR_RETURN(const stored::Checkpoint checkpoint, Read(name));
  for (const stored::Checkpoint::File& file : checkpoint.files()) {
    const auto stored = listing.files.find(file.digest());
    if (file.size() != (stored == listing.files.end() ? 0 : stored->second.size)) {
      return absl::DataLossError(absl::StrCat(name.key, " has lost its file ", file.digest()));
    }
  }
  return absl::OkStatus();
}

absl::Status Checkpoints::Delete(const Name& name) const { return bucket_.Delete(name.key); }

absl::Status Checkpoints::DeleteBefore(const Name& kept, const Listing& listing, absl::Time cutoff,
                                       absl::Time deadline) const {
  const auto is_older = [&](const Name& name) {
    return name.last_record.time < kept.last_record.time;
  };
  std::set<std::string> needed;
  std::set<std::string> superseded;
  for (const Name& name : listing.checkpoints) {
    const absl::StatusOr<stored::Checkpoint> checkpoint = Read(name);
    if (absl::IsDataLoss(checkpoint.status()) && name.key != kept.key) continue;
    if (absl::IsNotFound(checkpoint.status()) && is_older(name)) continue;
    RETURN_IF_ERROR(checkpoint.status());
    for (const auto& file : checkpoint->files())
      (is_older(name) ? superseded : needed).insert(file.digest());
  }
  for (const auto& [digest, object] : listing.files) {
    if (needed.contains(digest) || (object.modified >= cutoff && !superseded.contains(digest)))
      continue;
    if (absl::Now() > deadline) return absl::DeadlineExceededError("the listing is too old");
    RETURN_IF_ERROR(bucket_.Delete(object.key));
  }
  for (const Name& name : listing.checkpoints) {
    if (is_older(name)) RETURN_IF_ERROR(Delete(name));
  }
  return absl::OkStatus();
}

absl::StatusOr<stored::Checkpoint> Checkpoints::Read(const Name& name) const {
  ASSIGN_OR_RETURN(const std::string object, bucket_.Get(name.key));
  const std::string_view bytes =
      std::string_view(object).substr(std::min(object.size(), kDigestBytes));
  stored::Checkpoint checkpoint;
  if (!object.starts_with(DigestOf(bytes)) || !checkpoint.ParseFromString(bytes)) {
    return absl::DataLossError(absl::StrCat(name.key, " is damaged"));
  }
  if (checkpoint.format() > kFormat) {
    return absl::FailedPreconditionError(absl::StrCat("a newer Codelore wrote ", name.key));
  }
  return checkpoint;
}

absl::StatusOr<std::string> Checkpoints::ReadFile(const stored::Checkpoint::File& file) const {
  if (file.size() == 0) return "";
  const std::string key = absl::StrCat(root_, "files/", file.digest());
  absl::StatusOr<std::string> bytes = bucket_.Get(key);
  if (bytes.ok() ? HexDigestOf(*bytes) != file.digest() : absl::IsNotFound(bytes.status())) {
    return absl::DataLossError(absl::StrCat("the bucket's ", key, " is missing or damaged"));
  }
  return bytes;
}

}  // namespace codelore::cluster
