#include "services/graph/registry/catalog.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxKeyBytes = 1 << 10;
constexpr size_t kMaxValueBytes = 1 << 20;

// Its value is a CatalogRow without the key.
storage::Key KeyOf(std::string_view table, std::string_view key) {
  return storage::Key().Tag('r').Text(table).Rest(key);
}

absl::StatusOr<v1::CatalogRow> ReadRow(const storage::Reader& reader, const storage::Key& key) {
  ASSIGN_OR_RETURN(auto row, reader.GetMessage<v1::CatalogRow>(key));
  return std::move(row).value_or(v1::CatalogRow());
}

absl::Status CheckLimits(const v1::RowChange& change) {
  if (change.table().empty() || change.table().size() > kMaxKeyBytes) {
    return absl::InvalidArgumentError("a table's name has from 1 to 1,024 bytes");
  }
  if (change.key().size() > kMaxKeyBytes || (change.key().empty() && change.has_put())) {
    return absl::InvalidArgumentError("a row's key has from 1 to 1,024 bytes");
  }
  if (change.put().size() > kMaxValueBytes) {
    return absl::InvalidArgumentError("a row's value has at most 1 MiB");
  }
  return absl::OkStatus();
}

}  // namespace

v1::RowChange PutRow(std::string_view table, std::string_view key, std::string_view value) {
  v1::RowChange change;
  change.set_table(table);
  change.set_key(key);
  change.set_put(value);
  return change;
}

v1::RowChange RemoveRow(std::string_view table, std::string_view key) {
  v1::RowChange change;
  change.set_table(table);
  change.set_key(key);
  change.set_remove(true);
  return change;
}

absl::Status ApplyCatalogRecord(std::string_view record, storage::Micros time,
                                storage::Transaction& transaction) {
  ASSIGN_OR_RETURN(const auto write, storage::Parse<v1::WriteRowsRequest>(record));
  for (const v1::RowChange& change : write.changes()) {
    if (!change.has_if_version()) continue;
    ASSIGN_OR_RETURN(const v1::CatalogRow row,
                     ReadRow(transaction, KeyOf(change.table(), change.key())));
    if (row.version() != change.if_version()) {
      return absl::AbortedError(absl::StrCat("a row of ", change.table(), " has changed"));
    }
  }
  for (const v1::RowChange& change : write.changes()) {
    const storage::Key key = KeyOf(change.table(), change.key());
    if (change.has_put()) {
      v1::CatalogRow row;
      row.set_value(change.put());
      row.set_version(time);
      transaction.Put(key, row.SerializeAsString());
    } else if (change.remove()) {
      transaction.Delete(key);
    } else if (change.remove_prefix()) {
      RETURN_IF_ERROR(transaction.DeleteRange(key.range()));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::CatalogRow> Catalog::Get(std::string_view table, std::string_view key) const {
  ASSIGN_OR_RETURN(v1::CatalogRow row, ReadRow(*database_, KeyOf(table, key)));
  row.set_key(key);
  return row;
}

absl::Status Catalog::Scan(std::string_view table, std::string_view prefix, std::string_view after,
                           absl::FunctionRef<bool(v1::CatalogRow&)> visit) const {
  storage::KeyRange range = KeyOf(table, prefix).range();
  range.begin = std::max(range.begin, KeyOf(table, after).Tag('\0').bytes());
  if (range.begin >= range.end) return absl::OkStatus();
  const size_t table_bytes = KeyOf(table, "").bytes().size();
  return database_->ScanMessages<v1::CatalogRow>(range,
                                                 [&](std::string_view key, v1::CatalogRow& row) {
                                                   row.set_key(key.substr(table_bytes));
                                                   return visit(row);
                                                 });
}

absl::StatusOr<int64_t> Catalog::Write(std::vector<v1::RowChange> changes,
                                       storage::Durability durability) {
  v1::WriteRowsRequest write;
  for (v1::RowChange& change : changes) {
    RETURN_IF_ERROR(CheckLimits(change));
    *write.add_changes() = std::move(change);
  }
  ASSIGN_OR_RETURN(const storage::Receipt receipt,
                   journal_->Append(write.SerializeAsString(), durability));
  return receipt.time;
}

}  // namespace codelore::graph
