// Finds tokens in the catalog, and remembers them for as long as none is made or revoked. So
// however many callers there are, the catalog is asked about once a second. Thread-safe.
#ifndef CODELORE_SERVICES_MCP_GATEWAY_KNOWN_TOKENS_H_
#define CODELORE_SERVICES_MCP_GATEWAY_KNOWN_TOKENS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "proto/v1/access.pb.h"
#include "services/mcp/gateway/cached.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::mcp {

class KnownTokens {
 public:
  explicit KnownTokens(std::shared_ptr<grpc::Channel> catalog) : catalog_(std::move(catalog)) {}

  // It may have ended. It is as fresh as a Cached value. NOT_FOUND if no token has that secret; any
  // other failure means that the catalog cannot be reached.
  absl::StatusOr<v1::Token> Find(std::string_view id, const std::string& digest);

 private:
  struct Known {
    v1::Token token;
    // Of all tokens, as read before this one was.
    int64_t version = 0;
  };

  absl::StatusOr<int64_t> ReadVersion(absl::Duration timeout) const;
  absl::StatusOr<v1::Token> ReadToken(std::string_view id, const std::string& digest) const;

  const std::shared_ptr<grpc::Channel> catalog_;
  Cached<int64_t> version_;
  absl::Mutex mutex_;
  // By digest. Only real tokens are kept, so that guesses cannot push them out.
  absl::flat_hash_map<std::string, Known> known_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_GATEWAY_KNOWN_TOKENS_H_
