#include "lib/rpc/call_scope.h"

#include <chrono>
#include <string>
#include <string_view>

#include "grpcpp/client_context.h"
#include "grpcpp/server_context.h"
#include "lib/logging/logging.h"
#include "lib/rpc/request_id.h"

namespace codelore::rpc {

std::unique_ptr<grpc::ClientContext> CallScope::NewContext(absl::Duration timeout) const {
  // gRPC lowers a child's deadline to its parent's.
  auto context = parent_ != nullptr ? grpc::ClientContext::FromServerContext(*parent_)
                                    : std::make_unique<grpc::ClientContext>();
  context->set_deadline(std::chrono::system_clock::now() + absl::ToChronoMicroseconds(timeout));
  const std::string_view id =
      parent_ != nullptr ? RequestIdOf(*parent_) : std::string_view(logging::RequestId());
  if (!id.empty()) context->AddMetadata(kRequestIdKey, std::string(id));
  return context;
}

absl::Status CallScope::CheckAlive() const {
  if (parent_ == nullptr) return absl::OkStatus();
  if (std::chrono::system_clock::now() >= parent_->deadline()) {
    return absl::DeadlineExceededError("the call ran out of time");
  }
  return parent_->IsCancelled() ? absl::CancelledError("the call was cancelled") : absl::OkStatus();
}

}  // namespace codelore::rpc
