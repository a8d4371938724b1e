// Extractor: expressions.
#include "services/ingest/languages/rust/extractor.h"
#include "services/ingest/languages/rust/macro_arguments.h"

namespace codelore::ingest::rust {
namespace {

// The method that an arithmetic operator stands for, or "".
std::string_view MethodOf(Node symbol) {
  switch (symbol.kind()) {
    case Token("+"):
      return "add";
    case Token("-"):
      return "sub";
    case Token("*"):
      return "mul";
    case Token("/"):
      return "div";
    case Token("|"):
      return "bitor";
    case Token("&"):
      return "bitand";
    default:
      return {};
  }
}

// `None` and `Err(e)` do not say what the other branches hold.
bool SaysLittle(Node branch) {
  while (branch.Is("block") || branch.Is("else_clause")) branch = branch.LastChild();
  return branch.text() == "None" || branch.Field("function").text() == "Err";
}

}  // namespace

void Extractor::VisitChildren(Node node) {
  for (const Node child : node.children()) Visit(child);
}

Exprs Extractor::VisitEach(Node list) {
  Exprs values;
  for (const Node child : list.children()) {
    if (!child.Is("attribute_item")) values.push_back(Visit(child));
  }
  return values;
}

ExprId Extractor::Visit(Node node) {
  if (!node || VisitItem(node)) return 0;
  switch (node.kind()) {
    case Kind("identifier"):
    case Kind("scoped_identifier"):
    case Kind("self"):
      return expressions_.Value(VisitPath(node));
    case Kind("generic_function"):
      return builder_.Apply(Visit(node.Field("function")),
                            VisitTypes(node.Field("type_arguments")));
    case Kind("call_expression"):
      return VisitCall(node);
    case Kind("macro_invocation"):
      return ReadMacroCall(builder_, expressions_, VisitPath(node.Field("macro")),
                           node.Find("token_tree"));
    case Kind("field_expression"):
      return expressions_.Field(Visit(node.Field("value")), node.Field("field"));
    case Kind("index_expression"): {
      const ExprId whole = Visit(node.Child(0));
      Visit(node.Child(1));
      return node.Child(1).Is("range_expression") ? whole : expressions_.Yield(whole, "_index");
    }
    case Kind("await_expression"):
      return builder_.Unwrap(Visit(node.Child(0)), "_await");
    case Kind("reference_expression"):
    case Kind("unary_expression"):
    case Kind("parenthesized_expression"):
    case Kind("unsafe_block"):
    case Kind("async_block"):
    case Kind("const_block"):
    case Kind("else_clause"):
      return Visit(node.LastChild());
    case Kind("type_cast_expression"):
      Visit(node.Field("value"));
      return builder_.Instance(VisitType(node.Field("type")));
    case Kind("binary_expression"):
      return VisitOperator(node);
    case Kind("struct_expression"):
      return VisitStructExpression(node);
    case Kind("closure_expression"):
      return VisitClosure(node);
    case Kind("tuple_expression"):
    case Kind("unit_expression"):
      return builder_.Tuple(VisitEach(node));
    case Kind("array_expression"): {
      const Exprs elements = VisitEach(node);
      return expressions_.SliceOf(elements.empty() ? 0 : elements[0]);
    }
    case Kind("range_expression"):
      VisitChildren(node);
      return builder_.Instance(expressions_.Generic("Iterator", {builder_.Library("usize")}));
    case Kind("string_literal"):
    case Kind("raw_string_literal"):
      return builder_.LibraryValue("str");
    case Kind("integer_literal"):
      return builder_.LibraryValue("i32");
    case Kind("float_literal"):
      return builder_.LibraryValue("f64");
    case Kind("char_literal"):
      return builder_.LibraryValue("char");
    case Kind("boolean_literal"):
      return builder_.LibraryValue("bool");
    default:
      return VisitControl(node);
  }
}

ExprId Extractor::VisitControl(Node node) {
  switch (node.kind()) {
    case Kind("block"):
      return VisitBlock(node);
    case Kind("expression_statement"): {
      const ExprId value = Visit(node.Child(0));
      return node.HasToken(";") ? builder_.Null() : value;
    }
    case Kind("let_declaration"):
    case Kind("let_condition"):
      VisitLet(node);
      return 0;
    case Kind("let_chain"):
      for (const Node part : node.all_children()) {
        if (part.kind() == Token("&&")) builder_.Branch(part);
      }
      VisitChildren(node);
      return 0;
    case Kind("if_expression"):
      return VisitIf(node);
    case Kind("match_expression"):
      return VisitMatch(node);
    case Kind("try_expression"):
      builder_.Branch(node);
      return expressions_.Yield(Visit(node.Child(0)), "_try");
    case Kind("for_expression"):
    case Kind("while_expression"):
    case Kind("loop_expression"): {
      builder_.Branch(node);
      const auto inside = builder_.Enter(builder_.AddScope());
      const Node body = node.Field("body");
      Visit(node.Field("condition"));
      VisitPattern(node.Field("pattern"), expressions_.Yield(Visit(node.Field("value")), "_item"),
                   body.start());
      Visit(body);
      return 0;
    }
    case Kind("return_expression"):
      builder_.Return(Visit(node.Child(0)));
      return builder_.Null();
    case Kind("label"):
    case Kind("lifetime"):
    case Kind("token_tree"):
      return 0;
    default:
      VisitChildren(node);
      return 0;
  }
}

ExprId Extractor::VisitBlock(Node block) {
  const auto inside = builder_.Enter(builder_.AddScope());
  ExprId value = builder_.Null();
  for (const Node statement : block.children()) value = Visit(statement);
  return value;
}

ExprId Extractor::VisitIf(Node node) {
  builder_.Branch(node);
  const ExprId otherwise = Visit(node.Field("alternative"));
  const auto inside = builder_.Enter(builder_.AddScope());
  Visit(node.Field("condition"));
  const ExprId then = Visit(node.Field("consequence"));
  if (!node.Field("alternative")) return builder_.Null();
  return SaysLittle(node.Field("consequence")) ? otherwise : builder_.FirstKnown({then, otherwise});
}

ExprId Extractor::VisitMatch(Node node) {
  // All arms have one type, so a few are enough to tell it.
  constexpr size_t kMaxArms = 8;
  const ExprId matched = Visit(node.Field("value"));
  Exprs values;
  bool is_first = true;
  for (const Node arm : node.Field("body").children()) {
    if (!std::exchange(is_first, false)) builder_.Branch(arm);
    const auto inside = builder_.Enter(builder_.AddScope());
    for (const Node part : arm.Field("pattern").children()) {
      if (part.IsField("condition")) {
        builder_.Branch(part);
        Visit(part);
      } else {
        VisitPattern(part, matched, part.end());
      }
    }
    const ExprId value = Visit(arm.Field("value"));
    if (values.size() < kMaxArms && !SaysLittle(arm.Field("value"))) values.push_back(value);
  }
  return builder_.FirstKnown(values);
}

ExprId Extractor::VisitCall(Node node) {
  Node callee = node.Field("function");
  const Exprs types = VisitTypes(callee.Field("type_arguments"));
  if (callee.Is("generic_function")) callee = callee.Field("function");
  const Exprs arguments = VisitEach(node.Field("arguments"));
  if (callee.Is("field_expression")) {
    return expressions_.MethodCall(Visit(callee.Field("value")), callee.Field("field"), types,
                                   arguments);
  }
  if (callee.Is("identifier") || callee.Is("scoped_identifier")) {
    return expressions_.Call(VisitPath(callee), types, arguments);
  }
  // In `(self.callback)()` the field is read, and what it holds has no name.
  return builder_.Call(builder_.FirstKnown({Visit(callee), 0}), arguments);
}

ExprId Extractor::VisitStructExpression(Node node) {
  const ExprId type = VisitType(node.Field("name"));
  Exprs fields;
  for (const Node entry : node.Field("body").children()) {
    const bool is_short = entry.Is("shorthand_field_initializer");
    const Node name = is_short ? entry.LastChild() : entry.Field("field");
    const ExprId value = Visit(entry.LastChild());
    if (!name) continue;
    builder_.AddUse(UseKind::kMention, builder_.Special(kMatchedField, 0, {type}, name.text()),
                    name.start());
    fields.push_back(builder_.NamedArgument(name.text(), value));
  }
  return builder_.Special(kConstruct, type, fields);
}

ExprId Extractor::VisitOperator(Node node) {
  const Node symbol = node.Field("operator");
  if (symbol.kind() == Token("&&") || symbol.kind() == Token("||")) builder_.Branch(symbol);
  const ExprId left = Visit(node.Field("left"));
  const ExprId right = Visit(node.Field("right"));
  if (MethodOf(symbol).empty()) return builder_.LibraryValue("bool");
  // A number times a project's value may well be a project's value.
  const bool is_literal =
      node.Field("left").Is("integer_literal") || node.Field("left").Is("float_literal");
  if (is_literal) return right;
  return builder_.Call(builder_.Member(left, MethodOf(symbol), kFunctionSpace), {right});
}

}  // namespace codelore::ingest::rust
