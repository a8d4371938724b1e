// Follows a stream of lexemes far enough to tell what kind of place the next one stands in. It is
// a guess from brackets and keywords, made before there is a syntax tree.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_NESTING_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_NESTING_H_

#include <string_view>
#include <vector>

#include "services/ingest/languages/cpp/lexer.h"

namespace codelore::ingest::cpp {

class Nesting {
 public:
  enum class Place { kNamespace, kClass, kBody, kList, kParentheses };

  // What the current declaration or statement has had so far, outside its brackets.
  struct Statement {
    // The last lexeme and the one before it, passing over a `const` that follows a type.
    Lexeme last;
    Lexeme before_last;
    // Something other than specifiers and a template header.
    bool has_started = false;
    bool has_assignment = false;
    bool has_parameters = false;
    // Since the parameters there were only words such as `const`.
    bool follows_parameters = false;
    bool is_control = false;
    bool is_operator = false;
    bool is_namespace = false;
    int open_template_brackets = 0;
    std::string_view class_key;
    std::string_view class_name;
    bool has_bases = false;
  };

  void Advance(const Lexeme& lexeme);

  Place place() const { return levels_.back().place; }
  bool holds_declarations() const {
    return place() == Place::kNamespace || place() == Place::kClass;
  }
  // The class whose body this is, or "".
  std::string_view class_name() const { return levels_.back().class_name; }
  const Statement& statement() const { return levels_.back().statement; }

 private:
  struct Level {
    Place place = Place::kNamespace;
    std::string_view class_name;
    Statement statement;
  };

  bool AdvanceTemplateHeader(const Lexeme& lexeme);
  void AdvanceWord(const Lexeme& word);
  void AdvancePunctuation(const Lexeme& mark);
  void CloseParentheses();
  void CloseBraces();
  Place PlaceOfBraces() const;
  Statement& current() { return levels_.back().statement; }

  std::vector<Level> levels_ = {Level()};
};

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_NESTING_H_
