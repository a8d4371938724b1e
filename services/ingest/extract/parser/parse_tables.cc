#include "services/ingest/extract/parser/parse_tables.h"

#include <algorithm>

#include "absl/container/node_hash_map.h"

namespace codelore::ingest {
namespace {

constexpr uint32_t kOldestVersion = 14;
constexpr uint32_t kVersionWithReservedWords = 15;
constexpr uint32_t kNewestVersion = 15;

ParseTables::LexMode LexModeOf(const TSLanguage& grammar, TSStateId state) {
  if (grammar.abi_version < kVersionWithReservedWords) {
    const TSLexMode& mode = reinterpret_cast<const TSLexMode*>(grammar.lex_modes)[state];
    return {mode.lex_state, mode.external_lex_state};
  }
  const TSLexerMode& mode = grammar.lex_modes[state];
  return {mode.lex_state, mode.external_lex_state, mode.reserved_word_set_id};
}

std::vector<ParseTables::ChildNames> ChildNamesOf(const TSLanguage& grammar) {
  const size_t width = grammar.max_alias_sequence_length;
  std::vector<ParseTables::ChildNames> names(grammar.production_id_count * width);
  for (size_t i = width; i < names.size(); ++i) names[i].alias = grammar.alias_sequences[i];
  if (grammar.field_count == 0) return names;
  for (size_t production = 0; production < grammar.production_id_count; ++production) {
    const TSMapSlice slice = grammar.field_map_slices[production];
    for (const auto& entry : std::span(grammar.field_map_entries + slice.index, slice.length)) {
      TSFieldId& field = names[production * width + entry.child_index].field;
      if (!entry.inherited && field == 0) field = entry.field_id;
    }
  }
  return names;
}

}  // namespace

const ParseTables* ParseTables::Of(const TSLanguage* grammar) {
  if (grammar->abi_version < kOldestVersion || grammar->abi_version > kNewestVersion) {
    return nullptr;
  }
  static absl::Mutex mutex(absl::kConstInit);
  static auto& tables = *new absl::node_hash_map<const TSLanguage*, ParseTables>;
  const absl::MutexLock lock(mutex);
  return &tables.try_emplace(grammar, *grammar).first->second;
}

ParseTables::ParseTables(const TSLanguage& grammar)
    : grammar_(grammar), child_names_(ChildNamesOf(grammar)), rows_(grammar.state_count) {
  lex_modes_.reserve(grammar.state_count);
  for (size_t state = 0; state < grammar.state_count; ++state) {
    lex_modes_.push_back(LexModeOf(grammar, state));
    if (state < grammar.large_state_count) {
      rows_[state] = grammar.parse_table + state * grammar.symbol_count;
    }
  }
}

bool ParseTables::IsReserved(TSStateId state, TSSymbol keyword) const {
  const size_t set = lex_modes_[state].reserved_words;
  if (set == 0) return false;
  const size_t size = grammar_.max_reserved_word_set_size;
  return std::ranges::count(std::span(grammar_.reserved_words + set * size, size), keyword) > 0;
}

const uint16_t* ParseTables::ExpandRow(TSStateId state) const {
  const absl::MutexLock lock(mutex_);
  if (const uint16_t* row = rows_[state]) return row;
  std::vector<uint16_t>& row = expanded_.emplace_back(grammar_.symbol_count);
  // The number of groups; then for each its value, its number of symbols, and those.
  const uint16_t* list = grammar_.small_parse_table +
                         grammar_.small_parse_table_map[state - grammar_.large_state_count];
  for (uint16_t groups = *list++; groups > 0; --groups) {
    for (const TSSymbol symbol : std::span(list + 2, list[1])) row[symbol] = list[0];
    list += 2 + list[1];
  }
  rows_[state] = row.data();
  return row.data();
}

}  // namespace codelore::ingest
