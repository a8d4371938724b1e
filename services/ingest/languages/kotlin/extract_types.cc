// Extractor: types as they are written. Whether a type is nullable is not kept.
#include "absl/container/flat_hash_map.h"
#include "services/ingest/languages/kotlin/extractor.h"

namespace codelore::ingest::kotlin {

bool IsType(Node node) {
  return node.Is("user_type") || node.Is("nullable_type") || node.Is("function_type") ||
         node.Is("non_nullable_type") || node.Is("parenthesized_type");
}

Node TypeBetween(Node parent, uint32_t from, uint32_t to) {
  for (const Node child : parent.children()) {
    if (child.start() >= from && child.start() < to && IsType(child)) return child;
  }
  return nominal::NoNode(parent);
}

Node ChildAfter(Node parent, uint32_t token) {
  bool is_after = false;
  for (const Node child : parent.all_children()) {
    if (is_after && child.is_named()) return child;
    is_after |= child.kind() == token;
  }
  return nominal::NoNode(parent);
}

ExprId Extractor::VisitType(Node node) {
  if (node.Is("user_type")) return VisitUserType(node);
  if (node.Is("function_type")) return VisitFunctionType(node);
  return IsType(node) ? VisitType(TypeBetween(node, 0)) : 0;
}

ExprId Extractor::VisitUserType(Node node) {
  ExprId type = 0;
  for (const Node part : node.children()) {
    if (part.Is("identifier")) {
      type = type ? builder_.Member(type, part, kTypeSpace) : builder_.Identifier(part, kTypeSpace);
    } else if (part.Is("type_arguments")) {
      type = builder_.Apply(type, VisitTypeArguments(part));
    }
  }
  return type;
}

ExprId Extractor::VisitFunctionType(Node node) {
  const Node written = node.Find("function_type_parameters");
  Exprs parameters;
  for (const Node parameter : written.children()) {
    const ExprId type = VisitType(IsType(parameter) ? parameter : TypeBetween(parameter, 0));
    parameters.push_back(builder_.Parameter("", type, ParameterKind::kRequired));
  }
  const ExprId receiver = VisitType(TypeBetween(node, 0, written.start()));
  const ExprId result = VisitType(TypeBetween(node, written.end()));
  const DeclId function = builder_.Declare(DeclKind::kFunction);
  Decl& decl = builder_.decl(function);
  decl.parameters = builder_.List(parameters);
  decl.type = result;
  if (receiver) decl.bases = builder_.List({receiver});
  return builder_.Denote(function);
}

// With nothing but `*`, the type parameters stay unbound, so that they stand for their bounds.
Exprs Extractor::VisitTypeArguments(Node arguments) {
  Exprs types;
  bool says_something = false;
  for (const Node projection : arguments.children()) {
    const Node type = TypeBetween(projection, 0);
    types.push_back(type ? VisitType(type) : builder_.Library("Any"));
    says_something |= static_cast<bool>(type);
  }
  return says_something ? types : Exprs();
}

Exprs Extractor::VisitTypeParameters(Node declaration) {
  absl::flat_hash_map<std::string_view, Exprs> bounds;
  const auto add_bound = [&](Node constraint) -> const Exprs& {
    Exprs& own = bounds[constraint.Find("identifier").text()];
    if (const Node type = TypeBetween(constraint, 0)) own.push_back(VisitType(type));
    return own;
  };
  for (const Node constraint : declaration.Find("type_constraints").children())
    add_bound(constraint);
  Exprs declared;
  for (const Node parameter : declaration.Find("type_parameters").children()) {
    const Exprs& own = add_bound(parameter);
    declared.push_back(
        builder_.TypeParameter(parameter.Find("identifier").text(),
                               own.empty() ? builder_.Library("Any") : builder_.Intersection(own)));
  }
  return declared;
}

void Extractor::VisitTypeAlias(Node node) {
  const Node name = node.Field("type");
  const nominal::Modifiers modifiers = VisitModifiers(node);
  const DeclId alias = builder_.Declare(DeclKind::kAlias, name.text());
  BindOptions binding = Home(modifiers, kTypeSpace, false);
  binding.value = builder_.Denote(alias);
  builder_.Bind(name.text(), binding);
  AddNode(alias, SymbolKind::kType, node, name, modifiers, node.end());
  const auto in_alias = builder_.Enter(builder_.decl(alias).scope);
  builder_.decl(alias).type_parameters = builder_.List(VisitTypeParameters(node));
  builder_.decl(alias).type = VisitType(TypeBetween(node, name.end()));
}

}  // namespace codelore::ingest::kotlin
