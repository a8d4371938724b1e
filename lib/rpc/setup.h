// What all servers and channels of this folder have in common.
#ifndef CODELORE_LIB_RPC_SETUP_H_
#define CODELORE_LIB_RPC_SETUP_H_

namespace grpc {
class ChannelArguments;
}  // namespace grpc

namespace codelore::rpc {

// Call it before making a server, a channel or credentials.
void InitializeGrpc();

grpc::ChannelArguments ChannelLimits();

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_SETUP_H_
