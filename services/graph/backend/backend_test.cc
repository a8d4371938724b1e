// The services over real gRPC channels.
#include "services/graph/backend/backend.h"

#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/server.h"
#include "lib/status/testing.h"
#include "lib/storage/test_folder.h"
#include "proto/v1/history.grpc.pb.h"
#include "proto/v1/snapshot.grpc.pb.h"
#include "services/graph/backend/store_fixture.h"

namespace codelore::graph {
namespace {

using Snapshots = v1::SnapshotService::Stub;
using History = v1::HistoryService::Stub;

class BackendTest : public testing::Test {
 protected:
  template <typename Request>
  Request NewRequest() const {
    Request request;
    *request.mutable_context() = context_;
    return request;
  }

  absl::Status PutTexts() {
    auto request = NewRequest<v1::PutObjectsRequest>();
    for (const TestFile& file : files_) {
      v1::Object& object = *request.add_objects();
      object.set_kind(v1::OBJECT_KIND_TEXT);
      object.set_key(file.graph.blob_id());
      object.set_data(file.text);
    }
    return rpc::Call({}, snapshots_, &Snapshots::PutObjects, request).status();
  }

  // Sends one file a message, and then ends with `outcome`.
  absl::Status PutSnapshot(const absl::Status& outcome = absl::OkStatus()) {
    return rpc::WriteStream({}, snapshots_, &Snapshots::PutSnapshot,
                            [&](auto write) {
                              for (const TestFile& file : files_) {
                                auto request = NewRequest<v1::PutSnapshotRequest>();
                                request.set_snapshot("s");
                                *request.add_files() = file.graph;
                                RETURN_IF_ERROR(write(request));
                              }
                              return outcome;
                            })
        .status();
  }

  absl::StatusOr<v1::StatsResponse> Stats() {
    auto request = NewRequest<v1::StatsRequest>();
    request.set_snapshot("s");
    return rpc::Call({}, history_, &History::Stats, request);
  }

  v1::RequestContext context_ = rpc::OwnerContext("repository");
  std::vector<TestFile> files_ = IndexProject(
      {{"a.py", "def f():\n  g()\n  ?h()\n"}, {"b.py", "def g():\n  x\n"}, {"c.png", kSkipped}});
  const std::unique_ptr<Backend> backend_ = *Backend::Open(storage::NewTestFolder());
  const std::unique_ptr<rpc::Server> server_ =
      *rpc::Server::Start({.services = backend_->services()});
  Snapshots snapshots_{server_->InProcessChannel()};
  History history_{server_->InProcessChannel()};
};

TEST_F(BackendTest, StoresListsAndCountsASnapshot) {
  files_[1].graph.set_link_state("looked up");
  ASSERT_OK(PutTexts());
  ASSERT_OK(PutSnapshot());

  auto request = NewRequest<v1::ListFilesRequest>();
  request.set_snapshot("s");
  std::vector<std::string> listed;
  ASSERT_OK(rpc::ReadStream({}, snapshots_, &Snapshots::ListFiles, request, [&](auto& batch) {
    for (const auto& file : batch.files()) listed.push_back(file.path() + ":" + file.link_state());
    return absl::OkStatus();
  }));
  EXPECT_THAT(listed, testing::ElementsAre("a.py:", "b.py:looked up", "c.png:"));

  ASSERT_OK_AND_ASSIGN(const v1::StatsResponse stats, Stats());
  EXPECT_EQ(stats.files(), 2);
  EXPECT_EQ(stats.languages(0).symbols(), 2);
  EXPECT_EQ(stats.call_sites().resolved(), 1);
  EXPECT_EQ(stats.call_sites().unresolved(), 1);
  EXPECT_EQ(stats.skipped(0).note(), "binary");
  EXPECT_EQ(stats.snapshots(), 1);
  EXPECT_GT(stats.disk_bytes(), 0);
}

TEST_F(BackendTest, AnAbandonedStreamPublishesNothing) {
  ASSERT_OK(PutTexts());
  for (int attempt = 0; attempt < 50; ++attempt) {
    EXPECT_FALSE(PutSnapshot(absl::InternalError("the indexer failed")).ok());
  }
  server_->Shutdown(absl::Minutes(1));
  EXPECT_EQ(backend_->snapshots().Open("repository", "s").status().code(),
            absl::StatusCode::kNotFound);
}

TEST_F(BackendTest, RefusesASnapshotWithoutItsTexts) {
  EXPECT_EQ(PutSnapshot().code(), absl::StatusCode::kFailedPrecondition);
}

TEST_F(BackendTest, KeepsRepositoriesAndRightsApart) {
  ASSERT_OK(PutTexts());
  ASSERT_OK(PutSnapshot());
  context_.set_repository("other");
  EXPECT_EQ(Stats().status().code(), absl::StatusCode::kNotFound);

  context_.set_repository("repository");
  context_.clear_rights();
  EXPECT_EQ(Stats().status().code(), absl::StatusCode::kPermissionDenied);
  (*context_.mutable_rights()->mutable_repositories())["repository"] = v1::ACCESS_READ;
  EXPECT_EQ(Stats()->disk_bytes(), 0);
  EXPECT_EQ(PutTexts().code(), absl::StatusCode::kPermissionDenied);
  EXPECT_EQ(PutSnapshot().code(), absl::StatusCode::kPermissionDenied);
}

}  // namespace
}  // namespace codelore::graph
