// The RPCs of proto/v1/ingest.proto, over anything that has the methods of an Ingestor.
#ifndef CODELORE_SERVICES_INGEST_INGEST_RPCS_H_
#define CODELORE_SERVICES_INGEST_INGEST_RPCS_H_

#include "lib/rpc/call_scope.h"
#include "lib/rpc/status.h"
#include "proto/v1/ingest.grpc.pb.h"

namespace codelore::ingest {

template <typename Handler>
class IngestRpcs final : public v1::IngestService::Service {
 public:
  // `handler` must outlive this.
  explicit IngestRpcs(Handler& handler) : handler_(handler) {}

 private:
  static auto AliveWhile(const grpc::ServerContext* context) {
    return [scope = rpc::CallScope(context)] { return scope.CheckAlive(); };
  }

  grpc::Status Resolve(grpc::ServerContext* context, const v1::ResolveRequest* request,
                       v1::ResolveResponse* response) override {
    return rpc::Reply(handler_.Resolve(*request, AliveWhile(context)), response);
  }

  grpc::Status Backfill(grpc::ServerContext* context, const v1::BackfillRequest* request,
                        grpc::ServerWriter<v1::BackfillResponse>* writer) override {
    const auto report = [&](const v1::BackfillResponse& response) {
      return writer->Write(response) ? absl::OkStatus() : absl::CancelledError("the caller left");
    };
    return rpc::ToGrpc(handler_.Backfill(*request, report, AliveWhile(context)));
  }

  grpc::Status ListHistory(grpc::ServerContext* context, const v1::ListHistoryRequest* request,
                           v1::ListHistoryResponse* response) override {
    return rpc::Reply(handler_.ListHistory(*request, AliveWhile(context)), response);
  }

  Handler& handler_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INGEST_RPCS_H_
