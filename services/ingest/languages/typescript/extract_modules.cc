// Extractor: imports, exports, namespaces and globals.
#include "absl/strings/str_cat.h"
#include "services/ingest/languages/typescript/extractor.h"

namespace codelore::ingest::typescript {
namespace {

constexpr Spaces kExportedSpaces[] = {kValueSpace, kTypeSpace, kNamespaceSpace};
constexpr Spaces kModuleSpaces = kValueSpace | kNamespaceSpace;

// A namespace that holds only types leaves its name free for a value.
bool HasValues(Node body) {
  for (Node statement : body.children()) {
    if (statement.Is("export_statement")) statement = statement.Field("declaration");
    if (!statement.Is("interface_declaration") && !statement.Is("type_alias_declaration")) {
      return true;
    }
  }
  return false;
}

// "./a/" for `./a/${b}` and for "./a/" + b.
std::string_view WrittenStart(Node specifier) {
  while (specifier.HasToken("+")) specifier = specifier.Field("left");
  if (specifier.Is("string")) return Unquoted(specifier);
  if (!specifier.Is("template_string")) return {};
  const std::string_view text = Unquoted(specifier);
  return text.substr(0, text.find("${"));
}

}  // namespace

ExprId Extractor::Import(Node specifier, std::string_view prefix) {
  is_module_ = true;
  if (IsPlainString(specifier)) {
    return builder_.AddUse(UseKind::kImport,
                           builder_.Module(absl::StrCat(prefix, Unquoted(specifier))),
                           specifier.start());
  }
  Visit(specifier);
  if (const std::string_view start = WrittenStart(specifier); start.starts_with('.')) {
    builder_.AddUse(UseKind::kImport, builder_.Module(absl::StrCat(kComputedPrefix, start)),
                    specifier.start());
  }
  return 0;
}

void Extractor::BindAlias(ScopeId scope, std::string_view name, ExprId module,
                          std::string_view original) {
  for (const Spaces space : kExportedSpaces) {
    const ExprId value =
        module ? builder_.Member(module, original, space == kValueSpace ? kPropertySpaces : space)
               : builder_.Identifier(original, 0, space);
    builder_.Bind(name, {.value = value, .spaces = space, .scope = scope});
  }
  if (module == 0 && scope == exports_) exported_names_.insert(original);
}

void Extractor::VisitImport(Node node) {
  const ScopeId scope = builder_.scope();
  if (node.Is("import_alias")) {
    const Node target = node.Child(1);
    const bool is_nested = target.Is("nested_identifier");
    return BindAlias(scope, node.Child(0).text(),
                     is_nested ? VisitQualifier(target.Field("object")) : 0,
                     (is_nested ? target.Field("property") : target).text());
  }
  if (const Node clause = node.Find("import_require_clause")) {
    const ExprId module = Import(clause.Field("source"), kRequirePrefix);
    return builder_.Bind(clause.Child(0).text(), {.value = Operate(kRequired, module),
                                                  .spaces = kModuleSpaces | kTypeSpace});
  }
  const ExprId module = Import(node.Field("source"));
  if (module == 0) return;
  for (const Node part : node.Find("import_clause").children()) {
    if (part.Is("identifier")) {
      BindAlias(scope, part.text(), module, "default");
    } else if (part.Is("namespace_import")) {
      builder_.Bind(part.Child(0).text(), {.value = module, .spaces = kModuleSpaces});
    } else {
      for (const Node specifier : part.children()) {
        BindAlias(scope, specifier.LastChild().text(), module, Unquoted(specifier.Field("name")));
      }
    }
  }
}

void Extractor::VisitExport(Node node) {
  const bool is_top_level = builder_.scope() == kFileScope;
  is_module_ |= is_top_level;
  const Node source = node.Field("source");
  const ExprId module = source ? Import(source) : 0;
  for (const Node child : node.children()) {
    if (child.Is("decorator")) VisitDecorator(child);
  }
  if (const Node declaration = node.Field("declaration")) {
    Visit(declaration);
    if (!is_top_level) return;
    if (node.HasToken("default")) {
      BindAlias(exports_, "default", 0, declaration.Field("name").text());
    } else if (declaration.Is("import_alias")) {
      BindAlias(exports_, declaration.Child(0).text(), 0, declaration.Child(0).text());
    }
  } else if (const Node clause = node.Find("export_clause")) {
    VisitExportClause(clause, module);
  } else if (!is_top_level) {
    Visit(node.Field("value"));
  } else if (const Node space = node.Find("namespace_export")) {
    const std::string_view name = space.Child(0) ? Unquoted(space.Child(0)) : "default";
    builder_.Bind(name, {.value = module, .spaces = kModuleSpaces, .scope = exports_});
  } else if (source) {
    builder_.Bind(kWildcard, {.value = module, .scope = exports_});
  } else if (node.HasToken("default")) {
    VisitExportedValue(node, node.Field("value"), "default");
  } else if (node.HasToken("=")) {
    VisitExportedValue(node, node.Child(0), kWholeExport);
  }
}

void Extractor::VisitExportClause(Node clause, ExprId module) {
  const ScopeId scope = builder_.scope() == kFileScope ? exports_ : builder_.scope();
  for (const Node specifier : clause.children()) {
    const std::string_view original = Unquoted(specifier.Field("name"));
    const Node alias = specifier.Field("alias");
    if (scope == exports_ || alias) {
      BindAlias(scope, alias ? Unquoted(alias) : original, module, original);
    }
  }
}

void Extractor::VisitExportedValue(Node statement, Node value, std::string_view name) {
  if (value.Is("identifier") && name != kWholeExport) {
    builder_.Mention(VisitName(value));
    return BindAlias(exports_, name, 0, value.text());
  }
  const Node own_name = value.Field("name");
  const Naming naming = {statement, own_name, own_name ? own_name.text() : "default",
                         Symbol::kExported};
  const Defined defined = VisitDefinition(value, naming, 0, name != kWholeExport);
  if (name == kWholeExport) return BindWholeExport(defined);
  Define({exports_}, kAnySpace, name, defined, defined.node ? 0 : AddVariable(naming));
}

void Extractor::BindWholeExport(const Defined& defined) {
  is_module_ = true;
  const ExprId value = defined.type ? builder_.Instance(defined.type) : defined.value;
  builder_.Bind(kWholeExport, {.value = builder_.Mention(value), .scope = exports_});
}

ExprId Extractor::OwnExports() { return Operate(kRequired, builder_.Module(kOwnModule)); }

bool Extractor::IsExportsObject(Node node) const {
  const bool is_member = node.Is("member_expression");
  if (LastName(node) != "exports" || (is_member && node.Field("object").text() != "module")) {
    return false;
  }
  // `var exports = module.exports = {}` changes nothing; a parameter of that name does.
  ScopeId scope = builder_.scope();
  return FindVariable(is_member ? "module" : "exports", scope) == nullptr || scope == kFileScope;
}

void Extractor::VisitNamespace(Node node) {
  const Node body = node.Field("body");
  const DeclId module = EnterNamespace(node, node.Field("name"), HasValues(body));
  const ScopeId scope = builder_.decl(module).scope;
  const auto inside = builder_.Enter(scope);
  const ScopeId outer = std::exchange(body_.scope, scope);
  VisitChildren(body);
  body_.scope = outer;
}

// Declares each part of a dotted name, or finds its earlier declaration, and returns the last.
DeclId Extractor::EnterNamespace(Node whole, Node name, bool has_values) {
  ScopeId scope = builder_.scope();
  if (const Node outer = name.Field("object")) {
    scope = builder_.decl(EnterNamespace(whole, outer, has_values)).scope;
    name = name.Field("property");
  }
  const auto inside = builder_.Enter(scope);
  const ScopedName key = {scope, name.text()};
  const auto [known, is_new] = namespaces_.try_emplace(key);
  if (is_new) known->second = builder_.Declare(DeclKind::kModule, Unquoted(name));
  const DeclId module = known->second;
  if (name.Is("string")) return module;
  if (is_new) {
    builder_.Bind(name.text(), {.value = builder_.Denote(module), .spaces = kNamespaceSpace});
    Describe(module, SymbolKind::kVariable, NamingOf(whole, name), whole.Field("body"));
  }
  namespace_parts_.push_back({key, module, has_values});
  return module;
}

// A namespace adds its members to a function or class of its name; else it is a value of its own.
void Extractor::FinishNamespaces() {
  absl::flat_hash_set<DeclId> merged;
  for (const auto& [key, module, has_values] : namespace_parts_) {
    const ExprId value = builder_.Denote(module);
    const auto namesake = variables_.find(key);
    if (namesake == variables_.end()) {
      if (has_values) Define({key.first}, kValueSpace, key.second, {value});
      continue;
    }
    const Expr other = builder_.expr(namesake->second.value);
    if (other.kind == ExprKind::kDecl && other.target != module && merged.insert(module).second) {
      builder_.Bind(
          kWildcard,
          {.value = value, .spaces = kMemberSpace, .scope = builder_.decl(other.target).scope});
    }
  }
}

void Extractor::VisitAmbient(Node node) {
  if (!node.HasToken("global")) return VisitChildren(node);
  FinishSignatures();
  const auto inside = builder_.Enter(builder_.AddScope());
  const ScopeId outer = std::exchange(body_.scope, builder_.scope());
  const size_t first = top_level_symbols_.size();
  const ScopeId top = std::exchange(top_level_, builder_.scope());
  VisitChildren(node.Find("statement_block"));
  FinishSignatures();
  PublishGlobals(first);
  top_level_ = top;
  body_.scope = outer;
}

// Publishes the top-level symbols from number `first` on, and forgets them.
void Extractor::PublishGlobals(size_t first) {
  for (size_t i = first; i < top_level_symbols_.size(); ++i) {
    const auto& [name, symbol] = top_level_symbols_[i];
    builder_.Publish(absl::StrCat(kGlobalKey, name), top_level_);
    symbol->flags |= Symbol::kExported;
  }
  top_level_symbols_.resize(first);
}

void Extractor::FinishExports() {
  if (!is_module_) return PublishGlobals(0);
  builder_.AddProperty(kIsModule, "true");
  absl::flat_hash_set<std::string_view> bound;
  for (const auto& [name, symbol] : top_level_symbols_) {
    if (exported_in_place_.contains(name) && bound.insert(name).second) {
      BindAlias(exports_, name, 0, name);
    }
    if (exported_names_.contains(name)) symbol->flags |= Symbol::kExported;
  }
}

}  // namespace codelore::ingest::typescript
