#include "services/graph/registry/audit_log.h"

#include <algorithm>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/access/secret.h"

namespace codelore::graph {
namespace {

constexpr uint32_t kDefaultLimit = 100;
constexpr uint32_t kMaxLimit = 10'000;
constexpr size_t kMaxRemovals = 2000;
constexpr absl::Duration kRemovalPeriod = absl::Hours(1);

// Every entry is in the table of "", and in that of its repository too.
std::string TableOf(std::string_view repository) {
  return repository.empty() ? "audit" : absl::StrCat("audit/", repository);
}

// The start of an id. Later times come first.
std::string KeyOf(int64_t micros) {
  const int64_t left = std::numeric_limits<int64_t>::max() - std::max<int64_t>(micros, 0);
  return absl::StrCat(absl::Hex(left, absl::kZeroPad16));
}

absl::Status AddRemoval(const v1::CatalogRow& row, std::vector<v1::RowChange>& changes) {
  ASSIGN_OR_RETURN(const auto entry, storage::Parse<v1::AuditEntry>(row.value()));
  changes.push_back(RemoveRow(TableOf(""), row.key()));
  changes.push_back(RemoveRow(TableOf(entry.repository()), row.key()));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::AuditEntry> AuditLog::Put(v1::AuditEntry entry, absl::Time now) {
  std::vector<v1::RowChange> changes;
  if (entry.id().empty()) {
    entry.set_time(absl::ToUnixMicros(now));
    entry.set_id(KeyOf(entry.time()) + access::RandomHex(8));
    RETURN_IF_ERROR(RemoveExpired(now, changes));
  } else {
    // It may have been filed under another repository.
    ASSIGN_OR_RETURN(const v1::CatalogRow earlier, catalog_->Get(TableOf(""), entry.id()));
    RETURN_IF_ERROR(AddRemoval(earlier, changes));
  }
  const std::string bytes = entry.SerializeAsString();
  changes.push_back(PutRow(TableOf(""), entry.id(), bytes));
  if (!entry.repository().empty()) {
    changes.push_back(PutRow(TableOf(entry.repository()), entry.id(), bytes));
  }
  const auto durability =
      entry.outcome().empty() ? storage::Durability::kSynced : storage::Durability::kBuffered;
  RETURN_IF_ERROR(catalog_->Write(std::move(changes), durability).status());
  return entry;
}

absl::Status AuditLog::RemoveExpired(absl::Time now, std::vector<v1::RowChange>& changes) {
  if (absl::ToUnixMicros(now) < next_removal_) return absl::OkStatus();
  absl::Status parsed;
  RETURN_IF_ERROR(catalog_->Scan(TableOf(""), "", KeyOf(absl::ToUnixMicros(now - retention_) - 1),
                                 [&](const v1::CatalogRow& row) {
                                   parsed = AddRemoval(row, changes);
                                   return parsed.ok() && changes.size() < kMaxRemovals;
                                 }));
  if (changes.size() < kMaxRemovals) next_removal_ = absl::ToUnixMicros(now + kRemovalPeriod);
  return parsed;
}

absl::StatusOr<v1::ListAuditEntriesResponse> AuditLog::List(
    const v1::ListAuditEntriesRequest& request, absl::Time now) const {
  if (request.limit() > kMaxLimit) return absl::InvalidArgumentError("the limit is at most 10,000");
  const auto limit = static_cast<int>(request.limit() == 0 ? kDefaultLimit : request.limit());
  const int64_t since = std::max(request.since(), absl::ToUnixMicros(now - retention_));
  v1::ListAuditEntriesResponse response;
  absl::Status parsed;
  const auto visit = [&](const v1::CatalogRow& row) {
    absl::StatusOr<v1::AuditEntry> entry = storage::Parse<v1::AuditEntry>(row.value());
    parsed = entry.status();
    if (!entry.ok() || entry->time() < since) return false;
    if (!request.principal().empty() && entry->principal() != request.principal()) return true;
    if (response.entries_size() == limit) {
      response.set_cursor(response.entries(limit - 1).id());
      return false;
    }
    *response.add_entries() = *std::move(entry);
    return true;
  };
  RETURN_IF_ERROR(
      catalog_->Scan(TableOf(request.context().repository()), "", request.cursor(), visit));
  RETURN_IF_ERROR(parsed);
  return response;
}

}  // namespace codelore::graph
