// The answer of `explore`. Its first page has the best entries, how they connect and their tests;
// further entries follow.
#ifndef CODELORE_SERVICES_MCP_RENDER_CODE_EXPLORATION_H_
#define CODELORE_SERVICES_MCP_RENDER_CODE_EXPLORATION_H_

#include <cstddef>

#include "proto/v1/graph.pb.h"
#include "services/mcp/render/answer.h"

namespace codelore::mcp {

// `budget` is that of the first page.
Answer RenderExploration(const v1::ExploreRequest& request, const v1::ExploreResponse& response,
                         size_t budget);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_RENDER_CODE_EXPLORATION_H_
