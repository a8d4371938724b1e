// How large messages may be.
#ifndef CODELORE_LIB_RPC_LIMITS_H_
#define CODELORE_LIB_RPC_LIMITS_H_

#include <cstddef>

namespace codelore::rpc {

// Every server and channel refuses a larger message with RESOURCE_EXHAUSTED.
inline constexpr int kMaxMessageBytes = 64 << 20;

// The size at which a stream should start its next message.
inline constexpr size_t kBatchBytes = 1 << 20;

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_LIMITS_H_
