// A long list in a few words: "a, b, c and 4 more".
#ifndef CODELORE_SERVICES_MCP_RENDER_NAME_SOME_H_
#define CODELORE_SERVICES_MCP_RENDER_NAME_SOME_H_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace codelore::mcp {

// Names at most `most` of `items`, which are the first of `total`. `word` gives an item's name.
template <typename Items, typename Word = std::identity>
std::string NameSome(const Items& items, size_t most, size_t total, Word word = {}) {
  const size_t named = std::min<size_t>(items.size(), most);
  std::string text = absl::StrJoin(items.begin(), items.begin() + named, ", ",
                                   [&](std::string* out, const auto& item) { *out += word(item); });
  if (total > named) absl::StrAppend(&text, " and ", total - named, " more");
  return text;
}

template <typename Items>
std::string NameSome(const Items& items, size_t most) {
  return NameSome(items, most, items.size());
}

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_RENDER_NAME_SOME_H_
