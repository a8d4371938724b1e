// All that an operator decides about one process of a server. docs/server.md gives the flags.
#ifndef CODELORE_CLI_SERVER_SETTINGS_H_
#define CODELORE_CLI_SERVER_SETTINGS_H_

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/base/log_severity.h"
#include "absl/time/time.h"
#include "cli/server/cluster/cluster.h"
#include "cli/server/host_port.h"
#include "lib/rpc/tls.h"
#include "services/graph/registry/registry.h"
#include "services/ingest/hosting/options.h"
#include "services/mcp/gateway/options.h"

namespace codelore::cli {

inline constexpr const char* kAllServices = "all";
inline constexpr const char* kKnowledge = "knowledge";
inline constexpr const char* kGraph = "graph";
inline constexpr const char* kIngest = "ingest";
inline constexpr const char* kMcp = "mcp";

// How separate services reach and recognise each other.
struct InnerSettings {
  HostPort address;
  // "HOST:PORT", for exactly the services that this process calls and does not run. Only in a
  // cluster has one several.
  std::map<std::string, std::vector<std::string>> peers;
  std::string secret;
  std::optional<rpc::TlsFiles> tls;
};

struct FrontDoorSettings {
  HostPort http;
  HostPort grpc;
  std::optional<rpc::TlsFiles> tls;
  std::string public_url;
  std::string public_grpc_url;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  std::vector<std::string> tool_sets;
  size_t max_connections = 4096;
  // With tokens and no admin token, the one in the data folder counts.
  mcp::GatewayOptions gateway;
};

struct ServerSettings {
  bool Runs(std::string_view name) const { return service == kAllServices || service == name; }

  std::string service = kAllServices;
  std::filesystem::path data_folder;
  HostPort status;
  absl::LogSeverity log_level = absl::LogSeverity::kInfo;
  absl::Duration drain_delay = absl::ZeroDuration();
  absl::Duration drain_timeout = absl::Seconds(25);

  std::optional<ClusterOptions> cluster;
  InnerSettings inner;
  FrontDoorSettings front_door;
  ingest::HostingOptions hosting;
  graph::RegistryOptions registry;
  size_t cache_bytes = 512 << 20;
  std::vector<std::string> allowed_document_hosts;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SERVER_SETTINGS_H_
