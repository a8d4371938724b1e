// One request to a route, on its way to becoming an RPC.
#ifndef CODELORE_SERVICES_MCP_REST_REST_CALL_H_
#define CODELORE_SERVICES_MCP_REST_REST_CALL_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "google/protobuf/message.h"
#include "proto/v1/ingest.pb.h"
#include "services/mcp/json/json.h"
#include "services/mcp/rest/routes.h"
#include "services/mcp/site/caller.h"

namespace codelore::web {

// It belongs to one thread.
class RestCall {
 public:
  // Both must outlive it.
  RestCall(const Caller& caller, const Operation& operation);

  // `input` is an object with all that the caller gave.
  absl::Status Read(mcp::Json input);

  // Finds the snapshots that the request lacks, and makes the route's RPC.
  absl::Status Forward();

  // These are for a route that has steps of its own.
  const Caller& caller() const { return caller_; }
  template <typename Type = google::protobuf::Message>
  Type& request() {
    return static_cast<Type&>(*request_);
  }
  template <typename Type = google::protobuf::Message>
  Type& response() {
    return static_cast<Type&>(*response_);
  }
  // Makes any RPC about the caller's repository.
  absl::Status Call(std::string_view rpc, google::protobuf::Message& request,
                    google::protobuf::Message& response);
  // The repository, without waiting for its index.
  absl::StatusOr<v1::ResolveResponse> Identify();
  // What rev, at and knownAt ask for, and its snapshot. UNAVAILABLE while indexing goes on.
  const v1::ResolveRequest& revision() const { return revision_; }
  absl::StatusOr<v1::ResolveResponse> Resolve();

  // They name the snapshot that was resolved.
  const Fields& headers() const { return headers_; }

 private:
  absl::Status ReadRevisionParameter(std::string_view name, const mcp::Json& value);
  absl::Status FillSnapshot(const SnapshotField& snapshot);
  absl::Status Address(google::protobuf::Message& request);
  absl::StatusOr<v1::ResolveResponse> Resolve(v1::ResolveRequest request);

  const Caller& caller_;
  const Operation& operation_;
  const std::unique_ptr<google::protobuf::Message> request_;
  const std::unique_ptr<google::protobuf::Message> response_;
  // On a server its name, and over an embedded host its id, once that is known.
  std::string repository_;
  v1::ResolveRequest revision_;
  // fromRev or baseRev.
  std::string other_rev_;
  Fields headers_;
};

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_REST_REST_CALL_H_
