// Every tree that a parse makes, those of readings that it gives up included. Trees share their
// children, never change, and end together.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_PARSER_FOREST_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_PARSER_FOREST_H_

#include <cstdint>
#include <span>

#include "services/ingest/extract/parser/pile.h"
#include "services/ingest/extract/parser/tokenizer.h"

namespace codelore::ingest {

using TreeId = uint32_t;

struct Tree {
  uint32_t start = 0;
  uint32_t end = 0;
  // Where its children are listed; or its only child; or its token's ScannerMemory.
  uint32_t contents = 0;
  uint32_t child_count = 0;
  // The sum of the dynamic precedences of its productions.
  int32_t precedence = 0;
  TSSymbol symbol = 0;
  uint16_t production : 15 = 0;
  // It may stand anywhere, as a comment does, and no production counts it.
  uint16_t is_extra : 1 = 0;
};

class Forest {
 public:
  // The most productions that a Tree can tell apart.
  static constexpr uint32_t kMaxProductions = 1 << 15;

  explicit Forest(size_t expected_trees) : trees_(expected_trees), children_(expected_trees) {}

  // Valid until the next tree is added.
  Tree& operator[](TreeId id) { return trees_[id]; }
  const Tree& operator[](TreeId id) const { return trees_[id]; }
  // Here and below, children are listed last first, as they come off a stack.
  std::span<const TreeId> ChildrenOf(const Tree& tree) const {
    return {tree.child_count <= 1 ? &tree.contents : &children_[tree.contents], tree.child_count};
  }
  size_t size() const { return trees_.size(); }

  TreeId AddToken(const Lexeme& token, bool is_extra) {
    return trees_.Add({.start = token.start,
                       .end = token.end,
                       .contents = token.memory,
                       .symbol = token.symbol,
                       .is_extra = is_extra});
  }

  // `position` is where the tree lies if it has no children.
  TreeId AddRule(TSSymbol symbol, uint16_t production, int32_t precedence,
                 std::span<const TreeId> children, uint32_t position) {
    if (children.size() == 1) return AddWrapper(symbol, production, precedence, children[0]);
    const bool is_empty = children.empty();
    const uint32_t first = children_.size();
    for (const TreeId child : children) {
      children_.Add(child);
      precedence += trees_[child].precedence;
    }
    return trees_.Add({.start = is_empty ? position : trees_[children.back()].start,
                       .end = is_empty ? position : trees_[children.front()].end,
                       .contents = is_empty ? 0 : first,
                       .child_count = static_cast<uint32_t>(children.size()),
                       .precedence = precedence,
                       .symbol = symbol,
                       .production = production});
  }

  // The same for one child.
  TreeId AddWrapper(TSSymbol symbol, uint16_t production, int32_t precedence, TreeId child) {
    const Tree& inner = trees_[child];
    return trees_.Add({.start = inner.start,
                       .end = inner.end,
                       .contents = child,
                       .child_count = 1,
                       .precedence = precedence + inner.precedence,
                       .symbol = symbol,
                       .production = production});
  }

  // Of two readings of one text, the better has the higher precedence; or else, at the first place
  // where they differ, the earlier symbol of the grammar or the fewer children.
  bool IsBetter(TreeId challenger, TreeId holder) const;

 private:
  Pile<Tree> trees_;
  Pile<TreeId> children_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_PARSER_FOREST_H_
