#include "cli/commands/serve/read_settings.h"

#include <algorithm>
#include <fstream>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "cli/commands/serve/cluster_flags.h"
#include "cli/commands/serve/flags.h"
#include "cli/common_options.h"
#include "cli/host/data_folder.h"
#include "lib/status/macros.h"

namespace codelore::cli {
namespace {

constexpr size_t kShortestSecret = 16;
constexpr int64_t kManyCalls = 1'000'000;
constexpr int64_t kManyBytes = int64_t{1} << 40;

HostPort ListenAddress(Flags& flags, std::string_view name, int port) {
  const std::string host = flags.Text("listen", "127.0.0.1");
  if (!HostPort::Parse("0", host)) flags.Refuse("listen", "must be a host, such as 0.0.0.0");
  const std::optional<HostPort> address =
      HostPort::Parse(flags.Text(name, absl::StrCat(port)), host);
  if (!address) flags.Refuse(name, "must be PORT or HOST:PORT");
  return address.value_or(HostPort());
}

std::optional<rpc::TlsFiles> ReadTls(Flags& flags, std::string_view prefix,
                                     std::string_view authority) {
  const std::string certificate = absl::StrCat(prefix, "-cert");
  const std::string key = absl::StrCat(prefix, "-key");
  rpc::TlsFiles tls = {flags.Text(certificate), flags.Text(key), flags.Text(authority)};
  if (tls.certificate.empty() && tls.key.empty() && tls.authority.empty()) return std::nullopt;
  if (tls.certificate.empty()) flags.Refuse(certificate, "is needed for TLS");
  if (tls.key.empty()) flags.Refuse(key, "is needed for TLS");
  return tls;
}

std::vector<std::string> CalledBy(std::string_view service) {
  if (service == kMcp) return {kIngest, kGraph, kKnowledge};
  if (service == kIngest) return {kGraph};
  if (service == kGraph) return {kKnowledge};
  return {};
}

InnerSettings ReadInner(Flags& flags, std::string_view service, bool in_cluster) {
  InnerSettings inner = {.address = ListenAddress(flags, "inner-address", 7422),
                         .secret = flags.Secret("inner-secret"),
                         .tls = ReadTls(flags, "inner-tls", "inner-tls-ca")};
  if (inner.tls && inner.tls->authority.empty()) {
    flags.Refuse("inner-tls-ca", "is needed, since TLS between the services is mutual");
  }
  if (inner.secret.empty() && !inner.tls) {
    flags.Refuse("inner-secret-file",
                 "or --inner-tls-cert is needed, so that the services accept only each other");
  }
  if (!inner.secret.empty() && (inner.secret.size() < kShortestSecret ||
                                !std::ranges::all_of(inner.secret, absl::ascii_isprint))) {
    flags.Refuse("inner-secret-file", "must hold one line of at least 16 ASCII characters");
  }
  for (const std::string& peer : CalledBy(service)) {
    const std::string flag = peer + "-address";
    const std::vector<std::string>& addresses = inner.peers[peer] = flags.List(flag);
    const auto is_address = [](const std::string& text) {
      return HostPort::Parse(text).has_value();
    };
    if (addresses.empty() || !std::ranges::all_of(addresses, is_address)) {
      flags.Refuse(flag, absl::StrCat("must be the HOST:PORT of the ", peer, " service"));
    }
    if (addresses.size() > 1 && !in_cluster) {
      flags.Refuse(flag, "can list several addresses only in a cluster, with --kafka-brokers");
    }
  }
  return inner;
}

// Each as its lines, joined.
std::vector<std::string> CertificatesIn(const std::string& path) {
  std::vector<std::string> found;
  std::ifstream file(path);
  bool inside = false;
  for (std::string line; std::getline(file, line);) {
    if (absl::StrContains(line, "-----")) {
      inside = absl::StrContains(line, "-----BEGIN");
      if (inside) found.emplace_back();
    } else if (inside) {
      found.back() += absl::StripAsciiWhitespace(line);
    }
  }
  return found;
}

bool ShareAnAuthority(const rpc::TlsFiles& one, const rpc::TlsFiles& other) {
  const std::vector<std::string> ones = CertificatesIn(one.authority);
  return std::ranges::find_first_of(ones, CertificatesIn(other.authority)) != ones.end();
}

mcp::OidcOptions ReadOidc(Flags& flags) {
  mcp::OidcOptions oidc = {.issuer = flags.Text("oidc-issuer"),
                           .audience = flags.Text("oidc-audience"),
                           .jwks_url = flags.Text("oidc-jwks-url")};
  if (auto given = flags.List("oidc-algorithms"); !given.empty())
    oidc.algorithms = std::move(given);
  oidc.principal_claim = flags.Text("oidc-principal-claim", oidc.principal_claim);
  const std::string grants = flags.Secret("oidc-grants");
  for (std::string_view line : absl::StrSplit(grants, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && !line.starts_with('#')) oidc.grants.emplace_back(line);
  }
  return oidc;
}

mcp::GatewayOptions ReadGateway(Flags& flags) {
  mcp::GatewayOptions gateway = {.admin_token = flags.Secret("admin-token"),
                                 .oidc = ReadOidc(flags)};
  if (flags.Choice("auth", {"tokens", "none"}) == "none") {
    gateway.authentication = mcp::Authentication::kNone;
    if (!gateway.oidc.issuer.empty()) flags.Refuse("auth", "cannot be none with --oidc-issuer");
  }
  mcp::CallerLimits& each = gateway.per_caller;
  each.calls_per_second = flags.Number("rate-limit", each.calls_per_second, 0, kManyCalls);
  each.concurrent_calls =
      flags.Number("max-calls-per-caller", each.concurrent_calls, 0, kManyCalls);
  each.request_bytes = flags.Number("max-request-bytes", each.request_bytes, 1024, 64 << 20);
  each.stream_bytes = flags.Number("max-stream-bytes", each.stream_bytes, 0, kManyBytes);
  gateway.max_calls = flags.Number("max-calls", gateway.max_calls, 1, 4096);
  return gateway;
}

FrontDoorSettings ReadFrontDoor(Flags& flags) {
  FrontDoorSettings door = {.http = ListenAddress(flags, "http-address", 7420),
                            .grpc = ListenAddress(flags, "grpc-address", 7421),
                            .tls = ReadTls(flags, "tls", "tls-client-ca"),
                            .public_url = flags.Url("public-url"),
                            .public_grpc_url = flags.Url("public-grpc-url"),
                            .allowed_hosts = flags.List("allowed-hosts"),
                            .allowed_origins = flags.List("allowed-origins"),
                            .tool_sets = flags.List("tools"),
                            .gateway = ReadGateway(flags)};
  door.max_connections = flags.Number("max-connections", door.max_connections, 1, 65536);
  return door;
}

void CheckFrontDoorIsShut(Flags& flags, const ServerSettings& settings) {
  const FrontDoorSettings& door = settings.front_door;
  if (door.gateway.authentication == mcp::Authentication::kNone) {
    for (const HostPort& address : {door.http, door.grpc, settings.status}) {
      if (address.IsLoopback()) continue;
      flags.Refuse("auth", "can be none only on loopback, and " + address.host + " is not");
    }
  }
  const InnerSettings& inner = settings.inner;
  if (door.tls && inner.tls && inner.secret.empty() && ShareAnAuthority(*door.tls, *inner.tls)) {
    flags.Refuse("inner-tls-ca",
                 "must not sign users' certificates too, or they could call the inner services");
  }
}

ingest::HostingOptions ReadHosting(Flags& flags, const std::filesystem::path& data_folder) {
  ingest::HostingOptions hosting = {
      .folder = data_folder / kMirrorsName,
      .origins = {.allowed_hosts = flags.List("allowed-git-hosts"),
                  .allowed_folders = flags.List("allowed-git-folders"),
                  .credentials_folder = flags.Text("git-credentials-dir")},
      .webhook_secrets = flags.Secret("webhook-secret")};
  hosting.poll_interval = flags.Time("poll-interval", hosting.poll_interval);
  int64_t& mirror_bytes = hosting.origins.max_mirror_bytes;
  mirror_bytes = flags.Number("max-mirror-bytes", mirror_bytes, 1, kManyBytes);
  hosting.index_workers = flags.Number("index-workers", hosting.index_workers, 1, 256);
  hosting.index_niceness = flags.Number("index-niceness", hosting.index_niceness, 0, 19);
  return hosting;
}

void ReadGraph(Flags& flags, ServerSettings& settings) {
  settings.registry.folder = settings.data_folder / kCatalogName;
  absl::Duration& retention = settings.registry.audit_retention;
  const absl::Duration day = absl::Hours(24);
  retention = day * flags.Number("audit-retention-days", retention / day, 1, 36500);
  settings.cache_bytes = flags.Number("cache-bytes", settings.cache_bytes, 1 << 20, kManyBytes);
}

absl::LogSeverity ReadLogLevel(Flags& flags) {
  const std::string level = flags.Choice("log-level", {"info", "warning", "error"});
  if (level == "info") return absl::LogSeverity::kInfo;
  return level == "warning" ? absl::LogSeverity::kWarning : absl::LogSeverity::kError;
}

}  // namespace

absl::StatusOr<ServerSettings> ReadServerSettings(const Invocation& invocation) {
  Flags flags(invocation);
  ServerSettings settings;
  ASSIGN_OR_RETURN(settings.data_folder, DataFolder(invocation));
  settings.service = flags.Choice("service", {kAllServices, kIngest, kGraph, kKnowledge, kMcp});
  settings.status = ListenAddress(flags, "status-address", 7423);
  settings.log_level = ReadLogLevel(flags);
  settings.drain_delay = flags.Time("drain-delay", settings.drain_delay);
  settings.drain_timeout = flags.Time("drain-timeout", settings.drain_timeout);
  settings.cluster = ReadClusterOptions(flags);
  if (settings.cluster && settings.service == kAllServices) {
    flags.Refuse("service", "must name one service in a cluster");
  }
  if (settings.service != kAllServices)
    settings.inner = ReadInner(flags, settings.service, settings.cluster.has_value());
  settings.allowed_document_hosts = flags.List("allowed-document-hosts");
  if (settings.Runs(kGraph)) ReadGraph(flags, settings);
  if (settings.Runs(kIngest)) settings.hosting = ReadHosting(flags, settings.data_folder);
  if (settings.Runs(kMcp)) {
    settings.front_door = ReadFrontDoor(flags);
    CheckFrontDoorIsShut(flags, settings);
  }
  RETURN_IF_ERROR(flags.status());
  return settings;
}

}  // namespace codelore::cli
