// Makes what a caller sent fit for services that take a request at its word.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_REQUEST_FILTER_H_
#define CODELORE_SERVICES_MCP_GATEWAY_REQUEST_FILTER_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "proto/v1/common.pb.h"
#include "services/mcp/gateway/directory.h"

namespace codelore::mcp {

// Fields that this version does not know are dropped, since a newer service might trust them.
absl::StatusOr<std::unique_ptr<google::protobuf::Message>> ParseRequest(
    const google::protobuf::Message& prototype, std::string_view bytes);

// As the caller wrote it in the request's context; or "".
std::string_view RepositoryNamedIn(const google::protobuf::Message& request);

// For all the requests of one call.
class RequestFilter {
 public:
  // `directory` is not owned. Without one the caller is the local owner, whose ids and paths pass.
  RequestFilter(v1::Rights rights, const Directory* directory, bool exact_names = true)
      : rights_(std::move(rights)), directory_(directory), exact_names_(exact_names) {}

  // Gives each RequestContext, however deep and whether or not it was sent, the caller's rights and
  // the repository's id. NOT_FOUND unless the caller may read that; INVALID_ARGUMENT for a second
  // repository, and for a Worktree's path.
  absl::Status Apply(google::protobuf::Message& request);

  const v1::Rights& rights() const { return rights_; }
  // The id of the one that was named, even if the caller may not read it; or "".
  const std::string& repository() const { return repository_; }

 private:
  absl::Status ApplyToContext(v1::RequestContext& context);

  const v1::Rights rights_;
  const Directory* directory_;
  const bool exact_names_;
  std::string repository_;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_REQUEST_FILTER_H_
