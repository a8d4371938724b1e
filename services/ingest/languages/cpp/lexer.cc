#include "services/ingest/languages/cpp/lexer.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace codelore::ingest::cpp {
namespace {

using enum Lexeme::Kind;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr size_t kMaxRawDelimiter = 16;
constexpr std::string_view kPairs[] = {"::", "->", "==", "!=", "<=", "<<"};

Lexeme::Kind KindOfWord(std::string_view word) {
  static const auto& keywords = *[] {
    auto* table = new absl::flat_hash_map<std::string_view, Lexeme::Kind>;
    const auto add = [&](Lexeme::Kind kind, std::string_view words) {
      for (const std::string_view each : absl::StrSplit(words, ' ')) table->emplace(each, kind);
    };
    add(kSpecifier,
        "static extern inline virtual explicit friend typedef constexpr consteval constinit "
        "mutable register thread_local typename __inline __inline__ __forceinline __thread "
        "__extension__ _Noreturn");
    add(kQualifier, "const volatile restrict __restrict __restrict__ _Atomic");
    add(kBuiltinType, "void bool char short int long float double signed unsigned auto");
    add(kClassKey, "class struct union enum");
    add(kOtherKeyword,
        "if else for while do switch case default goto return throw try catch new delete sizeof "
        "operator template namespace using public protected private noexcept override final "
        "decltype requires concept co_return co_await co_yield and or not alignas _Alignas "
        "asm __asm __asm__ __attribute__ __attribute __declspec _Generic NULL");
    return table;
  }();
  const auto found = keywords.find(word);
  return found != keywords.end() ? found->second : kName;
}

bool IsWordCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || !absl::ascii_isascii(c);
}

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  std::vector<Lexeme> Run() {
    std::vector<Lexeme> lexemes;
    if (source_.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
    for (bool starts_line = true; at_ < source_.size();) {
      starts_line |= Peek() == '\n';
      if (SkipBlank()) continue;
      const size_t start = at_;
      const Lexeme::Kind kind = starts_line && Peek() == '#' ? ReadDirective() : ReadToken();
      lexemes.push_back({kind, starts_line, source_.substr(start, at_ - start)});
      starts_line = false;
    }
    return lexemes;
  }

 private:
  char Peek(size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }
  bool AtLineEnd() const { return at_ >= source_.size() || Peek() == '\n'; }

  void SkipPast(std::string_view end) {
    const size_t found = source_.find(end, at_);
    at_ = found == source_.npos ? source_.size() : found + end.size();
  }

  // A backslash takes the next character, or line break, with it.
  void SkipCharacter() {
    const size_t size = Peek() != '\\' ? 1 : Peek(1) == '\r' ? 3 : 2;
    at_ = std::min(at_ + size, source_.size());
  }

  bool SkipBlank() {
    if (absl::ascii_isspace(Peek()) || Peek() == '\\') {
      SkipCharacter();
    } else if (Peek() == '/' && Peek(1) == '/') {
      while (!AtLineEnd()) SkipCharacter();
    } else if (Peek() == '/' && Peek(1) == '*') {
      at_ += 2;
      SkipPast("*/");
    } else {
      return false;
    }
    return true;
  }

  Lexeme::Kind ReadDirective() {
    while (!AtLineEnd()) {
      if (!SkipBlank()) ReadToken();
    }
    return kDirective;
  }

  Lexeme::Kind ReadToken() {
    if (Peek() == '"' || Peek() == '\'') return ReadQuoted();
    if (absl::ascii_isdigit(Peek())) return ReadNumber();
    if (IsWordCharacter(Peek())) return ReadWord();
    at_ += absl::c_linear_search(kPairs, source_.substr(at_, 2)) ? 2 : 1;
    return kPunctuation;
  }

  Lexeme::Kind ReadQuoted() {
    const char quote = source_[at_++];
    while (!AtLineEnd() && Peek() != quote) SkipCharacter();
    at_ += Peek() == quote;
    return kLiteral;
  }

  Lexeme::Kind ReadNumber() {
    while (IsWordCharacter(Peek()) || Peek() == '.' ||
           (Peek() == '\'' && absl::ascii_isxdigit(Peek(1)))) {
      ++at_;
    }
    return kLiteral;
  }

  Lexeme::Kind ReadWord() {
    const size_t start = at_;
    while (IsWordCharacter(Peek())) ++at_;
    const std::string_view word = source_.substr(start, at_ - start);
    if (Peek() != '"' || !word.ends_with('R') || word.find_first_not_of("LuU8R") != word.npos) {
      return KindOfWord(word);
    }
    const std::string_view after_quote = source_.substr(at_ + 1, kMaxRawDelimiter + 1);
    SkipPast(absl::StrCat(")", after_quote.substr(0, after_quote.find('(')), "\""));
    return kLiteral;
  }

  const std::string_view source_;
  size_t at_ = 0;
};

}  // namespace

std::vector<Lexeme> Lex(std::string_view source) { return Lexer(source).Run(); }

bool LooksLikeMacro(std::string_view name) {
  if (name.size() < 2) return false;
  if (name[0] == '_' && (name[1] == '_' || absl::ascii_isupper(name[1]))) return true;
  return absl::ascii_isupper(name[0]) && absl::c_none_of(name, absl::ascii_islower);
}

}  // namespace codelore::ingest::cpp
