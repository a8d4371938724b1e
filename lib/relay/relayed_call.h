// The relay's side of one incoming call.
#ifndef CODELORE_LIB_RELAY_RELAYED_CALL_H_
#define CODELORE_LIB_RELAY_RELAYED_CALL_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grpcpp/server_context.h"
#include "grpcpp/support/byte_buffer.h"
#include "lib/relay/relay.h"

namespace codelore::relay {

struct Route {
  const Method* method;
  // "/codelore.v1.GraphService/Explore".
  std::string path;
};

// How a call reaches its caller. Each gives false when the stream has ended.
struct Caller {
  std::function<bool(grpc::ByteBuffer*)> read;
  std::function<bool(const grpc::ByteBuffer&)> write;
};

grpc::ByteBuffer ToBuffer(std::string_view bytes);

class RelayedCall final : public Call {
 public:
  // `route` and `context` must outlive the call.
  RelayedCall(const Route& route, grpc::ServerContext& context, Caller caller);

  const Method& method() const override { return *route_.method; }
  rpc::CallScope scope() const override { return rpc::CallScope(&context_); }
  std::string_view Metadata(std::string_view key) const override;
  std::string& request() override;

  absl::Status Forward(const std::shared_ptr<grpc::Channel>& channel,
                       const ForwardOptions& options) override;
  bool CanRepeat() const override { return !replied_ && !dropped_requests_; }

  absl::StatusOr<std::string> Ask(const std::shared_ptr<grpc::Channel>& channel,
                                  std::string_view request, absl::Duration timeout) const override;
  absl::Status Reply(std::string response) override;
  void AddTrailer(const std::string& key, const std::string& value) override;

 private:
  using Send = std::function<bool(const grpc::ByteBuffer&)>;

  absl::Status ForwardStream(grpc::Channel& channel, grpc::ClientContext& context,
                             const ForwardOptions& options);
  // Also OK if `send` fails, since the server that ended the call has the status.
  absl::Status SendRequests(const Send& send, const ForwardOptions& options);
  absl::Status PassBack(const grpc::ByteBuffer& response, const ForwardOptions& options);

  const Route& route_;
  grpc::ServerContext& context_;
  const Caller caller_;
  std::optional<std::string> first_request_;
  std::vector<grpc::ByteBuffer> later_requests_;
  size_t later_bytes_ = 0;
  bool requests_ended_ = false;
  bool dropped_requests_ = false;
  bool replied_ = false;
};

}  // namespace codelore::relay

#endif  // CODELORE_LIB_RELAY_RELAYED_CALL_H_
