// A file's facts while they are being built, with the byte positions that finished facts no longer
// need. Only FactsBuilder and the passes that finish its work use this.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_DRAFT_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_DRAFT_H_

#include <cstdint>
#include <deque>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "services/ingest/extract/facts.h"

namespace codelore::ingest {

inline constexpr uint32_t kEndOfFile = std::numeric_limits<uint32_t>::max();

// What an extractor tells of a node of the graph. White space is tidied and long texts are cut
// later. The views must stay valid until the extractor returns; those into the file's text do.
struct SymbolDraft {
  SymbolKind kind = SymbolKind::kFunction;
  uint32_t flags = 0;  // Symbol::Flag
  std::string signature;
  std::string docstring;
  std::string_view return_type;
  std::vector<std::string_view> parameters;
  std::vector<std::string_view> decorators;
  // Byte offsets of the whole declaration, and of its name.
  uint32_t start = 0;
  uint32_t end = 0;
  Range name;
  DeclId decl = 0;
};

struct BindingDraft {
  Binding binding;
  // It is visible from here, and has surely happened until its conditional region ends.
  uint32_t position = 0;
  uint32_t region_end = kEndOfFile;
};

struct UseDraft {
  UseKind kind = UseKind::kMention;
  ExprId expr = 0;
  uint32_t position = 0;
};

struct Draft {
  std::string_view text;
  FileFacts facts;
  // Deques keep references valid while an extractor adds more.
  std::deque<Decl> decls;
  std::deque<SymbolDraft> symbols;
  std::vector<BindingDraft> bindings;
  std::vector<UseDraft> uses;
  // For each scope, the end of the conditional region in which it was opened.
  std::vector<uint32_t> scope_regions;
  // Each kName expression, with its position.
  std::vector<std::pair<ExprId, uint32_t>> names;
  std::vector<uint32_t> branches;
};

// Sorts the bindings into their scopes, gives each plain name the bindings that reach it, and
// publishes what other files can add to or find. Reads facts.decls.
void FinishScopes(Draft& draft);

// Gives symbols their names, lines and keys, and each use its line and owner. Drops uses of locals.
void FinishSymbols(Draft& draft);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_DRAFT_H_
