#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "lib/encoding/utf8.h"
#include "lib/metrics/metrics.h"
#include "lib/rpc/client.h"
#include "lib/rpc/limits.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/server.h"
#include "lib/status/testing.h"
#include "proto/v1/snapshot.grpc.pb.h"

namespace codelore::rpc {
namespace {

using ::testing::HasSubstr;
using Stub = v1::SnapshotService::Stub;

// Any service would do. This one has a method of each shape.
class Service final : public v1::SnapshotService::Service {
 public:
  grpc::Status PinSnapshot(grpc::ServerContext* context, const v1::PinSnapshotRequest* request,
                           v1::PinSnapshotResponse* /*response*/) override {
    return ToGrpc(on_pin(*context, request->snapshot()));
  }

  grpc::Status ListFiles(grpc::ServerContext* /*context*/, const v1::ListFilesRequest* /*request*/,
                         grpc::ServerWriter<v1::ListFilesResponse>* writer) override {
    while (writer->Write({})) continue;
    return grpc::Status::OK;
  }

  grpc::Status PutSnapshot(grpc::ServerContext* /*context*/,
                           grpc::ServerReader<v1::PutSnapshotRequest>* /*reader*/,
                           v1::PutSnapshotResponse* /*response*/) override {
    return ToGrpc(absl::NotFoundError("no such parent"));
  }

  std::function<absl::Status(const grpc::ServerContext&, const std::string&)> on_pin;
};

class RpcTest : public testing::Test {
 protected:
  absl::Status Pin(const CallScope& scope, const std::string& snapshot,
                   absl::Duration timeout = kDefaultTimeout) {
    v1::PinSnapshotRequest request;
    request.set_snapshot(snapshot);
    return Call(scope, stub_, &Stub::PinSnapshot, request, timeout).status();
  }

  Service service_;
  std::unique_ptr<Server> server_ = *Server::Start({.services = {&service_}});
  Stub stub_{server_->InProcessChannel()};
};

TEST_F(RpcTest, ANestedCallInheritsTheDeadline) {
  service_.on_pin = [&](const grpc::ServerContext& context, const std::string& level) {
    if (level == "outer") return Pin(CallScope(&context), "inner", absl::Hours(100));
    EXPECT_LT(context.deadline(), std::chrono::system_clock::now() + std::chrono::hours(2));
    return absl::OkStatus();
  };
  EXPECT_OK(Pin({}, "outer", absl::Hours(1)));
}

TEST_F(RpcTest, CancellationReachesANestedCall) {
  absl::Notification started;
  absl::Notification noticed;
  service_.on_pin = [&](const grpc::ServerContext& context, const std::string& level) {
    if (level.empty()) return Pin(CallScope(&context), "inner");
    started.Notify();
    while (CallScope(&context).CheckAlive().ok()) absl::SleepFor(absl::Milliseconds(1));
    EXPECT_TRUE(absl::IsCancelled(CallScope(&context).CheckAlive()));
    noticed.Notify();
    return absl::OkStatus();
  };
  const auto context = CallScope().NewContext();
  const std::jthread canceller([&] {
    started.WaitForNotification();
    EXPECT_EQ(server_->IdleFor(), absl::ZeroDuration());
    context->TryCancel();
  });
  v1::PinSnapshotResponse response;
  EXPECT_TRUE(absl::IsCancelled(FromGrpc(stub_.PinSnapshot(context.get(), {}, &response))));
  noticed.WaitForNotification();
  server_->Shutdown(absl::Minutes(1));
}

TEST_F(RpcTest, ALongErrorArrivesCutAndIsCounted) {
  service_.on_pin = [](const grpc::ServerContext&, const std::string&) {
    std::string message = "x";
    while (message.size() < 100'000) message += "é";
    return absl::OutOfRangeError(message);
  };
  const absl::Status status = Pin({}, "");
  EXPECT_TRUE(absl::IsOutOfRange(status));
  EXPECT_TRUE(IsValidUtf8(status.message()) && status.message().ends_with("é..."));
  EXPECT_THAT(
      metrics::Scrape(),
      HasSubstr(R"({code="OUT_OF_RANGE",method="codelore.v1.SnapshotService/PinSnapshot"} 1)"));
}

TEST_F(RpcTest, AnOversizedMessageIsRefused) {
  EXPECT_TRUE(absl::IsResourceExhausted(Pin({}, std::string(kMaxMessageBytes + 1, 'x'))));
}

TEST_F(RpcTest, AReaderThatFailsEndsTheStream) {
  const auto refuse = [](v1::ListFilesResponse&) { return absl::DataLossError("disk full"); };
  EXPECT_EQ(ReadStream({}, stub_, &Stub::ListFiles, v1::ListFilesRequest(), refuse),
            absl::DataLossError("disk full"));
}

TEST_F(RpcTest, AWriterLearnsWhyTheServerEndedTheStream) {
  const auto write_forever = [](const auto& write) -> absl::Status {
    while (true) RETURN_IF_ERROR(write(v1::PutSnapshotRequest()));
  };
  EXPECT_EQ(WriteStream({}, stub_, &Stub::PutSnapshot, write_forever).status(),
            absl::NotFoundError("no such parent"));
}

TEST(RightsTest, AGrantHoldsForItsRepositoryAndLevelOnly) {
  v1::RequestContext context;
  context.set_repository("shop");
  (*context.mutable_rights()->mutable_repositories())["shop"] = v1::ACCESS_WRITE;
  EXPECT_OK(CheckAccess(context, v1::ACCESS_READ));
  EXPECT_TRUE(absl::IsPermissionDenied(CheckAccess(context, v1::ACCESS_ADMIN)));
  EXPECT_TRUE(absl::IsPermissionDenied(CheckAccess(context.rights(), "bank", v1::ACCESS_READ)));
  EXPECT_TRUE(absl::IsPermissionDenied(CheckAccess(context.rights(), "", v1::ACCESS_READ)));
  EXPECT_OK(CheckAccess(OwnerContext("bank"), v1::ACCESS_ADMIN));
  EXPECT_TRUE(absl::IsInvalidArgument(CheckAccess(OwnerContext(), v1::ACCESS_READ)));
}

}  // namespace
}  // namespace codelore::rpc
