// Extractor: packages, imports, classes and their members.
#include <string>

#include "absl/container/flat_hash_set.h"
#include "services/ingest/extract/source_text.h"
#include "services/ingest/languages/java/extractor.h"

namespace codelore::ingest::java {
namespace {

using nominal::AddNode;
using nominal::HeaderEnd;
using nominal::Modifiers;

bool IsInterface(Node node) {
  return node.Is("interface_declaration") || node.Is("annotation_type_declaration");
}

std::string ParameterTypes(Node parameters) {
  std::string types;
  for (const Node parameter : parameters.children()) {
    types.append(nominal::DottedName(parameter.Field("type"))).append(",");
  }
  return types;
}

bool DeclaresCanonicalConstructor(Node record) {
  const std::string components = ParameterTypes(record.Field("parameters"));
  for (const Node member : record.Field("body").children()) {
    if (member.Is("compact_constructor_declaration") ||
        (member.Is("constructor_declaration") &&
         ParameterTypes(member.Field("parameters")) == components)) {
      return true;
    }
  }
  return false;
}

// The node that holds a parameter's name, and the node of its type.
Node DeclaratorOf(Node parameter) {
  return parameter.Is("spread_parameter") ? parameter.Find("variable_declarator") : parameter;
}
Node TypeOf(Node parameter) {
  if (!parameter.Is("spread_parameter")) return parameter.Field("type");
  return parameter.Child(parameter.Find("modifiers") ? 1 : 0);
}

}  // namespace

void Extractor::VisitProgram(Node program) {
  const Node package = program.Find("package_declaration");
  if (package.previous().text().starts_with("/**")) {
    builder_.SetFileDocstring(CommentBefore(package, builder_.text()));
  }
  const std::string name = nominal::DottedName(package.LastChild());
  package_scope_ = builder_.AddScope({.shared_as = name});
  builder_.SetExports(package_scope_);
  const auto in_package = builder_.Enter(package_scope_);
  imports_scope_ = builder_.AddScope();
  const auto in_imports = builder_.Enter(imports_scope_);
  VisitChildren(program);
}

void Extractor::VisitImport(Node import) {
  const Node path = import.Child(0);
  const std::string dotted = nominal::DottedName(path);
  if (dotted.empty()) return;
  builder_.AddUse(UseKind::kImport, builder_.Module(dotted), import.start());
  if (import.Find("asterisk")) {
    return builder_.Bind(kWildcard, {.value = builder_.Special(nominal::kQualified, 0, {}, dotted),
                                     .scope = kFileScope});
  }
  const ExprId outer =
      builder_.Special(nominal::kQualified, 0, {}, nominal::DottedName(path.Field("scope")));
  const std::string_view name = path.Field("name").text();
  const auto bind = [&](Spaces spaces) {
    builder_.Bind(name, {.value = builder_.Member(outer, name, spaces), .spaces = spaces});
  };
  if (!import.HasToken("static")) return bind(kTypeSpace);
  bind(nominal::kQualifierSpaces);
  bind(kFunctionSpace);
}

Modifiers Extractor::VisitModifiers(Node declaration) {
  Modifiers modifiers;
  const Node written = declaration.Find("modifiers");
  for (const Node child : written.all_children()) {
    if (child.is_named()) {
      VisitAnnotation(child);
      modifiers.annotations.push_back(child.text());
    } else if (!child.is_comment()) {
      modifiers.keywords.push_back(child.text());
    }
    if (modifiers.keywords.empty()) modifiers.signature_start = child.end();
  }
  return modifiers;
}

void Extractor::VisitAnnotation(Node annotation) {
  VisitTypeName(annotation.Field("name"));
  VisitChildren(annotation.Field("arguments"));
}

bool Extractor::InInterface() {
  return builder_.decl(builder_.scope(builder_.scope()).owner).kind == DeclKind::kInterface;
}

bool Extractor::IsExported(const Modifiers& modifiers) {
  return modifiers.Has("public") || modifiers.Has("protected") ||
         (InInterface() && !modifiers.Has("private"));
}

void Extractor::VisitClass(Node node) {
  const Node name = node.Field("name");
  const Node body = node.Field("body");
  const Modifiers modifiers = VisitModifiers(node);
  const bool is_exported = IsExported(modifiers);
  const ScopeId home = builder_.scope() == imports_scope_ ? package_scope_ : builder_.scope();
  const Node generics = node.Field("type_parameters");
  const auto in_header = builder_.Enter(generics ? builder_.AddScope() : builder_.scope());
  const Exprs type_parameters = VisitTypeParameters(generics);

  const DeclId decl = builder_.Declare(IsInterface(node) ? DeclKind::kInterface : DeclKind::kClass,
                                       name.text(), {.flags = Scope::kImplicitMembers});
  builder_.Bind(name.text(), {.value = builder_.Denote(decl), .spaces = kTypeSpace, .scope = home});
  SymbolDraft& symbol =
      AddNode(builder_, decl, IsInterface(node) ? SymbolKind::kInterface : SymbolKind::kClass, node,
              name, modifiers, HeaderEnd(node, body));
  if (is_exported) symbol.flags |= Symbol::kExported;
  if (modifiers.Has("abstract")) symbol.flags |= Symbol::kAbstract;

  const Exprs bases = VisitBases(node, decl);
  builder_.decl(decl).type_parameters = builder_.List(type_parameters);
  builder_.decl(decl).bases = builder_.List(bases);
  VisitClassBody({decl, bases.empty() ? 0 : bases[0], node}, body);
}

// A class's superclass comes first.
Exprs Extractor::VisitBases(Node node, DeclId decl) {
  Exprs bases;
  if (const Node superclass = node.Field("superclass")) {
    bases.push_back(VisitType(superclass.Child(0)));
  } else if (node.Is("enum_declaration")) {
    bases.push_back(builder_.Apply(builder_.Library("Enum"), {builder_.Denote(decl)}));
  } else if (!IsInterface(node)) {
    bases.push_back(builder_.Library("Object"));
  }
  const Node interfaces =
      IsInterface(node) ? node.Find("extends_interfaces") : node.Field("interfaces");
  for (const Node type : interfaces.Child(0).children()) bases.push_back(VisitType(type));
  for (const Node type : node.Field("permits").Child(0).children()) VisitType(type);
  return bases;
}

void Extractor::VisitClassBody(const Class& owner, Node body) {
  const auto in_class = builder_.Enter(builder_.decl(owner.decl).scope);
  classes_.push_back(owner);
  if (owner.node.Is("record_declaration")) VisitRecordComponents(owner.node);
  VisitChildren(body);
  classes_.pop_back();
}

ExprId Extractor::VisitAnonymousClass(ExprId base, std::string_view base_name, Node whole,
                                      Node body) {
  const DeclId decl = nominal::DeclareAnonymousClass(builder_, base_name, whole, body);
  builder_.decl(decl).bases = builder_.List({base, builder_.Library("Object")});
  VisitClassBody({decl, base, whole}, body);
  return builder_.Instance(builder_.Denote(decl));
}

// Each component is one node, which both the field and its accessor name.
void Extractor::VisitRecordComponents(Node record) {
  absl::flat_hash_set<std::string_view> written_accessors;
  for (const Node member : record.Field("body").children()) {
    if (member.Is("method_declaration") && member.Field("parameters").child_count() == 0) {
      written_accessors.insert(member.Field("name").text());
    }
  }
  const Node components = record.Field("parameters");
  for (const Node component : components.children()) {
    const Node name = DeclaratorOf(component).Field("name");
    ExprId type = VisitType(TypeOf(component));
    if (component.Is("spread_parameter")) type = ArrayOf(type);
    const DeclId field = builder_.Declare(DeclKind::kVariable, name.text());
    SymbolDraft& symbol = AddNode(builder_, field, SymbolKind::kVariable, component, name,
                                  VisitModifiers(component), component.end());
    symbol.flags |= Symbol::kExported;
    builder_.Bind(name.text(), {.type = type, .spaces = kValueSpace, .variable = field});
    if (written_accessors.contains(name.text())) continue;
    const DeclId accessor = builder_.Declare(DeclKind::kFunction, name.text());
    builder_.decl(accessor).type = type;
    builder_.Bind(
        name.text(),
        {.value = builder_.Denote(accessor), .spaces = kFunctionSpace, .variable = field});
  }
  if (DeclaresCanonicalConstructor(record)) return;
  SymbolDraft& constructor =
      nominal::DeclarePrimaryConstructor(builder_, record, components, record.Field("body"));
  const auto in_constructor = builder_.Enter(builder_.decl(constructor.decl).scope);
  nominal::SetParameters(builder_, constructor, VisitParameters(components));
}

void Extractor::VisitMethod(Node node) {
  const Node name = node.Field("name");
  const Node body = node.Field("body");
  const Node result = node.Field("type");
  const bool is_constructor =
      node.Is("constructor_declaration") || node.Is("compact_constructor_declaration");
  const Modifiers modifiers = VisitModifiers(node);
  const DeclId id = builder_.Declare(DeclKind::kFunction, name.text());
  builder_.Bind(is_constructor ? nominal::kConstructor : name.text(),
                {.value = builder_.Denote(id), .spaces = kFunctionSpace});
  Decl& decl = builder_.decl(id);
  if (modifiers.Has("private")) decl.flags |= nominal::kFilePrivate | Decl::kNotVirtual;
  if (is_constructor || modifiers.Has("static")) decl.flags |= Decl::kNotVirtual;

  SymbolDraft& symbol =
      AddNode(builder_, id, SymbolKind::kFunction, node, name, modifiers, HeaderEnd(node, body));
  symbol.return_type = result.text();
  if (IsExported(modifiers)) symbol.flags |= Symbol::kExported;
  if (modifiers.Has("abstract") ||
      (InInterface() && !body && !modifiers.Has("default") && !modifiers.Has("static"))) {
    symbol.flags |= Symbol::kAbstract;
  }

  const auto in_method = builder_.Enter(decl.scope);
  decl.type_parameters = builder_.List(VisitTypeParameters(node.Field("type_parameters")));
  decl.type = WithDimensions(VisitType(result), node.Field("dimensions"));
  const Node header =
      node.Is("compact_constructor_declaration") && !classes_.empty() ? classes_.back().node : node;
  nominal::SetParameters(builder_, symbol, VisitParameters(header.Field("parameters")));
  for (const Node thrown : node.Find("throws").children()) VisitType(thrown);
  VisitChildren(body);
}

nominal::ParameterList Extractor::VisitParameters(Node parameters) {
  nominal::ParameterList list;
  for (const Node parameter : parameters.children()) {
    if (parameter.Is("receiver_parameter")) continue;
    VisitModifiers(parameter);
    const std::string_view name = DeclaratorOf(parameter).Field("name").text();
    const ExprId type = WithDimensions(VisitType(TypeOf(parameter)), parameter.Field("dimensions"));
    const bool is_variadic = parameter.Is("spread_parameter");
    const ExprId held = is_variadic ? ArrayOf(type) : type;
    builder_.Bind(name, {.type = held, .spaces = kValueSpace});
    // A variadic parameter also takes its whole array.
    list.Add(builder_.Parameter(name, builder_.Union({type, held}),
                                is_variadic ? ParameterKind::kVariadic : ParameterKind::kRequired),
             parameter, TypeOf(parameter));
  }
  return list;
}

void Extractor::VisitFields(Node node) {
  const Modifiers modifiers = VisitModifiers(node);
  const ExprId type = VisitType(node.Field("type"));
  const Node first = node.Field("declarator");
  for (const Node declarator : node.children()) {
    if (!declarator.IsField("declarator")) continue;
    const Node name = declarator.Field("name");
    const DeclId field = builder_.Declare(DeclKind::kVariable, name.text());
    SymbolDraft& symbol =
        AddNode(builder_, field, SymbolKind::kVariable, declarator == first ? node : declarator,
                name, modifiers, name.end());
    symbol.end = declarator.end();
    symbol.return_type = node.Field("type").text();
    if (IsExported(modifiers)) symbol.flags |= Symbol::kExported;
    builder_.Bind(name.text(), {.type = WithDimensions(type, declarator.Field("dimensions")),
                                .value = Visit(declarator.Field("value")),
                                .spaces = kValueSpace,
                                .variable = field});
  }
}

void Extractor::VisitEnumConstant(Node node) {
  if (classes_.empty()) return;
  const Node name = node.Field("name");
  const Node body = node.Field("body");
  const DeclId constant = builder_.Declare(DeclKind::kVariable, name.text());
  AddNode(builder_, constant, SymbolKind::kVariable, node, name, VisitModifiers(node),
          HeaderEnd(node, body))
      .flags |= Symbol::kExported;
  const ExprId type = builder_.Denote(CurrentClass());
  builder_.Bind(name.text(), {.type = type, .spaces = kValueSpace, .variable = constant});
  if (const Node arguments = node.Field("arguments"); arguments.Child(0)) {
    nominal::CallNamed(builder_, type, name, VisitArguments(arguments));
  }
  if (body) VisitAnonymousClass(type, name.text(), node, body);
}

}  // namespace codelore::ingest::java
