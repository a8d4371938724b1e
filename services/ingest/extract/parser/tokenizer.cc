#include "services/ingest/extract/parser/tokenizer.h"

#include <algorithm>
#include <bit>

namespace codelore::ingest {
namespace {

constexpr uint32_t kUnmarked = UINT32_MAX;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
// A scanner may cut a longer memory short, or leave it out.
constexpr size_t kLongestWholeMemory = 255;
// The state whose lexer knows every token.
constexpr TSStateId kAnyToken = 0;

void IgnoreLog(const TSLexer*, const char*, ...) {}

std::string_view LastLineOf(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return text.substr(text.rfind('\n') + 1);
}

}  // namespace

inline void Tokenizer::Cursor::Decode() {
  if (at == text.size()) {
    lookahead = 0;
    width = 0;
    return;
  }
  const uint8_t first = text[at];
  lookahead = first;
  width = 1;
  if (first < 0x80) return;
  width = std::countl_one(first);
  lookahead = first & (0x7F >> width);
  for (uint32_t i = 1; i < width; ++i) lookahead = (lookahead << 6) | (text[at + i] & 0x3F);
}

Tokenizer::Cursor::Cursor(std::string_view whole) : TSLexer(), text(whole) {
  advance = [](TSLexer* lexer, bool is_space) {
    Cursor& self = *static_cast<Cursor*>(lexer);
    if (self.width == 0) return;
    self.at += self.width;
    if (is_space) self.token_start = self.at;
    self.Decode();
  };
  mark_end = [](TSLexer* lexer) {
    Cursor& self = *static_cast<Cursor*>(lexer);
    self.token_end = self.at;
  };
  get_column = [](TSLexer* lexer) -> uint32_t {
    Cursor& self = *static_cast<Cursor*>(lexer);
    const std::string_view line = LastLineOf(self.text.substr(0, self.at));
    self.bytes_read += line.size();
    return std::ranges::count_if(line, [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  is_at_included_range_start = [](const TSLexer* lexer) {
    const Cursor& self = *static_cast<const Cursor*>(lexer);
    return self.at == 0 && self.width != 0;
  };
  eof = [](const TSLexer* lexer) { return static_cast<const Cursor*>(lexer)->width == 0; };
  log = IgnoreLog;
}

inline void Tokenizer::Cursor::Begin(uint32_t position) {
  if (position == 0 && text.starts_with(kByteOrderMark)) position = kByteOrderMark.size();
  bytes_read += at - began_at;
  at = began_at = token_start = position;
  token_end = kUnmarked;
  result_symbol = 0;
  Decode();
}

inline void Tokenizer::Cursor::Finish() {
  if (token_end == kUnmarked) token_end = at;
  token_start = std::min(token_start, token_end);
}

Tokenizer::Tokenizer(const ParseTables& tables, std::string_view text)
    : tables_(tables), grammar_(tables.grammar()), cursor_(text) {
  if (grammar_.external_scanner.create != nullptr) scanner_ = grammar_.external_scanner.create();
  Remember("");
}

Tokenizer::~Tokenizer() {
  if (scanner_ != nullptr) grammar_.external_scanner.destroy(scanner_);
}

const Lexeme* Tokenizer::Read(TSStateId state, uint32_t position, ScannerMemory memory) {
  last_state_ = state;
  last_position_ = position;
  last_memory_ = memory;
  has_last_ = Scan(state, state, position, memory) || Lex(state, state, position) ||
              Scan(state, kAnyToken, position, memory) || Lex(state, kAnyToken, position);
  return has_last_ ? &last_ : nullptr;
}

inline bool Tokenizer::Scan(TSStateId state, TSStateId mode_of, uint32_t position,
                            ScannerMemory memory) {
  const size_t wanted = tables_.lex_mode(mode_of).scanner_tokens;
  if (wanted == 0) return false;
  const auto& scanner = grammar_.external_scanner;
  const std::string_view before = memories_[memory];
  cursor_.Begin(position);
  const auto remembered = [&] {
    return std::string_view(scanner_output_.data(),
                            scanner.serialize(scanner_, scanner_output_.data()));
  };
  // Scanners allocate when they are given a memory, and mostly have the right one already.
  if (before.empty() || before.size() > kLongestWholeMemory || remembered() != before) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): its size follows.
    scanner.deserialize(scanner_, before.data(), before.size());
  }
  if (!scanner.scan(scanner_, &cursor_, scanner.states + wanted * grammar_.external_token_count)) {
    return false;
  }
  cursor_.Finish();
  const std::string_view after = remembered();
  const TSSymbol symbol = scanner.symbol_map[cursor_.result_symbol];
  const bool is_unchanged = after == before;
  // An empty token that changes nothing would be read for ever.
  if (is_unchanged && cursor_.token_end <= position &&
      (mode_of == kAnyToken || LeavesStateAsItIs(state, symbol))) {
    return false;
  }
  last_ = {.start = cursor_.token_start,
           .end = cursor_.token_end,
           .memory = is_unchanged ? memory : Remember(after),
           .symbol = symbol,
           .is_scanned = true};
  return true;
}

inline bool Tokenizer::Lex(TSStateId state, TSStateId mode_of, uint32_t position) {
  cursor_.Begin(position);
  if (!grammar_.lex_fn(&cursor_, tables_.lex_mode(mode_of).lexer_state)) return false;
  cursor_.Finish();
  last_ = {.start = cursor_.token_start, .end = cursor_.token_end, .symbol = cursor_.result_symbol};
  if (last_.symbol == 0 || last_.symbol != grammar_.keyword_capture_token) return true;
  cursor_.Begin(last_.start);
  last_.is_keyword = grammar_.keyword_lex_fn(&cursor_, 0);
  const TSSymbol keyword = cursor_.result_symbol;
  if (last_.is_keyword && cursor_.token_end == last_.end &&
      (tables_.Takes(state, keyword) || tables_.IsReserved(state, keyword))) {
    last_.symbol = keyword;
  }
  return true;
}

bool Tokenizer::LastSuits(TSStateId state) const {
  const ParseTables::LexMode& mode = tables_.lex_mode(state);
  const bool may_be_keyword_here =
      last_.symbol == grammar_.keyword_capture_token && (last_.is_keyword || state != last_state_);
  if (mode == tables_.lex_mode(last_state_) && !may_be_keyword_here &&
      !tables_.Actions(state, last_.symbol).empty()) {
    return true;
  }
  if (last_.start == last_.end && last_.symbol != ts_builtin_sym_end) return false;
  return mode.scanner_tokens == 0 && tables_.IsUnmistakable(state, last_.symbol);
}

bool Tokenizer::LeavesStateAsItIs(TSStateId state, TSSymbol token) const {
  const auto actions = tables_.Actions(state, token);
  if (actions.empty() || actions.back().action.type != TSParseActionTypeShift) return false;
  const auto& shift = actions.back().action.shift;
  return shift.extra || shift.state == state;
}

ScannerMemory Tokenizer::Remember(std::string_view bytes) {
  if (const auto known = memory_numbers_.find(bytes); known != memory_numbers_.end()) {
    return known->second;
  }
  const ScannerMemory number = memories_.size();
  memory_numbers_[memories_.emplace_back(bytes)] = number;
  return number;
}

}  // namespace codelore::ingest
