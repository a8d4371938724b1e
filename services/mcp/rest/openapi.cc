#include "services/mcp/rest/openapi.h"

#include <map>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"
#include "services/mcp/rest/openapi_frame.h"
#include "services/mcp/rest/schemas.h"

namespace codelore::web {
namespace {

using google::protobuf::FieldDescriptor;
using mcp::Json;

Json RevisionSchema(std::string_view parameter) {
  const std::map<std::string_view, std::string_view> descriptions = {
      {"rev",
       "A git revision or a mark. Default: the working tree, or on a server the default "
       "branch."},
      {"toRev", "In place of toSnapshot: a git revision or a mark. Default: the present."},
      {"fromRev", "In place of fromSnapshot: a git revision or a mark. Default: HEAD."},
      {"baseRev", "In place of baseSnapshot: a revision, whose merge base with HEAD is taken."},
      {"at", "The state at that moment (valid time)."},
      {"knownAt", "What Codelore would have answered then (system time)."},
  };
  Json schema;
  if (parameter == "at" || parameter == "knownAt") {
    schema["$ref"] = "#/components/schemas/Time";
  } else {
    schema["type"] = "string";
  }
  schema["description"] = descriptions.at(parameter);
  return schema;
}

Json InputSchema(const Operation& operation, Schemas& schemas) {
  Json properties = Json::object();
  for (const FieldDescriptor* field : operation.fields) {
    properties[field->json_name()] = schemas.OfField(*field, Flow::kInput);
  }
  for (const std::string_view name : operation.revision_parameters) {
    properties[name] = RevisionSchema(name);
  }
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

// One parameter for each scalar or list, with dots between the names of those around it.
void AddParameters(const Json& object, const std::string& prefix, const Json& components,
                   Json& parameters) {
  for (const auto& [name, property] : object.at("properties").items()) {
    const std::string reference = property.value("$ref", "");
    const auto target = components.find(reference.substr(reference.rfind('/') + 1));
    if (target != components.end() && target->contains("properties")) {
      AddParameters(*target, absl::StrCat(prefix, name, "."), components, parameters);
      continue;
    }
    Json parameter = {{"name", prefix + name}, {"in", "query"}, {"schema", property}};
    if (property.contains("description")) parameter["description"] = property["description"];
    parameter["schema"].erase("description");
    parameters.push_back(std::move(parameter));
  }
}

Json Content(Json schema) { return {{"application/json", {{"schema", std::move(schema)}}}}; }

Json Describe(const Operation& operation, Schemas& schemas, const Json& components) {
  const Route& route = operation.route;
  Json entry = {{"operationId", route.operation_id}, {"summary", route.summary}};
  if (std::string comment = schemas.CommentOn(*operation.method); !comment.empty()) {
    entry["description"] = std::move(comment);
  }
  entry["x-rpc"] = operation.method->full_name();
  entry["parameters"].push_back({{"$ref", "#/components/parameters/repo"}});

  const Json input = InputSchema(operation, schemas);
  if (route.address.starts_with("GET ")) {
    AddParameters(input, /*prefix=*/"", components, entry["parameters"]);
  } else {
    std::string name = absl::StrCat(route.operation_id, "Request");
    name[0] = absl::ascii_toupper(name[0]);
    entry["requestBody"]["content"] = Content(schemas.Define(name, input));
  }

  Json answer = {{"description", "The answer"}};
  if (!operation.revision_parameters.empty()) {
    answer["headers"]["Codelore-Snapshot"]["$ref"] = "#/components/headers/Snapshot";
    answer["headers"]["Codelore-Revision"]["$ref"] = "#/components/headers/Revision";
  }
  answer["content"] = Content(schemas.OfMessage(*operation.method->output_type(), Flow::kOutput));
  entry["responses"]["200"] = std::move(answer);
  entry["responses"]["default"]["$ref"] = "#/components/responses/Failure";
  return entry;
}

}  // namespace

std::string DescribeApi(const std::vector<Operation>& operations) {
  Json document = mcp::ParseJson(OpenapiFrame()).value();
  Json& components = document["components"]["schemas"];
  Schemas schemas(components);
  for (const Operation& operation : operations) {
    const std::pair<std::string, std::string> address =
        absl::StrSplit(operation.route.address, ' ');
    document["paths"][address.second][absl::AsciiStrToLower(address.first)] =
        Describe(operation, schemas, components);
  }
  return mcp::DumpJson(document, /*indent=*/2) + "\n";
}

}  // namespace codelore::web
