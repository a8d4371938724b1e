#include "services/ingest/hosting/tables.h"

#include "absl/random/random.h"
#include "absl/time/clock.h"
#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "proto/v1/catalog.grpc.pb.h"

namespace codelore::ingest {
namespace {

using Stub = v1::CatalogService::Stub;

constexpr std::string_view kVersionsTable = "repository_table_versions";
constexpr absl::Duration kTimeout = absl::Seconds(15);
constexpr int kMostAttempts = 30;

}  // namespace

v1::RowChange& Changes::Add(std::string_view table, std::string_view key) {
  v1::RowChange& change = *request_.add_changes();
  change.set_table(table);
  change.set_key(key);
  return change;
}

void Changes::Require(std::string_view table, std::string_view key, int64_t version) {
  Add(table, key).set_if_version(version);
}

void Changes::Put(std::string_view table, std::string_view key, std::string value) {
  Add(table, key).set_put(std::move(value));
  if (table == kTableOf<RepositoryRecord>) Add(kVersionsTable, table).set_put("");
}

void Changes::Remove(std::string_view table, std::string_view key) {
  Add(table, key).set_remove(true);
  if (table == kTableOf<RepositoryRecord>) Add(kVersionsTable, table).set_put("");
}

struct Tables::Connection {
  template <typename Method, typename Request>
  auto Call(Method method, Request& request) {
    *request.mutable_context() = rpc::OwnerContext();
    return rpc::Call(rpc::CallScope(), stub, method, request, kTimeout);
  }

  Stub stub;
};

Tables::Tables(const std::shared_ptr<grpc::Channel>& graph)
    : connection_(std::make_shared<Connection>(Stub(graph))) {}

absl::StatusOr<v1::CatalogRow> Tables::Get(std::string_view table, std::string_view key) const {
  v1::GetRowRequest request;
  request.set_table(table);
  request.set_key(key);
  ASSIGN_OR_RETURN(auto response, connection_->Call(&Stub::GetRow, request));
  return std::move(*response.mutable_row());
}

absl::StatusOr<std::vector<v1::CatalogRow>> Tables::Scan(std::string_view table) const {
  v1::ScanRowsRequest request;
  request.set_table(table);
  std::vector<v1::CatalogRow> rows;
  while (true) {
    ASSIGN_OR_RETURN(auto response, connection_->Call(&Stub::ScanRows, request));
    for (v1::CatalogRow& row : *response.mutable_rows()) rows.push_back(std::move(row));
    if (!response.more() || rows.empty()) return rows;
    request.set_after(rows.back().key());
  }
}

absl::StatusOr<int64_t> Tables::RepositoriesVersion() const {
  ASSIGN_OR_RETURN(const v1::CatalogRow row, Get(kVersionsTable, kTableOf<RepositoryRecord>));
  return row.version();
}

absl::Status Tables::Write(absl::FunctionRef<absl::Status(Changes&)> prepare) const {
  absl::InsecureBitGen random;
  for (int attempt = 1; attempt <= kMostAttempts; ++attempt) {
    Changes changes;
    RETURN_IF_ERROR(prepare(changes));
    absl::Status written = WriteOnce(std::move(changes));
    if (!absl::IsAborted(written)) return written;
    absl::SleepFor(absl::Milliseconds(absl::Uniform(random, 0, 5 * attempt)));
  }
  return absl::UnavailableError("too many are changing the repository at once; try again");
}

absl::Status Tables::WriteOnce(Changes changes) const {
  if (changes.request_.changes().empty()) return absl::OkStatus();
  return connection_->Call(&Stub::WriteRows, changes.request_).status();
}

}  // namespace codelore::ingest
