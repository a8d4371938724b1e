#include "services/mcp/rest/rest_api.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/call_once.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/message_json.h"
#include "services/mcp/rest/message_input.h"
#include "services/mcp/rest/openapi.h"
#include "services/mcp/rest/rest_call.h"
#include "services/mcp/version.h"

namespace codelore::web {
namespace {

using mcp::Json;

absl::StatusOr<Json> InputOf(const Request& request) {
  Json input = Json::object();
  if (!request.body.empty()) {
    ASSIGN_OR_RETURN(input, mcp::ParseJson(request.body));
    if (!input.is_object()) {
      return absl::InvalidArgumentError("the body must be an object, not " + mcp::Sketch(input));
    }
  }
  RETURN_IF_ERROR(AddQuery(request.query, input));
  return input;
}

absl::StatusOr<Response> Run(const Caller& caller, const Operation& operation,
                             const Request& request) {
  ASSIGN_OR_RETURN(Json input, InputOf(request));
  RestCall call(caller, operation);
  RETURN_IF_ERROR(call.Read(std::move(input)));
  const absl::Status status =
      operation.route.run != nullptr ? operation.route.run(call) : call.Forward();
  if (absl::IsUnimplemented(status) && caller.site().worktree != nullptr) {
    return absl::UnimplementedError("only a team server has this route");
  }
  RETURN_IF_ERROR(status);
  Response response = JsonResponse(mcp::MessageToJsonText(call.response()));
  response.headers = call.headers();
  return response;
}

Response Health(const SiteOptions& site) {
  Json health;
  health["mode"] = site.worktree != nullptr ? "local" : "server";
  health["version"] = mcp::kVersion;
  Json& services = health["services"] = Json::array();
  for (const auto& [name, status] : site.health()) {
    services.push_back({{"name", name}, {"healthy", status.ok()}, {"message", status.message()}});
  }
  return JsonResponse(mcp::DumpJson(health));
}

class RestApi {
 public:
  RestApi(const SiteOptions& site, std::vector<Operation> operations)
      : site_(site), operations_(std::move(operations)) {}

  Response Serve(const Request& request) {
    const std::string_view path = std::string_view(request.path).substr(kApiPrefix.size());
    const bool is_get = request.method == "GET";
    if (path == "/openapi.json") return is_get ? JsonResponse(Description()) : WrongMethod("GET");
    const Caller caller(site_, request);
    if (const auto principal = caller.Authenticate(); !principal.ok()) {
      return caller.Refuse(principal.status());
    }
    if (path == "/health") return is_get ? Health(site_) : WrongMethod("GET");

    std::vector<std::string_view> other_methods;
    for (const Operation& operation : operations_) {
      const std::string_view address = operation.route.address;
      const std::string_view method = address.substr(0, address.find(' '));
      if (address.substr(method.size() + 1) != path) continue;
      other_methods.push_back(method);
      if (method != request.method) continue;
      if (!request.body.empty() && !HasJsonBody(request)) return NotJson();
      absl::StatusOr<Response> response = Run(caller, operation, request);
      return response.ok() ? *std::move(response) : caller.Refuse(response.status());
    }
    if (!other_methods.empty()) return WrongMethod(absl::StrJoin(other_methods, ", "));
    return ErrorResponse(absl::NotFoundError(absl::StrCat(
        "there is no route ", mcp::Quoted(request.path), "; see ", kApiPrefix, "/openapi.json")));
  }

 private:
  const std::string& Description() {
    absl::call_once(described_, [this] { description_ = DescribeApi(operations_); });
    return description_;
  }

  const SiteOptions& site_;
  const std::vector<Operation> operations_;
  absl::once_flag described_;
  std::string description_;
};

}  // namespace

absl::StatusOr<Handler> MakeRestApi(const SiteOptions& site) {
  ASSIGN_OR_RETURN(std::vector<Operation> operations, AllOperations());
  return [api = std::make_shared<RestApi>(site, std::move(operations))](const Request& request) {
    return api->Serve(request);
  };
}

}  // namespace codelore::web
