// Extractor: type declarations and the syntax of types.
#include "services/ingest/languages/go/extractor.h"

namespace codelore::ingest::go {
namespace {

DeclKind KindOfDefinition(Node spec) {
  if (spec.Is("type_alias")) return DeclKind::kAlias;
  return spec.Field("type").Is("interface_type") ? DeclKind::kInterface : DeclKind::kClass;
}

SymbolKind KindOfSymbol(Node type) {
  if (type.Is("interface_type")) return SymbolKind::kInterface;
  return type.Is("struct_type") ? SymbolKind::kClass : SymbolKind::kType;
}

// Where the members of a struct or interface start; none for any other type.
Node BodyOf(Node type) {
  for (const Node child : type.all_children()) {
    if (child.kind() == Token("{")) return child;
  }
  return type.Find("field_declaration_list");
}

}  // namespace

Node NameOfType(Node type) {
  switch (type.kind()) {
    case Kind("pointer_type"):
    case Kind("parenthesized_type"):
      return NameOfType(type.Child(0));
    case Kind("generic_type"):
      return NameOfType(type.Field("type"));
    case Kind("type_identifier"):
      return type;
    default:
      return type.Field("name");
  }
}

ExprId Extractor::VisitTypeSyntax(Node node) {
  switch (node.kind()) {
    case Kind("type_identifier"):
      return builder_.Mention(builder_.Identifier(node));
    case Kind("qualified_type"):
      return builder_.Mention(
          builder_.Member(VisitQualifier(node.Field("package")), node.Field("name")));
    case Kind("pointer_type"):
    case Kind("parenthesized_type"):
    case Kind("negated_type"):
      return VisitType(node.Child(0));
    case Kind("generic_type"):
      return builder_.Apply(VisitType(node.Field("type")), VisitEach(node.Field("type_arguments")));
    case Kind("array_type"):
    case Kind("implicit_length_array_type"):
    case Kind("slice_type"):
      Visit(node.Field("length"));
      return Container("_slice", {VisitType(node.Field("element"))});
    case Kind("map_type"):
      return Container("_map", {VisitType(node.Field("key")), VisitType(node.Field("value"))});
    case Kind("channel_type"):
      return Container("_chan", {VisitType(node.Field("value"))});
    case Kind("function_type"):
      return builder_.Denote(DeclareFunction(node, node.Field("name"), node));
    case Kind("struct_type"):
    case Kind("interface_type"):
      return VisitTypeLiteral(node);
    case Kind("type_elem"):
    case Kind("type_constraint"):
      return VisitTypeSet(node);
    default:
      VisitChildren(node);
      return 0;
  }
}

void Extractor::VisitTypeSpec(Node spec) {
  const Node name = spec.Field("name");
  const Node type = spec.Field("type");
  const ScopeId outer = builder_.scope();
  const Node generic = spec.Field("type_parameters");
  const auto around = builder_.Enter(generic ? builder_.AddScope() : outer);
  const Exprs parameters = VisitTypeParameters(generic);
  const DeclId id =
      builder_.Declare(KindOfDefinition(spec), name.text(), {.flags = Scope::kMembersOnly});
  Describe(id, KindOfSymbol(type), spec, name, BodyOf(type));
  if (InFunction()) {
    builder_.Bind(name.text(),
                  {.value = builder_.Denote(id), .position = name.start(), .scope = outer});
  } else {
    BindGlobal(name, {.value = builder_.Denote(id)});
  }
  Decl& decl = builder_.decl(id);
  decl.type_parameters = builder_.List(parameters);
  const auto inside = builder_.Enter(decl.scope);
  if (decl.kind == DeclKind::kAlias || NameOfType(type)) {
    // `type A B` has the fields of B but not its methods, so B is no base.
    decl.type = VisitType(type);
  } else if (type.Is("struct_type")) {
    VisitFields(id, type.Child(0));
  } else if (type.Is("interface_type")) {
    VisitInterface(id, type);
  } else {
    decl.bases = builder_.List({VisitType(type)});
  }
}

ExprId Extractor::VisitTypeLiteral(Node node) {
  if (node.Is("interface_type") && !node.Child(0)) return builder_.Library("any");
  const DeclId id = builder_.Declare(DeclKind::kObject, {}, {.flags = Scope::kMembersOnly});
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  if (node.Is("struct_type")) {
    VisitFields(id, node.Child(0));
  } else {
    VisitInterface(id, node);
  }
  return builder_.Denote(id);
}

// A union of several types gives no member of any.
ExprId Extractor::VisitTypeSet(Node node) {
  const Exprs terms = VisitEach(node);
  return terms.size() == 1 ? terms[0] : builder_.Library("any");
}

Exprs Extractor::VisitTypeParameters(Node list) {
  Exprs parameters;
  for (const Node group : list.children()) {
    const ExprId constraint = VisitType(group.Field("type"));
    for (const Node name : group.children()) {
      if (name.IsField("name")) {
        parameters.push_back(builder_.TypeParameter(name.text(), constraint));
      }
    }
  }
  return parameters;
}

void Extractor::VisitFields(DeclId type, Node list) {
  const bool has_nodes = !InFunction();
  Exprs embedded;
  for (const Node field : list.children()) {
    const ExprId field_type = VisitType(field.Field("type"));
    if (!field.Field("name")) {
      embedded.push_back(field_type);
      builder_.Bind(NameOfType(field.Field("type")).text(),
                    {.type = field_type, .variable = builder_.Declare(DeclKind::kVariable)});
    }
    size_t number = 0;
    for (const Node name : field.children()) {
      if (!name.IsField("name") || name.text() == "_") continue;
      const DeclId variable = builder_.Declare(DeclKind::kVariable, name.text());
      if (has_nodes) DescribeVariable(variable, field, name, number++);
      builder_.Bind(name.text(), {.type = field_type, .variable = variable});
    }
  }
  builder_.decl(type).bases = builder_.List(embedded);
}

void Extractor::VisitInterface(DeclId type, Node body) {
  const bool is_named = builder_.decl(type).kind == DeclKind::kInterface;
  const bool has_methods = static_cast<bool>(body.Find("method_elem"));
  Exprs embedded;
  // The longest name is likely the rarest, which keeps the search for implementations short.
  std::string_view longest;
  for (const Node element : body.children()) {
    if (element.Is("method_elem")) {
      const Node name = element.Field("name");
      builder_.Bind(name.text(),
                    {.value = builder_.Denote(DeclareFunction(element, name, element))});
      if (name.text().size() > longest.size()) longest = name.text();
      continue;
    }
    embedded.push_back(VisitType(element));
    if (is_named && !has_methods && element.child_count() == 1) {
      builder_.Publish(InterfacesEmbeddingKey(NameOfType(element.Child(0)).text()),
                       builder_.scope());
    }
  }
  if (is_named && has_methods) builder_.Publish(InterfacesWithKey(longest), builder_.scope());
  builder_.decl(type).bases = builder_.List(embedded);
}

ExprId Extractor::Container(std::string_view name, ExprSpan type_arguments) {
  return builder_.Apply(builder_.Library(name), type_arguments);
}

}  // namespace codelore::ingest::go
