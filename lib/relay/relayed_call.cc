#include "lib/relay/relayed_call.h"

#include <utility>

#include "google/protobuf/descriptor.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"
#include "grpcpp/impl/client_unary_call.h"
#include "grpcpp/impl/rpc_method.h"
#include "grpcpp/support/sync_stream.h"
#include "lib/rpc/status.h"
#include "lib/status/macros.h"

namespace codelore::relay {
namespace {

using grpc::ByteBuffer;
using grpc::internal::RpcMethod;

std::string ToBytes(const ByteBuffer& buffer) {
  std::vector<grpc::Slice> slices;
  std::string bytes;
  if (!buffer.Dump(&slices).ok()) return bytes;
  bytes.reserve(buffer.Length());
  for (const grpc::Slice& slice : slices) {
    bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
  }
  return bytes;
}

absl::StatusOr<ByteBuffer> CallUnary(grpc::Channel& channel, const Route& route,
                                     grpc::ClientContext& context, std::string_view request) {
  ByteBuffer response;
  RETURN_IF_ERROR(rpc::FromGrpc(grpc::internal::BlockingUnaryCall<ByteBuffer, ByteBuffer>(
      &channel, RpcMethod(route.path.c_str(), RpcMethod::NORMAL_RPC), &context, ToBuffer(request),
      &response)));
  return response;
}

absl::Status CallerLeft() { return absl::CancelledError("the call was cancelled"); }

}  // namespace

ByteBuffer ToBuffer(std::string_view bytes) {
  const grpc::Slice slice(bytes.data(), bytes.size());
  return {&slice, 1};
}

RelayedCall::RelayedCall(const Route& route, grpc::ServerContext& context, Caller caller)
    : route_(route), context_(context), caller_(std::move(caller)) {}

std::string_view RelayedCall::Metadata(std::string_view key) const {
  const auto [first, end] = context_.client_metadata().equal_range({key.data(), key.size()});
  return first == end ? "" : std::string_view(first->second.data(), first->second.size());
}

std::string& RelayedCall::request() {
  if (first_request_.has_value()) return *first_request_;
  ByteBuffer buffer;
  const bool arrived = caller_.read(&buffer);
  requests_ended_ = !arrived || !method().client_streaming();
  return first_request_.emplace(arrived ? ToBytes(buffer) : "");
}

absl::Status RelayedCall::Forward(const std::shared_ptr<grpc::Channel>& channel,
                                  const ForwardOptions& options) {
  if (!CanRepeat()) return absl::InternalError("the call cannot be forwarded again");
  const auto context = scope().NewContext(options.timeout);
  for (const auto& [key, value] : options.metadata) context->AddMetadata(key, value);
  if (method().client_streaming() || method().server_streaming()) {
    return ForwardStream(*channel, *context, options);
  }
  ASSIGN_OR_RETURN(const ByteBuffer response, CallUnary(*channel, route_, *context, request()));
  return PassBack(response, options);
}

absl::Status RelayedCall::ForwardStream(grpc::Channel& channel, grpc::ClientContext& context,
                                        const ForwardOptions& options) {
  const std::unique_ptr<grpc::ClientReaderWriter<ByteBuffer, ByteBuffer>> stream(
      grpc::internal::ClientReaderWriterFactory<ByteBuffer, ByteBuffer>::Create(
          &channel, RpcMethod(route_.path.c_str(), RpcMethod::BIDI_STREAMING), &context));
  absl::Status status =
      SendRequests([&](const ByteBuffer& request) { return stream->Write(request); }, options);
  if (status.ok()) stream->WritesDone();

  ByteBuffer response;
  std::optional<ByteBuffer> only_response;
  while (status.ok() && stream->Read(&response)) {
    if (method().server_streaming()) {
      status = PassBack(response, options);
    } else {
      only_response = response;
    }
  }
  if (!status.ok()) {
    context.TryCancel();
    while (stream->Read(&response)) continue;
  }
  status.Update(rpc::FromGrpc(stream->Finish()));
  return status.ok() && only_response.has_value() ? PassBack(*only_response, options) : status;
}

absl::Status RelayedCall::SendRequests(const Send& send, const ForwardOptions& options) {
  if (!send(ToBuffer(request()))) return absl::OkStatus();
  for (const ByteBuffer& kept : later_requests_) {
    if (!send(kept)) return absl::OkStatus();
  }
  ByteBuffer next;
  while (!requests_ended_ && caller_.read(&next)) {
    if (options.on_later_request) {
      std::string bytes = ToBytes(next);
      const absl::Status seen = options.on_later_request(bytes);
      dropped_requests_ |= !seen.ok();
      RETURN_IF_ERROR(seen);
      next = ToBuffer(bytes);
    }
    later_bytes_ += next.Length() + sizeof(next);
    if (later_bytes_ <= options.replay_bytes) {
      later_requests_.push_back(next);
    } else {
      dropped_requests_ = true;
      later_requests_.clear();
    }
    if (!send(next)) return absl::OkStatus();
  }
  requests_ended_ = true;
  // A stream that was cut off ends just as a complete one does.
  return scope().CheckAlive();
}

absl::Status RelayedCall::PassBack(const ByteBuffer& response, const ForwardOptions& options) {
  if (options.on_response) {
    std::string bytes = ToBytes(response);
    RETURN_IF_ERROR(options.on_response(bytes));
    return Reply(std::move(bytes));
  }
  replied_ = true;
  return caller_.write(response) ? absl::OkStatus() : CallerLeft();
}

absl::StatusOr<std::string> RelayedCall::Ask(const std::shared_ptr<grpc::Channel>& channel,
                                             std::string_view request,
                                             absl::Duration timeout) const {
  ASSIGN_OR_RETURN(const ByteBuffer response,
                   CallUnary(*channel, route_, *scope().NewContext(timeout), request));
  return ToBytes(response);
}

absl::Status RelayedCall::Reply(std::string response) {
  replied_ = true;
  return caller_.write(ToBuffer(response)) ? absl::OkStatus() : CallerLeft();
}

void RelayedCall::AddTrailer(const std::string& key, const std::string& value) {
  context_.AddTrailingMetadata(key, value);
}

}  // namespace codelore::relay
