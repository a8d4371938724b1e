#include "services/mcp/gateway/gateway.h"

#include <algorithm>
#include <optional>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "grpcpp/impl/service_type.h"
#include "lib/metrics/metrics.h"
#include "lib/privacy/team.h"
#include "lib/relay/relay.h"
#include "lib/rpc/request_id.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "proto/v1/mcp.pb.h"
#include "services/mcp/gateway/audit.h"
#include "services/mcp/gateway/authenticator.h"
#include "services/mcp/gateway/cached.h"
#include "services/mcp/gateway/directory.h"
#include "services/mcp/gateway/limiter.h"
#include "services/mcp/gateway/public_methods.h"
#include "services/mcp/gateway/request_filter.h"
#include "services/mcp/gateway/turnstile.h"
#include "services/mcp/tool_runner.h"

namespace codelore::mcp {
namespace {

// A backup may take so long.
constexpr absl::Duration kLongestCall = absl::Hours(24);
constexpr absl::Duration kMaxAgeOfMiss = absl::Milliseconds(20);
// So at least 80 calls a second start for each core, however long they take.
constexpr size_t kPlacesPerCore = 8;
constexpr absl::Duration kLongestHold = absl::Milliseconds(100);

// For a refusal that comes before anything was done.
absl::Status Refuse(relay::Call& call, const char* reason, absl::Status status) {
  metrics::Counter("codelore_gateway_refusals_total", "Calls that the gateway did not pass on.",
                   {{"reason", reason}})
      .Add();
  if (absl::IsUnavailable(status) || absl::IsResourceExhausted(status)) {
    call.AddTrailer("retry-after", "1");
    call.AddTrailer("grpc-retry-pushback-ms", "1000");
  }
  return status;
}

absl::Status CheckSize(std::string_view what, int64_t bytes, int64_t limit) {
  if (limit == 0 || bytes <= limit) return absl::OkStatus();
  return absl::OutOfRangeError(absl::StrCat(what, " may have at most ", limit, " bytes"));
}

absl::Status CheckNeeds(const PublicMethod& method, const RequestFilter& filter) {
  const Needs needs = method.policy.needs;
  if (filter.repository() == privacy::kTeam && method.backend == Backend::kGraph &&
      needs == Needs::kWrite) {
    return absl::InvalidArgumentError("\"team\" stands for the team's knowledge, and has no code");
  }
  if (needs == Needs::kAdminEverywhere && filter.rights().everywhere() != v1::ACCESS_ADMIN) {
    return absl::PermissionDeniedError("this call needs admin access to the whole server");
  }
  if (filter.repository().empty() || needs < Needs::kWrite) return absl::OkStatus();
  return rpc::CheckAccess(filter.rights(), filter.repository(),
                          needs == Needs::kWrite ? v1::ACCESS_WRITE : v1::ACCESS_ADMIN);
}

bool ChangesCatalog(const PublicMethod& method) {
  const std::string_view name = method.method->name();
  return name == "RevokeToken" || name == "AddRepository" || name == "RemoveRepository";
}

absl::Status RunTool(relay::Call& call, ToolRunner& tools, Audit* audit) {
  v1::CallToolRequest request;
  if (!request.ParseFromString(call.request())) return absl::InternalError("a damaged request");
  ASSIGN_OR_RETURN(const v1::CallToolResponse response, tools.Run(request, call.scope()));
  std::string bytes = response.SerializeAsString();
  if (audit != nullptr) audit->SeeResponse(bytes);
  return call.Reply(std::move(bytes));
}

class RelayingGateway final : public Gateway {
 public:
  RelayingGateway(GatewayChannels channels, const GatewayOptions& options,
                  std::unique_ptr<Authenticator> authenticator)
      : channels_(std::move(channels)),
        has_catalog_(options.authentication != Authentication::kLocalOwner),
        limits_(options.per_caller),
        authenticator_(std::move(authenticator)),
        limiter_(options.max_calls, options.per_caller) {
    std::vector<const relay::Method*> offered;
    for (PublicMethod& method : PublicMethods()) {
      offered.push_back(method.method);
      methods_.emplace(offered.back(), std::move(method));
    }
    services_ = relay::MakeServices(offered, [this](relay::Call& call) { return Admit(call); });
  }

