#include "cli/commands/serve/serve_command.h"

#include <vector>

#include "cli/commands/serve/cluster_flags.h"
#include "cli/commands/serve/read_settings.h"
#include "cli/server/server.h"
#include "lib/status/macros.h"

namespace codelore::cli {
namespace {

using enum Option::Kind;

std::vector<Option> ServeOptions() {
  return {
      {"service", kValue, "NAME", "all (the default), ingest, graph, knowledge or mcp"},
      {"listen", kValue, "HOST", "The host of each address that is only a port (127.0.0.1)"},
      {"http-address", kValue, "[HOST:]PORT", "MCP, REST, webhooks and the dashboard (7420)"},
      {"grpc-address", kValue, "[HOST:]PORT", "The public gRPC API (7421)"},
      {"inner-address", kValue, "[HOST:]PORT", "Where a separate service takes calls (7422)"},
      {"status-address", kValue, "[HOST:]PORT", "/healthz, /readyz and /metrics (7423)"},
      {"ingest-address", kValue, "HOST:PORT", "The ingest service, for mcp"},
      {"graph-address", kValue, "HOST:PORT", "The graph service, for mcp and ingest"},
      {"knowledge-address", kValue, "HOST:PORT", "The knowledge service, for mcp and graph"},
      {"inner-secret-file", kValue, "FILE", "The secret that separate services share"},
      {"inner-tls-cert", kValue, "FILE", "A certificate for mutual TLS between the services"},
      {"inner-tls-key", kValue, "FILE", "Its key"},
      {"inner-tls-ca", kValue, "FILE", "The authority that signs only the services' certificates"},
      {"log-level", kValue, "LEVEL", "info (the default), warning or error"},
      {"drain-delay", kValue, "TIME", "How long to go on serving after SIGTERM (0s)"},
      {"drain-timeout", kValue, "TIME", "How long running calls then have to finish (25s)"},

      {"tls-cert", kValue, "FILE", "A certificate for TLS on the HTTP and public gRPC ports"},
      {"tls-key", kValue, "FILE", "Its key"},
      {"tls-client-ca", kValue, "FILE", "Require client certificates from this authority"},
      {"public-url", kValue, "URL", "How users reach the HTTP port"},
      {"public-grpc-url", kValue, "URL", "How users reach the gRPC port"},
      {"allowed-hosts", kList, "HOST", "Further values of Host to accept"},
      {"allowed-origins", kList, "ORIGIN", "Further values of Origin to accept"},
      {"tools", kList, "SET", "The tool sets that /mcp lists (default)"},
      {"auth", kValue, "MODE", "tokens (the default), or none on loopback"},
      {"admin-token-file", kValue, "FILE", "The first token (admin-token in the data folder)"},
      {"oidc-issuer", kValue, "URL", "Accept this issuer's bearer tokens"},
      {"oidc-audience", kValue, "NAME", "Their audience"},
      {"oidc-jwks-url", kValue, "URL", "The issuer's keys, if not where its metadata says"},
      {"oidc-algorithms", kList, "NAME", "Their signatures (RS256,ES256)"},
      {"oidc-principal-claim", kValue, "CLAIM", "The claim that names the caller (sub)"},
      {"oidc-grants-file", kValue, "FILE", "One CLAIM=VALUE=GRANT a line"},
      {"rate-limit", kValue, "N", "Calls a second for each caller (500)"},
      {"max-calls-per-caller", kValue, "N", "Calls at once for each caller (128)"},
      {"max-calls", kValue, "N", "Calls at once for all together (256)"},
      {"max-request-bytes", kValue, "BYTES", "The largest request (50331648)"},
      {"max-stream-bytes", kValue, "BYTES", "The largest upload (1073741824)"},
      {"max-connections", kValue, "N", "Open HTTP connections (4096)"},

      {"allowed-git-hosts", kList, "HOST", "Where repositories may be fetched from"},
      {"allowed-git-folders", kList, "DIR", "Where file:// repositories may lie"},
      {"git-credentials-dir", kValue, "DIR", "One file for each credential"},
      {"webhook-secret-file", kValue, "FILE", "The secrets of push webhooks, one a line"},
      {"poll-interval", kValue, "TIME", "How often origins are asked for changes; 0 is never (1m)"},
      {"max-mirror-bytes", kValue, "BYTES", "The largest mirror of a repository (53687091200)"},
      {"index-workers", kValue, "N", "Repositories that are indexed at once (2)"},
      {"index-niceness", kValue, "N", "The priority of indexing, from 0 to 19 (10)"},

      {"audit-retention-days", kValue, "N", "How long the audit log keeps an entry (400)"},
      {"cache-bytes", kValue, "BYTES", "Memory for loaded snapshots (536870912)"},
      {"allowed-document-hosts", kList, "HOST", "Where documents may be fetched from"},

      {"shards", kValue, "N", "A cluster's shards of this service (1)"},
      {"replicas", kValue, "N", "The replicas of each (1)"},
      {"ordinal", kValue, "N", "Which of them this is (the number that ends the host's name)"},
      {"checkpoint-interval", kValue, "TIME", "How often a checkpoint goes to the bucket (1h)"},
  };
}

absl::Status RunServe(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const ServerSettings settings, ReadServerSettings(invocation));
  return RunServer(settings);
}

}  // namespace

Command ServeCommand() {
  return {.name = "serve",
          .summary = "Run a team server; each --a-flag is also the variable CODELORE_A_FLAG",
          .examples = {"serve --allowed-git-hosts github.com",
                       "serve --listen 0.0.0.0 --tls-cert cert.pem --tls-key key.pem",
                       "serve --service knowledge --inner-secret-file secret"},
          .options = WithClusterOptions(ServeOptions()),
          .run = RunServe};
}

}  // namespace codelore::cli
