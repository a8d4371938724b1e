// Blocking gRPC calls that have a deadline and return Abseil's statuses:
//
//   ASSIGN_OR_RETURN(auto pin, rpc::Call(scope, *stub, &Stub::PinSnapshot, request));
#ifndef CODELORE_LIB_RPC_CLIENT_H_
#define CODELORE_LIB_RPC_CLIENT_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "grpcpp/client_context.h"
#include "grpcpp/support/sync_stream.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/status.h"

namespace codelore::rpc {

template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> Call(const CallScope& scope, Stub& stub,
                              grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                           Response*),
                              const Request& request, absl::Duration timeout = kDefaultTimeout) {
  Response response;
  const grpc::Status status = (stub.*method)(scope.NewContext(timeout).get(), request, &response);
  if (!status.ok()) return FromGrpc(status);
  return response;
}

// Calls `consume(Response&) -> absl::Status` for each message of a server stream. Its first failure
// cancels the call and is returned.
template <typename Stub, typename Request, typename Response, typename Consume>
absl::Status ReadStream(const CallScope& scope, Stub& stub,
                        std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                            grpc::ClientContext*, const Request&),
                        const Request& request, Consume consume,
                        absl::Duration timeout = kDefaultTimeout) {
  const auto context = scope.NewContext(timeout);
  const auto reader = (stub.*method)(context.get(), request);
  Response response;
  absl::Status consumed;
  while (consumed.ok() && reader->Read(&response)) consumed = consume(response);
  if (!consumed.ok()) {
    context->TryCancel();
    while (reader->Read(&response)) continue;
  }
  consumed.Update(FromGrpc(reader->Finish()));
  return consumed;
}

// Calls `produce(write) -> absl::Status`, where `write(const Request&) -> absl::Status` sends one
// message of a client stream. If `produce` fails the call is cancelled, so the server never takes a
// part for the whole. If the server ends the call early, its status is returned.
template <typename Stub, typename Request, typename Response, typename Produce>
absl::StatusOr<Response> WriteStream(
    const CallScope& scope, Stub& stub,
    std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*, Response*),
    Produce produce, absl::Duration timeout = kDefaultTimeout) {
  const auto context = scope.NewContext(timeout);
  Response response;
  const auto writer = (stub.*method)(context.get(), &response);
  bool ended_by_server = false;
  absl::Status produced = produce([&](const Request& request) {
    if (writer->Write(request)) return absl::OkStatus();
    ended_by_server = true;
    return absl::AbortedError("the server ended the stream");
  });
  if (!produced.ok() && !ended_by_server) {
    context->TryCancel();
    writer->Finish();
    return produced;
  }
  writer->WritesDone();
  const grpc::Status status = writer->Finish();
  if (!status.ok()) return FromGrpc(status);
  return response;
}

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_CLIENT_H_
