#include "services/ingest/extract/facts.h"

#include <algorithm>

#include "absl/strings/str_split.h"

namespace codelore::ingest {

std::span<const Binding> FileFacts::BindingsOf(ScopeId scope, uint64_t name_hash) const {
  const Range range = scopes[scope].bindings;
  const auto found =
      std::ranges::equal_range(std::span(bindings).subspan(range.begin, range.size), name_hash, {},
                               [&](const Binding& binding) { return name_hashes[binding.name]; });
  return {found.begin(), found.end()};
}

uint64_t NamespaceKey(std::string_view dotted_name, uint64_t outer) {
  for (const std::string_view part : absl::StrSplit(dotted_name, '.', absl::SkipEmpty())) {
    outer = SharedNameKey(outer, Hash64(part));
  }
  return outer;
}

}  // namespace codelore::ingest
