// JSON as the front door reads and writes it. Code that looks into a value also includes
// nlohmann/json.hpp.
#ifndef CODELORE_SERVICES_MCP_JSON_JSON_H_
#define CODELORE_SERVICES_MCP_JSON_JSON_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "nlohmann/json_fwd.hpp"

namespace codelore::mcp {

using Json = nlohmann::ordered_json;

// INVALID_ARGUMENT says where the syntax is wrong; RESOURCE_EXHAUSTED names the limit of
// json_scanner.h that the text passes.
absl::StatusOr<Json> ParseJson(std::string_view text);

// Valid UTF-8, on one line unless `indent` is given.
std::string DumpJson(const Json& value, int indent = -1);

// A string in double quotes, cut if long: the form in which messages repeat what a caller sent.
std::string Quoted(std::string_view text);

// A short account of a value for such a message, such as `"ten"`, `2.5` or `an array`.
std::string Sketch(const Json& value);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_JSON_JSON_H_
