#include "services/ingest/extract/parser/forest.h"

#include <utility>
#include <vector>

namespace codelore::ingest {

bool Forest::IsBetter(TreeId challenger, TreeId holder) const {
  if (trees_[challenger].precedence != trees_[holder].precedence) {
    return trees_[challenger].precedence > trees_[holder].precedence;
  }
  std::vector<std::pair<TreeId, TreeId>> pending = {{challenger, holder}};
  while (!pending.empty()) {
    const Tree& left = trees_[pending.back().first];
    const Tree& right = trees_[pending.back().second];
    pending.pop_back();
    if (&left == &right) continue;
    if (left.symbol != right.symbol) return left.symbol < right.symbol;
    if (left.child_count != right.child_count) return left.child_count < right.child_count;
    for (uint32_t i = 0; i < left.child_count; ++i) {
      pending.emplace_back(ChildrenOf(left)[i], ChildrenOf(right)[i]);
    }
  }
  return false;
}

}  // namespace codelore::ingest
