// The audit log's entry for one call.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_AUDIT_H_
#define CODELORE_SERVICES_MCP_GATEWAY_AUDIT_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "lib/rpc/call_scope.h"
#include "proto/v1/access.pb.h"
#include "services/mcp/gateway/directory.h"
#include "services/mcp/gateway/public_methods.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::mcp {

// It is stored before the write is made, and again with the outcome. So no write goes unrecorded,
// even if the front door dies over it.
class Audit {
 public:
  // None if the call is no write. `entry` says who calls, and names the request's repository.
  // `method` and `directory` must outlive the result.
  static std::optional<Audit> For(const PublicMethod& method,
                                  const google::protobuf::Message& request, v1::AuditEntry entry,
                                  const Directory& directory,
                                  std::shared_ptr<grpc::Channel> catalog);

  // If it fails, the write must not be made.
  absl::Status Begin(const rpc::CallScope& scope);
  void SeeResponse(std::string_view response);
  // Needs no Begin. It works after the caller has left, and logs its own failure.
  void End(const absl::Status& outcome);

 private:
  Audit(const PublicMethod& method, v1::AuditEntry entry, const Directory& directory,
        std::shared_ptr<grpc::Channel> catalog);

  void SetRepository(const std::string& id);
  void AddToSubject(std::string_view text);
  absl::Status Store(const rpc::CallScope& scope);

  const PublicMethod& method_;
  const Directory& directory_;
  const std::shared_ptr<grpc::Channel> catalog_;
  v1::AuditEntry entry_;
  absl::StatusCode tool_code_ = absl::StatusCode::kOk;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_AUDIT_H_
