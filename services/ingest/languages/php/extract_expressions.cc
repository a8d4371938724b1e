// Extractor: expressions and control flow.
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/ingest/languages/php/extractor.h"
#include "services/ingest/languages/php/types.h"

namespace codelore::ingest::php {
namespace {

bool IsName(Node node) {
  return node.Is("name") || node.Is("qualified_name") || node.Is("relative_name") ||
         node.Is("relative_scope");
}

}  // namespace

ExprId Extractor::Visit(Node node) {
  switch (node.kind()) {
    case 0:
    case Kind("use_declaration"):
      return 0;
    case Kind("namespace_use_declaration"):
      VisitUse(node);
      return 0;
    case Kind("class_declaration"):
    case Kind("interface_declaration"):
    case Kind("trait_declaration"):
    case Kind("enum_declaration"):
      return VisitClass(node);
    case Kind("function_definition"):
    case Kind("method_declaration"):
    case Kind("anonymous_function"):
    case Kind("arrow_function"):
      return VisitFunction(node);
    case Kind("property_declaration"):
    case Kind("const_declaration"):
    case Kind("enum_case"):
      VisitFields(node);
      return 0;
    case Kind("variable_name"):
      return node.text() == "$this" ? builder_.Self(class_)
                                    : builder_.Identifier(node.text(), node.start(), kValueSpace);
    case Kind("name"):
    case Kind("qualified_name"):
      return ReadName(builder_, class_, node,
                      node.parent().Is("attribute") ? kTypeSpace : kValueSpace);
    case Kind("function_call_expression"): {
      const Node function = node.Field("function");
      return VisitCall(node, IsName(function) ? ReadName(builder_, class_, function, kFunctionSpace)
                                              : Visit(function));
    }
    case Kind("member_call_expression"):
    case Kind("nullsafe_member_call_expression"):
      return VisitCall(
          node, VisitMember(Visit(node.Field("object")), node.Field("name"), kFunctionSpace));
    case Kind("scoped_call_expression"):
      return VisitCall(node, VisitMember(VisitClassReference(node.Field("scope")),
                                         node.Field("name"), kFunctionSpace));
    case Kind("member_access_expression"):
    case Kind("nullsafe_member_access_expression"):
      return VisitMember(Visit(node.Field("object")), node.Field("name"), kValueSpace);
    case Kind("scoped_property_access_expression"):
      return VisitMember(VisitClassReference(node.Field("scope")), node.Field("name").Child(0),
                         kValueSpace);
    case Kind("class_constant_access_expression"): {
      const ExprId type = VisitClassReference(node.Child(0));
      return node.Child(1).text() == "class" ? type : VisitMember(type, node.Child(1), kValueSpace);
    }
    case Kind("object_creation_expression"):
      return VisitNew(node);
    case Kind("subscript_expression"):
      Visit(node.Child(1));
      return builder_.Item(Visit(node.Child(0)), 0);
    case Kind("assignment_expression"):
    case Kind("reference_assignment_expression"): {
      const Node left = node.Field("left");
      const ExprId value = Visit(node.Field("right"));
      const ExprId documented =
          ReadType(builder_, class_, node.Field("type"), node.parent(), "@var", left.text());
      Assign(left, documented ? builder_.Instance(documented) : value, node.end());
      return value;
    }
    case Kind("parenthesized_expression"):
    case Kind("clone_expression"):
      return Visit(node.Child(0));
    case Kind("return_statement"):
      builder_.Return(node.Child(0) ? Visit(node.Child(0)) : builder_.Null());
      return 0;
    case Kind("null"):
      return builder_.Null();
    case Kind("binary_expression"): {
      const Node right = node.Field("right");
      const ExprId first = Visit(node.Field("left"));
      const ExprId second = node.HasToken("instanceof") ? VisitClassReference(right) : Visit(right);
      if (node.HasToken("&&") || node.HasToken("||") || node.HasToken("??")) builder_.Branch(node);
      return node.HasToken("??") ? builder_.Union({first, second}) : 0;
    }
    case Kind("if_statement"):
    case Kind("else_if_clause"):
    case Kind("conditional_expression"):
    case Kind("while_statement"):
    case Kind("do_statement"):
    case Kind("for_statement"):
    case Kind("match_conditional_expression"):
      return VisitCondition(node);
    case Kind("case_statement"):
    case Kind("catch_clause"): {
      builder_.Branch(node);
      const auto conditional = builder_.Conditional(node);
      if (node.Is("case_statement")) {
        VisitChildren(node);
        return 0;
      }
      const ExprId type =
          ReadType(builder_, class_, node.Field("type"), node.Field("type"), "@var");
      Assign(node.Field("name"), builder_.Instance(type), node.Field("name").end());
      return Visit(node.Field("body"));
    }
    case Kind("foreach_statement"):
      VisitForeach(node);
      return 0;
    case Kind("require_expression"):
    case Kind("require_once_expression"):
    case Kind("include_expression"):
    case Kind("include_once_expression"):
      VisitInclude(node);
      return 0;
    default:
      VisitChildren(node);
      return 0;
  }
}

void Extractor::VisitChildren(Node node) {
  for (const Node child : node.children()) Visit(child);
}

ExprId Extractor::VisitClassReference(Node node) {
  return IsName(node) ? ReadName(builder_, class_, node, kTypeSpace) : Visit(node);
}

ExprId Extractor::VisitMember(ExprId object, Node name, Spaces spaces) {
  if (name.Is("name")) return builder_.Member(object, name, spaces);
  Visit(name);
  return 0;
}

ExprId Extractor::VisitCall(Node node, ExprId callee) {
  const Node list = node.Find("arguments");
  // `f(...)` is the function as a value.
  if (list.Find("variadic_placeholder")) return callee;
  Exprs arguments;
  for (const Node argument : list.children()) arguments.push_back(Visit(argument.LastChild()));
  return node.Is("object_creation_expression") ? builder_.New(callee, arguments)
                                               : builder_.Call(callee, arguments);
}

ExprId Extractor::VisitNew(Node node) {
  const Node type = node.Child(0);
  if (type.Is("anonymous_class")) {
    Visit(type.Find("arguments"));
    return builder_.Instance(VisitClass(type));
  }
  const ExprId denoted = VisitClassReference(type);
  if (type.text() == "self" || type.text() == "static")
    builder_.AddUse(UseKind::kValue, denoted, type.start());
  return VisitCall(node, denoted);
}

// Any construct that runs only some of its parts.
ExprId Extractor::VisitCondition(Node node) {
  builder_.Branch(node);
  const Node condition = node.Field("condition");
  const Node test = condition.Is("parenthesized_expression") ? condition.Child(0) : condition;
  Exprs values;
  for (const Node child : node.children()) {
    const auto conditional = builder_.Conditional(child == condition ? node.parent() : child);
    const Node variable = test.Field("left");
    if (child.IsField("body") && test.HasToken("instanceof") && variable.Is("variable_name") &&
        test.Field("right").Is("name")) {
      const ExprId type = builder_.Identifier(test.Field("right").text(), test.start(), kTypeSpace);
      builder_.Bind(variable.text(), {.value = builder_.Instance(type),
                                      .position = child.start(),
                                      .flags = Binding::kNarrows,
                                      .spaces = kValueSpace});
    }
    const ExprId value = Visit(child);
    if (child != condition || !node.Field("body")) values.push_back(value);
  }
  return node.Is("conditional_expression") ? builder_.Union(values) : 0;
}

void Extractor::VisitForeach(Node node) {
  builder_.Branch(node);
  const ExprId element = builder_.Item(Visit(node.Child(0)), 0);
  const auto conditional = builder_.Conditional(node);
  const Node target = node.Child(1);
  if (target.Is("pair")) Assign(target.Child(0), 0, target.end());
  Assign(target.Is("pair") ? target.Child(1) : target, element, target.end());
  Visit(node.Field("body"));
}

// Understands 'file.php' and __DIR__ . '/file.php'.
void Extractor::VisitInclude(Node node) {
  VisitChildren(node);
  Node path = node.Child(0);
  if (path.Is("parenthesized_expression")) path = path.Child(0);
  if (path.Field("left").text() == "__DIR__") path = path.Field("right");
  if (path.child_count() != 1 || !path.Child(0).Is("string_content")) return;
  const std::string specifier =
      absl::StrCat(kFilePrefix, absl::StripPrefix(path.Child(0).text(), "/"));
  builder_.AddUse(UseKind::kImport, builder_.Module(specifier), node.start());
}

void Extractor::Assign(Node target, ExprId value, uint32_t position) {
  if (target.Is("variable_name")) {
    return builder_.Bind(
        target.text(),
        {.value = value, .position = position, .spaces = kValueSpace, .scope = locals_});
  }
  if (target.Is("list_literal") || target.Is("by_ref")) {
    for (const Node part : target.children())
      Assign(part, target.Is("by_ref") ? value : 0, position);
    return;
  }
  builder_.Mention(Visit(target));
  if (target.Field("object").text() != "$this") return;
  const ScopeId home = builder_.decl(class_).scope;
  const std::string_view name = target.Field("name").text();
  if (const auto field = fields_.find({home, name}); field != fields_.end()) {
    builder_.Bind(
        name, {.value = value, .spaces = kValueSpace, .scope = home, .variable = field->second});
  }
}

}  // namespace codelore::ingest::php
