#include "services/ingest/languages/cpp/nesting.h"

#include <utility>

namespace codelore::ingest::cpp {

using enum Lexeme::Kind;

void Nesting::Advance(const Lexeme& lexeme) {
  if (AdvanceTemplateHeader(lexeme)) return;
  if (lexeme == ")") return CloseParentheses();
  if (lexeme == "}") return CloseBraces();
  if (lexeme == "(") return levels_.push_back({Place::kParentheses});
  if (lexeme == "{") {
    const Place opened = PlaceOfBraces();
    return levels_.push_back({opened, opened == Place::kClass ? current().class_name : ""});
  }
  if (lexeme.Is(kQualifier) && current().has_started) return;
  current().before_last = std::exchange(current().last, lexeme);
  if (lexeme.is_word()) {
    AdvanceWord(lexeme);
  } else if (lexeme.Is(kPunctuation)) {
    AdvancePunctuation(lexeme);
  } else if (current().before_last != "extern") {
    current().has_started = true;
  }
}

bool Nesting::AdvanceTemplateHeader(const Lexeme& lexeme) {
  int& open = current().open_template_brackets;
  if (open == 0 && (lexeme != "<" || current().last != "template")) return false;
  open += (lexeme == "<") - (lexeme == ">");
  if (open > 0 && lexeme != ";" && lexeme != "{") return true;
  current() = {};
  return lexeme != "{";
}

void Nesting::AdvanceWord(const Lexeme& word) {
  Statement& now = current();
  if (word.Is(kSpecifier) || word.Is(kQualifier)) return;
  if (word == "else" || word == "do") {
    now = {};
    return;
  }
  now.is_control |= word == "if" || word == "for" || word == "while" || word == "switch";
  now.is_operator |= word == "operator";
  now.is_namespace |= word == "namespace";
  now.has_started = true;
  if (word.Is(kClassKey) && now.class_key.empty()) now.class_key = word.text;
  if (word.Is(kName) && !now.has_bases) now.class_name = word.text;
  if (!word.Is(kOtherKeyword)) now.follows_parameters = false;
}

void Nesting::AdvancePunctuation(const Lexeme& mark) {
  Statement& now = current();
  const bool is_access =
      now.before_last == "public" || now.before_last == "protected" || now.before_last == "private";
  const bool ends_label =
      mark == ":" && (is_access || (place() == Place::kBody && !now.has_assignment &&
                                    !now.has_parameters && now.class_key.empty()));
  if (mark == ";" || ends_label ||
      (mark == "," && (place() == Place::kParentheses || place() == Place::kList))) {
    now = {.last = mark};
    return;
  }
  now.has_started = true;
  now.has_assignment |= mark == "?" || (mark == "=" && (!now.is_operator || now.has_parameters));
  now.has_bases |= mark == ":" || mark == "<";
  now.follows_parameters &= mark == "&";
}

void Nesting::CloseParentheses() {
  if (place() != Place::kParentheses) return;
  levels_.pop_back();
  Statement& now = current();
  if (now.is_control) {
    now = {.last = {kPunctuation, false, ")"}};
    return;
  }
  const bool is_attribute = now.last.text.starts_with("__attribute") || now.last == "__declspec" ||
                            now.last == "alignas" || now.last == "decltype";
  if (!is_attribute) {
    now.has_started = now.has_parameters = true;
    now.follows_parameters = now.last == "]" || (holds_declarations() && !now.has_assignment);
  }
  now.before_last = std::exchange(now.last, {kPunctuation, false, ")"});
}

void Nesting::CloseBraces() {
  while (place() == Place::kParentheses) levels_.pop_back();
  const Place closed = place();
  if (levels_.size() > 1) levels_.pop_back();
  Statement& now = current();
  if (closed == Place::kNamespace || (closed == Place::kBody && !now.has_assignment)) now = {};
  now.follows_parameters = false;
  now.before_last = std::exchange(now.last, {kPunctuation, false, "}"});
}

Nesting::Place Nesting::PlaceOfBraces() const {
  const Statement& now = statement();
  if (now.is_namespace || now.before_last == "extern") return Place::kNamespace;
  if (now.last == "=" || now.last == ",") return Place::kList;
  if (now.has_parameters || now.last == "]" || now.last == "try") return Place::kBody;
  if (!now.class_key.empty() && !now.has_assignment) {
    return now.class_key == "enum" ? Place::kList : Place::kClass;
  }
  const bool is_block =
      !now.has_started && place() != Place::kList && place() != Place::kParentheses;
  return is_block ? Place::kBody : Place::kList;
}

}  // namespace codelore::ingest::cpp
