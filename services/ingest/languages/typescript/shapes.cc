#include "services/ingest/languages/typescript/shapes.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace codelore::ingest::typescript {
namespace {

// More than a signature keeps, and far less than a big literal on one line.
constexpr uint32_t kMaxSignatureSource = 2000;

Node WithoutModifiers(Node statement) {
  while (statement.Is("export_statement") || statement.Is("ambient_declaration")) {
    statement = statement.LastChild();
  }
  return statement;
}

std::string BlockCommentText(std::string_view comment) {
  std::string text;
  for (const std::string_view line :
       absl::StrSplit(absl::StripSuffix(comment.substr(2), "*/"), '\n')) {
    const std::string_view rest = absl::StripPrefix(absl::StripAsciiWhitespace(line), "*");
    absl::StrAppend(&text, absl::StripPrefix(rest, " "), "\n");
  }
  absl::StripAsciiWhitespace(&text);
  return text;
}

}  // namespace

std::string_view Unquoted(Node node) {
  const std::string_view text = node.text();
  const bool is_quoted = (node.Is("string") || node.Is("template_string")) && text.size() >= 2;
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

bool IsPlainString(Node node) {
  return node.Is("string") || (node.Is("template_string") && !node.Find("template_substitution"));
}

Node Unwrapped(Node expression) {
  while (expression.Is("parenthesized_expression") || expression.Is("non_null_expression")) {
    expression = expression.Child(0);
  }
  return expression;
}

std::string_view LastName(Node expression) {
  if (expression.Is("member_expression")) return expression.Field("property").text();
  return expression.Is("identifier") ? expression.text() : std::string_view();
}

bool IsCapitalized(std::string_view name) { return !name.empty() && absl::ascii_isupper(name[0]); }

bool IsInvoker(std::string_view name) {
  return name == "call" || name == "apply" || name == "bind";
}

bool IsFunctionExpression(Node node) {
  return node.Is("arrow_function") || node.Is("function_expression") ||
         node.Is("generator_function");
}

bool IsImportExpression(Node node) {
  node = Unwrapped(node);
  if (node.Is("member_expression")) return IsImportExpression(node.Field("object"));
  if (node.Is("await_expression")) return node.Child(0).Field("function").Is("import");
  return node.Is("call_expression") && node.Field("function").text() == "require";
}

Node MappedClauseOf(Node object_type) { return object_type.Child(0).Find("mapped_type_clause"); }

bool AlwaysLeaves(Node statement) {
  while (statement.Is("statement_block")) statement = statement.LastChild();
  return statement.Is("return_statement") || statement.Is("throw_statement") ||
         statement.Is("continue_statement") || statement.Is("break_statement");
}

Node WholeStatement(Node declaration) {
  while (declaration.parent().Is("export_statement") ||
         declaration.parent().Is("ambient_declaration") ||
         declaration.parent().Is("expression_statement")) {
    declaration = declaration.parent();
  }
  return declaration;
}

uint32_t StartAfterDecorators(Node declaration) {
  for (const Node child : declaration.all_children()) {
    if (!child.Is("decorator") && !child.is_comment()) return child.start();
  }
  return declaration.start();
}

Node FirstDecoratorBefore(Node member) {
  Node first = member;
  for (Node before = member.previous(); before.Is("decorator") || before.is_comment();
       before = before.previous()) {
    if (!before.is_comment()) first = before;
  }
  return first;
}

std::string SignatureBetween(std::string_view file, uint32_t start, Node whole, Node body) {
  const uint32_t end = std::max(start, body ? body.start() : whole.end());
  std::string_view text = file.substr(start, std::min(end - start, kMaxSignatureSource));
  const bool has_parameters = WithoutModifiers(whole).Field("parameters") ||
                              whole.Field("type").Child(0).Is("function_type");
  if (!body && !has_parameters) text = text.substr(0, text.find('\n'));
  text = absl::StripTrailingAsciiWhitespace(text);
  for (const std::string_view ending : {"=>", ";", "{", "=", ","}) {
    if (absl::ConsumeSuffix(&text, ending)) break;
  }
  return std::string(text);
}

std::string FileComment(Node program) {
  std::string_view text;
  for (const Node child : program.all_children()) {
    if (child.Is("hash_bang_line")) continue;
    if (!text.empty()) {
      const uint32_t end = child.previous().end();
      const std::string_view gap =
          program.text().substr(end - program.start(), child.start() - end);
      const bool is_apart = std::ranges::count(gap, '\n') > 1;
      return is_apart || child.Is("import_statement") ? BlockCommentText(text) : "";
    }
    if (!child.is_comment() || !child.text().starts_with("/**")) break;
    text = child.text();
  }
  return "";
}

}  // namespace codelore::ingest::typescript
