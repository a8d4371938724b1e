// Splits C and C++ source into words, literals, punctuation and whole directives, without comments.
// Any bytes are accepted, in linear time.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_LEXER_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_LEXER_H_

#include <string_view>
#include <vector>

namespace codelore::ingest::cpp {

struct Lexeme {
  // kName is any word that is none of the keywords before it.
  enum class Kind {
    kEnd,
    // May stand before a declaration's type: static, inline, explicit.
    kSpecifier,
    kQualifier,
    kBuiltinType,
    // class, struct, union, enum.
    kClassKey,
    kOtherKeyword,
    kName,
    kLiteral,
    kPunctuation,
    kDirective,
  };

  bool operator==(std::string_view other) const { return text == other; }
  bool Is(Kind other) const { return kind == other; }
  bool is_word() const { return kind >= Kind::kSpecifier && kind <= Kind::kName; }

  Kind kind = Kind::kEnd;
  bool starts_line = false;
  // A view into the source.
  std::string_view text;
};

std::vector<Lexeme> Lex(std::string_view source);

// Whether convention makes the name a macro's: GUARDED_BY, __must_check, _In_.
bool LooksLikeMacro(std::string_view name);

// The text from the start of `first` to the end of `last`, which are views into one source.
inline std::string_view Spanning(std::string_view first, std::string_view last) {
  return {first.begin(), last.end()};
}

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_LEXER_H_
