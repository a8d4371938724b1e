// Reads tokens with a grammar's generated lexer and its own scanner.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_PARSER_TOKENIZER_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_PARSER_TOKENIZER_H_

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "services/ingest/extract/parser/parse_tables.h"

namespace codelore::ingest {

// What a scanner remembers between tokens, such as the open indents. Equal memories have equal
// numbers, and 0 is the empty one.
using ScannerMemory = uint32_t;

struct Lexeme {
  uint32_t start = 0;
  uint32_t end = 0;
  // After this token, if `is_scanned`.
  ScannerMemory memory = 0;
  TSSymbol symbol = 0;
  // It came from the scanner.
  bool is_scanned = false;
  // It starts like a keyword, whether or not it was taken for one.
  bool is_keyword = false;
};

class Tokenizer {
 public:
  // `text` must be valid UTF-8, and outlive this.
  Tokenizer(const ParseTables& tables, std::string_view text);
  Tokenizer(const Tokenizer&) = delete;
  Tokenizer& operator=(const Tokenizer&) = delete;
  ~Tokenizer();

  // The first token from `position` on, as `state` sees it. Null if there is none. Valid until the
  // next call.
  const Lexeme* Read(TSStateId state, uint32_t position, ScannerMemory memory);

  // The same, but gives the last token again if that was read at this place and suits the state.
  const Lexeme* RecallOrRead(TSStateId state, uint32_t position, ScannerMemory memory) {
    const bool is_here = has_last_ && position == last_position_ && memory == last_memory_;
    return is_here && LastSuits(state) ? &last_ : Read(state, position, memory);
  }

  // How much of the text it has gone over. A scanner may look far ahead for each token.
  size_t bytes_read() const { return cursor_.bytes_read; }

 private:
  // The text as the generated code sees it.
  struct Cursor : TSLexer {
    explicit Cursor(std::string_view whole);
    void Begin(uint32_t position);
    void Decode();
    void Finish();

    std::string_view text;
    uint32_t at = 0;
    // Of the character at `at`; 0 at the end.
    uint32_t width = 0;
    uint32_t token_start = 0;
    uint32_t token_end = 0;
    uint32_t began_at = 0;
    size_t bytes_read = 0;
  };

  // These fill `last_`, if they find a token.
  bool Scan(TSStateId state, TSStateId mode_of, uint32_t position, ScannerMemory memory);
  bool Lex(TSStateId state, TSStateId mode_of, uint32_t position);
  bool LastSuits(TSStateId state) const;
  bool LeavesStateAsItIs(TSStateId state, TSSymbol token) const;
  ScannerMemory Remember(std::string_view bytes);

  const ParseTables& tables_;
  const TSLanguage& grammar_;
  Cursor cursor_;
  void* scanner_ = nullptr;
  std::array<char, TREE_SITTER_SERIALIZATION_BUFFER_SIZE> scanner_output_;
  std::deque<std::string> memories_;
  absl::flat_hash_map<std::string_view, ScannerMemory> memory_numbers_;

  bool has_last_ = false;
  Lexeme last_;
  TSStateId last_state_ = 0;
  uint32_t last_position_ = 0;
  ScannerMemory last_memory_ = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_PARSER_TOKENIZER_H_
