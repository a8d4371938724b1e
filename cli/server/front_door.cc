#include "cli/server/front_door.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <string>
#include <utility>

#include "absl/time/clock.h"
#include "cli/host/data_folder.h"
#include "cli/host/process.pb.h"
#include "cli/host/process_service.h"
#include "grpcpp/impl/service_type.h"
#include "lib/backup/services.h"
#include "lib/logging/logging.h"
#include "lib/rpc/server.h"
#include "lib/status/macros.h"
#include "services/mcp/ci/ci_service.h"
#include "services/mcp/gateway/admin_token.h"
#include "services/mcp/gateway/gateway.h"
#include "services/mcp/http/server.h"
#include "services/mcp/mcp_service.h"
#include "services/mcp/site/site.h"

namespace codelore::cli {
namespace {

// gRPC reads a request before the gateway sees its token, so strangers could fill the memory.
constexpr size_t kMaxBufferedBytes = 512 << 20;

// A browser loads the dashboard's files side by side, and they are no calls.
constexpr int kFewestHttpRequests = 64;

// Beyond the calls that the gateway lets in, some are being refused.
int MaxHandlers(const FrontDoorSettings& settings) { return settings.gateway.max_calls + 256; }

// "https://example.com:7420" of "https://example.com:7420/codelore".
std::string OriginOf(const std::string& url) {
  return url.substr(0, url.find('/', url.find("://") + 3));
}

std::string HostOf(const std::string& url) {
  const std::string host = OriginOf(url).substr(url.find("://") + 3);
  return host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
}

web::ServerOptions HttpOptions(const FrontDoorSettings& settings, web::Handler handler) {
  const rpc::TlsFiles tls = settings.tls.value_or(rpc::TlsFiles());
  web::ServerOptions options = {.handler = std::move(handler),
                                .host = settings.http.host,
                                .port = settings.http.port,
                                .certificate_file = tls.certificate,
                                .key_file = tls.key,
                                .client_ca_file = tls.authority,
                                .allowed_hosts = settings.allowed_hosts,
                                .allowed_origins = settings.allowed_origins,
                                .max_connections = settings.max_connections};
  // Refusing here saves a call to the gateway.
  options.max_requests = std::max(settings.gateway.max_calls, kFewestHttpRequests);
  if (const int64_t bytes = settings.gateway.per_caller.request_bytes; bytes > 0) {
    options.max_body_bytes = bytes;
  }
  if (settings.public_url.empty()) return options;
  options.allowed_origins.push_back(OriginOf(settings.public_url));
  if (settings.http.IsLoopback() || !options.allowed_hosts.empty()) {
    options.allowed_hosts.push_back(HostOf(settings.public_url));
  }
  return options;
}

class Door final : public FrontDoor {
 public:
  ~Door() override { Drain(absl::Now()); }

  absl::Status StartTools(const Peers& peers, bool in_cluster) {
    channels_ = {
        .ingest = peers.Of(kIngest), .graph = peers.Of(kGraph), .knowledge = peers.Of(kKnowledge)};
    tools_ = mcp::MakeServerMcpService(channels_.ingest, channels_.graph, channels_.knowledge);
    ci_ = mcp::MakeServerCiService(channels_.ingest, channels_.graph);
    // In the order of kBackedUpNames.
    const std::vector<backup::Source> sources = {{kCatalogName, channels_.graph},
                                                 {kKnowledgeName, channels_.knowledge},
                                                 {kStoreName, channels_.graph}};
    backup_ = backup::MakeBackupService(in_cluster ? std::vector<backup::Source>() : sources);
    ASSIGN_OR_RETURN(
        tool_server_,
        rpc::Server::Start({.services = {tools_.service.get(), ci_.get(), backup_.get()}}));
    channels_.mcp = tool_server_->InProcessChannel();
    channels_.tools = tools_.runner;
    return absl::OkStatus();
  }

  absl::Status StartGateway(const FrontDoorSettings& settings, const FolderLock& lock) {
    mcp::GatewayOptions options = settings.gateway;
    if (options.authentication == mcp::Authentication::kTokens && options.admin_token.empty()) {
      const std::filesystem::path file = lock.folder() / kAdminTokenName;
      ASSIGN_OR_RETURN(options.admin_token, mcp::ReadOrCreateAdminToken(file));
      logging::Write(absl::LogSeverity::kInfo, "the admin token is in a file",
                     {{"path", file.native()}});
    }
    ASSIGN_OR_RETURN(gateway_, mcp::Gateway::Create(channels_, options));
    ASSIGN_OR_RETURN(public_server_, rpc::Server::Start({.services = gateway_->services(),
                                                         .health_names = gateway_->service_names(),
                                                         .address = settings.grpc.ToString(),
                                                         .tls = settings.tls,
                                                         .max_handlers = MaxHandlers(settings),
                                                         .max_buffered_bytes = kMaxBufferedBytes,
                                                         .name = "gateway"}));
    return absl::OkStatus();
  }

