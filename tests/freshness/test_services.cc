#include "tests/freshness/test_services.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/text_format.h"
#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/server.h"
#include "lib/status/testing.h"
#include "proto/v1/history.grpc.pb.h"
#include "services/graph/backend/backend.h"

namespace codelore::ingest {
namespace {

std::string Line(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  EXPECT_TRUE(printer.PrintToString(message, &text));
  return text + "\n";
}

}  // namespace

v1::ResolveRequest RequestFor(const TestProject& project) {
  v1::ResolveRequest request;
  *request.mutable_context() = rpc::OwnerContext();
  request.mutable_worktree()->set_path(project.root());
  return request;
}

struct TestServices::Graph {
  explicit Graph(const std::string& folder)
      : backend(graph::Backend::Open(folder).value()),
        server(rpc::Server::Start({.services = backend->services()}).value()),
        channel(server->InProcessChannel()) {}

  std::unique_ptr<graph::Backend> backend;
  std::unique_ptr<rpc::Server> server;
  std::shared_ptr<grpc::Channel> channel;
};

TestServices::TestServices(const std::string& data_folder, const CheckoutOptions& options)
    : graph_(std::make_unique<Graph>(data_folder)),
      ingestor_(std::make_unique<Ingestor>(SnapshotStore(graph_->channel), options)) {}

TestServices::~TestServices() = default;

SnapshotStore TestServices::StoreOf(const v1::ResolveResponse& resolved) const {
  return SnapshotStore(graph_->channel).For(resolved.repository());
}

v1::ResolveResponse TestServices::Resolve(const v1::ResolveRequest& request) {
  const absl::StatusOr<v1::ResolveResponse> response = ingestor_->Resolve(request);
  EXPECT_OK(response);
  return response.value_or(v1::ResolveResponse());
}

std::string TestServices::Export(const v1::ResolveResponse& resolved) const {
  using Stub = v1::HistoryService::Stub;
  Stub stub(graph_->channel);
  v1::ExportRequest request;
  *request.mutable_context() = rpc::OwnerContext(resolved.repository());
  request.set_snapshot(resolved.snapshot());
  std::string lines;
  EXPECT_OK(
      rpc::ReadStream(rpc::CallScope(), stub, &Stub::Export, request, [&](v1::GraphPart& part) {
        for (const auto& node : part.nodes()) lines += Line(node);
        for (const auto& edge : part.edges()) lines += Line(edge);
        return absl::OkStatus();
      }));
  std::set<std::string> skipped;
  EXPECT_OK(StoreOf(resolved).ListFiles(resolved.snapshot(), [&](v1::FileGraph& file) {
    if (!file.skip_reason().empty()) {
      skipped.insert(absl::StrCat("skipped ", file.path(), ": ", file.skip_reason(), "\n"));
    }
    return absl::OkStatus();
  }));
  return lines + absl::StrJoin(skipped, "");
}

}  // namespace codelore::ingest
