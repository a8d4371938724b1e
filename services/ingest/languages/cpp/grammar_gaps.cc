#include "services/ingest/languages/cpp/grammar_gaps.h"

#include <vector>

namespace codelore::ingest::cpp {
namespace {

using enum Lexeme::Kind;

class GapRewriter {
 public:
  GapRewriter(std::span<const Lexeme> lexemes, Preprocessed& out) : lexemes_(lexemes), out_(out) {}

  void Run() {
    for (size_t i = 0; i < lexemes_.size(); ++i) {
      if (At(i).Is(kPunctuation)) RewritePunctuation(i);
      const bool follows_string = At(i - 1).Is(kLiteral) && At(i - 1).text.ends_with('"');
      // A name that touches the string is its suffix.
      if (At(i).Is(kName) && follows_string && At(i - 2) != "extern" && At(i - 2) != "operator" &&
          At(i + 1) != "(" && At(i).text.begin() != At(i - 1).text.end()) {
        Replace(i, i);
      }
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

  void RewritePunctuation(size_t i) {
    const Lexeme& mark = At(i);
    if (mark == "(" || mark == "{") open_.push_back(i);
    if ((mark == ")" || mark == "}") && !open_.empty()) Close(i);
    if (mark == "::" && At(i + 1) == "*" && At(i - 1).Is(kName)) Replace(i - 1, i);
    if (mark == "->" && At(i + 1) == "*") Replace(i, i + 1, ".*");
    if (mark == "*" && At(i + 1) == "[" && At(i + 2) != "]") Replace(i, i);
    if (mark == ":" && At(i + 1).Is(kLiteral) && At(i + 2) == "=") Replace(i, i + 1);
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
};

}  // namespace

void RewriteGrammarGaps(std::span<const Lexeme> lexemes, Preprocessed& out) {
  GapRewriter(lexemes, out).Run();
}

}  // namespace codelore::ingest::cpp
