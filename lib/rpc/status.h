// Converts between Abseil's statuses and gRPC's, which have the same codes.
#ifndef CODELORE_LIB_RPC_STATUS_H_
#define CODELORE_LIB_RPC_STATUS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "grpcpp/support/status.h"

namespace codelore::rpc {

// A long message is cut, since it travels in a header of limited size.
grpc::Status ToGrpc(const absl::Status& status);

absl::Status FromGrpc(const grpc::Status& status);

// Ends a unary handler: `return rpc::Reply(Search(*request), response);`
template <typename Response>
grpc::Status Reply(absl::StatusOr<Response> result, Response* response) {
  if (!result.ok()) return ToGrpc(result.status());
  *response = *std::move(result);
  return grpc::Status::OK;
}

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_STATUS_H_
