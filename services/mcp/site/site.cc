#include "services/mcp/site/site.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/encoding/utf8.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/repositories.pb.h"
#include "services/mcp/json/message_json.h"
#include "services/mcp/rest/rest_api.h"
#include "services/mcp/site/caller.h"
#include "services/mcp/site/dashboard.h"
#include "services/mcp/transport/streamable_http.h"

namespace codelore::web {
namespace {

using mcp::Json;

absl::Status CheckPublicUrl(std::string_view url) {
  std::string_view rest = url;
  const bool has_scheme =
      absl::ConsumePrefix(&rest, "https://") || absl::ConsumePrefix(&rest, "http://");
  if (url.empty() ||
      (has_scheme && !rest.empty() && std::ranges::all_of(url, absl::ascii_isgraph) &&
       url.find_first_of("\"\\?#@") == std::string_view::npos)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the public URL must be like https://codelore.example.com, not ", mcp::Quoted(url)));
}

// The sender's signature is its credential, and the ingest service checks it.
Response ReceiveWebhook(const SiteOptions& site, const Request& request) {
  if (request.method != "POST") return WrongMethod("POST");
  v1::ReceiveWebhookRequest event;
  for (const auto& [name, value] : request.headers) {
    if (name != "authorization") event.mutable_headers()->emplace(name, ToValidUtf8(value));
  }
  event.set_body(request.body);
  v1::ReceiveWebhookResponse outcome;
  const Caller caller(site, request);
  const absl::Status status = caller.Call("RepositoryService.ReceiveWebhook", event, outcome);
  if (absl::IsUnauthenticated(status)) return ErrorResponse(status);  // No token would help.
  if (!status.ok()) return caller.Refuse(status);
  return JsonResponse(mcp::DumpJson(mcp::MessageToJson(outcome)), outcome.queued() ? 202 : 200);
}

// RFC 9728. `resource` is "" or "/mcp".
Json ResourceMetadata(const Caller& caller, std::string_view resource) {
  Json metadata;
  metadata["resource"] = absl::StrCat(caller.base_url(), resource);
  metadata["resource_name"] = "Codelore";
  metadata["authorization_servers"].push_back(caller.site().oidc_issuer);
  metadata["bearer_methods_supported"].push_back("header");
  return metadata;
}

Json AddressesAsJson(const Addresses& addresses) {
  Json object;
  object["httpPort"] = addresses.http_port;
  object["grpcPort"] = addresses.grpc_port;
  if (!addresses.grpc_url.empty()) object["grpcUrl"] = addresses.grpc_url;
  return object;
}

Response ServeDocument(const Request& request, const Json& document) {
  return request.method == "GET" ? JsonResponse(mcp::DumpJson(document)) : WrongMethod("GET");
}

struct Site {
  Response Serve(const Request& request) const {
    std::string_view path = request.path;
    if (path == "/mcp") return agents(request);
    if (path.starts_with(kApiPrefix)) return api(request);
    if (options.worktree == nullptr && (path == "/webhooks/github" || path == "/webhooks/gitlab")) {
      return ReceiveWebhook(options, request);
    }
    if (path == "/.well-known/codelore" && options.addresses != nullptr) {
      return ServeDocument(request, AddressesAsJson(options.addresses()));
    }
    if (!options.oidc_issuer.empty() && absl::ConsumePrefix(&path, kResourceMetadataPath) &&
        (path.empty() || path == "/mcp")) {
      return ServeDocument(request, ResourceMetadata(Caller(options, request), path));
    }
    return ServeDashboard(options, request);
  }

  const SiteOptions options;
  Handler agents;
  Handler api;
};

}  // namespace

absl::StatusOr<Handler> MakeSite(SiteOptions options) {
  RETURN_IF_ERROR(CheckPublicUrl(options.public_url));
  const auto site = std::make_shared<Site>(std::move(options));
  ASSIGN_OR_RETURN(site->agents, MakeMcpEndpoint(site->options));
  ASSIGN_OR_RETURN(site->api, MakeRestApi(site->options));
  return [site](const Request& request) { return site->Serve(request); };
}

}  // namespace codelore::web
