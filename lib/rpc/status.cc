#include "lib/rpc/status.h"

#include <string>
#include <string_view>

namespace codelore::rpc {
namespace {

// Percent-encoding can triple a message, and gRPC starts to drop calls at 8 KB of headers.
constexpr size_t kMaxStatusBytes = 2000;

std::string Shortened(std::string_view message) {
  if (message.size() <= kMaxStatusBytes) return std::string(message);
  size_t end = kMaxStatusBytes;
  while (end > 0 && (message[end] & 0xC0) == 0x80) --end;  // Never inside a UTF-8 sequence.
  return std::string(message.substr(0, end)) + "...";
}

}  // namespace

grpc::Status ToGrpc(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  return {static_cast<grpc::StatusCode>(status.code()), Shortened(status.message())};
}

absl::Status FromGrpc(const grpc::Status& status) {
  if (status.ok()) return absl::OkStatus();
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace codelore::rpc
