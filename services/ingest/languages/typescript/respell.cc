#include "services/ingest/languages/typescript/respell.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace codelore::ingest::typescript {
namespace {

bool IsWordPart(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$'; }

// Splits text into words, strings, "=>" and single characters, without comments. It knows neither
// regular expressions nor JSX text; a quote in one misleads it only until the line ends.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) {}

  // "" at the end.
  std::string_view Next() {
    SkipSpaceAndComments();
    const size_t start = at_;
    if (at_ == text_.size()) return {};
    const char first = text_[at_++];
    if (IsWordPart(first)) {
      while (at_ < text_.size() && IsWordPart(text_[at_])) ++at_;
    } else if (first == '"' || first == '\'' || first == '`') {
      SkipString(first);
    } else if (first == '=' && text_.substr(at_).starts_with('>')) {
      ++at_;
    }
    return text_.substr(start, at_ - start);
  }

  std::string_view Peek() const { return Tokens(*this).Next(); }
  size_t position() const { return at_; }

  // Moves past the partner of a bracket that has just been read; or else to the end.
  void SkipBracketed(std::string_view open, std::string_view close) {
    for (int depth = 1; depth > 0 && at_ < text_.size();) {
      const std::string_view token = Next();
      depth += (token == open) - (token == close);
    }
  }

 private:
  void SkipSpaceAndComments() {
    while (at_ < text_.size()) {
      if (absl::ascii_isspace(text_[at_])) {
        ++at_;
      } else if (text_.substr(at_).starts_with("//")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (text_.substr(at_).starts_with("/*")) {
        at_ = std::min(text_.find("*/", at_ + 2), text_.size() - 2) + 2;
      } else {
        return;
      }
    }
  }

  void SkipString(char quote) {
    while (at_ < text_.size()) {
      const char c = text_[at_++];
      if (c == quote || (c == '\n' && quote != '`')) return;
      if (c == '\\' && at_ < text_.size()) ++at_;
    }
  }

  std::string_view text_;
  size_t at_ = 0;
};

// Whether `T>(…):` comes next.
bool FinishesSignature(Tokens& tokens) {
  if (const std::string_view first = tokens.Peek(); first.empty() || !IsWordPart(first[0])) {
    return false;
  }
  tokens.SkipBracketed("<", ">");
  if (tokens.Next() != "(") return false;
  tokens.SkipBracketed("(", ")");
  return tokens.Next() == ":";
}

bool MayEndType(std::string_view token) {
  return !token.empty() && token != "=>" && token != "return" && token != "new" &&
         (IsWordPart(token.back()) || absl::StrContains(">)]}'\"`", token.back()));
}

bool IsVariance(std::string_view before, std::string_view token, const Tokens& rest) {
  if ((token != "in" && token != "out") || (before != "<" && before != ",")) return false;
  const std::string_view next = rest.Peek();
  return next == "out" || (!next.empty() && IsWordPart(next[0]) && !absl::ascii_islower(next[0]));
}

}  // namespace

std::optional<std::string> Respell(std::string_view text) {
  std::optional<std::string> copy;
  const auto overwrite = [&](size_t start, size_t size, char with) {
    if (!copy) copy.emplace(text);
    copy->replace(start, size, size, with);
  };
  Tokens tokens(text);
  std::string_view before;
  size_t before_end = 0;
  size_t looked_until = 0;
  for (std::string_view token = tokens.Next(); !token.empty(); token = tokens.Next()) {
    const size_t start = tokens.position() - token.size();
    if (IsVariance(before, token, tokens) ||
        (token == "type" && before == "export" && tokens.Peek() == "*")) {
      overwrite(start, token.size(), ' ');
      continue;
    }
    if (token[0] == '"' && before == "=" && text[start - 1] == '=') {
      for (size_t at = token.find('&'); at != token.npos; at = token.find('&', at + 1)) {
        overwrite(start + at, 1, ' ');
      }
    }
    if (token == "<" && start > looked_until && MayEndType(before) &&
        absl::ascii_isblank(text[start - 1])) {
      const std::string_view gap = text.substr(before_end, start - before_end);
      Tokens ahead = tokens;
      if (absl::StrContains(gap, '\n') && FinishesSignature(ahead)) {
        overwrite(start - 1, 1, ';');
      }
      looked_until = ahead.position();
    }
    before = token;
    before_end = tokens.position();
  }
  return copy;
}

}  // namespace codelore::ingest::typescript
