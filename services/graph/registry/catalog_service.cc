#include <utility>

#include "lib/rpc/rights.h"
#include "lib/rpc/status.h"
#include "proto/v1/catalog.grpc.pb.h"
#include "services/graph/registry/catalog.h"
#include "services/graph/registry/services.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxScanBytes = 16 << 20;

absl::Status CheckAdmin(const v1::RequestContext& context) {
  return rpc::CheckAccess(context.rights(), "", v1::ACCESS_ADMIN);
}

class CatalogService final : public v1::CatalogService::Service {
 public:
  explicit CatalogService(Catalog& catalog) : catalog_(catalog) {}

  grpc::Status GetRow(grpc::ServerContext* /*context*/, const v1::GetRowRequest* request,
                      v1::GetRowResponse* response) override {
    return rpc::ToGrpc(Get(*request, *response));
  }

  grpc::Status ScanRows(grpc::ServerContext* /*context*/, const v1::ScanRowsRequest* request,
                        v1::ScanRowsResponse* response) override {
    return rpc::ToGrpc(Scan(*request, *response));
  }

  grpc::Status WriteRows(grpc::ServerContext* /*context*/, const v1::WriteRowsRequest* request,
                         v1::WriteRowsResponse* response) override {
    return rpc::ToGrpc(Write(*request, *response));
  }

 private:
  absl::Status Get(const v1::GetRowRequest& request, v1::GetRowResponse& response) const {
    RETURN_IF_ERROR(CheckAdmin(request.context()));
    ASSIGN_OR_RETURN(v1::CatalogRow row, catalog_.Get(request.table(), request.key()));
    if (row.version() != 0) *response.mutable_row() = std::move(row);
    return absl::OkStatus();
  }

  absl::Status Scan(const v1::ScanRowsRequest& request, v1::ScanRowsResponse& response) const {
    RETURN_IF_ERROR(CheckAdmin(request.context()));
    size_t bytes = 0;
    const auto visit = [&](v1::CatalogRow& row) {
      const bool full =
          request.limit() != 0 && std::cmp_equal(response.rows_size(), request.limit());
      if (full || bytes >= kMaxScanBytes) {
        response.set_more(true);
        return false;
      }
      bytes += row.ByteSizeLong();
      *response.add_rows() = std::move(row);
      return true;
    };
    return catalog_.Scan(request.table(), request.prefix(), request.after(), visit);
  }

  absl::Status Write(const v1::WriteRowsRequest& request, v1::WriteRowsResponse& response) {
    RETURN_IF_ERROR(CheckAdmin(request.context()));
    ASSIGN_OR_RETURN(const int64_t version,
                     catalog_.Write({request.changes().begin(), request.changes().end()}));
    response.set_version(version);
    return absl::OkStatus();
  }

  Catalog& catalog_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCatalogService(Catalog& catalog) {
  return std::make_unique<CatalogService>(catalog);
}

}  // namespace codelore::graph
