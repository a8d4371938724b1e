// Extractor: the file, its imports, functions, methods, variables and constants.
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/ingest/extract/source_text.h"
#include "services/ingest/languages/go/extractor.h"
#include "services/ingest/languages/go/modules.h"

namespace codelore::ingest::go {
namespace {

// The declaration around a spec that stands alone in it, as in `type T int`; else the node itself.
Node WithKeyword(Node spec) {
  const uint32_t before = spec.previous().kind();
  const bool is_alone =
      before == Token("type") || before == Token("var") || before == Token("const");
  return is_alone ? spec.parent() : spec;
}

// The comment above, without compiler directives.
std::string Documentation(Node declaration, std::string_view file) {
  const std::string comment = CommentBefore(declaration, file);
  std::vector<std::string_view> lines = absl::StrSplit(comment, '\n');
  std::erase_if(lines, [](std::string_view line) { return line.starts_with("go:"); });
  return std::string(absl::StripAsciiWhitespace(absl::StrJoin(lines, "\n")));
}

}  // namespace

void Extractor::VisitFile(Node file) {
  builder_.ConfigureFileScope({.shared_as = ""});
  const auto imports = builder_.Enter(builder_.AddScope());
  VisitChildren(file);
}

void Extractor::VisitPackage(Node clause) {
  builder_.AddProperty(kPackage, clause.Child(0).text());
  builder_.SetFileDocstring(Documentation(clause, builder_.text()));
  for (Node before = clause.previous(); before.is_comment(); before = before.previous()) {
    std::string_view line = before.text();
    if (absl::ConsumePrefix(&line, "//go:build ")) builder_.AddProperty(kBuildLine, line);
  }
}

void Extractor::VisitImport(Node spec) {
  const std::string_view path = spec.Field("path").Child(0).text();
  if (path.empty()) return;
  const ExprId package = builder_.AddUse(UseKind::kImport, builder_.Module(path), spec.start());
  const Node name = spec.Field("name");
  if (!name) {
    const std::string_view usual = UsualPackageName(path);
    builder_.AddProperty(kPlainImport, path);
    builder_.Bind(usual, {.value = builder_.Special(kPackageNamed, package, {}, usual)});
  } else if (name.Is("dot")) {
    builder_.AddProperty(kDotImport, path);
    builder_.Bind(kWildcard, {.value = package});
  } else if (!name.Is("blank_identifier")) {
    builder_.Bind(name.text(), {.value = package});
  }
}

void Extractor::VisitFunction(Node node) {
  const Node name = node.Field("name");
  const DeclId function = DeclareFunction(node, name, node);
  // A package may have many functions named init, and nothing can call them.
  if (name.text() != "init") BindGlobal(name, {.value = builder_.Denote(function)});
}

void Extractor::VisitMethod(Node node) {
  const DeclId extension = DeclareExtension(node.Field("receiver").Child(0).Field("type"));
  const auto inside = builder_.Enter(builder_.decl(extension).scope);
  const Node name = node.Field("name");
  const DeclId method = DeclareFunction(node, name, node);
  builder_.decl(method).flags |= Decl::kNotVirtual;
  if (name.text() != "_") builder_.Bind(name.text(), {.value = builder_.Denote(method)});
}

DeclId Extractor::DeclareExtension(Node receiver_type) {
  const Node name = NameOfType(receiver_type);
  const Node names = name.parent().Field("type_arguments");
  if (const auto known = extensions_.find(name.text()); !names && known != extensions_.end()) {
    return known->second;
  }
  const ExprId type = builder_.Identifier(name.text(), name.start());
  const auto generic = builder_.Enter(names ? builder_.AddScope() : builder_.scope());
  Exprs parameters;
  for (const Node parameter : names.children()) {
    const ExprId constraint =
        builder_.Item(builder_.Special(kConstraints, type), parameters.size());
    parameters.push_back(builder_.TypeParameter(parameter.text(), constraint));
  }
  const DeclId extension =
      builder_.Declare(DeclKind::kExtension, name.text(), {.flags = Scope::kMembersOnly});
  builder_.decl(extension).type = builder_.Apply(type, parameters);
  builder_.decl(extension).type_parameters = builder_.List(parameters);
  if (!names) extensions_[name.text()] = extension;
  return extension;
}

DeclId Extractor::DeclareFunction(Node node, Node name, Node whole) {
  const DeclId id = builder_.Declare(DeclKind::kFunction, name.text());
  const Node body = node.Field("body");
  SymbolDraft* symbol = name ? &Describe(id, SymbolKind::kFunction, whole, name, body) : nullptr;
  if (symbol != nullptr) {
    symbol->return_type = node.Field("result").text();
    if (node.Is("method_elem")) symbol->flags |= Symbol::kAbstract;
  }
  Decl& function = builder_.decl(id);
  const auto inside = builder_.Enter(function.scope);
  function.type_parameters = builder_.List(VisitTypeParameters(node.Field("type_parameters")));
  VisitParameters(node.Field("receiver"), body, nullptr);
  function.parameters = builder_.List(VisitParameters(node.Field("parameters"), body, symbol));
  function.type = VisitResult(node.Field("result"), body);
  VisitChildren(body);
  return id;
}

Exprs Extractor::VisitParameters(Node list, Node body, SymbolDraft* symbol) {
  Exprs parameters;
  for (const Node group : list.children()) {
    if (symbol != nullptr) symbol->parameters.push_back(group.text());
    const ExprId type = VisitType(group.Field("type"));
    const bool is_variadic = group.Is("variadic_parameter_declaration");
    const ParameterKind kind = is_variadic ? ParameterKind::kVariadic : ParameterKind::kRequired;
    if (!group.Field("name")) parameters.push_back(builder_.Parameter("", type, kind));
    for (const Node name : group.children()) {
      if (!name.IsField("name")) continue;
      parameters.push_back(builder_.Parameter(name.text(), type, kind));
      if (body) BindLocal(name, is_variadic ? Container("_slice", {type}) : type, 0, body.start());
    }
  }
  return parameters;
}

ExprId Extractor::VisitResult(Node result, Node body) {
  if (!result) return builder_.Null();
  if (!result.Is("parameter_list")) return VisitType(result);
  Exprs types;
  for (const ExprId named : VisitParameters(result, body, nullptr)) {
    types.push_back(builder_.expr(named).target);
  }
  if (types.empty()) return builder_.Null();
  return types.size() == 1 ? types[0] : builder_.Tuple(types);
}

// A constant without a value repeats the type of the one before it.
void Extractor::VisitConstants(Node declaration) {
  ExprId implied = 0;
  for (const Node spec : declaration.children()) implied = VisitValueSpec(spec, implied);
}

ExprId Extractor::VisitValueSpec(Node spec, ExprId implied) {
  std::vector<Node> names;
  for (const Node child : spec.children()) {
    if (child.IsField("name")) names.push_back(child);
  }
  const Node list = spec.Field("value");
  const bool is_global = !InFunction();
  ExprId type = VisitType(spec.Field("type"));
  if (is_global && names.size() == 1 && names[0].text() != "_" && !type &&
      list.Child(0).Is("func_literal")) {
    BindGlobal(names[0],
               {.value = builder_.Denote(DeclareFunction(list.Child(0), names[0], spec))});
    return 0;
  }
  if (!type && !list) type = implied;
  const Exprs values = VisitValues(list, names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    if (!is_global) {
      BindLocal(names[i], type, values[i], spec.end());
    } else if (names[i].text() != "_") {
      const DeclId variable = builder_.Declare(DeclKind::kVariable, names[i].text());
      DescribeVariable(variable, spec, names[i], i);
      BindGlobal(names[i],
                 {.type = type ? type : builder_.TypeOf(values[i]), .variable = variable});
    }
  }
  return type || values.empty() ? type : builder_.TypeOf(values[0]);
}

SymbolDraft& Extractor::Describe(DeclId decl, SymbolKind kind, Node whole, Node name, Node body) {
  whole = WithKeyword(whole);
  SymbolDraft& symbol = builder_.AddSymbol(decl, kind, whole, name);
  symbol.signature = SignatureOf(whole, body);
  symbol.docstring = Documentation(whole, builder_.text());
  if (IsExported(name.text()) && !InFunction()) symbol.flags |= Symbol::kExported;
  return symbol;
}

void Extractor::DescribeVariable(DeclId decl, Node spec, Node name, size_t number) {
  // Each name's node covers the whole list, which would take quadratic time for a huge one.
  constexpr size_t kMaxSharing = 64;
  const Node whole = number < kMaxSharing ? spec : name;
  const Node type = whole.Field("type");
  Describe(decl, SymbolKind::kVariable, whole, name, type.Find("field_declaration_list"))
      .return_type = type.text();
}

void Extractor::BindGlobal(Node name, BindOptions options) {
  options.scope = kFileScope;
  if (name.text() != "_") builder_.Bind(name.text(), options);
}

}  // namespace codelore::ingest::go
