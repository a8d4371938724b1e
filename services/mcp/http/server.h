// An HTTP/1.1 server, with or without TLS. It bounds what callers can take, checks Host and Origin,
// and gives every response a request id and security headers. An idle connection costs a sleeping
// thread, and does not count as a request.
#ifndef CODELORE_SERVICES_MCP_HTTP_SERVER_H_
#define CODELORE_SERVICES_MCP_HTTP_SERVER_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/mcp/http/message.h"

namespace codelore::web {

struct ServerOptions {
  Handler handler;
  // The label `server` of its metrics.
  std::string name = "front";

  // An address or a name of this machine; "0.0.0.0" and "::" stand for all. Port 0 is any free one.
  std::string host = "127.0.0.1";
  int port = 0;
  // PEM files. With them it speaks only TLS, and reads them again when they change.
  std::string certificate_file;
  std::string key_file;
  // With this, only clients with a certificate from one of these authorities can connect.
  std::string client_ca_file;

  // The names that Host may have, besides those of loopback. With none, a server on loopback takes
  // no other, and any other server takes all.
  std::vector<std::string> allowed_hosts;
  // The pages that may call it besides its own, such as "https://tools.example.com".
  std::vector<std::string> allowed_origins;

  // Past these the answer is 503, at once.
  size_t max_connections = 4096;
  size_t max_requests = 512;
  // Past this it is 413. All bodies together may take eight times as much.
  size_t max_body_bytes = 32 << 20;
  // For a request's headers to arrive. A body, in either direction, has as long, and a further
  // second for each 16 KB that it has moved.
  absl::Duration transfer_timeout = absl::Seconds(10);
  // Longer than the 60 s of common proxies, so that they close first.
  absl::Duration idle_timeout = absl::Seconds(120);
};

class Server {
 public:
  // UNAVAILABLE if it cannot listen there; INVALID_ARGUMENT for unusable TLS files.
  static absl::StatusOr<std::unique_ptr<Server>> Start(ServerOptions options);
  // Drains with no grace.
  virtual ~Server() = default;

  virtual int port() const = 0;

  // Stops listening, closes idle connections, and abandons the requests that outlast `grace`.
  // Returns when every handler has.
  virtual void Drain(absl::Duration grace) = 0;
};

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_HTTP_SERVER_H_