  absl::Status StartHttp(const FrontDoorSettings& settings, const Peers& peers) {
    web::SiteOptions site;
    site.with_gateway = [channel = public_server_->InProcessChannel()](web::ChannelWork work) {
      return work(channel);
    };
    site.authenticate = [this](std::string_view header) { return gateway_->Authenticate(header); };
    site.health = [&peers] {
      auto health = peers.Health();
      health[kMcp] = absl::OkStatus();
      return health;
    };
    site.addresses = [this, grpc_url = settings.public_grpc_url] {
      return web::Addresses{
          .http_port = http_port_, .grpc_port = grpc_port(), .grpc_url = grpc_url};
    };
    site.public_url = settings.public_url;
    site.oidc_issuer = settings.gateway.oidc.issuer;
    site.tool_sets = settings.tool_sets;
    ASSIGN_OR_RETURN(web::Handler handler, web::MakeSite(std::move(site)));
    ASSIGN_OR_RETURN(http_server_, web::Server::Start(HttpOptions(settings, std::move(handler))));
    http_port_ = http_server_->port();
    return absl::OkStatus();
  }

  // Whoever can open the socket could read the databases too.
  absl::Status StartOwnersSocket(const FolderLock& lock) {
    ASSIGN_OR_RETURN(socket_, lock.PrepareSocketPath());
    ASSIGN_OR_RETURN(
        owners_gateway_,
        mcp::Gateway::Create(channels_, {.authentication = mcp::Authentication::kNone}));
    process_ = MakeProcessService([this, &lock] { return DescribeProcess(lock.folder(), socket_); },
                                  /*stop=*/nullptr);
    rpc::ServerOptions options = {
        .services = owners_gateway_->services(), .address = "unix:" + socket_, .name = "gateway"};
    options.services.push_back(process_.get());
    ASSIGN_OR_RETURN(owners_server_, rpc::Server::Start(options));
    chmod(socket_.c_str(), S_IRUSR | S_IWUSR);
    return absl::OkStatus();
  }

  int http_port() const override { return http_port_; }
  int grpc_port() const override { return public_server_->port(); }
  void SetServing(bool serving) override { public_server_->SetServing(serving); }

  void Drain(absl::Time deadline) override {
    if (http_server_ != nullptr) http_server_->Drain(deadline - absl::Now());
    http_server_.reset();
    for (rpc::Server* server : {public_server_.get(), owners_server_.get(), tool_server_.get()}) {
      if (server != nullptr) server->Shutdown(deadline - absl::Now());
    }
    if (!socket_.empty()) unlink(socket_.c_str());
  }

 private:
  // Destroyed in the opposite order, so each ends before what it uses.
  mcp::ServerTools tools_;
  std::unique_ptr<grpc::Service> ci_;
  std::unique_ptr<grpc::Service> backup_;
  std::unique_ptr<rpc::Server> tool_server_;
  mcp::GatewayChannels channels_;
  std::unique_ptr<mcp::Gateway> gateway_;
  std::unique_ptr<rpc::Server> public_server_;
  std::atomic<int> http_port_ = 0;
  std::unique_ptr<web::Server> http_server_;
  std::string socket_;
  std::unique_ptr<mcp::Gateway> owners_gateway_;
  std::unique_ptr<grpc::Service> process_;
  std::unique_ptr<rpc::Server> owners_server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<FrontDoor>> FrontDoor::Start(const ServerSettings& settings,
                                                            const FolderLock& lock,
                                                            const Peers& peers) {
  auto door = std::make_unique<Door>();
  RETURN_IF_ERROR(door->StartTools(peers, settings.cluster.has_value()));
  RETURN_IF_ERROR(door->StartGateway(settings.front_door, lock));
  RETURN_IF_ERROR(door->StartHttp(settings.front_door, peers));
  if (const absl::Status started = door->StartOwnersSocket(lock); !started.ok()) {
    logging::Write(absl::LogSeverity::kWarning, "commands on this machine need --server",
                   {{"cause", started.message()}});
  }
  return door;
}

}  // namespace codelore::cli
