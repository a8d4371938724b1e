// The deadline and cancellation that work inherits from the call it serves. This header is free of
// gRPC's, so plain code can hold a scope.
#ifndef CODELORE_LIB_RPC_CALL_SCOPE_H_
#define CODELORE_LIB_RPC_CALL_SCOPE_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace grpc {
class ClientContext;
class ServerContext;
}  // namespace grpc

namespace codelore::rpc {

// For a call that does no indexing, and for one that may.
inline constexpr absl::Duration kDefaultTimeout = absl::Minutes(2);
inline constexpr absl::Duration kIndexingTimeout = absl::Hours(6);

// A cheap value that any thread may use, but only until the handler of its call returns.
class CallScope {
 public:
  // For work that no call waits for. It is never cancelled.
  CallScope() = default;
  explicit CallScope(const grpc::ServerContext* parent) : parent_(parent) {}

  // For one outgoing call, which ends after `timeout`, at the parent's deadline, or when the parent
  // is cancelled, whichever is first.
  std::unique_ptr<grpc::ClientContext> NewContext(absl::Duration timeout = kDefaultTimeout) const;

  // DEADLINE_EXCEEDED or CANCELLED once nobody waits for the work. Long loops call it now and then.
  absl::Status CheckAlive() const;

 private:
  const grpc::ServerContext* parent_ = nullptr;
};

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_CALL_SCOPE_H_
