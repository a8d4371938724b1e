#include "services/mcp/tools/tool.h"

#include <string>
#include <utility>

#include "nlohmann/json.hpp"
#include "services/mcp/render/pager.h"

namespace codelore::mcp {
namespace {

Json SchemaOf(const Parameter& parameter) {
  Json schema;
  switch (parameter.type) {
    case ParameterType::kString:
      schema["type"] = "string";
      if (!parameter.choices.empty()) schema["enum"] = parameter.choices;
      break;
    case ParameterType::kInteger:
      schema["type"] = "integer";
      schema["minimum"] = parameter.minimum;
      if (parameter.maximum != INT32_MAX) schema["maximum"] = parameter.maximum;
      break;
    case ParameterType::kBoolean:
      schema["type"] = "boolean";
      break;
    case ParameterType::kStrings:
      schema["type"] = "array";
      schema["items"]["type"] = "string";
      break;
  }
  if (!parameter.description.empty()) schema["description"] = parameter.description;
  return schema;
}

Json InputSchemaOf(const Tool& tool) {
  Json schema;
  schema["type"] = "object";
  Json required = Json::array();
  for (const Parameter& parameter : AllParameters(tool)) {
    if (parameter.hidden) continue;
    schema["properties"][std::string(parameter.name)] = SchemaOf(parameter);
    if (parameter.required) required.push_back(parameter.name);
  }
  if (!required.empty()) schema["required"] = std::move(required);
  return schema;
}

}  // namespace

std::vector<Parameter> AllParameters(const Tool& tool) {
  std::vector<Parameter> parameters = tool.parameters;
  parameters.insert(
      parameters.end(),
      {
          {.name = "repo", .description = "Another project's name or path"},
          {.name = "rev", .description = "Git revision or mark"},
          {.name = "at", .description = "Time: ISO 8601 or \"2 days ago\""},
          {.name = "knownAt", .description = "As indexed at this time", .aliases = {"known_at"}},
          {.name = "max_tokens",
           .type = ParameterType::kInteger,
           .description = "Default: 2000",
           .minimum = kMinTokens,
           .aliases = {"maxTokens"}},
          {.name = "cursor", .description = "From a cut answer; repeat the other arguments"},
      });
  return parameters;
}

Json Describe(const Tool& tool) {
  Json entry;
  entry["name"] = tool.name;
  entry["title"] = tool.title;
  entry["description"] = tool.description;
  entry["inputSchema"] = InputSchemaOf(tool);
  Json& annotations = entry["annotations"];
  annotations["readOnlyHint"] = tool.read_only;
  annotations["destructiveHint"] = false;
  annotations["idempotentHint"] = true;
  annotations["openWorldHint"] = false;
  return entry;
}

}  // namespace codelore::mcp
