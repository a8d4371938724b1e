// Extractor: expressions other than calls, object literals and JSX.
#include <string>

#include "absl/strings/str_cat.h"
#include "services/ingest/languages/typescript/extractor.h"

namespace codelore::ingest::typescript {
namespace {

// A longer string is not kept, so it picks no overload and names no member.
constexpr size_t kMaxLiteral = 40;

// Whether each element of an array literal keeps its own type.
bool IsTuple(Node array) {
  const Node around = array.parent();
  if (around.Is("arguments")) return around.parent().Field("function").text() == "Promise.all";
  return around.Is("as_expression") || array.previous().previous().Is("array_pattern");
}

// An empty array that only stands in for another, as in `list ?? []`, adds no kind of element.
bool IsFallback(Node array) {
  return array.parent().Is("binary_expression") || array.parent().Is("ternary_expression");
}

}  // namespace

ExprId Extractor::VisitExpression(Node node) {
  switch (node.kind()) {
    case Kind("identifier"):
    case Kind("shorthand_property_identifier"):
      return VisitName(node);
    case Kind("this"):
      return VisitThis();
    case Kind("super"):
      return body_.receiver.owner.flags == Binding::kStaticOnly
                 ? body_.receiver.base
                 : builder_.Super(body_.receiver.type);
    case Kind("null"):
    case Kind("undefined"):
      return builder_.Null();
    case Kind("template_string"):
      VisitChildren(node);
      [[fallthrough]];
    case Kind("string"):
      return builder_.LibraryValue("String");
    case Kind("number"):
      return builder_.LibraryValue("Number");
    case Kind("true"):
    case Kind("false"):
      return builder_.LibraryValue("Boolean");
    case Kind("regex"):
      return builder_.LibraryValue("RegExp");
    case Kind("member_expression"):
      return VisitMember(node);
    case Kind("subscript_expression"):
      return VisitSubscript(node);
    case Kind("call_expression"):
      return VisitCall(node);
    case Kind("new_expression"):
      return VisitNew(node);
    case Kind("arrow_function"):
    case Kind("function_expression"):
    case Kind("generator_function"):
      return VisitFunctionExpression(node, nullptr, {});
    case Kind("class"):
      return builder_.Denote(VisitClass(node, nullptr));
    case Kind("object"):
      return builder_.Denote(VisitObject(node, nullptr));
    case Kind("array"):
      return VisitArray(node);
    case Kind("assignment_expression"):
      return VisitAssignment(node);
    case Kind("as_expression"):
    case Kind("satisfies_expression"):
    case Kind("type_assertion"):
      return VisitCast(node);
    case Kind("jsx_opening_element"):
    case Kind("jsx_self_closing_element"):
      VisitJsxTag(node);
      return 0;
    case Kind("jsx_closing_element"):
      return 0;
    default:
      return VisitOperator(node);
  }
}

ExprId Extractor::VisitOperator(Node node) {
  switch (node.kind()) {
    case Kind("parenthesized_expression"):
    case Kind("non_null_expression"):
    case Kind("sequence_expression"):
    case Kind("jsx_expression"): {
      ExprId last = 0;
      for (const Node child : node.children()) last = Visit(child);
      const ExprId cast = is_typed_ ? 0 : JsDoc(node.previous()).Type(builder_);
      return cast ? builder_.Instance(cast) : last;
    }
    case Kind("await_expression"):
      return Await(Visit(node.Child(0)));
    case Kind("instantiation_expression"): {
      const ExprId generic = Visit(node.Child(0));
      return builder_.Apply(generic, VisitTypes(node.Field("type_arguments")));
    }
    case Kind("unary_expression"):
    case Kind("update_expression"):
      builder_.Mention(Visit(node.Field("argument")));
      if (node.HasToken("void")) return builder_.Null();
      if (node.HasToken("typeof")) return builder_.LibraryValue("String");
      return builder_.LibraryValue(node.HasToken("!") ? "Boolean" : "Number");
    case Kind("binary_expression"):
      return VisitBinary(node);
    case Kind("augmented_assignment_expression"):
      if (node.HasToken("?\?=") || node.HasToken("||=") || node.HasToken("&&=")) {
        builder_.Branch(node);
        return VisitAssignment(node);
      }
      break;
    case Kind("ternary_expression"): {
      const Node condition = node.Field("condition");
      builder_.Branch(node);
      builder_.Mention(Visit(condition));
      const ExprId consequence = VisitWhen(condition, true, node.Field("consequence"));
      return Either(consequence, VisitWhen(condition, false, node.Field("alternative")));
    }
    case Kind("yield_expression"): {
      const ExprId value = Visit(node.Child(0));
      builder_.Return(Holding("Iterator", node.HasToken("*") ? Operate(kElement, value) : value));
      return 0;
    }
    case Kind("type_annotation"):
    case Kind("type_arguments"):
      VisitTypes(node);
      return 0;
    default:
      break;
  }
  VisitChildren(node);
  return 0;
}

ExprId Extractor::VisitName(Node name) {
  if (name.text() == "exports" && IsExportsObject(name)) return OwnExports();
  return builder_.Identifier(name, kValueSpace);
}

ExprId Extractor::VisitThis() {
  if (const DeclId constructor = body_.receiver.constructor) {
    body_.receiver = ReceiverOfMember(builder_.decl(PrototypeOf(constructor)).scope);
  }
  return body_.receiver.value;
}

ExprId Extractor::VisitMember(Node node) {
  if (IsExportsObject(node)) return OwnExports();
  const ExprId object = Visit(node.Field("object"));
  const Node name = node.Field("property");
  if (name.text() == "constructor") return builder_.ClassOf(builder_.Mention(object));
  if (!IsInvoker(name.text())) return builder_.Member(object, name, kPropertySpaces);
  // The object stays a value that is read, so a function there may run.
  return builder_.AddUse(UseKind::kValue, builder_.Member(object, name.text(), kPropertySpaces),
                         name.start());
}

ExprId Extractor::VisitSubscript(Node node) {
  const ExprId object = builder_.Mention(Visit(node.Field("object")));
  const Node index = node.Field("index");
  if (IsPlainString(index) || index.Field("object").text() == "Symbol") {
    const std::string name =
        IsPlainString(index) ? std::string(Unquoted(index)) : absl::StrCat("[", index.text(), "]");
    return builder_.AddUse(UseKind::kValue, builder_.Member(object, name, kPropertySpaces),
                           index.start());
  }
  const ExprId key = VisitArgument(index);
  return Operate(kIndexed, object, {key});
}

ExprId Extractor::VisitBinary(Node node) {
  const Node left_node = node.Field("left");
  const Node right_node = node.Field("right");
  const Node operation = node.Field("operator");
  const ExprId left = Visit(left_node);
  switch (operation.kind()) {
    case Token("&&"):
      builder_.Branch(operation);
      builder_.Mention(left);
      return VisitWhen(left_node, true, right_node);
    case Token("||"):
      builder_.Branch(operation);
      return Either(left, VisitWhen(left_node, false, right_node));
    case Token("??"):
      builder_.Branch(operation);
      return Either(left, Visit(right_node));
    default:
      break;
  }
  builder_.Mention(left);
  const ExprId right = builder_.Mention(Visit(right_node));
  if (operation.kind() == Token("instanceof") && left_node.Is("identifier")) {
    guards_[left_node.start()] = right;
  }
  const std::string_view text = operation.text();
  if (text == "+")
    return builder_.LibraryValue(left == builder_.LibraryValue("Number") ? "Number" : "String");
  const bool compares = text.ends_with('=') || text == "<" || text == ">" || text.starts_with("in");
  return builder_.LibraryValue(compares ? "Boolean" : "Number");
}

// A lambda in one of two alternatives is expected to be like the other.
ExprId Extractor::Either(ExprId left, ExprId right) {
  if (TakesContext(right) && !TakesContext(left)) builder_.SetContext(right, left);
  return builder_.Union({left, right});
}

ExprId Extractor::VisitCast(Node node) {
  const bool is_prefix = node.Is("type_assertion");
  const ExprId value = Visit(node.Child(is_prefix ? 1 : 0));
  const Node written = is_prefix ? node.Child(0).Child(0) : node.Child(1);
  if (!written || written.text() == "const") return value;
  const ExprId cast = builder_.Instance(VisitType(written));
  builder_.SetContext(value, cast);
  return node.Is("satisfies_expression") ? value : cast;
}

ExprId Extractor::VisitArray(Node node) {
  Exprs elements;
  bool has_spread = false;
  for (const Node child : node.children()) {
    const bool is_spread = child.Is("spread_element");
    elements.push_back(is_spread ? Operate(kElement, Visit(child.Child(0))) : Visit(child));
    has_spread |= is_spread;
  }
  if (!has_spread && !elements.empty() && IsTuple(node)) return builder_.Tuple(elements);
  return Holding("Array",
                 elements.empty() && IsFallback(node) ? builder_.Null() : builder_.Union(elements));
}

// Keeps the text of a short literal.
ExprId Extractor::VisitArgument(Node node) {
  if (node.Is("spread_element")) return builder_.Spread(Visit(node.Child(0)));
  const ExprId value = Visit(node);
  const bool is_literal =
      IsPlainString(node) || node.Is("number") || node.Is("true") || node.Is("false");
  return is_literal && node.text().size() <= kMaxLiteral ? builder_.Literal(value, Unquoted(node))
                                                         : value;
}

ExprId Extractor::Operate(Operation operation, ExprId target, ExprSpan items) {
  return target != 0 || operation == kNarrowed ? builder_.Special(operation, target, items) : 0;
}

ExprId Extractor::Holding(std::string_view type, ExprId element) {
  if (element == 0) return builder_.LibraryValue(type);
  const ExprId argument = builder_.TypeOf(element);
  return builder_.Instance(builder_.Apply(builder_.Library(type), {argument}));
}

}  // namespace codelore::ingest::typescript
