#include <span>
#include <utility>

#include "lib/encoding/utf8.h"
#include "services/ingest/extract/parser/table_parser.h"
#include "services/ingest/extract/row_writer.h"
#include "services/ingest/extract/rows.h"

namespace codelore::ingest {
namespace {

constexpr size_t kUsualBytesPerTree = 2;

// A tree whose children are being written. A hidden one has no row, and hands its field down.
struct Parent {
  // Those still to come, last first.
  std::span<const TreeId> children;
  uint16_t production = 0;
  uint16_t position = 0;
  TSFieldId field = 0;
  bool is_hidden = false;
};

std::optional<SyntaxRows> WriteRows(const ParseTables& tables, const Forest& forest,
                                    const Tree& root) {
  const TSLanguage& grammar = tables.grammar();
  RowWriter writer(&grammar, forest.size());
  writer.Open(grammar.public_symbol_map[root.symbol], 0, root.start, root.end);
  // A list of n items is n hidden trees deep, so this cannot recurse.
  Pile<Parent> outer;
  Parent parent = {.children = forest.ChildrenOf(root), .production = root.production};
  while (true) {
    while (parent.children.empty()) {
      if (!parent.is_hidden) writer.Close();
      if (outer.size() == 0) return SyntaxRows{.rows = std::move(writer).Finish()};
      parent = outer[outer.size() - 1];
      outer.Cut(outer.size() - 1);
    }
    const Tree& tree = forest[parent.children.back()];
    parent.children = parent.children.first(parent.children.size() - 1);
    ParseTables::ChildNames names;
    if (!tree.is_extra) {
      names = tables.NamesOfChild(parent.production, parent.position++);
      if (names.field == 0) names.field = parent.field;
    }
    const bool is_hidden = names.alias == 0 && !grammar.symbol_metadata[tree.symbol].visible;
    if (!is_hidden) {
      const TSSymbol symbol = names.alias != 0 ? names.alias : tree.symbol;
      writer.Open(grammar.public_symbol_map[symbol], names.field, tree.start, tree.end);
      if (writer.is_too_deep()) return std::nullopt;
      if (tree.child_count == 0) writer.Close();
    }
    if (tree.child_count == 0) continue;
    if (!parent.is_hidden || !parent.children.empty()) outer.Add(parent);
    parent = {.children = forest.ChildrenOf(tree),
              .production = tree.production,
              .field = is_hidden ? names.field : TSFieldId{0},
              .is_hidden = is_hidden};
  }
}

}  // namespace

std::optional<SyntaxRows> RowsFromTables(const TSLanguage* grammar, std::string_view text) {
  const ParseTables* tables = ParseTables::Of(grammar);
  if (tables == nullptr || !IsValidUtf8(text)) return std::nullopt;
  Forest forest(text.size() / kUsualBytesPerTree);
  const std::optional<TreeId> root = ParseWithTables(*tables, text, forest);
  if (!root) return std::nullopt;
  return WriteRows(*tables, forest, forest[*root]);
}

}  // namespace codelore::ingest