  std::vector<grpc::Service*> services() override {
    std::vector<grpc::Service*> services;
    services.reserve(services_.size());
    for (const auto& service : services_) services.push_back(service.get());
    return services;
  }

  std::vector<std::string> service_names() const override {
    std::vector<std::string> names;
    for (const auto& [method, unused] : methods_) {
      const std::string_view name = method->service()->full_name();
      if (std::ranges::count(names, name) == 0) names.emplace_back(name);
    }
    return names;
  }

  absl::StatusOr<std::string> Authenticate(std::string_view authorization) override {
    ASSIGN_OR_RETURN(Identity identity, authenticator_->Identify(authorization));
    return std::move(identity.principal);
  }

 private:
  // All that is decided before the request is read.
  absl::Status Admit(relay::Call& call) {
    const PublicMethod& method = methods_.at(&call.method());
    if (absl::Status entered = limiter_.EnterServer(); !entered.ok()) {
      return Refuse(call, "overload", std::move(entered));
    }
    const absl::Cleanup leave_server = [this] { limiter_.LeaveServer(); };

    const absl::StatusOr<Identity> identity =
        method.policy.needs == Needs::kNothing
            ? Identity()
            : authenticator_->Identify(call.Metadata("authorization"));
    if (!identity.ok()) {
      const bool is_wrong = absl::IsUnauthenticated(identity.status());
      return Refuse(call, is_wrong ? "credential" : "unreachable", identity.status());
    }
    if (absl::Status entered = limiter_.EnterAs(identity->principal); !entered.ok()) {
      return Refuse(call, "caller_limit", std::move(entered));
    }
    const absl::Cleanup leave = [&] { limiter_.LeaveAs(identity->principal); };

    const Turnstile::Ticket ticket = turnstile_.Enter();
    const absl::Cleanup leave_turnstile = [&] { turnstile_.Leave(ticket); };
    return has_catalog_ ? Receive(call, method, *identity) : ServeOwner(call, method);
  }

  absl::Status Receive(relay::Call& call, const PublicMethod& method, const Identity& identity) {
    const int64_t bytes = call.request().size();
    const absl::Status size = CheckSize("a request", bytes, limits_.request_bytes);
    if (!size.ok()) return Refuse(call, "size", size);
    if (absl::Status entered = limiter_.EnterWith(bytes); !entered.ok()) {
      return Refuse(call, "overload", std::move(entered));
    }
    const absl::Cleanup leave = [&] { limiter_.LeaveWith(bytes); };

    ASSIGN_OR_RETURN(auto request, ParseRequest(*method.request, call.request()));
    const auto directory = DirectoryFor(identity, RepositoryNamedIn(*request));
    if (!directory.ok()) return Refuse(call, "unreachable", directory.status());
    return Serve(call, method, std::move(request), identity, **directory);
  }

  // A repository that is not in it may just have been added through another front door. One that
  // the caller may not read is looked for alike, so that the time taken does not tell them apart.
  Cached<Directory>::Result DirectoryFor(const Identity& identity, std::string_view name) {
    const auto read = [this](absl::Duration timeout) {
      return Directory::Read(channels_.graph, timeout);
    };
    ASSIGN_OR_RETURN(auto directory, directory_.Get(read));
    if (name.empty() ||
        !directory->ReadableId(directory->RightsOf(identity), name, /*exactly=*/true).empty()) {
      return directory;
    }
    return directory_.Get(read, kMaxAgeOfMiss);
  }

  absl::Status ServeOwner(relay::Call& call, const PublicMethod& method) {
    RequestFilter filter(rpc::OwnerContext().rights(), /*directory=*/nullptr);
    if (method.request == &v1::WhoAmIRequest::default_instance()) {
      v1::WhoAmIResponse owner;
      owner.set_principal(filter.rights().principal());
      owner.set_everywhere(filter.rights().everywhere());
      return call.Reply(owner.SerializeAsString());
    }
    RETURN_IF_ERROR(Filter(method, filter, call.request()));
    return Forward(call, method, filter, /*audit=*/nullptr);
  }

