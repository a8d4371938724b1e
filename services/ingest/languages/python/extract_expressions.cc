// Extractor: expressions. Operators and loops are spelled as the special methods that they call.
#include "services/ingest/languages/python/annotations.h"
#include "services/ingest/languages/python/extractor.h"

namespace codelore::ingest::python {
namespace {

std::string_view MethodOfOperator(Node symbol) {
  switch (symbol.kind()) {
    case Token("+"):
      return "__add__";
    case Token("-"):
      return "__sub__";
    case Token("*"):
      return "__mul__";
    case Token("/"):
      return "__truediv__";
    case Token("%"):
      return "__mod__";
    case Token("|"):
      return "__or__";
    case Token("&"):
      return "__and__";
    default:
      return {};
  }
}

}  // namespace

ExprId Extractor::Visit(Node node) {
  switch (node.kind()) {
    case 0:
      return 0;
    case Kind("identifier"):
      return builder_.Identifier(node);
    case Kind("attribute"):
      return builder_.Member(Visit(node.Field("object")), node.Field("attribute"));
    case Kind("call"):
      return VisitCall(node);
    case Kind("keyword_argument"):
      return builder_.NamedArgument(node.Field("name").text(), Visit(node.Field("value")));
    case Kind("list_splat"):
    case Kind("dictionary_splat"):
      return builder_.Spread(Visit(node.Child(0)));
    case Kind("subscript"):
      return VisitSubscript(node);
    case Kind("parenthesized_expression"):
      return Visit(node.Child(0));
    case Kind("await"):
      return builder_.Unwrap(Visit(node.Child(0)), "__await__");
    case Kind("lambda"):
      return VisitLambda(node);
    case Kind("assignment"):
    case Kind("augmented_assignment"):
      return VisitAssignment(node);
    case Kind("named_expression"): {
      const ExprId value = Visit(node.Field("value"));
      builder_.Bind(node.Field("name").text(),
                    {.value = value, .position = node.end(), .scope = body_->scope});
      return value;
    }
    case Kind("yield"): {
      const ExprId value = Visit(node.Child(0));
      builder_.Return(
          CollectionOf("Generator", {}, {node.HasToken("from") ? ElementOf(value) : value}));
      return 0;
    }
    case Kind("conditional_expression"): {
      builder_.Branch(node);
      Visit(node.Child(1));
      const ExprId otherwise = Visit(node.Child(2));
      const auto conditional = builder_.Conditional(node.Child(0));
      Narrow(node.Child(1), true, node.start());
      return builder_.Union({Visit(node.Child(0)), otherwise});
    }
    case Kind("boolean_operator"):
      return VisitBooleanOperator(node);
    case Kind("binary_operator"):
      return VisitBinaryOperator(node);
    case Kind("tuple"):
    case Kind("expression_list"): {
      Exprs items;
      for (const Node child : node.children()) items.push_back(Visit(child));
      return node.Find("list_splat") ? builder_.LibraryValue("tuple") : builder_.Tuple(items);
    }
    case Kind("list"):
      return VisitCollection(node, "list");
    case Kind("set"):
      return VisitCollection(node, "set");
    case Kind("dictionary"):
      return VisitCollection(node, "dict");
    case Kind("list_comprehension"):
      return VisitComprehension(node, "list");
    case Kind("set_comprehension"):
      return VisitComprehension(node, "set");
    case Kind("dictionary_comprehension"):
      return VisitComprehension(node, "dict");
    case Kind("generator_expression"):
      return VisitComprehension(node, "Generator");
    case Kind("string"):
    case Kind("concatenated_string"):
      VisitChildren(node);
      return builder_.LibraryValue("str");
    case Kind("integer"):
    case Kind("float"):
    case Kind("true"):
    case Kind("false"):
    case Kind("comparison_operator"):
    case Kind("not_operator"):
      for (const Node child : node.children()) builder_.Mention(Visit(child));
      return builder_.LibraryValue("int");
    case Kind("none"):
      return builder_.Null();
    default:
      if (!VisitStatement(node)) VisitChildren(node);
      return 0;
  }
}

ExprId Extractor::VisitCall(Node node) {
  const Node function = node.Field("function");
  const Node list = node.Field("arguments");
  const std::string_view name =
      (function.Is("attribute") ? function.Field("attribute") : function).text();
  const ExprId callee = Visit(function);
  if (name == "cast" && list.child_count() == 2) {
    const ExprId type = VisitAnnotation(list.Child(0));
    const ExprId value = Visit(list.Child(1));
    const ExprId result = builder_.Call(callee, {0, value});
    return builder_.FirstKnown({builder_.Instance(type), result});
  }
  Exprs arguments;
  if (list.Is("argument_list")) {
    for (const Node argument : list.children()) arguments.push_back(Visit(argument));
  } else {
    arguments.push_back(Visit(list));
  }
  const ExprId call = builder_.Call(callee, arguments);
  if (!function.Is("identifier")) return call;
  if (name == "super") {
    // `super(Other, self)` starts after Other, which is not followed.
    const NameId own_class = builder_.decl(body_->type).name;
    const bool is_own = arguments.empty() || builder_.expr(arguments[0]).name == own_class;
    return is_own ? builder_.Super(body_->type) : 0;
  }
  return name == "type" && arguments.size() == 1 ? builder_.ClassOf(arguments[0]) : call;
}

ExprId Extractor::VisitSubscript(Node node) {
  const ExprId object = builder_.Mention(Visit(node.Field("value")));
  Exprs indexes;
  for (const Node child : node.children()) {
    if (child.IsField("subscript")) indexes.push_back(Visit(child));
  }
  const Node index = node.Field("subscript");
  if (index.Is("slice")) return object;
  const ExprId element = builder_.Special(kSubscript, object, indexes);
  const bool is_digit = index.Is("integer") && index.text().size() == 1;
  return is_digit ? builder_.Item(object, index.text()[0] - '0', element) : element;
}

ExprId Extractor::VisitBooleanOperator(Node node) {
  builder_.Branch(node);
  const bool is_and = node.HasToken("and");
  const Node right = node.Field("right");
  const ExprId first = Visit(node.Field("left"));
  const auto conditional = builder_.Conditional(right);
  Narrow(node.Field("left"), is_and, right.start());
  const ExprId second = Visit(right);
  return is_and ? second : builder_.Union({first, second});
}

ExprId Extractor::VisitBinaryOperator(Node node) {
  const ExprId left = Visit(node.Field("left"));
  const ExprId right = Visit(node.Field("right"));
  return CallMethod(left, MethodOfOperator(node.Field("operator")), {right});
}

void Extractor::VisitElement(Node element, Exprs& keys, Exprs& values) {
  if (element.Is("pair")) {
    keys.push_back(Visit(element.Field("key")));
    element = element.Field("value");
  }
  values.push_back(Visit(element));
}

ExprId Extractor::VisitCollection(Node node, std::string_view type) {
  Exprs keys;
  Exprs values;
  for (const Node element : node.children()) VisitElement(element, keys, values);
  return CollectionOf(type, keys, values);
}

ExprId Extractor::VisitComprehension(Node node, std::string_view type) {
  const ScopeId own = builder_.AddScope();
  bool is_first = true;
  for (const Node clause : node.children()) {
    if (!clause.Is("for_in_clause") && !clause.Is("if_clause")) continue;
    builder_.Branch(clause);
    // The first iterable is evaluated outside.
    const auto where = builder_.Enter(std::exchange(is_first, false) ? builder_.scope() : own);
    const ExprId value = Visit(clause.LastChild());
    const auto inside = builder_.Enter(own);
    if (clause.Is("for_in_clause")) {
      Assign(clause.Field("left"), {.value = ElementOf(value, clause.HasToken("async"))});
    }
  }
  const auto inside = builder_.Enter(own);
  Exprs keys;
  Exprs values;
  VisitElement(node.Field("body"), keys, values);
  return CollectionOf(type, keys, values);
}

ExprId Extractor::CollectionOf(std::string_view type, ExprSpan keys, ExprSpan values) {
  const ExprId element = builder_.TypeOf(builder_.Union(values));
  if (element == 0) return builder_.LibraryValue(type);
  const ExprId generic = builder_.Library(type);
  return builder_.Instance(
      type == "dict" ? builder_.Apply(generic, {builder_.TypeOf(builder_.Union(keys)), element})
                     : builder_.Apply(generic, {element}));
}

ExprId Extractor::CallMethod(ExprId object, std::string_view name, ExprSpan arguments) {
  return object ? builder_.Call(builder_.Member(object, name), arguments) : 0;
}

ExprId Extractor::ElementOf(ExprId iterable, bool is_async) {
  return CallMethod(CallMethod(iterable, is_async ? "__aiter__" : "__iter__"),
                    is_async ? "__anext__" : "__next__");
}

}  // namespace codelore::ingest::python
