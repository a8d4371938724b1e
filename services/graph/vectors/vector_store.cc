#include "services/graph/vectors/vector_store.h"

#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"
#include "lib/storage/database.h"

namespace codelore::graph {
namespace {

using storage::Durability;
using storage::Key;
using storage::Transaction;

// Raise it with any change to keys or values.
constexpr int kFormatVersion = 1;
// A vector that is read gets today's date once its own is this old, so that few reads write.
constexpr int kRenewalDays = 7;

// Every value starts with a day, counted from 1970.
std::string Dated(int32_t day, std::string_view rest = "") {
  return absl::StrCat(std::string_view(reinterpret_cast<const char*>(&day), sizeof(day)), rest);
}

int32_t DayOf(std::string_view value) {
  int32_t day = 0;
  if (value.size() >= sizeof(day)) std::memcpy(&day, value.data(), sizeof(day));
  return day;
}

Key PrefixOf(VectorStore::Space space) { return Key().Text(space.repository).Text(space.model); }

// No repository has the empty id.
Key LastExpiryKey() { return Key().Text(""); }

}  // namespace

absl::StatusOr<std::unique_ptr<VectorStore>> VectorStore::Open(const std::filesystem::path& folder,
                                                               Clock clock) {
  // No vector depends on another.
  const auto keep_all = [](storage::Database& /*salvaged*/) { return std::string(); };
  ASSIGN_OR_RETURN(auto database, storage::Database::Open(folder, {.format_version = kFormatVersion,
                                                                   .mend = keep_all}));
  return absl::WrapUnique(new VectorStore(std::move(database), std::move(clock)));
}

VectorStore::VectorStore(std::unique_ptr<storage::Database> database, Clock clock)
    : database_(std::move(database)), clock_(std::move(clock)) {}

VectorStore::~VectorStore() = default;

absl::StatusOr<std::vector<embedding::Vector>> VectorStore::Read(Space space,
                                                                 std::span<const uint64_t> keys) {
  const Key prefix = PrefixOf(space);
  const int32_t today = Today();
  Transaction renewals(database_.get());
  std::vector<embedding::Vector> vectors(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    const Key key = prefix.Number(keys[i]);
    ASSIGN_OR_RETURN(const std::optional<std::string> value, database_->Get(key.bytes()));
    if (!value || value->size() <= sizeof(today)) continue;
    vectors[i] = value->substr(sizeof(today));
    if (DayOf(*value) <= today - kRenewalDays) renewals.Put(key, Dated(today, vectors[i]));
  }
  // A full disk must not hide the vectors that are there.
  if (!renewals.changes().empty()) database_->Write(renewals, Durability::kBuffered).IgnoreError();
  return vectors;
}

absl::Status VectorStore::Write(Space space, std::span<const uint64_t> keys,
                                std::span<const embedding::Vector> vectors) {
  const Key prefix = PrefixOf(space);
  const int32_t today = Today();
  Transaction puts(database_.get());
  for (size_t i = 0; i < keys.size(); ++i)
    puts.Put(prefix.Number(keys[i]), Dated(today, vectors[i]));
  return database_->Write(puts, Durability::kBuffered);
}

absl::Status VectorStore::ExpireIfDue() {
  const int32_t today = Today();
  ASSIGN_OR_RETURN(const std::optional<std::string> last, database_->Get(LastExpiryKey().bytes()));
  if (last && DayOf(*last) == today) return absl::OkStatus();
  Transaction changes(database_.get());
  RETURN_IF_ERROR(database_->Scan({}, [&](std::string_view key, std::string_view value) {
    if (DayOf(value) < today - kVectorDays - kRenewalDays) changes.Delete(Key().Rest(key));
    return true;
  }));
  changes.Put(LastExpiryKey(), Dated(today));
  RETURN_IF_ERROR(database_->Write(changes, Durability::kBuffered));
  return changes.changes().size() > 1 ? database_->Compact({}) : absl::OkStatus();
}

absl::Status VectorStore::Forget(std::string_view repository) {
  const storage::KeyRange range = Key().Text(repository).range();
  Transaction changes(database_.get());
  RETURN_IF_ERROR(changes.DeleteRange(range));
  RETURN_IF_ERROR(database_->Write(changes, Durability::kSynced));
  return database_->Compact(range);
}

uint64_t VectorStore::DiskBytes() const { return database_->DiskBytes(); }

int32_t VectorStore::Today() const { return (clock_() - absl::UnixEpoch()) / absl::Hours(24); }

}  // namespace codelore::graph
