// The server's side of TLS, from PEM files that may be renewed while it runs.
#ifndef CODELORE_SERVICES_MCP_HTTP_TLS_H_
#define CODELORE_SERVICES_MCP_HTTP_TLS_H_

#include <filesystem>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "openssl/types.h"
#include "services/mcp/http/server.h"

namespace codelore::web {

using TlsSession = std::unique_ptr<SSL, void (*)(SSL*)>;

// It belongs to one thread at a time.
class Tls {
 public:
  // `options` must outlive it.
  explicit Tls(const ServerOptions& options);

  bool enabled() const { return !options_.certificate_file.empty(); }

  // Reads the files if they have changed. After a failure, what it read before stays in use.
  absl::Status Refresh();

  // For a connection that was accepted. Null if TLS is off, or memory is short.
  TlsSession NewSession(int socket);

 private:
  const ServerOptions& options_;
  std::vector<std::filesystem::file_time_type> versions_;
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_;
};

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_HTTP_TLS_H_
