// Calls the gateway on behalf of one HTTP request.
#ifndef CODELORE_SERVICES_MCP_SITE_CALLER_H_
#define CODELORE_SERVICES_MCP_SITE_CALLER_H_

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "services/mcp/http/message.h"
#include "services/mcp/site/options.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace codelore::web {

// How long a question waits for indexing. Clients give up after 30 or 60 seconds.
inline constexpr int kIndexingWaitMs = 20'000;

// Where the metadata of RFC 9728 lies, before the resource's own path.
inline constexpr std::string_view kResourceMetadataPath = "/.well-known/oauth-protected-resource";

// Thread-safe if `abandoned` is.
class Caller {
 public:
  // `site` and `request` must outlive it. `abandoned` defaults to the request's.
  Caller(const SiteOptions& site, const Request& request, std::function<bool()> abandoned = {});

  const SiteOptions& site() const { return site_; }
  // The site's address, without a slash at its end.
  std::string_view base_url() const;

  // The principal.
  absl::StatusOr<std::string> Authenticate() const;

  // Makes a unary call, such as "IngestService.Resolve". ABORTED once the caller is gone.
  absl::Status Call(std::string_view rpc, const google::protobuf::Message& request,
                    google::protobuf::Message& response) const;

  // The response for any failure, with the headers that tell a client what to do next.
  Response Refuse(const absl::Status& failure) const;

 private:
  const SiteOptions& site_;
  const Request& request_;
  const std::function<bool()> abandoned_;
};

// Whether a failure is for the HTTP client to act on, by signing in or trying again.
bool ConcernsTransport(const absl::Status& failure);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_SITE_CALLER_H_
