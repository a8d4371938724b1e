// Extractor: packages, imports, classes and objects.
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/ingest/languages/kotlin/extractor.h"

namespace codelore::ingest::kotlin {
namespace {

using nominal::HeaderEnd;
using nominal::Modifiers;

Node BodyOf(Node node) {
  const Node body = node.Find("class_body");
  return body ? body : node.Find("enum_class_body");
}

// A base is a type, a call of its constructor, or a type with its delegate.
Node TypeOfBase(Node specifier) {
  const Node base = specifier.LastChild();
  return IsType(base) ? base : base.Child(0);
}

// Respell may have joined several annotations into one, and moved the first by a character.
void AddAnnotations(Node annotation, std::string_view file, std::vector<std::string_view>& out) {
  const std::string_view written = file.substr(annotation.start(), annotation.text().size());
  if (!annotation.text().starts_with("@[") || written.starts_with("@[")) {
    return out.push_back(absl::StripTrailingAsciiWhitespace(written));
  }
  for (const Node part : annotation.children()) {
    out.push_back(file.substr(file.rfind('@', part.start()), part.text().size() + 1));
  }
}

Node LastNameOf(Node user_type) {
  const Node last = user_type.LastChild();
  return last.Is("type_arguments") ? last.previous() : last;
}

}  // namespace

void Extractor::VisitSourceFile(Node file) {
  const std::string package = nominal::DottedName(file.Find("package_header").Child(0));
  package_scope_ = builder_.AddScope({.shared_as = package});
  builder_.SetExports(package_scope_);
  const auto in_package = builder_.Enter(package_scope_);
  imports_scope_ = builder_.AddScope();
  const auto in_imports = builder_.Enter(imports_scope_);
  VisitChildren(file);
}

void Extractor::VisitImport(Node import) {
  const Node path = import.Child(0);
  const std::string dotted = nominal::DottedName(path);
  if (dotted.empty()) return;
  builder_.AddUse(UseKind::kImport, builder_.Module(dotted), import.start());
  if (import.HasToken("*")) {
    return builder_.Bind(kWildcard, {.value = builder_.Special(nominal::kQualified, 0, {}, dotted),
                                     .scope = kFileScope});
  }
  const ExprId outer =
      builder_.Special(nominal::kQualified, 0, {}, dotted.substr(0, dotted.rfind('.') + 1));
  const std::string_view name = path.LastChild().text();
  const std::string_view alias = import.HasToken("as") ? import.LastChild().text() : name;
  builder_.Bind(alias, {.value = builder_.Special(kImported, outer, {}, name),
                        .spaces = nominal::kQualifierSpaces});
  builder_.Bind(alias,
                {.value = builder_.Member(outer, name, kFunctionSpace), .spaces = kFunctionSpace});
  for (const Spaces space : {kFunctionSpace, kValueSpace}) {
    builder_.Bind(
        nominal::ExtensionName(alias),
        {.value = builder_.Member(outer, nominal::ExtensionName(name), space), .spaces = space});
  }
}

Modifiers Extractor::VisitModifiers(Node declaration) {
  Modifiers modifiers;
  for (const Node child : declaration.Find("modifiers").children()) {
    if (child.Is("annotation")) {
      Visit(child);
      AddAnnotations(child, builder_.text(), modifiers.annotations);
    } else {
      // Respell may have replaced it.
      modifiers.keywords.push_back(builder_.text().substr(child.start(), child.text().size()));
    }
    if (modifiers.keywords.empty()) modifiers.signature_start = child.end();
  }
  return modifiers;
}

DeclKind Extractor::OwnerKind() {
  return builder_.decl(builder_.scope(builder_.scope()).owner).kind;
}

SymbolDraft& Extractor::AddNode(DeclId decl, SymbolKind kind, Node whole, Node name,
                                const Modifiers& modifiers, uint32_t signature_end) {
  SymbolDraft& symbol =
      nominal::AddNode(builder_, decl, kind, whole, name, modifiers, signature_end);
  const bool is_local = builder_.Enclosing(DeclKind::kFunction) != 0;
  if (!is_local && !modifiers.Has("private") && !modifiers.Has("internal")) {
    symbol.flags |= Symbol::kExported;
  }
  if (modifiers.Has("abstract")) symbol.flags |= Symbol::kAbstract;
  if (modifiers.Has("expect")) builder_.decl(decl).flags |= kExpect;
  if (modifiers.Has("actual")) builder_.decl(decl).flags |= kActual;
  if (modifiers.Has("suspend")) symbol.flags |= Symbol::kAsync;
  return symbol;
}

BindOptions Extractor::Home(const Modifiers& modifiers, Spaces spaces, bool is_instance_member) {
  BindOptions options = {.spaces = spaces, .scope = builder_.scope()};
  if (options.scope == imports_scope_ && !modifiers.Has("private")) options.scope = package_scope_;
  // Through its class, such a name means the companion's member.
  const bool is_static = absl::c_linear_search(modifiers.annotations, "@JvmStatic");
  if (is_instance_member && !is_static) options.flags = Binding::kInstanceOnly;
  return options;
}

void Extractor::VisitClass(Node node) {
  const bool is_companion = node.Is("companion_object");
  const bool is_interface = node.HasToken("interface");
  const bool is_object = !node.Is("class_declaration");
  const Node written = node.Field("name");
  const std::string_view name = is_companion && !written ? "Companion" : written.text();
  const Modifiers modifiers = VisitModifiers(node);
  BindOptions binding = Home(modifiers, is_object ? nominal::kQualifierSpaces : kTypeSpace, false);
  const auto in_header =
      builder_.Enter(node.Find("type_parameters") ? builder_.AddScope() : builder_.scope());
  const Exprs type_parameters = VisitTypeParameters(node);

  const DeclKind kind =
      is_object ? DeclKind::kObject : (is_interface ? DeclKind::kInterface : DeclKind::kClass);
  const DeclId decl = builder_.Declare(kind, name, {.flags = Scope::kImplicitMembers});
  builder_.decl(decl).type_parameters = builder_.List(type_parameters);
  binding.value = builder_.Denote(decl);
  builder_.Bind(name, binding);
  if (is_companion) {
    builder_.Bind(nominal::kCompanion, {.value = binding.value, .spaces = kValueSpace});
    builder_.Bind(kWildcard, {.value = binding.value});
  } else if (is_object) {
    // Java's name for it.
    builder_.Bind(
        "INSTANCE",
        {.value = binding.value, .spaces = kValueSpace, .scope = builder_.decl(decl).scope});
  }
  AddNode(decl, is_interface ? SymbolKind::kInterface : SymbolKind::kClass, node, written,
          modifiers, HeaderEnd(node, BodyOf(node)));
  VisitClassParts(node, decl, modifiers);
}

// The bases, the primary constructor and the body. The scope around the class must be current.
void Extractor::VisitClassParts(Node node, DeclId decl, const Modifiers& modifiers) {
  const Node specifiers = node.Find("delegation_specifiers");
  Exprs bases;
  for (const Node specifier : specifiers.children())
    bases.push_back(VisitType(TypeOfBase(specifier)));
  if (node.Is("enum_entry")) bases.push_back(builder_.Denote(CurrentClass()));
  if (modifiers.Has("enum")) {
    bases.push_back(builder_.Apply(builder_.Library("Enum"), {builder_.Denote(decl)}));
  } else if (builder_.decl(decl).kind != DeclKind::kInterface) {
    bases.push_back(builder_.Library("Any"));
  }
  builder_.decl(decl).bases = builder_.List(bases);

  const ScopeId outside = builder_.scope();
  const auto in_class = builder_.Enter(builder_.decl(decl).scope);
  classes_.push_back({decl, bases.empty() ? 0 : bases[0]});
  receivers_.push_back({node.Field("name").text(), builder_.Self(decl)});
  const ScopeId initializers = VisitPrimaryConstructor(node, modifiers.Has("data"));
  classes_.back().initializers = initializers;
  size_t position = 0;
  for (const Node specifier : specifiers.children()) {
    const auto in_header = builder_.Enter(node.Is("class_declaration") ? initializers : outside);
    const ExprId base = bases[position++];
    const Node call = specifier.Find("constructor_invocation");
    if (call) {
      nominal::CallNamed(builder_, base, LastNameOf(call.Child(0)),
                         VisitArguments(call.LastChild()));
    }
    Visit(specifier.Find("explicit_delegation").Child(1));
  }
  VisitChildren(BodyOf(node));
  receivers_.pop_back();
  classes_.pop_back();
}

ScopeId Extractor::VisitPrimaryConstructor(Node node, bool is_data) {
  const Node parameters = node.Find("primary_constructor").Find("class_parameters");
  if (!parameters) return builder_.scope();
  SymbolDraft& constructor =
      nominal::DeclarePrimaryConstructor(builder_, node, parameters, BodyOf(node));
  const ScopeId scope = builder_.decl(constructor.decl).scope;
  int component = 0;
  for (const Node parameter : parameters.children()) {
    if (!parameter.HasToken("val") && !parameter.HasToken("var")) continue;
    const Node name = parameter.Find("identifier");
    const Node written = TypeBetween(parameter, name.end());
    const Modifiers modifiers = VisitModifiers(parameter);
    BindOptions binding = Home(modifiers, kValueSpace, true);
    binding.type = VisitType(written);
    if (modifiers.Has("vararg"))
      binding.type = builder_.Apply(builder_.Library("Array"), {binding.type});
    binding.variable = builder_.Declare(DeclKind::kVariable, name.text());
    builder_.Bind(name.text(), binding);
    AddNode(binding.variable, SymbolKind::kVariable, parameter, name, modifiers, written.end())
        .return_type = written.text();
    if (is_data) DeclareGenerated(absl::StrCat("component", ++component), binding.type);
  }
  if (is_data) DeclareGenerated("copy", builder_.TypeOf(builder_.Self(CurrentClass())));
  const auto in_constructor = builder_.Enter(scope);
  nominal::SetParameters(builder_, constructor, VisitParameters(parameters, false));
  return scope;
}

// A method that the compiler writes. It has no node, and takes any arguments.
void Extractor::DeclareGenerated(std::string_view name, ExprId result) {
  const DeclId method = builder_.Declare(DeclKind::kFunction, name);
  builder_.decl(method).type = result;
  builder_.decl(method).parameters =
      builder_.List({builder_.Parameter("", 0, ParameterKind::kVariadic)});
  builder_.Bind(name, {.value = builder_.Denote(method), .spaces = kFunctionSpace});
}

ExprId Extractor::VisitObjectLiteral(Node node) {
  const Node base = node.Is("enum_entry") ? node.Find("identifier")
                                          : TypeOfBase(node.Find("delegation_specifiers").Child(0));
  const Node body = BodyOf(node);
  if (!body) return 0;
  const DeclId decl = nominal::DeclareAnonymousClass(builder_, base.text(), node, body);
  VisitClassParts(node, decl, {});
  return builder_.Instance(builder_.Denote(decl));
}

void Extractor::VisitEnumEntry(Node node) {
  const Node name = node.Find("identifier");
  const DeclId entry = builder_.Declare(DeclKind::kVariable, name.text());
  AddNode(entry, SymbolKind::kVariable, node, name, VisitModifiers(node),
          HeaderEnd(node, BodyOf(node)));
  const ExprId type = builder_.Denote(CurrentClass());
  builder_.Bind(name.text(), {.type = type, .spaces = kValueSpace, .variable = entry});
  if (const Node arguments = node.Find("value_arguments"); arguments.Child(0)) {
    nominal::CallNamed(builder_, type, name, VisitArguments(arguments));
  }
  VisitObjectLiteral(node);
}

}  // namespace codelore::ingest::kotlin
