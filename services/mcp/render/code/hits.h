// Answers that are lists of search results.
#ifndef CODELORE_SERVICES_MCP_RENDER_CODE_HITS_H_
#define CODELORE_SERVICES_MCP_RENDER_CODE_HITS_H_

#include "proto/v1/graph.pb.h"
#include "services/mcp/render/answer.h"

namespace codelore::mcp {

Answer RenderSymbols(const v1::FindSymbolsRequest& request,
                     const v1::FindSymbolsResponse& response);

// The caller wants `wanted` matches in all, or every one if that is 0. The request's window may
// cover fewer: those of the first page.
Answer RenderTextMatches(const v1::SearchTextRequest& request,
                         const v1::SearchTextResponse& response, uint32_t wanted);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_RENDER_CODE_HITS_H_