  absl::Status Serve(relay::Call& call, const PublicMethod& method,
                     std::unique_ptr<google::protobuf::Message> request, const Identity& identity,
                     const Directory& directory) {
    // What cannot be undone takes no abbreviation.
    const bool destroys =
        method.policy.needs == Needs::kAdmin && method.policy.audited == Audited::kAlways;
    RequestFilter filter(directory.RightsOf(identity), &directory, /*exact_names=*/destroys);
    absl::Status allowed = filter.Apply(*request);
    if (allowed.ok()) allowed = CheckNeeds(method, filter);

    v1::AuditEntry entry;
    entry.set_principal(identity.principal);
    entry.set_credential(identity.credential);
    entry.set_repository(filter.repository());
    if (method.policy.needs == Needs::kWrite && allowed.ok() && filter.repository().empty()) {
      entry.set_repository(directory.OnlyReadable(filter.rights()));
    }
    const std::string_view request_id = call.Metadata(rpc::kRequestIdKey);
    if (rpc::IsRequestId(request_id)) entry.set_request_id(request_id);
    std::optional<Audit> audit =
        Audit::For(method, *request, std::move(entry), directory, channels_.graph);
    if (!allowed.ok()) {
      if (audit.has_value()) audit->End(allowed);
      return Refuse(call, "rights", std::move(allowed));
    }
    call.request() = request->SerializeAsString();
    request.reset();
    if (!audit.has_value()) return Forward(call, method, filter, /*audit=*/nullptr);

    if (absl::Status begun = audit->Begin(call.scope()); !begun.ok()) {
      return Refuse(call, "audit", std::move(begun));
    }
    absl::Status outcome = Forward(call, method, filter, &*audit);
    if (ChangesCatalog(method)) ++catalog_changes;
    audit->End(outcome);
    return outcome;
  }

  absl::Status Filter(const PublicMethod& method, RequestFilter& filter, std::string& bytes) const {
    RETURN_IF_ERROR(CheckSize("a request", bytes.size(), limits_.request_bytes));
    ASSIGN_OR_RETURN(const auto request, ParseRequest(*method.request, bytes));
    RETURN_IF_ERROR(filter.Apply(*request));
    bytes = request->SerializeAsString();
    return CheckNeeds(method, filter);
  }

  absl::Status Forward(relay::Call& call, const PublicMethod& method, RequestFilter& filter,
                       Audit* audit) const {
    if (channels_.tools != nullptr && method.request == &v1::CallToolRequest::default_instance()) {
      return RunTool(call, *channels_.tools, audit);
    }
    int64_t stream_bytes = call.request().size();
    relay::ForwardOptions options = {.timeout = kLongestCall};
    options.on_later_request = [&](std::string& bytes) {
      RETURN_IF_ERROR(Filter(method, filter, bytes));
      stream_bytes += bytes.size();
      return CheckSize("a stream", stream_bytes, limits_.stream_bytes);
    };
    if (audit != nullptr && !method.method->server_streaming()) {
      options.on_response = [audit](const std::string& bytes) {
        audit->SeeResponse(bytes);
        return absl::OkStatus();
      };
    }
    return call.Forward(ChannelOf(method.backend), options);
  }

  const std::shared_ptr<grpc::Channel>& ChannelOf(Backend backend) const {
    if (backend == Backend::kMcp) return channels_.mcp;
    if (backend == Backend::kIngest) return channels_.ingest;
    return backend == Backend::kGraph ? channels_.graph : channels_.knowledge;
  }

  const GatewayChannels channels_;
  const bool has_catalog_;
  const CallerLimits limits_;
  const std::unique_ptr<Authenticator> authenticator_;
  Limiter limiter_;
  Turnstile turnstile_{kPlacesPerCore * std::max(2U, std::thread::hardware_concurrency()),
                       kLongestHold};
  Cached<Directory> directory_;
  absl::flat_hash_map<const relay::Method*, PublicMethod> methods_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Gateway>> Gateway::Create(GatewayChannels channels,
                                                         const GatewayOptions& options) {
  const CallerLimits& limits = options.per_caller;
  if (std::min<int64_t>({options.max_calls, limits.calls_per_second, limits.concurrent_calls,
                         limits.request_bytes, limits.stream_bytes}) < 0) {
    return absl::InvalidArgumentError("a limit cannot be negative");
  }
  ASSIGN_OR_RETURN(auto authenticator, Authenticator::Create(options, channels.graph));
  return std::make_unique<RelayingGateway>(std::move(channels), options, std::move(authenticator));
}

}  // namespace codelore::mcp
