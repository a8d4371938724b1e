// Serves gRPC methods by passing their bytes on to another channel.
//
//   auto services = relay::MakeServices(methods, [&](relay::Call& call) {
//     return call.Forward(ChannelFor(relay::ContextOf(call.request()).repository()));
//   });
//
// The services are ordinary synchronous ones, for rpc::Server: a call has a thread to itself, so a
// handler may block. Reflection lists them, and any other method is UNIMPLEMENTED.
#ifndef CODELORE_LIB_RELAY_RELAY_H_
#define CODELORE_LIB_RELAY_RELAY_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/rpc/call_scope.h"
#include "proto/v1/common.pb.h"

namespace grpc {
class Channel;
class Service;
}  // namespace grpc

namespace codelore::relay {

using Method = google::protobuf::MethodDescriptor;

struct ForwardOptions {
  // The caller's deadline holds if it is sooner.
  absl::Duration timeout = rpc::kIndexingTimeout;
  // Sent besides what rpc::CallScope passes on. No other metadata of the caller's goes on, so a
  // credential stays behind.
  std::vector<std::pair<std::string, std::string>> metadata;
  // Sees each message of a client stream after the first, once, and may change it. A failure
  // cancels the forwarded call, so that its server never takes a part for the whole.
  std::function<absl::Status(std::string& request)> on_later_request;
  // Sees each response before the caller does, and may change it. A failure ends the call.
  std::function<absl::Status(std::string& response)> on_response;
  // So much of a client stream is kept, in case Forward is called again.
  size_t replay_bytes = 0;
};

// One incoming call. It belongs to the thread of its handler.
class Call {
 public:
  virtual ~Call() = default;

  virtual const Method& method() const = 0;
  // The caller's deadline and cancellation, for calls that the handler makes itself.
  virtual rpc::CallScope scope() const = 0;
  // The caller's first value for a key in small letters, or "".
  virtual std::string_view Metadata(std::string_view key) const = 0;
  // The serialized request, which the handler may change. Of a client stream it is the first, which
  // this waits for, and "" if there is none.
  virtual std::string& request() = 0;

  // Makes the same call on `channel`, with the caller's deadline, cancellation and request id.
  // Sends the responses to the caller, and returns the status.
  virtual absl::Status Forward(const std::shared_ptr<grpc::Channel>& channel,
                               const ForwardOptions& options = {}) = 0;
  // Whether Forward may be called again: the caller has seen no response, and every request that
  // was read is still at hand. Whether the method is safe to repeat is for the handler to know.
  virtual bool CanRepeat() const = 0;

  // For a handler that merges answers. Ask makes the same unary call with any request, and shows
  // the caller nothing; several threads may use it at once. Reply sends one response.
  virtual absl::StatusOr<std::string> Ask(const std::shared_ptr<grpc::Channel>& channel,
                                          std::string_view request,
                                          absl::Duration timeout = rpc::kDefaultTimeout) const = 0;
  virtual absl::Status Reply(std::string response) = 0;
  virtual void AddTrailer(const std::string& key, const std::string& value) = 0;
};

// Runs on many threads at once. Its result is the call's.
using Handler = std::function<absl::Status(Call&)>;

// Each name is a method, "codelore.v1.GraphService.Explore", or a service, for all its methods.
// NOT_FOUND if the program lacks the messages of one; INVALID_ARGUMENT if one streams both ways.
absl::StatusOr<std::vector<const Method*>> FindMethods(const std::vector<std::string>& names);

// One gRPC service for each service that `methods` belong to.
std::vector<std::unique_ptr<grpc::Service>> MakeServices(const std::vector<const Method*>& methods,
                                                         Handler handler);

// Field 1 of a serialized request, without parsing the rest. Empty if it is absent or damaged.
v1::RequestContext ContextOf(std::string_view request);

}  // namespace codelore::relay

#endif  // CODELORE_LIB_RELAY_RELAY_H_
