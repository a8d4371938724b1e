#include "services/ingest/languages/kotlin/respell.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"

namespace codelore::ingest::kotlin {
namespace {

// Modifiers that the grammar also takes for names, each with one of its length that it does not.
constexpr std::pair<std::string_view, std::string_view> kSoftModifiers[] = {
    {"actual", "public"}, {"annotation", "open      "}, {"data", "open"},  {"enum", "open"},
    {"expect", "public"}, {"inner", "final"},           {"value", "final"}};

constexpr std::string_view kDeclarationKeywords[] = {"fun",    "init", "interface",
                                                     "object", "val",  "var"};

bool IsWordPart(char c) { return absl::ascii_isalnum(c) || c == '_' || (c & 0x80) != 0; }

bool IsQuote(char c) { return c == '"' || c == '\'' || c == '`'; }

class Respeller {
 public:
  explicit Respeller(std::string_view text) : text_(text), copy_(text) {}

  std::string Run() && {
    while (at_ < text_.size()) {
      const size_t start = at_;
      if (absl::ascii_isspace(text_[at_])) {
        ++at_;
        NoteBreak(start);
      } else if (SkipComment()) {
        if (text_[start + 1] == '/') NoteBreak(start);
      } else {
        PassToken();
        previous_ = text_[at_ - 1];
      }
    }
    return std::move(copy_);
  }

 private:
  std::string_view Rest() const { return text_.substr(at_); }

  void SkipPast(std::string_view end) {
    const size_t found = text_.find(end, at_);
    at_ = found == text_.npos ? text_.size() : found + end.size();
  }

  bool SkipComment() {
    if (Rest().starts_with("//")) {
      SkipPast("\n");
      return true;
    }
    if (!Rest().starts_with("/*")) return false;
    int depth = 0;
    do {
      const int change = Rest().starts_with("/*") - Rest().starts_with("*/");
      depth += change;
      at_ += change == 0 ? 1 : 2;
    } while (depth > 0 && at_ < text_.size());
    return true;
  }

  // The quotes inside a template pair up with the string's own, which does no harm.
  void SkipQuoted() {
    if (Rest().starts_with(R"(""")")) {
      at_ += 3;
      SkipPast(R"(""")");
      while (Rest().starts_with('"')) ++at_;
      return;
    }
    const char quote = text_[at_++];
    while (at_ < text_.size() && text_[at_] != quote && text_[at_] != '\n') {
      at_ += text_[at_] == '\\' ? 2 : 1;
    }
    at_ = std::min(at_ + 1, text_.size());
  }

  void PassToken() {
    const char c = text_[at_];
    if (IsQuote(c)) return SkipQuoted();
    if (IsWordPart(c)) return PassWord();
    if (c == '@' && (at_ == 0 || !IsWordPart(text_[at_ - 1]))) return PassAnnotations();
    if (c == '}' && at_ > 0 && absl::ascii_isblank(copy_[at_ - 1])) copy_[at_ - 1] = '\n';
    if (Rest().starts_with("$$\"")) copy_.replace(at_, 2, "  ");
    if (c == '(' || c == '{' || c == '}' || c == ';') in_class_header_ = false;
    ++at_;
  }

  // Passes `@Name` or `@Name(...)` and one white space character. False for any other form.
  bool SkipAnnotation() {
    const size_t start = at_++;
    while (at_ < text_.size() && (IsWordPart(text_[at_]) || text_[at_] == '.')) ++at_;
    if (at_ == start + 1) return false;
    if (Rest().starts_with('(')) SkipArguments();
    if (at_ == text_.size() || !absl::ascii_isspace(text_[at_])) return false;
    ++at_;
    return true;
  }

  void SkipArguments() {
    int depth = 0;
    do {
      const char c = text_[at_];
      if (SkipComment()) continue;
      if (IsQuote(c)) {
        SkipQuoted();
      } else {
        depth += (c == '(') - (c == ')');
        ++at_;
      }
      if (depth > 0 && !absl::ascii_isspace(c)) previous_ = c;
    } while (depth > 0 && at_ < text_.size());
  }

  void PassAnnotations() {
    const size_t first = at_;
    if (!SkipAnnotation()) return;
    const size_t first_end = at_;
    const bool may_take_comma = text_[at_ - 2] == ')' && previous_ != '(' && previous_ != ',';
    size_t end = at_;
    while (true) {
      do {
        while (at_ < text_.size() && absl::ascii_isspace(text_[at_])) ++at_;
      } while (SkipComment());
      const size_t next = at_;
      if (!Rest().starts_with('@') || !SkipAnnotation()) break;
      copy_[next] = ' ';
      end = at_;
    }
    at_ = end;
    if (end > first_end) {
      const size_t size = first_end - first - 2;
      copy_.replace(first + 2, size, text_.substr(first + 1, size));
      copy_[first + 1] = '[';
      copy_[end - 1] = ']';
    } else if (may_take_comma) {
      copy_.replace(end - 2, 2, ",)");
    }
  }

  void PassWord() {
    const size_t start = at_;
    while (at_ < text_.size() && IsWordPart(text_[at_])) ++at_;
    const std::string_view word = text_.substr(start, at_ - start);
    if (Rest().starts_with(" class ") || Rest().starts_with(" object ")) {
      for (const auto& [soft, hard] : kSoftModifiers) {
        if (word == soft) copy_.replace(start, hard.size(), hard);
      }
    }
    if (word == "class" && previous_ != ':') {
      in_class_header_ = true;
      header_breaks_.clear();
    } else if (word == "constructor" && std::exchange(in_class_header_, false)) {
      for (const auto& [from, size] : header_breaks_) copy_.replace(from, size, size, ' ');
    } else if (in_class_header_ && absl::c_linear_search(kDeclarationKeywords, word)) {
      in_class_header_ = false;
    }
  }

  void NoteBreak(size_t start) {
    if (in_class_header_) header_breaks_.emplace_back(start, at_ - start);
  }

  const std::string_view text_;
  std::string copy_;
  size_t at_ = 0;
  // The last character of the last token.
  char previous_ = 0;
  bool in_class_header_ = false;
  // The white space and line comments since `class`, each as its start and size.
  std::vector<std::pair<size_t, size_t>> header_breaks_;
};

}  // namespace

std::string Respell(std::string_view text) { return Respeller(text).Run(); }

}  // namespace codelore::ingest::kotlin
