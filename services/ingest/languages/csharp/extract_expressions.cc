// Extractor: expressions. Literals and operators have types, because they choose among overloads.
#include "absl/strings/match.h"
#include "services/ingest/languages/csharp/extractor.h"

namespace codelore::ingest::csharp {
namespace {

bool IsOperand(Node node) {
  return node.is_named() || node.kind() == Token("this") || node.kind() == Token("base");
}

// The prelude's name for the type of an expression that always has one; empty for any other node.
std::string_view FixedType(Node node) {
  switch (node.kind()) {
    case Kind("integer_literal"):
      return absl::EndsWithIgnoreCase(node.text(), "l") ? "Int64" : "Int32";
    case Kind("real_literal"):
      if (absl::EndsWithIgnoreCase(node.text(), "m")) return "Decimal";
      return absl::EndsWithIgnoreCase(node.text(), "f") ? "Single" : "Double";
    case Kind("boolean_literal"):
    case Kind("is_pattern_expression"):
      return "Boolean";
    case Kind("character_literal"):
      return "Char";
    case Kind("string_literal"):
    case Kind("verbatim_string_literal"):
    case Kind("raw_string_literal"):
    case Kind("interpolated_string_expression"):
      return "String";
    case Kind("anonymous_object_creation_expression"):
      return "Object";
    default:
      return {};
  }
}

// The two sides of `a.b` and `a?.b`; for a plain name, no object.
struct Access {
  Node object;
  Node name;
};

Access AccessOf(Node node) {
  if (node.Is("conditional_access_expression")) {
    return {node.Field("condition"), node.Find("member_binding_expression").Field("name")};
  }
  if (node.Is("member_access_expression")) return {node.Field("expression"), node.Field("name")};
  const Node none = nominal::NoNode(node);
  return {none, node.Is("identifier") || node.Is("generic_name") ? node : none};
}

}  // namespace

Node FirstOperand(Node node) {
  for (const Node child : node.all_children()) {
    if (IsOperand(child)) return child;
  }
  return nominal::NoNode(node);
}

Node LastOperand(Node node) {
  Node last = nominal::NoNode(node);
  for (const Node child : node.all_children()) {
    if (IsOperand(child)) last = child;
  }
  return last;
}

Node InitialValue(Node node) {
  return node.HasToken("=") ? LastOperand(node) : nominal::NoNode(node);
}

ExprId Extractor::VisitExpression(Node node) {
  switch (node.kind()) {
    case Kind("identifier"):
    case Kind("generic_name"):
      return VisitTypeName(nullptr, node, kValueSpace);
    case Token("this"):
      return builder_.Self(CurrentClass());
    case Token("base"):
      return builder_.Super(CurrentClass());
    case Kind("throw_expression"):
      VisitChildren(node);
      [[fallthrough]];
    case Kind("null_literal"):
      return builder_.Null();
    case Kind("prefix_unary_expression"):
      if (node.HasToken("!")) {
        VisitChildren(node);
        return builder_.LibraryValue("Boolean");
      }
      [[fallthrough]];
    case Kind("parenthesized_expression"):
    case Kind("postfix_unary_expression"):
    case Kind("checked_expression"):
    case Kind("ref_expression"):
    case Kind("argument"):
      return Visit(LastOperand(node));
    case Kind("await_expression"):
      return builder_.Unwrap(Visit(LastOperand(node)), "__awaited");
    case Kind("member_access_expression"):
    case Kind("conditional_access_expression"):
      return VisitMemberAccess(node, kValueSpace);
    case Kind("element_access_expression"): {
      const ExprId object = Visit(node.Field("expression"));
      return nominal::ImplicitCall(builder_, object, "[]", VisitArguments(node.Field("subscript")));
    }
    case Kind("invocation_expression"):
      return VisitCall(node);
    case Kind("object_creation_expression"): {
      const ExprId type = VisitType(node.Field("type"));
      const Exprs arguments = VisitArguments(node.Field("arguments"));
      const ExprId made = builder_.New(type, arguments);
      BindOutVariables(node.Field("arguments"), arguments, made);
      VisitInitializer(node.Field("initializer"), made);
      return made;
    }
    case Kind("implicit_object_creation_expression"):
      return VisitAs(node, 0);
    case Kind("with_expression"): {
      const ExprId copy = Visit(FirstOperand(node));
      VisitInitializer(node, copy);
      return copy;
    }
    case Kind("array_creation_expression"):
    case Kind("stackalloc_expression"):
      VisitChildren(node.Find("initializer_expression"));
      [[fallthrough]];
    case Kind("default_expression"):
      return builder_.Instance(VisitType(node.Field("type")));
    case Kind("implicit_array_creation_expression"): {
      const Exprs elements = VisitArguments(node.Child(0));
      const ExprId first = builder_.Special(nominal::kWidened, elements.empty() ? 0 : elements[0]);
      return builder_.Instance(ArrayOf(builder_.TypeOf(first)));
    }
    case Kind("tuple_expression"): {
      Exprs elements;
      for (const Node element : node.children()) elements.push_back(Visit(element));
      return builder_.Tuple(elements);
    }
    case Kind("cast_expression"): {
      const ExprId cast = builder_.Instance(VisitType(node.Field("type")));
      builder_.SetContext(Visit(node.Field("value")), cast);
      return cast;
    }
    case Kind("as_expression"):
    case Kind("is_expression"): {
      Visit(node.Field("left"));
      const ExprId type = VisitType(node.Field("right"));
      return node.Is("as_expression") ? builder_.Instance(type) : builder_.LibraryValue("Boolean");
    }
    case Kind("typeof_expression"):
    case Kind("sizeof_expression"):
      VisitType(node.Field("type"));
      return builder_.LibraryValue(node.Is("typeof_expression") ? "Type" : "Int32");
    case Kind("declaration_expression"):
      BindLocal(node, 0, 0);
      return 0;
    case Kind("conditional_expression"):
      builder_.Branch(node);
      Visit(node.Field("condition"));
      return builder_.Union({Visit(node.Field("consequence")), Visit(node.Field("alternative"))});
    case Kind("switch_expression"):
      return VisitSwitchExpression(node);
    case Kind("lambda_expression"):
    case Kind("anonymous_method_expression"):
      return VisitLambda(node);
    case Kind("binary_expression"):
      return VisitBinary(node);
    case Kind("assignment_expression"):
      return VisitAssignment(node);
    default: {
      VisitChildren(node);
      const std::string_view type = FixedType(node);
      return type.empty() ? 0 : builder_.LibraryValue(type);
    }
  }
}

ExprId Extractor::VisitAs(Node node, ExprId type) {
  if (!node.Is("implicit_object_creation_expression")) return Visit(node);
  const Node list = node.Find("argument_list");
  const ExprId made =
      nominal::CallNamed(builder_, type, *node.all_children(), VisitArguments(list));
  VisitInitializer(node.Find("initializer_expression"), made);
  return made;
}

// What stands before a dot may be a value, a type or a namespace.
ExprId Extractor::VisitQualifier(Node node) {
  switch (node.kind()) {
    case Kind("identifier"):
    case Kind("generic_name"):
      return VisitTypeName(nullptr, node, nominal::kQualifierSpaces);
    case Kind("member_access_expression"):
      return VisitMemberAccess(node, nominal::kQualifierSpaces);
    case Kind("predefined_type"):
    case Kind("qualified_name"):
    case Kind("alias_qualified_name"):
      return VisitType(node);
    default:
      return Visit(node);
  }
}

ExprId Extractor::VisitMemberAccess(Node node, Spaces spaces) {
  const Access access = AccessOf(node);
  const ExprId object = VisitQualifier(access.object);
  if (access.name) return VisitTypeName(&object, access.name, spaces);
  return nominal::ImplicitCall(builder_, object, "[]",
                               VisitArguments(node.Find("element_binding_expression")));
}

Exprs Extractor::VisitArguments(Node arguments) {
  Exprs values;
  for (const Node argument : arguments.children()) {
    const Node operand = argument.Is("argument") ? LastOperand(argument) : argument;
    ExprId value = 0;
    if (!operand.Is("declaration_expression")) {
      value = Visit(operand);
    } else {
      // An expression of its own, by which BindOutVariables finds its parameter.
      value =
          builder_.Special(nominal::kWidened, builder_.Instance(VisitType(operand.Field("type"))));
    }
    const bool is_named = argument.Is("argument") && argument.Field("name");
    values.push_back(is_named ? builder_.NamedArgument(argument.Field("name").text(), value)
                              : value);
  }
  return values;
}

ExprId Extractor::VisitCall(Node node) {
  const Node function = node.Field("function");
  const Node list = node.Field("arguments");
  if (function.Is("identifier") && function.text() == "nameof") {
    VisitQualifier(list.Child(0).Child(0));
    return builder_.LibraryValue("String");
  }
  const Access access = AccessOf(function);
  if (!access.name) {
    const ExprId callee = Visit(function);
    return builder_.Call(callee, VisitArguments(list));
  }
  const Node name = access.name.Is("generic_name") ? access.name.Child(0) : access.name;
  const ExprId named =
      access.object
          ? nominal::ExtensibleMember(builder_, VisitQualifier(access.object), name, kFunctionSpace)
          : builder_.Identifier(name.text(), name.start(), kFunctionSpace);
  const Exprs type_arguments = VisitTypeArguments(access.name);
  const Exprs arguments = VisitArguments(list);
  const ExprId call = nominal::CallNamed(builder_, named, name, arguments, type_arguments);
  BindOutVariables(list, arguments, call);
  return call;
}

void Extractor::BindOutVariables(Node arguments, ExprSpan values, ExprId call) {
  size_t position = 0;
  for (const Node argument : arguments.children()) {
    const ExprId value = values[position++];
    const Node declared = argument.Find("declaration_expression");
    if (!declared) continue;
    BindLocal(declared.Field("name"), 0,
              builder_.FirstKnown({value, builder_.Special(kOutArgument, call, {value})}));
  }
}

// In `{ Name = value }`, the name is a member of the object.
void Extractor::VisitInitializer(Node initializer, ExprId object) {
  for (const Node entry : initializer.children()) {
    const Node name = entry.Child(0);
    if ((entry.Is("assignment_expression") || entry.Is("with_initializer")) &&
        name.Is("identifier")) {
      const ExprId member = builder_.Mention(builder_.Member(object, name, kValueSpace));
      const Node value = LastOperand(entry);
      if (value.Is("initializer_expression")) {
        VisitInitializer(value, member);
      } else {
        builder_.SetContext(Visit(value), member);
      }
    } else if (initializer.Is("initializer_expression")) {
      Visit(entry);
    }
  }
}

ExprId Extractor::VisitLambda(Node node) {
  const DeclId lambda = builder_.Declare(DeclKind::kFunction);
  const auto in_lambda = builder_.Enter(builder_.decl(lambda).scope);
  Exprs parameters;
  const auto add = [&](Node name, ExprId type) {
    nominal::AddLambdaParameter(builder_, lambda, name.text(), type, kMemberSpaces, parameters);
  };
  const Node written = node.Field("parameters");
  if (written.Is("implicit_parameter")) add(written, 0);
  for (const Node parameter : written.children()) {
    if (parameter.Is("parameter")) add(parameter.Field("name"), VisitType(parameter.Field("type")));
  }
  builder_.decl(lambda).parameters = builder_.List(parameters);
  const Node body = LastOperand(node);
  const ExprId result = Visit(body);
  if (!body.Is("block")) builder_.Return(result);
  return builder_.Denote(lambda);
}

ExprId Extractor::VisitBinary(Node node) {
  const ExprId left = Visit(node.Field("left"));
  const ExprId right = Visit(node.Field("right"));
  switch (node.Field("operator").kind()) {
    case Token("??"):
      builder_.Branch(node);
      return builder_.Special(nominal::kWidened, builder_.FirstKnown({left, right}));
    case Token("&&"):
    case Token("||"):
      builder_.Branch(node);
      [[fallthrough]];
    case Token("=="):
    case Token("!="):
    case Token("<"):
    case Token("<="):
    case Token(">"):
    case Token(">="):
      return builder_.LibraryValue("Boolean");
    default:
      return nominal::Arithmetic(builder_, left, right);
  }
}

ExprId Extractor::VisitAssignment(Node node) {
  const Node left = node.Field("left");
  if (left.Is("tuple_expression")) {
    BindLocal(left, 0, Visit(node.Field("right")));
    return 0;
  }
  const ExprId variable = builder_.Mention(Visit(left));
  builder_.SetContext(VisitAs(node.Field("right"), builder_.ClassOf(variable)), variable);
  return variable;
}

ExprId Extractor::VisitSwitchExpression(Node node) {
  Visit(FirstOperand(node));
  Exprs results;
  for (const Node arm : node.children()) {
    if (!arm.Is("switch_expression_arm")) continue;
    builder_.Branch(arm);
    const auto in_arm = builder_.Enter(builder_.AddScope());
    Visit(arm.Child(0));
    Visit(arm.Find("when_clause"));
    results.push_back(Visit(LastOperand(arm)));
  }
  return builder_.Union(results);
}

}  // namespace codelore::ingest::csharp
