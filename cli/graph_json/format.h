// The JSON form of a code graph:
//
//   {"format": 1, "revision": "...", "nodes": [...], "edges": [...]}
//
// docs/cli.md lists the properties of nodes and edges.
#ifndef CODELORE_CLI_GRAPH_JSON_FORMAT_H_
#define CODELORE_CLI_GRAPH_JSON_FORMAT_H_

#include <string>
#include <vector>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/generated_enum_reflection.h"
#include "services/mcp/json/message_json.h"

namespace codelore::cli {

inline constexpr int kGraphFormat = 1;

// How the values of an enum without gaps are spelt, by their number.
template <typename Enum>
const std::vector<std::string>& Spellings() {
  static const auto* const spellings = [] {
    const auto& type = *google::protobuf::GetEnumDescriptor<Enum>();
    auto* names = new std::vector<std::string>;
    for (int i = 0; i < type.value_count(); ++i) names->push_back(mcp::PublicName(*type.value(i)));
    return names;
  }();
  return *spellings;
}

}  // namespace codelore::cli

#endif  // CODELORE_CLI_GRAPH_JSON_FORMAT_H_
