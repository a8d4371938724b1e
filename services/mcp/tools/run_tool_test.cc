#include "services/mcp/tools/run_tool.h"

#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "lib/rpc/server.h"
#include "lib/status/macros.h"
#include "lib/text/tokens.h"
#include "proto/v1/ingest.grpc.pb.h"

namespace codelore::mcp {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

// Stands in for indexing, whose pace a test cannot set.
class ScriptedIngest final : public v1::IngestService::Service {
 public:
  grpc::Status Resolve(grpc::ServerContext* /*context*/, const v1::ResolveRequest* request,
                       v1::ResolveResponse* response) override {
    last_request = *request;
    *response = next_response;
    return grpc::Status::OK;
  }

  v1::ResolveRequest last_request;
  v1::ResolveResponse next_response;
};

absl::StatusOr<Answer> RepeatSnapshotId(ToolCall& call) {
  ASSIGN_OR_RETURN(const Snapshot snapshot, call.Resolve());
  Answer answer;
  for (int i = 0; i < 100; ++i) answer.Add(snapshot.id);
  return answer;
}

class RunToolTest : public testing::Test {
 protected:
  ToolResult Run(std::string_view arguments) {
    return RunTool({.name = "repeat", .run = RepeatSnapshotId}, arguments,
                   {.ingest = server_->InProcessChannel()}, {.wait_ms = 20'000}, {});
  }

  ScriptedIngest ingest_;
  std::unique_ptr<rpc::Server> server_ = *rpc::Server::Start({.services = {&ingest_}});
};

TEST_F(RunToolTest, ASlowIndexGivesItsProgressAndNoError) {
  v1::IndexProgress& progress = *ingest_.next_response.mutable_progress();
  progress.set_phase("parsing");
  progress.set_files_done(12);
  progress.set_files_total(90);
  const ToolResult result = Run(R"({"rev": "v1", "knownAt": "@2"})");
  EXPECT_EQ(result.code, absl::StatusCode::kOk);
  EXPECT_THAT(result.text, HasSubstr("still indexing (parsing 12 of 90 files)"));
  EXPECT_EQ(ingest_.last_request.wait_ms(), 20'000);
  EXPECT_EQ(ingest_.last_request.rev(), "v1");
  EXPECT_EQ(ingest_.last_request.known_at(), 2'000'000);
}

TEST_F(RunToolTest, ALaterPageStaysOnItsSnapshotAndSaysSo) {
  ingest_.next_response.set_snapshot("aaaa");
  ingest_.next_response.mutable_settings()->set_max_tokens(150);
  const ToolResult first = Run("{}");
  EXPECT_LE(EstimateTokens(first.text), 150);
  ingest_.next_response.set_snapshot("bbbb");
  const ToolResult second =
      Run(absl::StrCat(R"({"max_tokens": 5000, "cursor": ")", first.cursor, "\"}"));
  EXPECT_THAT(second.text, StartsWith("aaaa\n"));
  EXPECT_THAT(second.text, HasSubstr("revision: as on the first page"));
  EXPECT_EQ(second.cursor, "");
}

TEST_F(RunToolTest, AnErrorKeepsToTheBudgetToo) {
  const ToolResult result =
      Run(absl::StrCat(R"({"max_tokens": 30, ")", std::string(500, '?'), R"(": 1})"));
  EXPECT_EQ(result.code, absl::StatusCode::kInvalidArgument);
  EXPECT_LE(EstimateTokens(result.text), 30);
}

}  // namespace
}  // namespace codelore::mcp
