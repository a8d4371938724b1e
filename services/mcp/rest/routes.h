// The routes of the REST API, and what follows from each one's RPC.
#ifndef CODELORE_SERVICES_MCP_REST_ROUTES_H_
#define CODELORE_SERVICES_MCP_REST_ROUTES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "google/protobuf/descriptor.h"

namespace codelore::web {

class RestCall;

struct Route {
  // Such as "GET /search".
  std::string_view address;
  std::string_view operation_id;
  // Such as "GraphService.FindSymbols".
  std::string_view rpc;
  std::string_view summary;
  // In place of RestCall::Forward.
  absl::Status (*run)(RestCall& call) = nullptr;
  // Whether it takes rev, at and knownAt although its request has no snapshot.
  bool takes_revision = false;
  // The request's fields that callers cannot set.
  std::vector<std::string_view> hidden;
  // If set, the callers' fields are those of this field of the request.
  std::string_view within;
};

// A field that holds a snapshot's id, and the parameter that can name a revision in its place.
struct SnapshotField {
  const google::protobuf::FieldDescriptor* field;
  std::string_view parameter;
  // The snapshot that the question is about: `at` and `knownAt` apply to it, and it is by default
  // the present one.
  bool is_main;
};

struct Operation {
  Route route;
  const google::protobuf::MethodDescriptor* method;
  // Route::within, or null.
  const google::protobuf::FieldDescriptor* within;
  // What callers can set: fields of the request, and parameters that choose a revision.
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  std::vector<std::string_view> revision_parameters;
  std::vector<SnapshotField> snapshots;
};

// INTERNAL if the program lacks a route's RPC.
absl::StatusOr<std::vector<Operation>> AllOperations();

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_REST_ROUTES_H_
