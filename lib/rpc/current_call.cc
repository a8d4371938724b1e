#include "lib/rpc/current_call.h"

#include "grpcpp/server_context.h"
#include "lib/logging/logging.h"
#include "lib/rpc/request_id.h"

namespace codelore::rpc {
namespace {

thread_local const grpc::ServerContextBase* current = nullptr;

}  // namespace

std::string IncomingMetadata(std::string_view key) {
  if (current == nullptr) return "";
  const auto found = current->client_metadata().find({key.data(), key.size()});
  if (found == current->client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

void SetCurrentCall(const grpc::ServerContextBase* context) {
  current = context;
  if (!logging::Enabled(absl::LogSeverity::kError)) return;
  logging::SetRequestId(context != nullptr ? RequestIdOf(*context) : "");
}

}  // namespace codelore::rpc
