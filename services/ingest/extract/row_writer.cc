#include "services/ingest/extract/row_writer.h"

#include <string_view>

#include "absl/container/node_hash_map.h"
#include "absl/strings/match.h"
#include "absl/synchronization/mutex.h"
#include "tree_sitter/api.h"

namespace codelore::ingest {

RowWriter::RowWriter(const TSLanguage* grammar, size_t expected_nodes) : names_(NamesOf(grammar)) {
  rows_.reserve(expected_nodes + 1);
  rows_.emplace_back();
}

RowWriter::Names::Names(const TSLanguage* grammar) {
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

const RowWriter::Names& RowWriter::NamesOf(const TSLanguage* grammar) {
  static absl::Mutex mutex(absl::kConstInit);
  static auto& names = *new absl::node_hash_map<const TSLanguage*, Names>;
  const absl::MutexLock lock(mutex);
  return names.try_emplace(grammar, grammar).first->second;
}

}  // namespace codelore::ingest
