// Extractor: the file with its includes, macros and namespaces, and what all declarations share.
#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/ingest/extract/source_text.h"
#include "services/ingest/languages/cpp/declarators.h"
#include "services/ingest/languages/cpp/extractor.h"
#include "services/ingest/languages/cpp/lexer.h"

namespace codelore::ingest::cpp {
namespace {

// More than a node keeps of a signature.
constexpr size_t kMaxSignatureSource = 2000;
constexpr size_t kMaxAnnotations = 16;

void AppendNamespaceNames(Node name, std::vector<Node>& names) {
  if (name.Is("namespace_identifier")) names.push_back(name);
  for (const Node part : name.children()) AppendNamespaceNames(part, names);
}

// The node that a declaration's comment stands before, and that its lines are those of.
Node WholeOf(Node declaration) {
  Node whole = declaration;
  if (whole.IsField("type") && !whole.parent().Is("function_definition")) whole = whole.parent();
  while (whole.parent().Is("template_declaration") || whole.parent().Is("friend_declaration") ||
         whole.parent().Is("linkage_specification")) {
    whole = whole.parent();
  }
  return whole;
}

uint32_t EndOfHead(Node declaration, Node body) {
  if (!body) return declaration.end();
  Node last = body.previous();
  while (last.is_comment() || last.Is("field_initializer_list") || last.text() == "=") {
    last = last.previous();
  }
  return last ? last.end() : body.start();
}

}  // namespace

void Extractor::VisitFile(Node root) {
  builder_.ConfigureFileScope({.shared_as = ""});
  if (source_.IsMostlyForeign()) builder_.AddProperty(kForeignFileProperty, "yes");
  AddIncludes();
  VisitChildren(root);
  AddMacros(root);
  LinkPrototypes();
}

void Extractor::AddIncludes() {
  for (const std::string_view include : source_.includes) {
    const bool is_foreign = source_.IsForeign(source_.OffsetOf(include));
    builder_.AddProperty(is_foreign ? kForeignIncludeProperty : kIncludeProperty, include);
    builder_.AddUse(UseKind::kImport, builder_.Module(include), source_.OffsetOf(include));
  }
}

// A macro without a body, such as an include guard, is no node.
void Extractor::AddMacros(Node root) {
  for (const MacroDefinition& macro : source_.macros) {
    const DeclId id = builder_.Declare(DeclKind::kVariable, macro.name);
    builder_.Bind(macro.name, {.spaces = kMacroSpace, .variable = id});
    if (source_.IsForeign(source_.OffsetOf(macro.name))) builder_.decl(id).flags = kForeign;
    if (!macro.has_body) continue;
    const bool is_function = !macro.parameters.empty();
    SymbolDraft& symbol = builder_.AddSymbol(
        id, is_function ? SymbolKind::kFunction : SymbolKind::kVariable, root, root);
    symbol.flags = Symbol::kExported;
    symbol.start = source_.OffsetOf(macro.directive);
    symbol.end = symbol.start + macro.directive.size();
    symbol.name = {source_.OffsetOf(macro.name), static_cast<uint32_t>(macro.name.size())};
    symbol.signature = is_function
                           ? Spanning(macro.directive, macro.parameters)
                           : macro.directive.substr(0, macro.directive.find_first_of("\\\n"));
    symbol.docstring = std::move(macro_comments_[symbol.start]);
    if (is_function) {
      symbol.parameters = absl::StrSplit(macro.parameters.substr(1, macro.parameters.size() - 2),
                                         ',', absl::SkipWhitespace());
    }
  }
  for (const HiddenMacro& use : source_.hidden) MentionMacro(use.name, source_.OffsetOf(use.name));
}

void Extractor::MentionMacro(std::string_view name, uint32_t position) {
  const auto at_top = builder_.Enter(kFileScope);
  builder_.AddUse(UseKind::kMention, builder_.Identifier(name, position, kMacroSpace), position);
}

// Calls go to the definition, so a prototype that is a node refers to it.
void Extractor::LinkPrototypes() {
  for (const auto& [symbol, bound_as] : prototypes_) {
    if (symbol->decl == 0) continue;
    builder_.AddUse(UseKind::kMention,
                    builder_.Special(kDefinition, builder_.Denote(symbol->decl), {}, bound_as),
                    symbol->name.begin);
  }
}

void Extractor::VisitNamespace(Node node) {
  std::vector<Node> names;
  if (!node.HasToken("inline")) AppendNamespaceNames(node.Field("name"), names);
  const bool was_internal = body_.is_internal;
  body_.is_internal |= !node.Field("name");
  VisitInNamespace(names, node.Field("body"));
  body_.is_internal = was_internal;
}

void Extractor::VisitInNamespace(std::span<const Node> names, Node body) {
  if (names.empty()) return VisitChildren(body);
  const std::string_view name = names[0].text();
  const size_t outer_size = namespace_.size();
  absl::StrAppend(&namespace_, ".", name);
  const DeclId id = builder_.Declare(DeclKind::kModule, name, {.shared_as = namespace_});
  Body inner = Nested(Body::Kind::kNamespace, id, name);
  inner.namespace_scope = inner.scope;
  Within(inner, [&] { VisitInNamespace(names.subspan(1), body); });
  namespace_.resize(outer_size);
}

Extractor::Body Extractor::Nested(Body::Kind kind, DeclId owner, std::string_view name) const {
  Body body = body_;
  body.kind = kind;
  body.scope = builder_.decl(owner).scope;
  if (!name.empty()) body.path = Hash64(name, body.path);
  if (kind == Body::Kind::kClass || kind == Body::Kind::kExtension) {
    body.type = owner;
    body.type_name = name;
  }
  body.is_internal |= kind == Body::Kind::kFunction;
  return body;
}

void Extractor::Within(Body body, absl::FunctionRef<void()> visit) {
  const auto inside = builder_.Enter(body.scope);
  std::swap(body_, body);
  visit();
  body_ = body;
}

void Extractor::WithinQualifiers(Node name, absl::FunctionRef<void()> visit, ExprId outer) {
  if (!name.Is("qualified_identifier")) return visit();
  const Node qualifier = name.Field("scope");
  if (!qualifier) {
    return WithinQualifiers(name.Field("name"), visit, builder_.Special(kGlobalNamespace, 0));
  }
  const ExprId type = VisitName(qualifier, kTypeSpace, outer ? std::optional(outer) : std::nullopt);
  const std::string_view simple = SimpleName(qualifier).text();
  const DeclId id =
      builder_.Declare(DeclKind::kExtension, simple, {.flags = Scope::kImplicitMembers});
  builder_.decl(id).type = type;
  if (qualifier.Is("template_type")) builder_.decl(id).type_parameters = TakeTemplateParameters();
  Within(Nested(Body::Kind::kExtension, id, simple),
         [&] { WithinQualifiers(name.Field("name"), visit, builder_.Instance(type)); });
}

void Extractor::Bind(std::string_view name, uint32_t position, BindOptions options) {
  if (in_function()) {
    options.position = position;
  } else {
    options.scope = body_.scope;
  }
  builder_.Bind(name, options);
}

SymbolDraft& Extractor::Describe(DeclId decl, SymbolKind kind, Node declaration, Node name,
                                 Node body) {
  const Node whole = WholeOf(declaration);
  SymbolDraft& symbol = builder_.AddSymbol(decl, kind, whole, name);
  const uint32_t head_end = EndOfHead(declaration, body);
  AddAnnotations(declaration, head_end, symbol);
  const std::string_view head = source_.source.substr(
      symbol.start, std::min<size_t>(head_end - symbol.start, kMaxSignatureSource));
  symbol.signature = absl::StripSuffix(head, ";");
  symbol.docstring = CommentBefore(whole, source_.copy);
  if (source_.IsForeign(declaration.start())) builder_.decl(decl).flags |= kForeign;
  if (body_.is_internal) builder_.decl(decl).flags |= kInternal;
  if (!(builder_.decl(decl).flags & kInternal) && !body_.is_private) {
    symbol.flags |= Symbol::kExported;
  }
  return symbol;
}

// Those before the declaration become its start.
void Extractor::AddAnnotations(Node declaration, uint32_t head_end, SymbolDraft& symbol) const {
  const auto start_of = [&](const HiddenMacro& use) { return source_.OffsetOf(use.whole); };
  const auto touches = [&](uint32_t end, uint32_t start) {
    return source_.source.find_first_not_of(" \t\r\n", end) >= start;
  };
  auto use = std::ranges::lower_bound(source_.hidden, symbol.start, {}, start_of);
  for (size_t count = 0; count < kMaxAnnotations && use != source_.hidden.begin(); ++count, --use) {
    const HiddenMacro& before = use[-1];
    if (!before.is_annotation || !touches(start_of(before) + before.whole.size(), symbol.start))
      break;
    symbol.start = start_of(before);
  }
  for (; use != source_.hidden.end() && symbol.decorators.size() < kMaxAnnotations; ++use) {
    if (!touches(head_end, start_of(*use)) || !use->is_annotation) break;
    symbol.decorators.push_back(use->whole);
    head_end = std::max<uint32_t>(head_end, start_of(*use) + use->whole.size());
  }
  for (const Node child : declaration.children()) {
    if (child.IsField("declarator")) break;
    if (child.Is("attribute_declaration") || child.Is("attribute_specifier")) {
      symbol.decorators.push_back(source_.source.substr(child.start(), child.text().size()));
    }
  }
}

}  // namespace codelore::ingest::cpp
