// The catalog's tables of records.proto, and the names by which access control knows repositories.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_TABLES_H_
#define CODELORE_SERVICES_INGEST_HOSTING_TABLES_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "lib/status/macros.h"
#include "proto/v1/catalog.pb.h"
#include "services/ingest/hosting/records.pb.h"

namespace grpc {
class Channel;
}

namespace codelore::ingest {

// Each row of these two has a repository's id.
inline constexpr std::string_view kNamesTable = "repository_names";
inline constexpr std::string_view kAliasesTable = "repository_aliases";

constexpr std::string_view TableOf(const RepositoryRecord*) { return "repositories"; }
constexpr std::string_view TableOf(const SyncRecord*) { return "repository_syncs"; }
constexpr std::string_view TableOf(const JobRecord*) { return "repository_jobs"; }
constexpr std::string_view TableOf(const ProgressRecord*) { return "repository_progress"; }

template <typename Record>
inline constexpr std::string_view kTableOf = TableOf(static_cast<const Record*>(nullptr));

template <typename Record>
struct Row {
  bool exists() const { return version != 0; }

  Record record;
  // When it was written.
  int64_t version = 0;
};

// Changes that are made all together, and only if the required rows are still as they were read.
class Changes {
 public:
  template <typename Record>
  void Require(std::string_view id, const Row<Record>& row) {
    Require(kTableOf<Record>, id, row.version);
  }
  template <typename Record>
  void Put(std::string_view id, const Record& record) {
    Put(kTableOf<Record>, id, record.SerializeAsString());
  }
  template <typename Record>
  void Remove(std::string_view id) {
    Remove(kTableOf<Record>, id);
  }

  void Require(std::string_view table, std::string_view key, int64_t version);
  void Put(std::string_view table, std::string_view key, std::string value);
  void Remove(std::string_view table, std::string_view key);

 private:
  friend class Tables;

  v1::RowChange& Add(std::string_view table, std::string_view key);

  v1::WriteRowsRequest request_;
};

// A cheap, thread-safe handle.
class Tables {
 public:
  explicit Tables(const std::shared_ptr<grpc::Channel>& graph);

  absl::StatusOr<v1::CatalogRow> Get(std::string_view table, std::string_view key) const;

  template <typename Record>
  absl::StatusOr<Row<Record>> Get(std::string_view id) const {
    ASSIGN_OR_RETURN(const v1::CatalogRow row, Get(kTableOf<Record>, id));
    return Parse<Record>(row);
  }

  // By id.
  template <typename Record>
  absl::StatusOr<std::map<std::string, Row<Record>>> All() const {
    ASSIGN_OR_RETURN(const std::vector<v1::CatalogRow> rows, Scan(kTableOf<Record>));
    std::map<std::string, Row<Record>> parsed;
    for (const v1::CatalogRow& row : rows) {
      ASSIGN_OR_RETURN(parsed[row.key()], Parse<Record>(row));
    }
    return parsed;
  }

  // Changes with each write of a RepositoryRecord.
  absl::StatusOr<int64_t> RepositoriesVersion() const;

  // Writes what `prepare` gathers. It runs again if another writer came between.
  absl::Status Write(absl::FunctionRef<absl::Status(Changes&)> prepare) const;
  // ABORTED if another writer came between.
  absl::Status WriteOnce(Changes changes) const;

 private:
  struct Connection;

  template <typename Record>
  static absl::StatusOr<Row<Record>> Parse(const v1::CatalogRow& row) {
    Row<Record> parsed{.version = row.version()};
    if (parsed.record.ParseFromString(row.value())) return parsed;
    return absl::DataLossError("the catalog has a damaged record of a repository");
  }

  absl::StatusOr<std::vector<v1::CatalogRow>> Scan(std::string_view table) const;

  std::shared_ptr<Connection> connection_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_TABLES_H_
