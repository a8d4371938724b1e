// Extractor: expressions.
#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "services/ingest/languages/cpp/declarators.h"
#include "services/ingest/languages/cpp/extractor.h"
#include "services/ingest/languages/cpp/lexer.h"

namespace codelore::ingest::cpp {
namespace {

constexpr std::string_view kCasts[] = {"static_cast", "dynamic_cast", "reinterpret_cast",
                                       "const_cast"};
// They pass their arguments to a constructor of their first type argument.
constexpr std::string_view kFactories[] = {"make_unique", "make_shared", "make_optional"};
constexpr std::string_view kComparisons[] = {"==", "!=", "<", ">", "<=", ">="};
constexpr std::string_view kLogicalOperators[] = {"&&", "||", "and", "or"};

// `(*function)(x)` calls what `function(x)` does.
Node BareCallee(Node callee) {
  Node inner = callee;
  while (inner.Is("parenthesized_expression") ||
         (inner.Is("pointer_expression") && inner.HasToken("*"))) {
    inner = inner.Child(0);
  }
  return inner.Is("identifier") || inner.Is("field_expression") || inner.Is("qualified_identifier")
             ? inner
             : callee;
}

}  // namespace

ExprId Extractor::Visit(Node node) {
  switch (node.kind()) {
    case 0:
      return 0;
    case Kind("identifier"):
      return VisitIdentifier(node);
    case Kind("qualified_identifier"):
    case Kind("template_function"):
      return VisitName(node, kOrdinarySpaces);
    case Kind("this"):
      return builder_.Special(kAddress, builder_.Self(body_.type));
    case Kind("field_expression"):
      return VisitField(node);
    case Kind("call_expression"):
      return VisitCall(node);
    case Kind("new_expression"):
      Visit(node.Field("placement"));
      if (const Node size = node.Field("declarator")) {
        // The elements may be pointers: grammar_gaps.h takes out their star.
        Visit(size);
        VisitType(node.Field("type"));
        return 0;
      }
      return builder_.Special(kAddress,
                              VisitConstruction(node.Field("type"), node.Field("arguments")));
    case Kind("compound_literal_expression"):
      return VisitConstruction(node.Field("type"), node.Field("value"));
    case Kind("cast_expression"):
      Visit(node.Field("value"));
      return builder_.Instance(VisitType(node.Field("type")));
    case Kind("lambda_expression"):
      return VisitLambda(node, node.Field("name"));
    case Kind("pointer_expression"):
      if (node.HasToken("&")) return builder_.Special(kAddress, Visit(node.Field("argument")));
      return Follow(kDereference, node, Visit(node.Field("argument")));
    case Kind("subscript_expression"):
      return VisitSubscript(node);
    case Kind("binary_expression"):
    case Kind("assignment_expression"):
      return VisitBinary(node);
    case Kind("conditional_expression"): {
      builder_.Branch(node);
      Visit(node.Field("condition"));
      return builder_.Union({Visit(node.Field("consequence")), Visit(node.Field("alternative"))});
    }
    case Kind("unary_expression"): {
      const ExprId operand = Visit(node.Field("argument"));
      return node.HasToken("!") ? builder_.LibraryValue(kBool) : operand;
    }
    case Kind("update_expression"):
    case Kind("parenthesized_expression"):
      return Visit(node.Child(0));
    case Kind("comma_expression"):
      Visit(node.Field("left"));
      return Visit(node.Field("right"));
    case Kind("parameter_pack_expansion"):
      return builder_.Spread(Visit(node.Child(0)));
    case Kind("sizeof_expression"):
      VisitChildren(node);
      return builder_.LibraryValue(kUnsignedLong);
    case Kind("number_literal"): {
      const ExprId number = builder_.LibraryValue(TypeOfNumber(node.text()));
      // Only this one is a null pointer too.
      return node.text() == "0" ? builder_.Literal(number, "0") : number;
    }
    case Kind("char_literal"):
      return builder_.LibraryValue(kChar);
    case Kind("true"):
    case Kind("false"):
      return builder_.LibraryValue(kBool);
    case Kind("null"):
      return builder_.Null();
    case Kind("string_literal"):
    case Kind("raw_string_literal"):
    case Kind("concatenated_string"):
      return builder_.Special(kAddress, builder_.LibraryValue(kChar));
    case Kind("type_descriptor"):
    case Kind("class_specifier"):
    case Kind("struct_specifier"):
    case Kind("union_specifier"):
    case Kind("enum_specifier"):
      VisitType(node);
      return 0;
    default:
      if (!VisitStatementKind(node) && !VisitDeclarationKind(node)) VisitChildren(node);
      return 0;
  }
}

ExprId Extractor::VisitIdentifier(Node node) {
  if (LooksLikeMacro(node.text())) MentionMacro(node.text(), node.start());
  return builder_.Identifier(node, kOrdinarySpaces);
}

ExprId Extractor::VisitField(Node node) {
  const Node field = node.Field("field");
  ExprId object = builder_.Mention(Visit(node.Field("argument")));
  if (node.HasToken(".*")) return 0;
  // `object.Base::f` is what `Base::f` is.
  if (field.Is("qualified_identifier")) return VisitName(field, kOrdinarySpaces);
  if (node.HasToken("->")) object = Follow(kArrow, node, object);
  return VisitName(field, kValueSpace | kFunctionSpace, object);
}

ExprId Extractor::VisitCall(Node node) {
  const Node callee = BareCallee(node.Field("function"));
  const Exprs arguments = VisitArguments(node.Field("arguments"));
  if (callee.Is("primitive_type")) return builder_.Instance(VisitType(callee));
  const Node name = SimpleName(callee);
  const Node type_argument = name.parent().Is("template_function")
                                 ? name.parent().Field("arguments").Child(0)
                                 : name.Child(0);
  if (type_argument && absl::c_linear_search(kCasts, name.text())) {
    return builder_.Instance(VisitType(type_argument));
  }
  const ExprId call = builder_.Call(VisitCallee(callee, arguments), arguments);
  if (type_argument && absl::c_linear_search(kFactories, name.text())) {
    Construct(builder_.Special(kDereference, call), arguments, type_argument.start(),
              kForwardedConstructors);
  }
  return call;
}

ExprId Extractor::VisitCallee(Node callee, ExprSpan arguments) {
  const bool is_plain = callee.Is("identifier") || callee.Is("type_identifier");
  if (!is_plain)
    return callee.Is("template_type") ? VisitName(callee, kOrdinarySpaces) : Visit(callee);
  const std::string_view name = callee.text();
  if (locals_.contains(name)) return builder_.Identifier(callee, kOrdinarySpaces);
  if (LooksLikeMacro(name)) MentionMacro(name, callee.start());
  const ExprId plain = builder_.Identifier(name, callee.start(), kOrdinarySpaces);
  return builder_.AddUse(UseKind::kValue, builder_.Special(kCallee, plain, arguments, name),
                         callee.start());
}

Exprs Extractor::VisitArguments(Node list) {
  Exprs arguments;
  for (const Node argument : list.children()) {
    arguments.push_back(list.Is("parameter_list") ? VisitParameterAsArgument(argument)
                                                  : Visit(argument));
  }
  return arguments;
}

// Reads `a`, `a(b)` and `a[b]` where the grammar took them for a parameter's type.
ExprId Extractor::VisitParameterAsArgument(Node parameter) {
  const Node head = parameter.Field("type");
  const Node declarator = parameter.Field("declarator");
  if (head.Is("primitive_type")) return builder_.Instance(VisitType(head));
  if (declarator.Is("abstract_function_declarator") && !declarator.Field("declarator")) {
    const Exprs arguments = VisitArguments(declarator.Field("parameters"));
    if (head.Is("template_type") && absl::c_linear_search(kCasts, SimpleName(head).text())) {
      return builder_.Instance(VisitType(head.Field("arguments").Child(0)));
    }
    return builder_.Call(VisitCallee(head, arguments), arguments);
  }
  const ExprId value = VisitName(head, kOrdinarySpaces);
  if (!declarator) return value;
  if (!declarator.Is("abstract_array_declarator")) return 0;
  return Operate("[]", declarator.start(), value, Visit(declarator.Field("size")));
}

ExprId Extractor::VisitConstruction(Node type, Node arguments) {
  const ExprId made = VisitType(type);
  Construct(made, VisitArguments(arguments), SimpleName(type).start());
  return builder_.Instance(made);
}

void Extractor::Construct(ExprId type, ExprSpan arguments, uint32_t position, Operation operation) {
  if (type == 0 || dialect_ == Dialect::kC) return;
  builder_.Call(
      builder_.AddUse(UseKind::kValue, builder_.Special(operation, type, arguments), position));
}

ExprId Extractor::VisitSubscript(Node node) {
  const ExprId object = builder_.Mention(Visit(node.Field("argument")));
  const Node indices = node.Field("indices");
  const ExprId index = Visit(indices ? indices.Child(0) : node.Field("index"));
  return Operate("[]", indices.start(), object, index);
}

ExprId Extractor::VisitBinary(Node node) {
  const Node sign = node.Field("operator");
  const ExprId left = Visit(node.Field("left"));
  const ExprId right = Visit(node.Field("right"));
  if (absl::c_linear_search(kLogicalOperators, sign.text())) {
    builder_.Branch(sign);
    return builder_.LibraryValue(kBool);
  }
  const ExprId result = Operate(sign.text(), sign.start(), left, right);
  if (node.Is("assignment_expression")) return builder_.Mention(left);
  return absl::c_linear_search(kComparisons, sign.text()) ? builder_.LibraryValue(kBool) : result;
}

// `*pointer` or `pointer->`, which is a call if the project overloads it.
ExprId Extractor::Follow(Operation operation, Node node, ExprId pointer) {
  if (dialect_ == Dialect::kCpp) {
    const uint32_t position = node.Field("operator").start();
    const ExprId name = builder_.Identifier(operation == kArrow ? "operator->" : "operator*",
                                            position, kFunctionSpace);
    const ExprId function = builder_.Special(kOperatorFunction, name, {pointer});
    builder_.Call(builder_.AddUse(UseKind::kValue, function, position));
  }
  return builder_.Special(operation, pointer);
}

// Records a call of the operator, if the project overloads it, and returns its result.
ExprId Extractor::Operate(std::string_view symbol, uint32_t position, ExprId left, ExprId right) {
  const ExprId name =
      builder_.Identifier(absl::StrCat("operator", symbol), position, kFunctionSpace);
  if (dialect_ == Dialect::kCpp) {
    const ExprId function = builder_.Special(kOperatorFunction, name, {left, right});
    builder_.Call(builder_.AddUse(UseKind::kValue, function, position));
  }
  return builder_.Special(kOperatorResult, name, {left, right});
}

}  // namespace codelore::ingest::cpp
