#include "services/ingest/languages/cpp/grammar_gaps.h"

#include <optional>
#include <utility>
#include <vector>

namespace codelore::ingest::cpp {
namespace {

using enum Lexeme::Kind;

bool Touch(const Lexeme& left, const Lexeme& right) {
  return left.text.end() == right.text.begin();
}

class GapRewriter {
 public:
  GapRewriter(std::span<const Lexeme> lexemes, Preprocessed& out) : lexemes_(lexemes), out_(out) {}

  void Run() {
    for (size_t i = 0; i < lexemes_.size(); ++i) {
      if (At(i).Is(kPunctuation)) RewritePunctuation(i);
      if (At(i).is_word()) RewriteWord(i);
    }
  }

 private:
  // Any index is allowed.
  const Lexeme& At(size_t index) const {
    static constexpr Lexeme kNone;
    return index < lexemes_.size() ? lexemes_[index] : kNone;
  }

  void Replace(size_t first, size_t last, std::string_view text = {}) {
    out_.Replace(Spanning(At(first).text, At(last).text), text);
  }

  void RewriteWord(size_t i) {
    const Lexeme& word = At(i);
    const Lexeme& before = At(i - 1);
    // A name that touches the string is its suffix.
    const bool continues_string = word.Is(kName) && before.Is(kLiteral) &&
                                  before.text.ends_with('"') && At(i - 2) != "extern" &&
                                  At(i - 2) != "operator" && At(i + 1) != "(" &&
                                  !Touch(before, word);
    const bool is_nullability =
        (before == "*" || before == ">") && At(i + 1) != "=" &&
        (word.text.ends_with("_nonnull") || word.text.ends_with("_nullable"));
    const bool starts_operand =
        word == "typename" && At(i + 1).Is(kName) && (At(i + 2) == "::" || At(i + 2) == "<") &&
        (before == "(" || before == "," || before == "=" || before == "{" || before == "return");
    if (continues_string || is_nullability || starts_operand) Replace(i, i);
    if (word == "template" && (before == "extern" || At(i + 1).Is(kClassKey))) {
      instantiation_ = before == "extern" ? i - 1 : i;
    }
  }

  void RewritePunctuation(size_t i) {
    const Lexeme& mark = At(i);
    if (mark == "(" || mark == "{") open_.push_back(i);
    if ((mark == ")" || mark == "}") && !open_.empty()) Close(i);
    if (mark == "::" && At(i + 1) == "*" && At(i - 1).Is(kName)) Replace(i - 1, i);
    if (mark == "->" && At(i + 1) == "*") Replace(i, i + 1, At(i + 2) == "(" ? "*" : ".*");
    if (mark == "*" && At(i + 1) == "[" && At(i + 2) != "]") Replace(i, i);
    if (mark == ":" && At(i + 1).Is(kLiteral) && At(i + 2) == "=") Replace(i, i + 1);
    if (mark == "*" && At(i + 1) == "=" && At(i - 1) != "operator" && !Touch(mark, At(i + 1))) {
      out_.copy[out_.OffsetOf(mark.text) + 1] = '_';
    }
    if (mark == ";" && instantiation_) Replace(*std::exchange(instantiation_, std::nullopt), i);
    // The value was an #include.
    if (mark == "=" && At(i + 1) == ";") Replace(i, i);
  }

  void Close(size_t closer) {
    const size_t opener = open_.back();
    open_.pop_back();
    const bool is_default_argument = At(opener) == "{" && At(opener - 1) == "=" && !open_.empty() &&
                                     At(open_.back()) == "(" &&
                                     (At(closer + 1) == ")" || At(closer + 1) == ",");
    if (!is_default_argument) return;
    // What the braces held stays, as the operands of a comma.
    Replace(opener, opener, closer == opener + 1 ? "0" : "(");
    Replace(closer, closer, closer == opener + 1 ? "" : ")");
  }

  const std::span<const Lexeme> lexemes_;
  Preprocessed& out_;
  // The brackets that are open.
  std::vector<size_t> open_;
  // Where the current explicit instantiation starts.
  std::optional<size_t> instantiation_;
};

}  // namespace

void RewriteGrammarGaps(std::span<const Lexeme> lexemes, Preprocessed& out) {
  GapRewriter(lexemes, out).Run();
}

}  // namespace codelore::ingest::cpp
