#include "services/ingest/extract/syntax.h"

#include "absl/cleanup/cleanup.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "services/ingest/extract/parser_memory.h"
#include "tree_sitter/api.h"

namespace codelore::ingest {
namespace {

// The parser reports progress every hundred steps. Ordinary code takes under one step a byte.
constexpr uint64_t kProgressReportsAlwaysAllowed = 20'000;
constexpr uint64_t kBytesPerProgressReport = 10;

// A grammar's symbols and fields, by their numbers.
struct GrammarNames {
  explicit GrammarNames(const TSLanguage* grammar) {
    for (uint32_t symbol = 0; symbol < ts_language_symbol_count(grammar); ++symbol) {
      const std::string_view name = ts_language_symbol_name(grammar, symbol);
      const bool named = ts_language_symbol_type(grammar, symbol) == TSSymbolTypeRegular;
      kinds.push_back(named ? HashGrammarName(name) : ~HashGrammarName(name));
      if (!named || name == "line_continuation") {
        roles.push_back(SyntaxRow::Role::kToken);
      } else {
        roles.push_back(absl::EndsWith(name, "comment") ? SyntaxRow::Role::kComment
                                                        : SyntaxRow::Role::kNamed);
      }
    }
    fields.push_back(0);
    for (uint32_t field = 1; field <= ts_language_field_count(grammar); ++field) {
      fields.push_back(HashGrammarName(ts_language_field_name_for_id(grammar, field)));
    }
  }

  std::vector<uint32_t> kinds;
  std::vector<SyntaxRow::Role> roles;
  std::vector<uint32_t> fields;
};

const GrammarNames& NamesOf(const TSLanguage* grammar) {
  static absl::Mutex mutex(absl::kConstInit);
  static auto& names = *new absl::node_hash_map<const TSLanguage*, GrammarNames>;
  const absl::MutexLock lock(mutex);
  return names.try_emplace(grammar, grammar).first->second;
}

// Null if the parser ran out of steps.
TSTree* ParseWithinLimit(TSParser* parser, std::string_view text) {
  const TSInput input = {
      .payload = &text,
      .read =
          [](void* payload, uint32_t offset, TSPoint, uint32_t* size) {
            const std::string_view whole = *static_cast<std::string_view*>(payload);
            const std::string_view rest = whole.substr(std::min<size_t>(offset, whole.size()));
            *size = rest.size();
            return rest.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): sized above.
          },
      .encoding = TSInputEncodingUTF8};
  int64_t reports_left = kProgressReportsAlwaysAllowed + text.size() / kBytesPerProgressReport;
  const TSParseOptions options = {.payload = &reports_left,
                                  .progress_callback = [](TSParseState* state) {
                                    return --*static_cast<int64_t*>(state->payload) < 0;
                                  }};
  return ts_parser_parse_with_options(parser, nullptr, input, options);
}

SyntaxRow RowAt(const TSTreeCursor& cursor, TSNode node, const GrammarNames& names) {
  const TSSymbol symbol = ts_node_symbol(node);
  const bool is_error = symbol >= names.kinds.size();
  return {.kind = is_error ? Kind("ERROR") : names.kinds[symbol],
          .field = names.fields[ts_tree_cursor_current_field_id(&cursor)],
          .start = ts_node_start_byte(node),
          .end = ts_node_end_byte(node),
          .role = is_error ? SyntaxRow::Role::kNamed : names.roles[symbol]};
}

}  // namespace

absl::StatusOr<std::unique_ptr<SyntaxTree>> SyntaxTree::Parse(const TSLanguage* grammar,
                                                              std::string_view text) {
  // The tree and the cursor end with this. The parser is deleted for its scanner, which uses
  // malloc.
  const ParserMemory memory;
  TSParser* parser = ts_parser_new();
  const absl::Cleanup delete_parser = [&] { ts_parser_delete(parser); };
  if (!ts_parser_set_language(parser, grammar)) {
    return absl::InternalError("the grammar does not fit this version of tree-sitter");
  }
  TSTree* parsed = ParseWithinLimit(parser, text);
  if (parsed == nullptr) return absl::ResourceExhaustedError("too hard to parse");
  const TSNode root = ts_tree_root_node(parsed);
  TSTreeCursor cursor = ts_tree_cursor_new(root);

  const GrammarNames& names = NamesOf(grammar);
  auto tree = std::make_unique<SyntaxTree>();
  tree->text_ = text;
  std::vector<SyntaxRow>& rows = tree->rows_;
  rows.reserve(ts_node_descendant_count(root) + 1);
  rows.emplace_back();
  bool seeking_error = ts_node_has_error(root);
  uint32_t depth = 0;
  uint32_t parent = 0;
  uint32_t previous = 0;
  while (true) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    uint32_t current = rows.size();
    rows.push_back(RowAt(cursor, node, names));
    rows.back().parent = parent;
    rows.back().previous = previous;
    if (seeking_error && (ts_node_is_error(node) || ts_node_is_missing(node))) {
      tree->first_error_ = current;
      seeking_error = false;
    }
    if (ts_node_child_count(node) > 0 && ts_tree_cursor_goto_first_child(&cursor)) {
      if (++depth > kMaxSyntaxDepth) {
        return absl::ResourceExhaustedError(
            absl::StrCat("nested more than ", kMaxSyntaxDepth, " levels deep"));
      }
      parent = current;
      previous = 0;
      continue;
    }
    rows[current].after = rows.size();
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return tree;
      --depth;
      current = parent;
      parent = rows[current].parent;
      rows[current].after = rows.size();
    }
    previous = current;
  }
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
