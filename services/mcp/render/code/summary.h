// Says in one line what was found for a subject. "no callers" is said only when no call can mean
// the subject; where some call's target is unknown, the line says "could not tell" instead.
#ifndef CODELORE_SERVICES_MCP_RENDER_CODE_SUMMARY_H_
#define CODELORE_SERVICES_MCP_RENDER_CODE_SUMMARY_H_

#include <string>
#include <string_view>

#include "proto/v1/graph.pb.h"

namespace codelore::mcp {

// What a group's rows are called.
struct GroupWords {
  std::string_view heading;
  std::string_view row;  // In the singular.
};

GroupWords WordsFor(v1::GroupKind kind);

// "3 call sites (2 in tests); could not tell the target of 4 calls of this name"
std::string Summarize(const v1::Subject& subject);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_RENDER_CODE_SUMMARY_H_
