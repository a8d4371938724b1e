// The tables that tree-sitter generated for a grammar, laid out so that each look-up is one load.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_PARSER_PARSE_TABLES_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_PARSER_PARSE_TABLES_H_

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/synchronization/mutex.h"
// Every grammar ships this description of the generated tables.
#include "external/grammars/node_modules/tree-sitter-c/src/tree_sitter/parser.h"

namespace codelore::ingest {

// Thread-safe.
class ParseTables {
 public:
  struct LexMode {
    bool operator==(const LexMode&) const = default;
    // A comment or the like that is a rule, not a token, ends here whatever follows.
    bool ends_extra() const { return lexer_state == UINT16_MAX; }

    uint16_t lexer_state = 0;
    // Which tokens the grammar's own scanner may give; 0 for none.
    uint16_t scanner_tokens = 0;
    uint16_t reserved_words = 0;
  };

  // What a production says of one of its children; 0 for nothing.
  struct ChildNames {
    TSSymbol alias = 0;
    TSFieldId field = 0;
  };

  // Lives for ever. Null if the tables are of a version that is not known here.
  static const ParseTables* Of(const TSLanguage* grammar);

  explicit ParseTables(const TSLanguage& grammar);

  const TSLanguage& grammar() const { return grammar_; }
  const LexMode& lex_mode(TSStateId state) const { return lex_modes_[state]; }

  // Reductions come first, then at most one shift.
  std::span<const TSParseActionEntry> Actions(TSStateId state, TSSymbol token) const {
    const TSParseActionEntry* header = grammar_.parse_actions + Cell(state, token);
    return {header + 1, header->entry.count};
  }
  // The same, without the shift that only serves tree-sitter's parses after an edit.
  std::span<const TSParseActionEntry> Choices(TSStateId state, TSSymbol token) const {
    const auto actions = Actions(state, token);
    if (actions.size() <= 1) return actions;
    const TSParseAction& last = actions.back().action;
    return actions.first(actions.size() -
                         (last.type == TSParseActionTypeShift && last.shift.repetition));
  }
  // Whether no other token that the state takes could be read from the same text.
  bool IsUnmistakable(TSStateId state, TSSymbol token) const {
    return grammar_.parse_actions[Cell(state, token)].entry.reusable;
  }
  bool Takes(TSStateId state, TSSymbol token) const { return Cell(state, token) != 0; }
  bool IsReserved(TSStateId state, TSSymbol keyword) const;
  TSStateId StateAfter(TSStateId state, TSSymbol rule) const { return Cell(state, rule); }

  // `position` does not count extras.
  ChildNames NamesOfChild(uint16_t production, uint32_t position) const {
    return child_names_[production * grammar_.max_alias_sequence_length + position];
  }

 private:
  uint16_t Cell(TSStateId state, TSSymbol symbol) const {
    const uint16_t* row = rows_[state].load(std::memory_order_acquire);
    return (row != nullptr ? row : ExpandRow(state))[symbol];
  }
  const uint16_t* ExpandRow(TSStateId state) const;

  const TSLanguage& grammar_;
  std::vector<LexMode> lex_modes_;
  std::vector<ChildNames> child_names_;
  // Most states are generated as lists. Each becomes a full row when a text first reaches it.
  mutable std::vector<std::atomic<const uint16_t*>> rows_;
  mutable absl::Mutex mutex_;
  mutable std::vector<std::vector<uint16_t>> expanded_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_PARSER_PARSE_TABLES_H_
