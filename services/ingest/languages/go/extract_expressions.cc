// Extractor: expressions.
#include "services/ingest/languages/go/extractor.h"

namespace codelore::ingest::go {
namespace {

// The last name in a callee: F in (pkg.F[int]).
Node NameOfCallee(Node callee) {
  switch (callee.kind()) {
    case Kind("parenthesized_expression"):
      return NameOfCallee(callee.Child(0));
    case Kind("selector_expression"):
      return callee.Field("field");
    case Kind("index_expression"):
      return NameOfCallee(callee.Field("operand"));
    case Kind("type_instantiation_expression"):
    case Kind("generic_type"):
      return NameOfCallee(callee.Field("type"));
    case Kind("qualified_type"):
      return callee.Field("name");
    default:
      return callee;
  }
}

}  // namespace

ExprId Extractor::Visit(Node node) {
  if (!node || VisitStatement(node)) return 0;
  switch (node.kind()) {
    case Kind("identifier"):
      return node.text() == "_" ? 0 : builder_.Identifier(node);
    case Kind("selector_expression"):
      return builder_.Member(VisitQualifier(node.Field("operand")), node.Field("field"));
    case Kind("call_expression"):
      return VisitCall(node, node.Field("function"), VisitEach(node.Field("arguments")));
    case Kind("type_conversion_expression"):
      // `f[T](x)` looks like a conversion to a generic type.
      if (node.Field("type").Is("generic_type")) {
        return VisitCall(node, node.Field("type"), {Visit(node.Field("operand"))});
      }
      [[fallthrough]];
    case Kind("type_assertion_expression"):
      Visit(node.Field("operand"));
      return builder_.Instance(VisitType(node.Field("type")));
    case Kind("index_expression"):
      return VisitBrackets(node.Field("operand"), {Visit(node.Field("index"))});
    case Kind("type_instantiation_expression"): {
      const Exprs parts = VisitEach(node);
      return parts.empty() ? 0 : builder_.Apply(parts[0], ExprSpan(parts).subspan(1));
    }
    case Kind("slice_expression"):
    case Kind("parenthesized_expression"): {
      const Exprs parts = VisitEach(node);
      return parts.empty() ? 0 : parts[0];
    }
    case Kind("unary_expression"):
    case Kind("binary_expression"):
      return VisitOperator(node);
    case Kind("composite_literal"): {
      const ExprId value = builder_.Instance(VisitType(node.Field("type")));
      VisitLiteralValue(node.Field("body"), value);
      return value;
    }
    case Kind("func_literal"):
      return builder_.Denote(DeclareFunction(node, node.Field("name"), node));
    case Kind("variadic_argument"):
      return builder_.Spread(Visit(node.Child(0)));
    case Kind("interpreted_string_literal"):
    case Kind("raw_string_literal"):
      return builder_.LibraryValue("string");
    case Kind("int_literal"):
      return builder_.LibraryValue("int");
    case Kind("nil"):
      return builder_.Null();
    default:
      return VisitTypeSyntax(node);
  }
}

Exprs Extractor::VisitEach(Node list) {
  Exprs values;
  for (const Node child : list.children()) values.push_back(Visit(child));
  return values;
}

ExprId Extractor::VisitQualifier(Node node) {
  const bool is_name = node.Is("identifier") || node.Is("package_identifier");
  return is_name ? builder_.Identifier(node, kQualifierSpaces) : Visit(node);
}

ExprId Extractor::VisitCall(Node node, Node callee, ExprSpan arguments) {
  ExprId function = 0;
  if (callee.Is("generic_type")) {
    function = VisitBrackets(callee.Field("type"), VisitEach(callee.Field("type_arguments")));
  } else if (const Node inside = node.Field("type_arguments")) {
    function = VisitBrackets(callee, VisitEach(inside));
  } else {
    function = Visit(callee);
  }
  const ExprId call = builder_.Call(function, arguments);
  if (builder_.expr(function).kind == ExprKind::kSpecial) {
    builder_.AddUse(UseKind::kCall, call, NameOfCallee(callee).start());
  }
  return call;
}

// Syntax does not tell `list[i]` from `Generic[T]`.
ExprId Extractor::VisitBrackets(Node operand, ExprSpan inside) {
  const ExprId target = builder_.Mention(Visit(operand));
  return builder_.Special(kBrackets, target, {builder_.Apply(target, inside)});
}

ExprId Extractor::VisitOperator(Node node) {
  const Node symbol = node.Field("operator");
  if (node.Is("unary_expression")) {
    const ExprId operand = Visit(node.Field("operand"));
    if (symbol.kind() == Token("<-")) return builder_.Special(kElement, operand);
    // A call of `(*f)` or a conversion to `(*T)` does not name a function.
    if (symbol.kind() != Token("*")) return operand;
    return builder_.FirstKnown({builder_.Mention(operand), 0});
  }
  const ExprId left = Visit(node.Field("left"));
  const ExprId right = Visit(node.Field("right"));
  switch (symbol.kind()) {
    case Token("&&"):
    case Token("||"):
      builder_.Branch(symbol);
      return left;
    case Token("=="):
    case Token("!="):
    case Token("<"):
    case Token("<="):
    case Token(">"):
    case Token(">="):
      return builder_.LibraryValue("bool");
    case Token("<<"):
    case Token(">>"):
      return left;
    default:
      // A literal takes the type of the other operand.
      return node.Field("left").Is("int_literal") ? right : left;
  }
}

void Extractor::VisitLiteralValue(Node body, ExprId value) {
  ExprId element = 0;
  const auto visit_element = [&](Node wrapper) {
    const Node inner = wrapper.Child(0);
    if (!inner.Is("literal_value")) return static_cast<void>(Visit(inner));
    if (element == 0) element = builder_.Special(kElement, value);
    VisitLiteralValue(inner, element);
  };
  for (const Node entry : body.children()) {
    if (!entry.Is("keyed_element")) {
      visit_element(entry);
      continue;
    }
    if (const Node key = entry.Field("key").Child(0); key.Is("identifier")) {
      // A struct's field, or else a constant that is a map's key.
      const ExprId field = builder_.Member(value, key.text());
      const ExprId constant = builder_.Identifier(key.text(), key.start());
      builder_.AddUse(UseKind::kMention, builder_.Special(kLiteralKey, value, {field, constant}),
                      key.start());
    } else {
      Visit(key);
    }
    visit_element(entry.Field("value"));
  }
}

}  // namespace codelore::ingest::go
