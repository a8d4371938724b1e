// The call whose blocking handler runs on this thread, for code far below the handler.
#ifndef CODELORE_LIB_RPC_CURRENT_CALL_H_
#define CODELORE_LIB_RPC_CURRENT_CALL_H_

#include <string>
#include <string_view>

namespace grpc {
class ServerContextBase;
}  // namespace grpc

namespace codelore::rpc {

// The first value of that metadata. Empty if there is none, or no such call.
std::string IncomingMetadata(std::string_view key);

// For rpc::Server. Null when the handler has returned.
void SetCurrentCall(const grpc::ServerContextBase* context);

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_CURRENT_CALL_H_
