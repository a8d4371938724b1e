// Extractor: expressions. Literals and operators have types, because they choose among overloads.
#include "absl/strings/match.h"
#include "services/ingest/languages/java/extractor.h"

namespace codelore::ingest::java {
namespace {

// The prelude's name for the type of a literal; empty for any other node.
std::string_view LiteralType(Node node) {
  switch (node.kind()) {
    case Kind("decimal_integer_literal"):
    case Kind("hex_integer_literal"):
    case Kind("octal_integer_literal"):
    case Kind("binary_integer_literal"):
      return absl::EndsWithIgnoreCase(node.text(), "l") ? "$long" : "$int";
    case Kind("decimal_floating_point_literal"):
    case Kind("hex_floating_point_literal"):
      return absl::EndsWithIgnoreCase(node.text(), "f") ? "$float" : "$double";
    case Kind("true"):
    case Kind("false"):
      return "$boolean";
    case Kind("character_literal"):
      return "$char";
    case Kind("string_literal"):
      return "String";
    default:
      return {};
  }
}

}  // namespace

ExprId Extractor::VisitExpression(Node node) {
  switch (node.kind()) {
    case Kind("identifier"):
      return builder_.Identifier(node, kValueSpace);
    case Kind("this"):
      return builder_.Self(CurrentClass());
    case Kind("super"):
      return builder_.Super(CurrentClass());
    case Kind("null_literal"):
      return builder_.Null();
    case Kind("parenthesized_expression"):
    case Kind("update_expression"):
      return Visit(node.Child(0));
    case Kind("field_access"):
      return VisitFieldAccess(node, kValueSpace);
    case Kind("method_invocation"):
      return VisitCall(node);
    case Kind("object_creation_expression"):
      return VisitNew(node);
    case Kind("method_reference"):
      return VisitMethodReference(node);
    case Kind("lambda_expression"):
      return VisitLambda(node);
    case Kind("binary_expression"):
      return VisitBinary(node);
    case Kind("array_creation_expression"):
      return VisitNewArray(node);
    case Kind("unary_expression"):
      return builder_.Special(nominal::kArithmetic, Visit(node.Field("operand")));
    case Kind("array_access"): {
      const ExprId array = Visit(node.Field("array"));
      Visit(node.Field("index"));
      return builder_.Member(array, "$element", kValueSpace);
    }
    case Kind("class_literal"):
      return builder_.Instance(
          builder_.Apply(builder_.Library("Class"), {VisitType(node.Child(0))}));
    case Kind("cast_expression"): {
      const ExprId cast = builder_.Instance(VisitType(node.Field("type")));
      builder_.SetContext(Visit(node.Field("value")), cast);
      return cast;
    }
    case Kind("assignment_expression"): {
      const ExprId variable = builder_.Mention(Visit(node.Field("left")));
      builder_.SetContext(Visit(node.Field("right")), variable);
      return variable;
    }
    case Kind("ternary_expression"): {
      builder_.Branch(node);
      Visit(node.Field("condition"));
      return builder_.Union({Visit(node.Field("consequence")), Visit(node.Field("alternative"))});
    }
    case Kind("instanceof_expression"):
      Visit(node.Field("left"));
      BindLocal(node.Field("name"), VisitType(node.Field("right")), 0);
      Visit(node.Field("pattern"));
      return builder_.LibraryValue("$boolean");
    default:
      if (const std::string_view type = LiteralType(node); !type.empty()) {
        return builder_.LibraryValue(type);
      }
      VisitChildren(node);
      return 0;
  }
}

// What stands before a dot may be a value, a type or a package.
ExprId Extractor::VisitQualifier(Node node) {
  if (node.Is("identifier")) {
    return builder_.Mention(builder_.Identifier(node, nominal::kQualifierSpaces));
  }
  if (node.Is("field_access")) {
    return builder_.Mention(VisitFieldAccess(node, nominal::kQualifierSpaces));
  }
  return Visit(node);
}

ExprId Extractor::VisitFieldAccess(Node node, Spaces spaces) {
  const Node object = node.Field("object");
  const Node field = node.Field("field");
  const ExprId qualifier = VisitQualifier(object);
  if (field.Is("this")) return builder_.Instance(qualifier);
  return builder_.Member(qualifier, field, spaces);
}

Exprs Extractor::VisitArguments(Node arguments) {
  Exprs values;
  for (const Node argument : arguments.children()) values.push_back(Visit(argument));
  return values;
}

ExprId Extractor::VisitCall(Node node) {
  const Node name = node.Field("name");
  const Node object = node.Field("object");
  const ExprId method = object
                            ? builder_.Member(VisitQualifier(object), name.text(), kFunctionSpace)
                            : builder_.Identifier(name.text(), name.start(), kFunctionSpace);
  const Exprs type_arguments = VisitTypeArguments(node.Field("type_arguments"));
  return nominal::CallNamed(builder_, method, name, VisitArguments(node.Field("arguments")),
                            type_arguments);
}

ExprId Extractor::VisitNew(Node node) {
  const Node written = node.Field("type");
  // As in `outer.new Inner()`.
  const Node outer = node.Child(0);
  const bool is_qualified = outer.start() == node.start() && written.Is("type_identifier");
  const ExprId type =
      is_qualified ? builder_.Member(Visit(outer), written, kTypeSpace) : VisitType(written);
  const ExprId made = builder_.New(type, VisitArguments(node.Field("arguments")));
  const Node body = node.Find("class_body");
  return body ? VisitAnonymousClass(type, written.text(), node, body) : made;
}

void Extractor::VisitConstructorCall(Node node) {
  Visit(node.Field("object"));
  const Exprs arguments = VisitArguments(node.Field("arguments"));
  if (classes_.empty()) return;
  const Node keyword = node.Field("constructor");
  const ExprId type =
      keyword.Is("this") ? builder_.Denote(CurrentClass()) : classes_.back().superclass;
  nominal::CallNamed(builder_, type, keyword, arguments);
}

ExprId Extractor::VisitMethodReference(Node node) {
  const Node owner = node.Child(0);
  const bool is_type = absl::EndsWith(owner.text(), ">") || owner.Is("array_type") ||
                       owner.Is("type_identifier") || owner.Is("scoped_type_identifier");
  const ExprId qualifier = is_type ? VisitType(owner) : VisitQualifier(owner);
  if (!node.HasToken("new")) return builder_.Member(qualifier, node.LastChild(), kFunctionSpace);
  builder_.AddUse(UseKind::kValue, builder_.Special(nominal::kConstructorsOf, qualifier),
                  owner.end());
  return qualifier;
}

ExprId Extractor::VisitLambda(Node node) {
  const DeclId lambda = builder_.Declare(DeclKind::kFunction);
  const auto in_lambda = builder_.Enter(builder_.decl(lambda).scope);
  Exprs parameters;
  const auto add = [&](Node name, ExprId type) {
    nominal::AddLambdaParameter(builder_, lambda, name.text(), type, kValueSpace, parameters);
  };
  const Node written = node.Field("parameters");
  if (written.Is("identifier")) add(written, 0);
  for (const Node parameter : written.children()) {
    add(parameter.Is("identifier") ? parameter : parameter.Field("name"),
        VisitType(parameter.Field("type")));
  }
  builder_.decl(lambda).parameters = builder_.List(parameters);
  const Node body = node.Field("body");
  const ExprId result = Visit(body);
  if (!body.Is("block")) builder_.Return(result);
  return builder_.Denote(lambda);
}

ExprId Extractor::VisitBinary(Node node) {
  const ExprId left = Visit(node.Field("left"));
  const ExprId right = Visit(node.Field("right"));
  switch (node.Field("operator").kind()) {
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
      return builder_.LibraryValue("$boolean");
    case Token("<<"):
    case Token(">>"):
    case Token(">>>"):
      return builder_.Special(nominal::kArithmetic, left);
    default:
      return nominal::Arithmetic(builder_, left, right);
  }
}

ExprId Extractor::VisitNewArray(Node node) {
  ExprId type = VisitType(node.Field("type"));
  for (const Node child : node.children()) {
    if (child.IsField("dimensions")) type = WithDimensions(type, child);
    if (!child.IsField("type")) VisitChildren(child);
  }
  return builder_.Instance(type);
}

}  // namespace codelore::ingest::java
