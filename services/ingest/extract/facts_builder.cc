#include "services/ingest/extract/facts_builder.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/status/macros.h"

namespace codelore::ingest {
namespace {

// A longer union, such as a big literal table, counts as unknown.
constexpr size_t kMaxAlternatives = 64;
constexpr size_t kMaxWarnings = 20;

}  // namespace

FactsBuilder::FactsBuilder(std::string_view text) {
  draft_.text = text;
  Intern("");
  Add({});
  draft_.decls.emplace_back();
  draft_.symbols.emplace_back();
  draft_.facts.scopes.resize(kFileScope + 1);
  draft_.scope_regions.resize(kFileScope + 1, kEndOfFile);
}

absl::StatusOr<Node> FactsBuilder::Parse(const TSLanguage* grammar,
                                         std::optional<std::string> copy) {
  std::string_view source = text();
  if (copy) source = parsed_copy_ = *std::move(copy);
  ASSIGN_OR_RETURN(tree_, SyntaxTree::Parse(grammar, source));
  if (const Node error = tree_->first_error()) {
    const auto line = 1 + std::ranges::count(text().substr(0, error.start()), '\n');
    Warn(absl::StrCat("syntax error near line ", line));
  }
  return tree_->root();
}

std::shared_ptr<const FileFacts> FactsBuilder::Finish() && {
  std::ranges::stable_sort(returns_, {}, &std::pair<DeclId, ExprId>::first);
  for (auto next = returns_.begin(); next != returns_.end();) {
    const DeclId function = next->first;
    Exprs values;
    for (; next != returns_.end() && next->first == function; ++next)
      values.push_back(next->second);
    decl(function).value = Union(values);
  }
  FileFacts& facts = draft_.facts;
  facts.decls.assign(draft_.decls.begin(), draft_.decls.end());
  FinishScopes(draft_);
  FinishSymbols(draft_);
  // A copy drops the spare capacity of every array.
  return std::make_shared<const FileFacts>(facts);
}

ScopeId FactsBuilder::AddScope(const ScopeOptions& options) {
  Scope added = {
      .key = NextKey(0), .parent = scope_, .flags = scope(scope_).flags & Scope::kNested};
  Configure(added, options);
  draft_.facts.scopes.push_back(added);
  draft_.scope_regions.push_back(region_end_);
  return draft_.facts.scopes.size() - 1;
}

void FactsBuilder::ConfigureFileScope(const ScopeOptions& options) {
  Configure(draft_.facts.scopes[kFileScope], options);
}

void FactsBuilder::Configure(Scope& scope, const ScopeOptions& options) {
  scope.flags |= options.flags;
  if (options.shared_as) {
    scope.flags |= Scope::kShared;
    for (const std::string_view part : absl::StrSplit(*options.shared_as, '.', absl::SkipEmpty())) {
      scope.space = NamespaceKey(part, scope.space);
      draft_.facts.namespaces.push_back(scope.space);
    }
  }
  scope.key = MixHashes(MixHashes(scope.key, scope.flags), scope.space);
}

uint64_t FactsBuilder::NextKey(NameId name) {
  const uint64_t named = MixHashes(scope(scope_).key, draft_.facts.name_hashes[name]);
  return MixHashes(named, namesakes_[{scope_, name}]++);
}

void FactsBuilder::Bind(std::string_view name, const BindOptions& options) {
  if (name.empty()) return;
  if (options.type && TakesContext(options.value)) {
    SetContext(options.value, Instance(options.type));
  }
  draft_.bindings.push_back({.binding = {.name = Intern(name),
                                         .scope = options.scope ? options.scope : scope_,
                                         .variable = options.variable,
                                         .type = Mention(options.type),
                                         .value = options.value,
                                         .flags = options.flags,
                                         .spaces = options.spaces},
                             .position = options.position,
                             .region_end = region_end_});
}

DeclId FactsBuilder::Declare(DeclKind kind, std::string_view name, const ScopeOptions& own_scope) {
  const DeclId id = draft_.decls.size();
  Decl& added =
      draft_.decls.emplace_back(Decl{.kind = kind, .name = Intern(name), .parent = scope_});
  added.key = MixHashes(NextKey(added.name), static_cast<uint64_t>(kind));
  if (kind == DeclKind::kVariable || kind == DeclKind::kTypeParameter) return id;
  Scope own = {.key = added.key, .parent = scope_, .owner = id};
  own.flags = kind == DeclKind::kModule ? scope(scope_).flags & Scope::kNested : Scope::kNested;
  Configure(own, own_scope);
  added.scope = draft_.facts.scopes.size();
  draft_.facts.scopes.push_back(own);
  draft_.scope_regions.push_back(region_end_);
  return id;
}

DeclId FactsBuilder::Enclosing(DeclKind kind) const {
  for (ScopeId at = scope_; at != 0; at = scope(at).parent) {
    if (draft_.decls[scope(at).owner].kind == kind) return scope(at).owner;
  }
  return 0;
}

SymbolDraft& FactsBuilder::AddSymbol(DeclId id, SymbolKind kind, Node whole, Node name) {
  return draft_.symbols.emplace_back(SymbolDraft{.kind = kind,
                                                 .start = whole.start(),
                                                 .end = whole.end(),
                                                 .name = {name.start(), name.end() - name.start()},
                                                 .decl = id});
}

ExprId FactsBuilder::TypeParameter(std::string_view name, ExprId bound, ExprId default_type) {
  const DeclId id = Declare(DeclKind::kTypeParameter, name);
  decl(id).type = Mention(bound);
  decl(id).value = Mention(default_type);
  const ExprId denoted = Denote(id);
  Bind(name, {.value = denoted, .spaces = kTypeSpace});
  return denoted;
}

ExprId FactsBuilder::Parameter(std::string_view name, ExprId type, ParameterKind kind) {
  return Add({.kind = ExprKind::kParameter,
              .number = static_cast<uint16_t>(kind),
              .name = Intern(name),
              .target = Mention(type)});
}

Range FactsBuilder::List(ExprSpan items) {
  if (items.empty()) return {};
  std::vector<ExprId>& lists = draft_.facts.lists;
  const Range range = {static_cast<uint32_t>(lists.size()), static_cast<uint32_t>(items.size())};
  lists.insert(lists.end(), items.begin(), items.end());
  return range;
}

void FactsBuilder::Return(ExprId value) {
  const DeclId function = Enclosing(DeclKind::kFunction);
  if (function == 0) return;
  if (const ExprId type = decl(function).type) {
    if (TakesContext(value)) SetContext(value, Instance(type));
  } else {
    returns_.emplace_back(function, value);
  }
}

bool FactsBuilder::TakesContext(ExprId value) const {
  const Expr candidate = expr(value);
  if (candidate.kind == ExprKind::kNamedArgument) return TakesContext(candidate.target);
  return candidate.kind == ExprKind::kDecl;
}

void FactsBuilder::SetContext(ExprId value, ExprId context) {
  if (!TakesContext(value)) return;
  if (expr(value).kind == ExprKind::kNamedArgument) value = expr(value).target;
  decl(expr(value).target).context = context;
}

ExprId FactsBuilder::Add(const Expr& expr) {
  draft_.facts.exprs.push_back(expr);
  use_of_.push_back(0);
  return draft_.facts.exprs.size() - 1;
}

ExprId FactsBuilder::Wrap(ExprKind kind, ExprId target) {
  return target ? Add({.kind = kind, .target = target}) : 0;
}

ExprId FactsBuilder::Combine(ExprKind kind, ExprSpan items) {
  Exprs distinct;
  for (const ExprId item : items) {
    if (std::ranges::find(distinct, item) == distinct.end()) distinct.push_back(item);
    if (distinct.size() > kMaxAlternatives) return 0;
  }
  if (distinct.size() <= 1) return distinct.empty() ? 0 : distinct[0];
  return Add({.kind = kind, .items = List(distinct)});
}

ExprId FactsBuilder::AddNamedUse(ExprId expr, Node name, Spaces spaces) {
  return AddUse(spaces == kTypeSpace ? UseKind::kMention : UseKind::kValue, expr, name.start());
}

ExprId FactsBuilder::Identifier(Node name, Spaces spaces) {
  return AddNamedUse(Identifier(name.text(), name.start(), spaces), name, spaces);
}

ExprId FactsBuilder::Identifier(std::string_view name, uint32_t position, Spaces spaces) {
  if (name.empty()) return 0;
  const ExprId id =
      Add({.kind = ExprKind::kName, .spaces = spaces, .name = Intern(name), .target = scope_});
  draft_.names.emplace_back(id, position);
  return id;
}

ExprId FactsBuilder::Member(ExprId object, Node name, Spaces spaces) {
  return AddNamedUse(Member(Mention(object), name.text(), spaces), name, spaces);
}

ExprId FactsBuilder::Member(ExprId object, std::string_view name, Spaces spaces) {
  if (name.empty()) return 0;
  return Add({.kind = ExprKind::kMember, .spaces = spaces, .name = Intern(name), .target = object});
}

ExprId FactsBuilder::Call(ExprId callee, ExprSpan arguments) {
  return AddCall(ExprKind::kCall, callee, arguments);
}

ExprId FactsBuilder::New(ExprId type, ExprSpan arguments) {
  return AddCall(ExprKind::kNew, type, arguments);
}

ExprId FactsBuilder::AddCall(ExprKind kind, ExprId callee, ExprSpan arguments) {
  if (callee == 0) return 0;
  const ExprId call = Add({.kind = kind, .target = callee, .items = List(arguments)});
  while (expr(callee).kind == ExprKind::kApply) callee = expr(callee).target;
  if (const uint32_t use = std::exchange(use_of_[callee], 0)) {
    draft_.uses[use - 1].kind = UseKind::kCall;
    draft_.uses[use - 1].expr = call;
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!TakesContext(arguments[i])) continue;
    SetContext(
        arguments[i],
        Add({.kind = ExprKind::kExpected, .number = static_cast<uint16_t>(i), .target = call}));
  }
  return call;
}

