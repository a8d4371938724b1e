#include "services/ingest/languages/typescript/jsdoc.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/ingest/languages/typescript/vocabulary.h"

namespace codelore::ingest::typescript {
namespace {

// A longer type is unknown. This also bounds how deeply one nests.
constexpr size_t kMaxType = 300;

// Reads a comment's text from left to right, passing over white space.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool AtEnd() { return Skip().empty(); }
  bool Take(std::string_view token) {
    Skip();
    return absl::ConsumePrefix(&rest_, token);
  }
  std::string_view Word() {
    const auto is_part = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$'; };
    Skip();
    return Cut(std::ranges::find_if_not(rest_, is_part) - rest_.begin());
  }
  // Takes `end` too, but does not return it.
  std::string_view Until(char end) {
    const std::string_view text = Cut(std::min(rest_.find(end), rest_.size()));
    Cut(rest_.empty() ? 0 : 1);
    return text;
  }
  std::string_view Quoted() { return Take("'") ? Until('\'') : Take("\"") ? Until('"') : ""; }
  // What stands between the next brace and its partner.
  std::string_view Braced() {
    if (!Take("{")) return {};
    size_t end = 0;
    for (int depth = 1; end < rest_.size(); ++end) {
      depth += (rest_[end] == '{') - (rest_[end] == '}');
      if (depth == 0) break;
    }
    const std::string_view text = Cut(end);
    Take("}");
    return text;
  }

 private:
  std::string_view Skip() { return rest_ = absl::StripLeadingAsciiWhitespace(rest_); }
  std::string_view Cut(size_t size) {
    const std::string_view text = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return text;
  }

  std::string_view rest_;
};

// Each starts after its "@", and runs to the next one that follows white space.
std::vector<std::string_view> TagsOf(Node comment) {
  const std::string_view text = comment.is_comment() ? comment.text() : "";
  if (!text.starts_with("/**")) return {};
  std::vector<std::string_view> tags = absl::StrSplit(text, " @");
  tags.erase(tags.begin());
  return tags;
}

class TypeReader {
 public:
  TypeReader(FactsBuilder& builder, std::string_view text) : builder_(builder), scanner_(text) {}

  ExprId Read() {
    const ExprId type = Union();
    return scanner_.AtEnd() ? type : 0;
  }

 private:
  ExprId Union() {
    Exprs alternatives = {Alternative()};
    while (scanner_.Take("|")) alternatives.push_back(Alternative());
    return builder_.Union(alternatives);
  }

  ExprId Alternative() {
    if (!scanner_.Take("?")) scanner_.Take("!");
    ExprId type = 0;
    if (scanner_.Take("(")) {
      type = Union();
      scanner_.Take(")");
    } else {
      type = Named();
    }
    while (scanner_.Take("[]")) type = builder_.Apply(builder_.Library("Array"), {type});
    scanner_.Take("=");
    return type;
  }

  ExprId Named() {
    const std::string_view word = scanner_.Word();
    if (word == "null" || word == "undefined" || word == "void") return builder_.Null();
    if (word == "string") return builder_.Library("String");
    if (word.empty() || word == "any" || word == "unknown" || word == "object" ||
        word == "Object") {
      return 0;
    }
    ExprId type = 0;
    const bool is_import = word == "import" && scanner_.Take("(");
    if (is_import) {
      type = builder_.Module(scanner_.Quoted());
      scanner_.Take(")");
    } else {
      // Classes and constructor functions are values; BindDocTypes makes its names values too.
      type = builder_.Identifier(word, 0, kValueSpace);
    }
    bool has_arguments = false;
    while (!(has_arguments = scanner_.Take("<") || scanner_.Take(".<")) && scanner_.Take(".")) {
      type = builder_.Member(type, scanner_.Word());
    }
    Exprs arguments;
    for (; has_arguments; has_arguments = scanner_.Take(",")) arguments.push_back(Union());
    if (!arguments.empty()) scanner_.Take(">");
    return builder_.Special(kNamedType, builder_.Apply(type, arguments));
  }

  FactsBuilder& builder_;
  Scanner scanner_;
};

ExprId ReadType(FactsBuilder& builder, std::string_view text) {
  return text.empty() || text.size() > kMaxType ? 0 : TypeReader(builder, text).Read();
}

// @import { A, B as C } from "m"
void BindImports(FactsBuilder& builder, Scanner& tag) {
  const std::string_view names = tag.Braced();
  if (!tag.Take("from")) return;
  const ExprId module = builder.Module(tag.Quoted());
  for (const std::string_view entry : absl::StrSplit(names, ',')) {
    Scanner words(entry);
    const std::string_view original = words.Word();
    const std::string_view name = words.Word() == "as" ? words.Word() : original;
    builder.Bind(name, {.value = builder.Member(module, original), .spaces = kValueSpace});
  }
}

}  // namespace

JsDoc::JsDoc(Node comment) {
  for (const std::string_view text : TagsOf(comment)) {
    Scanner tag(text);
    const std::string_view name = tag.Word();
    if (name == "typedef" || name == "callback") return;
    if (name == "type") {
      type_ = tag.Braced();
    } else if (name == "returns" || name == "return") {
      result_ = tag.Braced();
    } else if (name == "param") {
      const std::string_view type = tag.Braced();
      tag.Take("[");
      parameters_.try_emplace(tag.Word(), type);
    }
  }
}

ExprId JsDoc::Type(FactsBuilder& builder) const { return ReadType(builder, type_); }

ExprId JsDoc::Result(FactsBuilder& builder) const { return ReadType(builder, result_); }

ExprId JsDoc::Parameter(FactsBuilder& builder, std::string_view name) const {
  const auto found = parameters_.find(name);
  return found == parameters_.end() ? 0 : ReadType(builder, found->second);
}

void BindDocTypes(FactsBuilder& builder, Node program) {
  for (const Node child : program.all_children()) {
    for (const std::string_view text : TagsOf(child)) {
      Scanner tag(text);
      const std::string_view name = tag.Word();
      if (name == "import") BindImports(builder, tag);
      if (name != "typedef") continue;
      const ExprId type = ReadType(builder, tag.Braced());
      builder.Bind(tag.Word(), {.value = type, .spaces = kValueSpace});
    }
  }
}

}  // namespace codelore::ingest::typescript
