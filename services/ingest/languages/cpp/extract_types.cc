// Extractor: types as they are written, qualified names, classes and enumerations.
#include "services/ingest/languages/cpp/declarators.h"
#include "services/ingest/languages/cpp/extractor.h"

namespace codelore::ingest::cpp {
namespace {

// Whether it is `class Name;`, and not a use of the name as in `struct name* pointer;`.
bool IsForwardDeclaration(Node node) {
  return !node.IsField("type") ||
         (node.parent().Is("field_declaration") && !node.parent().Field("declarator"));
}

bool DeclaresPureVirtual(Node member) {
  return member.Find("pure_virtual_clause") ||
         (member.Field("default_value") && FunctionPart(member.Field("declarator")));
}

}  // namespace

ExprId Extractor::VisitType(Node node) {
  switch (node.kind()) {
    case 0:
    case Kind("placeholder_type_specifier"):
      return 0;
    case Kind("primitive_type"):
    case Kind("sized_type_specifier"):
      return builder_.Library(BuiltinTypeName(node.text()));
    case Kind("type_descriptor"): {
      const ExprId base = VisitType(node.Field("type"));
      return base != 0 ? DeclaredType(base, node.Field("declarator")) : 0;
    }
    case Kind("dependent_type"):
      return VisitType(node.Child(0));
    case Kind("class_specifier"):
    case Kind("struct_specifier"):
    case Kind("union_specifier"):
    case Kind("enum_specifier"):
      return VisitClass(node, node.Field("name"));
    case Kind("type_identifier"):
    case Kind("qualified_identifier"):
    case Kind("template_type"):
    case Kind("decltype"):
      return VisitName(node, kTypeSpace);
    default:
      // A template's argument may be a value.
      Visit(node);
      return 0;
  }
}

ExprId Extractor::DeclaredType(ExprId base, Node declarator) {
  const Node own_parameters = FunctionPart(declarator);
  ExprId type = base;
  bool is_function = false;
  for (Node part = declarator; part && part != own_parameters; part = InnerDeclarator(part)) {
    if (part.Field("parameters")) {
      type = FunctionType(type, part);
      is_function = true;
    } else if (part.HasToken("*") ||
               (part.HasToken("[") && !part.Is("structured_binding_declarator"))) {
      Visit(part.Field("size"));
      // A pointer to a function is called like the function.
      if (!std::exchange(is_function, false)) type = PointerTo(type);
    }
  }
  return type;
}

ExprId Extractor::FunctionType(ExprId result, Node declarator) {
  const DeclId id = builder_.Declare(DeclKind::kFunction);
  builder_.decl(id).type = result;
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  VisitParameters(declarator.Field("parameters"), id, nullptr);
  return builder_.Denote(id);
}

ExprId Extractor::PointerTo(ExprId type) {
  return builder_.Apply(builder_.Library(kPointer), {type});
}

// With an owner the name is its member.
ExprId Extractor::VisitName(Node node, Spaces spaces, std::optional<ExprId> owner) {
  switch (node.kind()) {
    case Kind("qualified_identifier"):
    case Kind("nested_namespace_specifier"): {
      const Node name = node.LastChild();
      const Node qualifier = node.Child(0);
      const ExprId outer = qualifier != name ? VisitName(qualifier, kTypeSpace, owner)
                                             : builder_.Special(kGlobalNamespace, 0);
      // As an instance, a template parameter is what it has been bound to.
      return VisitName(name, spaces, spaces == kTypeSpace ? builder_.Instance(outer) : outer);
    }
    case Kind("template_type"):
    case Kind("template_function"):
    case Kind("template_method"): {
      Exprs arguments;
      for (const Node argument : node.Field("arguments").children()) {
        arguments.push_back(VisitType(argument));
      }
      return builder_.Apply(VisitName(node.Field("name"), spaces, owner), arguments);
    }
    case Kind("dependent_name"):
      return VisitName(node.Child(0), spaces, owner);
    case Kind("decltype"):
      return builder_.TypeOf(Visit(node.Child(0)));
    default:
      return owner ? builder_.Member(*owner, node, spaces) : builder_.Identifier(node, spaces);
  }
}

ExprId Extractor::VisitClass(Node node, Node name) {
  if (node.Field("body")) {
    DeclId id = 0;
    WithinQualifiers(name, [&] { id = DefineClass(node, name); });
    return builder_.Denote(id);
  }
  if (!IsForwardDeclaration(node)) return VisitName(name, kTypeSpace);
  if (name.Is("type_identifier") && !in_function()) {
    Bind(name.text(), node.start(), {.value = builder_.Null(), .spaces = kTypeSpace});
  }
  return 0;
}

DeclId Extractor::DefineClass(Node node, Node name) {
  const Node simple = SimpleName(name);
  const bool is_enum = node.Is("enum_specifier");
  const DeclId id = builder_.Declare(DeclKind::kClass, simple.text(),
                                     {.flags = is_enum ? 0 : uint32_t{Scope::kImplicitMembers}});
  Decl& decl = builder_.decl(id);
  decl.type_parameters = TakeTemplateParameters();
  SymbolDraft& symbol = Describe(id, is_enum ? SymbolKind::kType : SymbolKind::kClass, node, simple,
                                 node.Field("body"));
  Exprs bases;
  for (const Node base : node.Find("base_class_clause").children()) {
    if (!base.Is("access_specifier") && !base.Is("attribute_declaration")) {
      bases.push_back(VisitType(base));
    }
  }
  decl.bases = builder_.List(bases);

  // The name of a specialization means the primary template, except inside it.
  const BindOptions binding = {.value = builder_.Denote(id), .spaces = kTypeSpace};
  if (!simple.parent().Is("template_type")) Bind(simple.text(), node.start(), binding);
  if (is_enum) {
    VisitEnumerators(node, id);
    return id;
  }
  Within(Nested(Body::Kind::kClass, id, simple.text()), [&] {
    Bind(simple.text(), node.start(), binding);
    VisitMembers(node.Field("body"), symbol);
  });
  return id;
}

void Extractor::VisitMembers(Node list, SymbolDraft& symbol) {
  const bool is_hidden = body_.is_private;
  body_.is_private |= list.parent().Is("class_specifier");
  for (const Node member : list.children()) {
    if (member.Is("access_specifier")) body_.is_private = is_hidden || member.text() == "private";
    if (DeclaresPureVirtual(member)) symbol.flags |= Symbol::kAbstract;
    Visit(member);
  }
}

void Extractor::VisitEnumerators(Node node, DeclId type) {
  const bool is_scoped = node.HasToken("class") || node.HasToken("struct");
  if (!is_scoped) builder_.decl(type).flags |= kUnscopedEnum;
  for (const Node enumerator : node.Field("body").children()) {
    const Node name = enumerator.Field("name");
    BindOptions binding = {.type = builder_.Denote(type), .spaces = kValueSpace};
    {
      const auto inside = builder_.Enter(builder_.decl(type).scope);
      binding.variable = builder_.Declare(DeclKind::kVariable, name.text());
      Describe(binding.variable, SymbolKind::kVariable, enumerator, name, enumerator.Field("body"));
      builder_.Bind(name.text(), binding);
      Visit(enumerator.Field("value"));
    }
    if (!is_scoped) Bind(name.text(), enumerator.end(), binding);
  }
}

}  // namespace codelore::ingest::cpp