ExprId FactsBuilder::Apply(ExprId generic, ExprSpan type_arguments) {
  if (generic == 0 || type_arguments.empty()) return generic;
  for (const ExprId argument : type_arguments) Mention(argument);
  return Add({.kind = ExprKind::kApply, .target = generic, .items = List(type_arguments)});
}

ExprId FactsBuilder::Null() {
  if (null_ == 0) null_ = Add({.kind = ExprKind::kNull});
  return null_;
}

ExprId FactsBuilder::Library(std::string_view name) { return expr(LibraryValue(name)).target; }

ExprId FactsBuilder::LibraryValue(std::string_view name) {
  const NameId id = Intern(name);
  ExprId& value = library_values_[id];
  if (value == 0) value = Instance(Add({.kind = ExprKind::kLibrary, .name = id}));
  return value;
}

ExprId FactsBuilder::Module(std::string_view specifier) {
  return Add({.kind = ExprKind::kModule, .name = Intern(specifier)});
}

ExprId FactsBuilder::ContextParameter(DeclId lambda, uint16_t number) {
  return Add({.kind = ExprKind::kContextParameter, .number = number, .target = lambda});
}

ExprId FactsBuilder::Literal(ExprId value, std::string_view text) {
  return Add({.kind = ExprKind::kLiteral, .name = Intern(text), .target = value});
}

