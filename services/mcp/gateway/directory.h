// The names and ids of a server's repositories, at one moment.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_DIRECTORY_H_
#define CODELORE_SERVICES_MCP_GATEWAY_DIRECTORY_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "proto/v1/common.pb.h"
#include "services/mcp/gateway/identity.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::mcp {

class Directory {
 public:
  // UNAVAILABLE if the catalog cannot be read.
  static absl::StatusOr<Directory> Read(const std::shared_ptr<grpc::Channel>& catalog,
                                        absl::Duration timeout);

  // For a name, an alias or an id. Empty if there is no such repository.
  std::string IdOf(std::string_view name) const;
  std::string NameOf(std::string_view id) const;

  v1::Rights RightsOf(const Identity& identity) const;
  // As IdOf, but as if there were only the repositories that `rights` may read. Unless `exactly`,
  // "api" also names the only one whose name ends in "/api".
  std::string ReadableId(const v1::Rights& rights, std::string_view name, bool exactly) const;
  // The id of the only repository that `rights` may read and whose name has that ending; or "".
  std::string OnlyReadable(const v1::Rights& rights, std::string_view ending = "") const;

 private:
  using Table = absl::flat_hash_map<std::string, std::string>;

  Table ids_by_name_;
  Table ids_by_alias_;
  Table names_by_id_;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_DIRECTORY_H_
