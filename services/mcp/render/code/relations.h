// Answers that are groups of rows about a subject: relations, a symbol's context, and impact.
//
// The first page shows some of every group, and later pages the rest of one group after another.
#ifndef CODELORE_SERVICES_MCP_RENDER_CODE_RELATIONS_H_
#define CODELORE_SERVICES_MCP_RENDER_CODE_RELATIONS_H_

#include <cstddef>
#include <cstdint>

#include "proto/v1/graph.pb.h"
#include "services/mcp/render/answer.h"

namespace codelore::mcp {

// The most rows that a first page of `budget` tokens shows. A window of that many renders the same
// first page as all rows do.
uint32_t FirstPageRows(size_t budget);

// `budget` is that of the first page.
Answer RenderRelations(const v1::GetRelationsRequest& request,
                       const v1::GetRelationsResponse& response, size_t budget);
Answer RenderImpact(const v1::GetImpactRequest& request, const v1::GetImpactResponse& response,
                    size_t budget);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_RENDER_CODE_RELATIONS_H_
