#include "services/ingest/languages/cpp/declarators.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/ingest/languages/cpp/vocabulary.h"

namespace codelore::ingest::cpp {
namespace {

bool IsName(Node node) {
  switch (node.kind()) {
    case Kind("identifier"):
    case Kind("field_identifier"):
    case Kind("type_identifier"):
    case Kind("primitive_type"):
    case Kind("qualified_identifier"):
    case Kind("template_function"):
    case Kind("template_method"):
    case Kind("operator_name"):
    case Kind("operator_cast"):
    case Kind("destructor_name"):
    case Kind("structured_binding_declarator"):
      return true;
    default:
      return false;
  }
}

bool IsTransparent(Node declarator) {
  return declarator.Is("parenthesized_declarator") || declarator.Is("attributed_declarator");
}

void AppendType(Node type, std::string& key) {
  if (type.Is("qualified_identifier") || type.Is("struct_specifier") || type.Is("enum_specifier") ||
      type.Is("class_specifier") || type.Is("union_specifier")) {
    return AppendType(type.Field("name"), key);
  }
  if (type.Is("dependent_type")) return AppendType(type.Child(0), key);
  if (!type.Child(0) && !type.Is("template_argument_list")) key += type.text();
  if (!type.Child(0)) return;
  for (const Node child : type.all_children()) {
    if (!child.is_comment()) AppendType(child, key);
  }
}

void AppendParameter(Node parameter, std::string& key) {
  AppendType(parameter.Field("type"), key);
  const size_t plain = key.size();
  for (Node part = parameter.Field("declarator"); part && !IsName(part);
       part = InnerDeclarator(part)) {
    if (part.HasToken("*") || part.HasToken("[")) key += '*';
    if (part.HasToken("&")) key += '&';
    if (part.HasToken("&&")) key += "&&";
    if (part.Field("parameters")) key += "()";
  }
  if (key.size() > plain && HasSpecifier(parameter, "const")) key += " const";
  key += ',';
}

}  // namespace

Node InnerDeclarator(Node declarator) {
  switch (declarator.kind()) {
    case Kind("attributed_declarator"):
      return declarator.Child(0);
    case Kind("reference_declarator"):
    case Kind("abstract_reference_declarator"):
    case Kind("parenthesized_declarator"):
    case Kind("abstract_parenthesized_declarator"):
    case Kind("variadic_declarator"):
      return declarator.LastChild();
    default:
      return IsName(declarator) ? NoNode(declarator) : declarator.Field("declarator");
  }
}

Node DeclaredName(Node declarator) {
  while (declarator && !IsName(declarator)) declarator = InnerDeclarator(declarator);
  return declarator;
}

Node SimpleName(Node name) {
  while (const Node inner = name.Is("dependent_name") ? name.Child(0) : name.Field("name")) {
    name = inner;
  }
  return name;
}

Node FunctionPart(Node declarator) {
  Node nearest = NoNode(declarator);
  for (; declarator && !IsName(declarator); declarator = InnerDeclarator(declarator)) {
    if (!IsTransparent(declarator)) nearest = declarator;
  }
  if (const Node name = SimpleName(declarator); name.Is("operator_cast")) {
    Node part = name.Field("declarator");
    while (part && !part.Field("parameters")) part = InnerDeclarator(part);
    return part;
  }
  // `int (Class::*member)()` is parsed as a name.
  const bool is_member_pointer = SimpleName(declarator).Is("pointer_type_declarator");
  return nearest.Is("function_declarator") && !is_member_pointer ? nearest : NoNode(nearest);
}

std::string SpellingOf(Node simple_name) {
  const std::string_view text = simple_name.text();
  if (simple_name.Is("operator_cast")) {
    return std::string(absl::StripAsciiWhitespace(text.substr(0, text.find('('))));
  }
  std::string spelling(text);
  if (!absl::StrContains(text, "new") && !absl::StrContains(text, "delete")) {
    std::erase_if(spelling, absl::ascii_isspace);
  }
  return spelling;
}

std::string OverloadKeyOf(Node function) {
  std::string key = "(";
  for (const Node parameter : function.Field("parameters").children()) {
    if (!IsVoidParameter(parameter)) AppendParameter(parameter, key);
  }
  absl::StrAppend(&key, HasSpecifier(function, "const") ? ") const" : ")",
                  function.Find("ref_qualifier").text());
  return key;
}

bool HasSpecifier(Node declaration, std::string_view word) {
  for (const Node child : declaration.all_children()) {
    if (child.text() == word && !child.IsField("declarator")) return true;
  }
  return false;
}

bool IsVoidParameter(Node parameter) {
  return parameter.Field("type").text() == "void" && !parameter.Field("declarator");
}

std::string_view BuiltinTypeName(std::string_view spelling) {
  const auto has = [&](std::string_view part) { return absl::StrContains(spelling, part); };
  if (spelling == "void") return kVoid;
  if (spelling == "bool") return kBool;
  if (spelling == "char") return kChar;
  if (spelling == "float") return kFloat;
  if (spelling == "double") return kDouble;
  if (has("char") || has("short") || has("8") || has("16") || has("double")) return kNumber;
  const bool is_unsigned = has("unsigned") || spelling.starts_with('u') || spelling == "size_t";
  if (has("long") || has("64") || has("size") || has("ptr")) {
    return is_unsigned ? kUnsignedLong : kLong;
  }
  return is_unsigned ? kUnsigned : kInt;
}

std::string_view TypeOfNumber(std::string_view literal) {
  const auto has = [&](std::string_view any) { return literal.find_first_of(any) != literal.npos; };
  if (has(".") || (has("eE") && !has("xX"))) return has("fF") ? kFloat : kDouble;
  if (has("lL")) return has("uU") ? kUnsignedLong : kLong;
  if (has("uU")) return kUnsigned;
  // A longer one may not fit an int.
  return literal.size() <= 9 ? kInt : kNumber;
}

}  // namespace codelore::ingest::cpp
