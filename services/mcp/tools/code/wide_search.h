// A search of several repositories at once, for a `repo` such as "*", "acme/*" or "shop,billing".
//
// Scores mean nothing between repositories, and a large one must not crowd out a small one. So hits
// go by how well they match, and within that the repositories take turns.
#ifndef CODELORE_SERVICES_MCP_TOOLS_CODE_WIDE_SEARCH_H_
#define CODELORE_SERVICES_MCP_TOOLS_CODE_WIDE_SEARCH_H_

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/mcp/render/answer.h"
#include "services/mcp/tools/code/graph_client.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::mcp {

struct WideHit {
  // Lower is better.
  int grade = 0;
  std::string line;
  // Its structured form, an object.
  std::function<Json()> data;
  // Set for the team's knowledge, which every repository finds.
  std::string team_id;
};

struct WideHits {
  // Best first.
  std::vector<WideHit> hits;
  // How many more there are.
  size_t others = 0;
  // What part of the search failed, if the rest stands.
  std::string missing;
};

bool SpansRepositories(const ToolCall& call);

// `search` is called from several threads, each with a call of its own about one repository.
absl::StatusOr<Answer> SearchWidely(
    ToolCall& call, std::string_view query, size_t limit,
    absl::FunctionRef<absl::StatusOr<WideHits>(const ToolCall&, const GraphClient&)> search);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_CODE_WIDE_SEARCH_H_
