#include "services/ingest/extract/syntax.h"

#include <optional>
#include <utility>

#include "lib/status/macros.h"
#include "services/ingest/extract/rows.h"

namespace codelore::ingest {

absl::StatusOr<std::unique_ptr<SyntaxTree>> SyntaxTree::Parse(const TSLanguage* grammar,
                                                              std::string_view text) {
  std::optional<SyntaxRows> parsed = RowsFromTables(grammar, text);
  if (!parsed) {
    ASSIGN_OR_RETURN(parsed, RowsFromTreeSitter(grammar, text));
  }
  auto tree = std::make_unique<SyntaxTree>();
  tree->text_ = text;
  tree->rows_ = std::move(parsed->rows);
  tree->first_error_ = parsed->first_error;
  return tree;
}

Node Node::Field(GrammarName field) const {
  for (const Node child : all_children()) {
    if (child.IsField(field)) return child;
  }
  return {tree_, 0};
}

Node Node::Find(GrammarName kind) const {
  for (const Node child : all_children()) {
    if (child.Is(kind)) return child;
  }
  return {tree_, 0};
}

Node Node::Child(uint32_t position) const {
  for (const Node child : children()) {
    if (position-- == 0) return child;
  }
  return {tree_, 0};
}

Node Node::LastChild() const {
  Node last(tree_, 0);
  for (const Node child : children()) last = child;
  return last;
}

uint32_t Node::child_count() const {
  uint32_t count = 0;
  for ([[maybe_unused]] const Node child : children()) ++count;
  return count;
}

bool Node::HasToken(GrammarName token) const {
  for (const Node child : all_children()) {
    if (child.kind() == ~token.hash) return true;
  }
  return false;
}

}  // namespace codelore::ingest
