#include "lib/relay/relay.h"

#include <string>

#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "gtest/gtest.h"
#include "lib/rpc/client.h"
#include "lib/rpc/server.h"
#include "lib/status/testing.h"
#include "proto/v1/snapshot.grpc.pb.h"

namespace codelore::relay {
namespace {

using Stub = v1::SnapshotService::Stub;

class Backend final : public v1::SnapshotService::Service {
 public:
  // Waits until the call is given up.
  grpc::Status PinSnapshot(grpc::ServerContext* context, const v1::PinSnapshotRequest* /*request*/,
                           v1::PinSnapshotResponse* /*response*/) override {
    deadline = absl::FromChrono(context->deadline());
    saw_credential = context->client_metadata().contains("authorization");
    started.Notify();
    while (!context->IsCancelled()) absl::SleepFor(absl::Milliseconds(1));
    cancelled.Notify();
    return grpc::Status::CANCELLED;
  }

  grpc::Status ListFiles(grpc::ServerContext* /*context*/, const v1::ListFilesRequest* /*request*/,
                         grpc::ServerWriter<v1::ListFilesResponse>* writer) override {
    writer->Write({});
    writer->Write({});
    return {grpc::StatusCode::UNAVAILABLE, "gone"};
  }

  // Fails after two messages for as long as there are `failures`.
  grpc::Status PutSnapshot(grpc::ServerContext* /*context*/,
                           grpc::ServerReader<v1::PutSnapshotRequest>* reader,
                           v1::PutSnapshotResponse* /*response*/) override {
    received.clear();
    for (v1::PutSnapshotRequest request; reader->Read(&request);) {
      received += request.snapshot();
      if (received.size() == 2 && failures-- > 0) return {grpc::StatusCode::UNAVAILABLE, "gone"};
    }
    return grpc::Status::OK;
  }

  absl::Time deadline;
  bool saw_credential = false;
  absl::Notification started;
  absl::Notification cancelled;
  int failures = 0;
  std::string received;
};

// The relay forwards each call until it succeeds or cannot be repeated.
class RelayTest : public testing::Test {
 protected:
  absl::Status Handle(Call& call) {
    absl::Status status;
    do {
      status = call.Forward(backend_server->InProcessChannel(), options);
    } while (absl::IsUnavailable(status) && call.CanRepeat());
    return status;
  }

  absl::Status Put(std::string_view letters) {
    const auto produce = [&](auto write) {
      for (const char letter : letters) {
        v1::PutSnapshotRequest request;
        request.set_snapshot(std::string(1, letter));
        RETURN_IF_ERROR(write(request));
      }
      return absl::OkStatus();
    };
    return rpc::WriteStream({}, stub, &Stub::PutSnapshot, produce).status();
  }

  Backend backend;
  ForwardOptions options;
  const std::unique_ptr<rpc::Server> backend_server =
      rpc::Server::Start({.services = {&backend}}).value();
  const std::vector<std::unique_ptr<grpc::Service>> services =
      MakeServices(FindMethods({"codelore.v1.SnapshotService"}).value(),
                   [this](Call& call) { return Handle(call); });
  const std::unique_ptr<rpc::Server> server =
      rpc::Server::Start({.services = {services[0].get()}}).value();
  Stub stub{server->InProcessChannel()};
};

TEST_F(RelayTest, PassesOnTheDeadlineAndCancellationButNoCredential) {
  const auto context = rpc::CallScope().NewContext(absl::Minutes(1));
  context->AddMetadata("authorization", "Bearer secret");
  v1::PinSnapshotRequest request;
  v1::PinSnapshotResponse response;
  absl::Notification ended;
  stub.async()->PinSnapshot(context.get(), &request, &response,
                            [&](const grpc::Status&) { ended.Notify(); });
  backend.started.WaitForNotification();
  EXPECT_LT(backend.deadline, absl::Now() + absl::Minutes(2));
  EXPECT_FALSE(backend.saw_credential);
  context->TryCancel();
  backend.cancelled.WaitForNotification();
  ended.WaitForNotification();
}

TEST_F(RelayTest, DoesNotRepeatAStreamThatTheCallerHasSeen) {
  int messages = 0;
  const absl::Status status =
      rpc::ReadStream({}, stub, &Stub::ListFiles, v1::ListFilesRequest(), [&](const auto&) {
        ++messages;
        return absl::OkStatus();
      });
  EXPECT_EQ(status, absl::UnavailableError("gone"));
  EXPECT_EQ(messages, 2);
}

TEST_F(RelayTest, ReplaysAnUploadOnlyIfItWasKept) {
  backend.failures = 1;
  EXPECT_EQ(Put("abcde"), absl::UnavailableError("gone"));

  int seen = 0;
  backend.failures = 2;
  options.replay_bytes = 1000;
  options.on_later_request = [&](const std::string&) {
    ++seen;
    return absl::OkStatus();
  };
  EXPECT_OK(Put("abcde"));
  EXPECT_EQ(backend.received, "abcde");
  EXPECT_EQ(seen, 4);
}

TEST_F(RelayTest, AHookEndsAnUpload) {
  options.on_later_request = [](const std::string&) { return absl::OutOfRangeError("too long"); };
  EXPECT_EQ(Put("abc"), absl::OutOfRangeError("too long"));
}

TEST(ContextOfTest, ReadsFieldOneAsAParserWould) {
  v1::PinSnapshotRequest first;
  first.set_snapshot("s");
  first.mutable_context()->set_repository("first");
  v1::PinSnapshotRequest second;
  second.mutable_context()->set_repository("second");
  const std::string bytes = first.SerializeAsString();
  EXPECT_EQ(ContextOf(bytes).repository(), "first");
  EXPECT_EQ(ContextOf(bytes + second.SerializeAsString()).repository(), "second");
  EXPECT_EQ(ContextOf(bytes.substr(0, 4)).repository(), "");
}

}  // namespace
}  // namespace codelore::relay
