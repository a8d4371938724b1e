// The id that one request keeps through all services, and by which their logs name it. CallScope
// passes it on to the calls that a handler makes.
#ifndef CODELORE_LIB_RPC_REQUEST_ID_H_
#define CODELORE_LIB_RPC_REQUEST_ID_H_

#include <string>
#include <string_view>

namespace grpc {
class ServerContextBase;
}  // namespace grpc

namespace codelore::rpc {

// Its name in gRPC metadata and among HTTP headers.
inline constexpr const char* kRequestIdKey = "x-request-id";

std::string NewRequestId();

// Whether a caller's own id may be kept: 1 to 64 letters, digits, '-', '_' and '.'.
bool IsRequestId(std::string_view text);

// Empty if the call has none. In a process that logs, rpc::Server gives every call a valid one.
std::string_view RequestIdOf(const grpc::ServerContextBase& context);

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_REQUEST_ID_H_
