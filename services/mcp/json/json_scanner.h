// Measures JSON text as it arrives, in constant memory, so that a text that would be costly to
// parse is refused first. It does not check the syntax.
#ifndef CODELORE_SERVICES_MCP_JSON_JSON_SCANNER_H_
#define CODELORE_SERVICES_MCP_JSON_JSON_SCANNER_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace codelore::mcp {

inline constexpr size_t kMaxJsonBytes = 16 << 20;
inline constexpr size_t kMaxJsonDepth = 64;
// Of all objects together. Objects keep their order, so finding a member takes linear time.
inline constexpr size_t kMaxJsonMembers = 10'000;

class JsonScanner {
 public:
  void Feed(std::string_view text);

  // RESOURCE_EXHAUSTED names the limit that the text so far passes.
  absl::Status CheckLimits() const;

  // The first kilobytes of the text with all nested values emptied: {"a":{"b":1},"id":7} gives
  // {"a":{},"id":7}. A refused request can so be answered under its id.
  const std::string& outline() const { return outline_; }

 private:
  void Advance(char byte);

  size_t bytes_ = 0;
  size_t depth_ = 0;
  size_t max_depth_ = 0;
  size_t members_ = 0;
  bool in_string_ = false;
  bool after_backslash_ = false;
  std::string outline_;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_JSON_JSON_SCANNER_H_
