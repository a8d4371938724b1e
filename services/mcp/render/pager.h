// Fits an answer into a token budget. A page looks like this:
//
//   callers:
//   src/app.py:12 main: run(config)
//   cut: 14 callers, 2 tests; to go on, add cursor="..."
//   revision: main@1a2b3c4+edits
//
// No page passes its budget, and following the cursors shows every item once. A budget too small
// to hold a cursor gives a page that asks for a larger one.
#ifndef CODELORE_SERVICES_MCP_RENDER_PAGER_H_
#define CODELORE_SERVICES_MCP_RENDER_PAGER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "services/mcp/render/answer.h"

namespace codelore::mcp {

inline constexpr int kMinTokens = 30;

struct PageRequest {
  // At least kMinTokens.
  size_t max_tokens = 0;
  // 0, or what an earlier page passed to `make_cursor`.
  uint64_t position = 0;
  // Empty for an answer that is about no snapshot.
  std::string revision;
  std::function<std::string(uint64_t position)> make_cursor;
};

struct Page {
  // Without a newline at the end.
  std::string text;
  // Empty unless the text has one.
  std::string cursor;
};

Page Paginate(const Answer& answer, const PageRequest& request);

// A message that is no answer, such as an error, made printable and cut to the budget.
std::string FitMessage(std::string message, size_t max_tokens);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_RENDER_PAGER_H_