ExprId FactsBuilder::Item(ExprId tuple, uint16_t number, ExprId otherwise) {
  if (tuple == 0) return 0;
  return Add({.kind = ExprKind::kItem,
              .number = number,
              .target = tuple,
              .items = otherwise ? List({otherwise}) : Range{}});
}

ExprId FactsBuilder::Unwrap(ExprId value, std::string_view member) {
  return value ? Add({.kind = ExprKind::kUnwrap, .name = Intern(member), .target = value}) : 0;
}

ExprId FactsBuilder::NamedArgument(std::string_view name, ExprId value) {
  return Add({.kind = ExprKind::kNamedArgument, .name = Intern(name), .target = value});
}

ExprId FactsBuilder::Special(uint16_t operation, ExprId target, ExprSpan items,
                             std::string_view name) {
  return Add({.kind = ExprKind::kSpecial,
              .number = operation,
              .name = Intern(name),
              .target = target,
              .items = List(items)});
}

ExprId FactsBuilder::Mention(ExprId expr) {
  if (const uint32_t use = use_of_[expr]; use && draft_.uses[use - 1].kind == UseKind::kValue) {
    draft_.uses[use - 1].kind = UseKind::kMention;
  }
  return expr;
}

ExprId FactsBuilder::AddUse(UseKind kind, ExprId expr, uint32_t position) {
  if (expr == 0) return 0;
  draft_.uses.push_back({kind, expr, position});
  if (kind == UseKind::kValue || kind == UseKind::kMention) use_of_[expr] = draft_.uses.size();
  return expr;
}

NameId FactsBuilder::Intern(std::string_view text) {
  FileFacts& facts = draft_.facts;
  const uint64_t hash = Hash64(text);
  const auto [found, is_new] = names_.try_emplace(hash, facts.names.size());
  if (is_new) {
    facts.names.push_back(
        {static_cast<uint32_t>(facts.name_text.size()), static_cast<uint32_t>(text.size())});
    facts.name_hashes.push_back(hash);
    facts.name_text.append(text);
  }
  return found->second;
}

void FactsBuilder::Publish(std::string_view key, ScopeId scope) {
  draft_.facts.publications.push_back({.key = Hash64(key), .scope = scope});
}

void FactsBuilder::AddProperty(std::string_view key, std::string_view value) {
  draft_.facts.properties.push_back({Intern(key), Intern(value)});
}

void FactsBuilder::AddDependency(std::string_view ecosystem, std::string_view name,
                                 std::string_view declared_version, std::string_view locked_version,
                                 uint32_t line) {
  draft_.facts.dependencies.push_back(
      {Intern(ecosystem), Intern(name), Intern(declared_version), Intern(locked_version), line});
}

void FactsBuilder::Warn(std::string_view message) {
  std::vector<NameId>& warnings = draft_.facts.warnings;
  if (warnings.size() < kMaxWarnings) warnings.push_back(Intern(message));
}

}  // namespace codelore::ingest
