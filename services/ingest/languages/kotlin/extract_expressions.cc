// Extractor: expressions. Literals and operators have types, because they choose among overloads.
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "services/ingest/languages/kotlin/extractor.h"

namespace codelore::ingest::kotlin {
namespace {

// The prelude's name for the type of an expression that always has one; empty for any other node.
std::string_view FixedType(Node node) {
  switch (node.kind()) {
    case Kind("number_literal"):
      return absl::EndsWithIgnoreCase(node.text(), "l") ? "Long" : "Int";
    case Kind("float_literal"):
      return absl::EndsWithIgnoreCase(node.text(), "f") ? "Float" : "Double";
    case Kind("character_literal"):
      return "Char";
    case Kind("string_literal"):
    case Kind("multiline_string_literal"):
      return "String";
    case Kind("in_expression"):
      return "Boolean";
    default:
      return {};
  }
}

// By convention only these may be classes and objects.
bool IsCapitalized(Node name) {
  return !name.text().empty() && absl::ascii_isupper(name.text()[0]);
}

Spaces SpacesOfValue(Node name, bool is_qualifier) {
  return is_qualifier || IsCapitalized(name) ? nominal::kQualifierSpaces : kValueSpace;
}

// Empty unless a class may define the operator and it gives a value of its own choosing.
std::string_view MethodOfOperator(uint32_t token) {
  switch (token) {
    case Token("+"):
      return "plus";
    case Token("-"):
      return "minus";
    case Token("*"):
      return "times";
    case Token("/"):
      return "div";
    case Token("%"):
      return "rem";
    default:
      return {};
  }
}

}  // namespace

ExprId Extractor::VisitExpression(Node node) {
  switch (node.kind()) {
    case Kind("identifier"):
      return VisitName(node, false);
    case Kind("this_expression"):
      return VisitThis(node);
    case Kind("super_expression"):
      if (const Node base = TypeBetween(node, 0)) return builder_.Instance(VisitType(base));
      return builder_.Super(CurrentClass());
    case Kind("parenthesized_expression"):
    case Kind("annotated_expression"):
    case Kind("labeled_expression"):
    case Kind("unary_expression"):
      return VisitChildren(node);
    case Kind("spread_expression"):
      return builder_.Spread(VisitChildren(node));
    case Kind("navigation_expression"):
      return VisitNavigation(node, false);
    case Kind("callable_reference"):
      return VisitReference(VisitType(TypeBetween(node, 0)), node);
    case Kind("call_expression"):
      return VisitCall(node);
    case Kind("infix_expression"): {
      const Node name = node.Child(1);
      const ExprId named =
          nominal::ExtensibleMember(builder_, Visit(node.Child(0)), name, kFunctionSpace);
      return nominal::CallNamed(builder_, named, name, {Visit(node.Child(2))});
    }
    case Kind("index_expression"): {
      Exprs operands;
      for (const Node operand : node.children()) operands.push_back(Visit(operand));
      if (operands.empty()) return 0;
      return nominal::ImplicitCall(builder_, operands[0], "get", ExprSpan(operands).subspan(1));
    }
    case Kind("range_expression"): {
      const ExprId bound = builder_.TypeOf(VisitChildren(node));
      return builder_.Instance(builder_.Apply(builder_.Library("ClosedRange"), {bound}));
    }
    case Kind("as_expression"):
      Visit(node.Field("left"));
      return builder_.Instance(VisitType(node.Field("right")));
    case Kind("is_expression"): {
      Visit(node.Field("left"));
      const ExprId type = VisitType(node.Field("right"));
      tested_types_[node.Field("right").start()] = type;
      return builder_.LibraryValue("Boolean");
    }
    case Kind("binary_expression"):
      return VisitBinary(node);
    case Kind("lambda_literal"):
    case Kind("anonymous_function"):
      return VisitLambda(node, {});
    case Kind("object_literal"):
      return VisitObjectLiteral(node);
    default: {
      VisitChildren(node);
      const std::string_view type = FixedType(node);
      return type.empty() ? 0 : builder_.LibraryValue(type);
    }
  }
}

// This grammar reads some keywords as names.
ExprId Extractor::VisitName(Node name, bool is_qualifier) {
  const std::string_view text = name.text();
  if (text == "true" || text == "false") return builder_.LibraryValue("Boolean");
  if (text == "null" || text == "continue" || text == "break") return builder_.Null();
  return builder_.Identifier(name, SpacesOfValue(name, is_qualifier));
}

// What stands before a dot may be a value, a type or a package.
ExprId Extractor::VisitQualifier(Node node) {
  if (node.Is("identifier")) return builder_.Mention(VisitName(node, true));
  return node.Is("navigation_expression") ? VisitNavigation(node, true) : Visit(node);
}

ExprId Extractor::VisitNavigation(Node node, bool is_qualifier) {
  const ExprId object = VisitQualifier(node.Child(0));
  if (node.HasToken("::")) return VisitReference(object, node);
  const Node name = node.Child(1);
  const ExprId member =
      nominal::ExtensibleMember(builder_, object, name, SpacesOfValue(name, is_qualifier));
  return builder_.AddUse(UseKind::kValue, member, name.start());
}

// `owner::name`, `::name` or `owner::class`.
ExprId Extractor::VisitReference(ExprId owner, Node node) {
  const Node name = node.LastChild();
  if (node.HasToken("class") || name.text() == "class") {
    const ExprId type = builder_.TypeOf(builder_.Instance(owner));
    return builder_.Instance(builder_.Apply(builder_.Library("KClass"), {type}));
  }
  if (!name.Is("identifier")) return 0;
  if (node.child_count() > 1) {
    const ExprId method =
        nominal::ExtensibleMember(builder_, builder_.Instance(owner), name, kFunctionSpace);
    return builder_.AddUse(UseKind::kValue, method, name.start());
  }
  if (!IsCapitalized(name)) return builder_.Identifier(name, kFunctionSpace);
  const ExprId type = builder_.Identifier(name, kTypeSpace);
  builder_.AddUse(UseKind::kValue, builder_.Special(nominal::kConstructorsOf, type), name.start());
  return type;
}

ExprId Extractor::VisitThis(Node node) {
  const Node label = node.Child(0);
  for (auto receiver = receivers_.rbegin(); receiver != receivers_.rend(); ++receiver) {
    if (!label || receiver->label == label.text()) return receiver->value;
  }
  return 0;
}

Exprs Extractor::VisitArguments(Node arguments) {
  Exprs values;
  for (const Node argument : arguments.children()) {
    ExprId value = Visit(argument.LastChild());
    if (argument.HasToken("*")) value = builder_.Spread(value);
    if (argument.HasToken("=")) value = builder_.NamedArgument(argument.Child(0).text(), value);
    values.push_back(value);
  }
  return values;
}

ExprId Extractor::VisitCall(Node node) {
  const Node lambda = node.Find("annotated_lambda").Find("lambda_literal");
  // `f(x) { }` may be parsed as a call of `f(x)`.
  const Node inner = node.Child(0);
  if (lambda && !node.Find("value_arguments") && inner.Is("call_expression") &&
      !inner.Find("annotated_lambda")) {
    node = inner;
  }
  // `!f(x)` and `a + f<T>(x)` are parsed as calls of the whole operation.
  Node function = node.Child(0);
  bool is_operand = false;
  while (function.Is("unary_expression") || function.Is("binary_expression") ||
         function.Is("infix_expression")) {
    if (!function.Is("unary_expression")) {
      Visit(function.Child(0));
      is_operand = true;
    }
    function = function.LastChild();
  }
  const bool is_member = function.Is("navigation_expression") && !function.HasToken("::");
  const Node name = is_member ? function.Child(1) : function;
  const ExprId callee = VisitCallee(function, name);
  const Exprs type_arguments = VisitTypeArguments(node.Find("type_arguments"));
  Exprs arguments = VisitArguments(node.Find("value_arguments"));
  if (lambda) arguments.push_back(builder_.NamedArgument("", VisitLambda(lambda, name.text())));
  const ExprId call = name.Is("identifier")
                          ? nominal::CallNamed(builder_, callee, name, arguments, type_arguments)
                          : builder_.Call(callee, arguments);
  return is_operand ? 0 : call;
}

// `name` is the member's name if `function` is a member access, and else `function` itself.
ExprId Extractor::VisitCallee(Node function, Node name) {
  if (name != function) {
    return nominal::ExtensibleMember(builder_, VisitQualifier(function.Child(0)), name,
                                     kFunctionSpace | (IsCapitalized(name) ? kTypeSpace : 0));
  }
  if (!name.Is("identifier")) return Visit(function);
  const ExprId variable = builder_.Identifier(name.text(), name.start(), kValueSpace);
  const ExprId extension =
      builder_.Identifier(nominal::ExtensionName(name.text()), name.start(), kFunctionSpace);
  return builder_.Special(kUnqualified, variable, {extension}, name.text());
}

ExprId Extractor::VisitBinary(Node node) {
  const uint32_t token = node.Field("operator").kind();
  const ExprId left = Visit(node.Field("left"));
  if (token == Token("&&") || token == Token("||")) {
    builder_.Branch(node);
    const auto in_right = builder_.Enter(builder_.AddScope());
    Narrow(node.Field("left"), token == Token("&&"), node.Field("left").end());
    Visit(node.Field("right"));
    return builder_.LibraryValue("Boolean");
  }
  const ExprId right = Visit(node.Field("right"));
  if (token == Token("?:")) {
    builder_.Branch(node);
    return builder_.Special(nominal::kWidened, builder_.FirstKnown({left, right}));
  }
  const std::string_view method = MethodOfOperator(token);
  if (method.empty()) return builder_.LibraryValue("Boolean");
  if (left == builder_.LibraryValue("String")) return left;
  return builder_.FirstKnown({builder_.Special(nominal::kArithmetic, left, {right}),
                              nominal::ImplicitCall(builder_, left, method, {right})});
}

}  // namespace codelore::ingest::kotlin
