// Extractor: namespaces, imports, classes, functions and fields.
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/ingest/extract/source_text.h"
#include "services/ingest/languages/php/extractor.h"
#include "services/ingest/languages/php/types.h"

namespace codelore::ingest::php {

void Extractor::VisitProgram(Node program) {
  ScopeId current = OpenNamespace(program.Field("name"));
  for (const Node statement : program.children()) {
    const bool is_namespace = statement.Is("namespace_definition");
    if (is_namespace) current = OpenNamespace(statement.Field("name"));
    const auto inside = builder_.Enter(current);
    Visit(is_namespace ? statement.Field("body") : statement);
  }
}

ScopeId Extractor::OpenNamespace(Node name) {
  namespace_ = builder_.AddScope({.shared_as = absl::StrReplaceAll(name.text(), {{"\\", "."}})});
  const auto inside = builder_.Enter(namespace_);
  return locals_ = builder_.AddScope();
}

void Extractor::VisitUse(Node declaration) {
  const Node group = declaration.Field("body");
  const std::string prefix =
      group ? absl::StrCat(declaration.Find("namespace_name").text(), "\\") : "";
  for (const Node clause : (group ? group : declaration).children()) {
    const std::string path = absl::StrCat(prefix, clause.Child(0).text());
    const size_t last = path.rfind('\\');
    const std::string name = path.substr(last + 1);
    const std::string_view kind =
        (clause.Field("type") ? clause : declaration).Field("type").text();
    const Spaces spaces =
        kind.empty() ? kTypeSpace : (kind == "function" ? kFunctionSpace : kValueSpace);
    const ExprId space = builder_.Module(path.substr(0, last == path.npos ? 0 : last));
    const ExprId imported = builder_.Member(space, name, spaces);
    builder_.AddUse(UseKind::kImport, imported, clause.start());
    const Node alias = clause.Field("alias");
    builder_.Bind(alias ? alias.text() : name, {.value = imported, .spaces = spaces});
  }
}

SymbolDraft& Extractor::Describe(DeclId id, SymbolKind kind, Node whole, Node name) {
  SymbolDraft& symbol = builder_.AddSymbol(id, kind, whole, name);
  const Node attributes = whole.Field("attributes");
  for (const Node group : attributes.children()) {
    for (const Node attribute : group.children()) symbol.decorators.push_back(attribute.text());
  }
  Visit(attributes);
  const uint32_t start = attributes ? attributes.end() : whole.start();
  const uint32_t end = whole.Field("body") ? whole.Field("body").start() : whole.end();
  symbol.signature = attributes && start < end
                         ? std::string(builder_.text().substr(start, end - start))
                         : SignatureOf(whole, whole.Field("body"));
  symbol.docstring = CommentBefore(whole, builder_.text());
  const Node visibility = whole.Find("visibility_modifier");
  if (!visibility || visibility.text() == "public") symbol.flags |= Symbol::kExported;
  if (whole.Find("abstract_modifier") || (kind == SymbolKind::kFunction && !whole.Field("body"))) {
    symbol.flags |= Symbol::kAbstract;
  }
  return symbol;
}

ExprId Extractor::VisitClass(Node node) {
  const Node name = node.Field("name");
  const bool is_interface = node.Is("interface_declaration") || node.Is("trait_declaration");
  const DeclId id = builder_.Declare(is_interface ? DeclKind::kInterface : DeclKind::kClass,
                                     name.text(), {.flags = Scope::kMembersOnly});
  const SymbolKind kind = node.Is("enum_declaration") ? SymbolKind::kType : SymbolKind::kClass;
  Describe(id, is_interface ? SymbolKind::kInterface : kind, node, name);
  const ExprId denoted = builder_.Denote(id);
  builder_.Bind(name.text(), {.value = denoted, .spaces = kTypeSpace, .scope = namespace_});

  // A trait's methods win over a parent's, and those over an interface's.
  Exprs bases;
  const auto add_bases = [&](Node clause) {
    for (const Node base : clause.children()) {
      if (!base.Is("use_list")) bases.push_back(ReadName(builder_, 0, base, kTypeSpace));
    }
  };
  for (const Node member : node.Field("body").children()) {
    if (member.Is("use_declaration")) add_bases(member);
  }
  add_bases(node.Find("base_clause"));
  add_bases(node.Find("class_interface_clause"));
  builder_.decl(id).bases = builder_.List(bases);

  const DeclId outer = std::exchange(class_, id);
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  VisitChildren(node.Field("body"));
  class_ = outer;
  return denoted;
}

ExprId Extractor::VisitFunction(Node node) {
  const Node name = node.Field("name");
  // Only a closure sees the variables around it.
  const DeclId id = builder_.Declare(DeclKind::kFunction, name.text(),
                                     {.flags = name ? Scope::kHoistsNames : 0U});
  Decl& decl = builder_.decl(id);
  const ExprId denoted = builder_.Denote(id);
  SymbolDraft* symbol = name ? &Describe(id, SymbolKind::kFunction, node, name) : nullptr;
  if (symbol != nullptr) symbol->return_type = node.Field("return_type").text();
  if (node.Find("visibility_modifier").text() == "private") decl.flags |= Decl::kNotVirtual;
  builder_.Bind(name.text(),
                {.value = denoted,
                 .spaces = kFunctionSpace,
                 .scope = node.Is("method_declaration") ? builder_.scope() : namespace_});

  const ScopeId outer = std::exchange(locals_, decl.scope);
  const auto inside = builder_.Enter(decl.scope);
  VisitParameters(node, id, symbol);
  decl.type = ReadType(builder_, class_, node.Field("return_type"), node, "@return");
  const ExprId value = Visit(node.Field("body"));
  if (node.Is("arrow_function")) builder_.Return(value);
  locals_ = outer;
  return denoted;
}

void Extractor::VisitParameters(Node function, DeclId id, SymbolDraft* symbol) {
  Exprs parameters;
  for (const Node parameter : function.Field("parameters").children()) {
    if (symbol != nullptr) symbol->parameters.push_back(parameter.text());
    const Node name = parameter.Field("name");
    const ExprId type =
        ReadType(builder_, class_, parameter.Field("type"), function, "@param", name.text());
    const bool is_variadic = parameter.Is("variadic_parameter");
    Visit(parameter.Field("default_value"));
    builder_.Bind(name.text(), {.type = is_variadic ? builder_.Tuple({type}) : type,
                                .position = parameter.end(),
                                .spaces = kValueSpace});
    parameters.push_back(
        builder_.Parameter(name.Child(0).text(), type,
                           is_variadic ? ParameterKind::kVariadic : ParameterKind::kOptional));
    if (parameter.Is("property_promotion_parameter"))
      DeclareField(parameter, name.Child(0), type, 0);
  }
  builder_.decl(id).parameters = builder_.List(parameters);
}

void Extractor::VisitFields(Node declaration) {
  if (declaration.Is("enum_case")) {
    return DeclareField(declaration, declaration.Field("name"), 0, builder_.Self(class_));
  }
  const ExprId type = ReadType(builder_, class_, declaration.Field("type"), declaration, "@var");
  for (const Node element : declaration.children()) {
    if (element.Is("const_element")) {
      DeclareField(declaration, element.Child(0), type, Visit(element.Child(1)));
    } else if (element.Is("property_element")) {
      const Node value = element.Field("default_value");
      DeclareField(declaration, element.Field("name").Child(0), type,
                   value ? Visit(value) : builder_.Null());
    } else if (element.Is("property_hook_list")) {
      Visit(element);
    }
  }
}

void Extractor::DeclareField(Node whole, Node name, ExprId type, ExprId value) {
  const ScopeId home = class_ ? builder_.decl(class_).scope : namespace_;
  const auto inside = builder_.Enter(home);
  const DeclId id = builder_.Declare(DeclKind::kVariable, name.text());
  Describe(id, SymbolKind::kVariable, whole, name);
  fields_[{home, name.text()}] = id;
  builder_.Bind(name.text(), {.type = type, .value = value, .spaces = kValueSpace, .variable = id});
}

}  // namespace codelore::ingest::php
