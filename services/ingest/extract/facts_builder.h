// What an extractor writes a file's facts with, in one walk of the syntax tree.
//
// A method that takes a Node for a name records a use there, which may become an edge; its twin
// that takes a string records none. Building a larger expression refines the use: Call() makes its
// callee's use a call, and Member() makes its object's a mention.
//
// Expression 0 is "unknown", and every method accepts it. Not thread-safe.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_FACTS_BUILDER_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_FACTS_BUILDER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "services/ingest/extract/draft.h"
#include "services/ingest/extract/facts.h"
#include "services/ingest/extract/syntax.h"

namespace codelore::ingest {

using Exprs = absl::InlinedVector<ExprId, 6>;
using ExprSpan = absl::Span<const ExprId>;

struct ScopeOptions {
  uint32_t flags = 0;  // Scope::Flag
  // Makes the scope a part of this shared namespace: a dotted name from the root, which is "".
  std::optional<std::string_view> shared_as;
};

struct BindOptions {
  ExprId type = 0;
  ExprId value = 0;
  // Where it takes effect and replaces earlier bindings. 0 is throughout its scope, beside them.
  uint32_t position = 0;
  uint16_t flags = 0;  // Binding::Flag
  Spaces spaces = kAnySpace;
  // Default: the current scope.
  ScopeId scope = 0;
  DeclId variable = 0;
};

class FactsBuilder {
 public:
  // Undoes Enter() or Conditional() when it goes out of scope.
  class [[nodiscard]] Restore {
   public:
    Restore(uint32_t& slot, uint32_t value) : slot_(slot), saved_(std::exchange(slot, value)) {}
    Restore(const Restore&) = delete;
    Restore& operator=(const Restore&) = delete;
    ~Restore() { slot_ = saved_; }

   private:
    uint32_t& slot_;
    uint32_t saved_;
  };

  // Starts in kFileScope. `text` must outlive the builder.
  explicit FactsBuilder(std::string_view text);

  std::string_view text() const { return draft_.text; }
  // Parses text(), or a copy of equal length with parts blanked out, and warns of syntax errors.
  // The tree lives as long as the builder.
  absl::StatusOr<Node> Parse(const TSLanguage* grammar, std::optional<std::string> copy = {});
  std::shared_ptr<const FileFacts> Finish() &&;

  // Scopes.

  ScopeId scope() const { return scope_; }
  const Scope& scope(ScopeId id) const { return draft_.facts.scopes[id]; }
  // Adds a child of the current scope.
  ScopeId AddScope(const ScopeOptions& options = {});
  void ConfigureFileScope(const ScopeOptions& options);
  void SetExports(ScopeId scope) { draft_.facts.exports = scope; }
  Restore Enter(ScopeId scope) { return {scope_, scope}; }
  // Bindings made meanwhile may not happen: after `region` the earlier ones reach too.
  Restore Conditional(Node region) { return {region_end_, region.end()}; }
  void Bind(std::string_view name, const BindOptions& options);

  // Declarations.

  // Declares something in the current scope, with a scope of its own unless it is a variable or a
  // type parameter. That binds no name: follow with Bind(name, {.value = Denote(id)}).
  DeclId Declare(DeclKind kind, std::string_view name = {}, const ScopeOptions& own_scope = {});
  // The reference stays valid.
  Decl& decl(DeclId id) { return draft_.decls[id]; }
  // The nearest declaration of that kind around the current scope, or 0.
  DeclId Enclosing(DeclKind kind) const;
  // Makes a declaration a node of the graph. Calls inside a function node come from that node.
  // The reference stays valid.
  SymbolDraft& AddSymbol(DeclId id, SymbolKind kind, Node whole, Node name);
  void SetFileDocstring(std::string text) { draft_.symbols[0].docstring = std::move(text); }
  // Declares and binds a type parameter of the current scope, and returns what denotes it.
  ExprId TypeParameter(std::string_view name, ExprId bound = 0, ExprId default_type = 0);
  ExprId Parameter(std::string_view name, ExprId type, ParameterKind kind);
  // For Decl::parameters, type_parameters and bases.
  Range List(ExprSpan items);
  // The enclosing function may return this.
  void Return(ExprId value);
  // Counts a decision towards the cyclomatic complexity of the function around it.
  void Branch(Node at) { draft_.branches.push_back(at.start()); }
  // If `value` is a lambda or object literal, it is expected to be like the value `context`. Call,
  // New, Return and Bind do this themselves.
  void SetContext(ExprId value, ExprId context);

  // Expressions; see ExprKind.

  Expr expr(ExprId id) const { return draft_.facts.exprs[id]; }
  ExprId Identifier(Node name, Spaces spaces = kAnySpace);
  ExprId Identifier(std::string_view name, uint32_t position, Spaces spaces = kAnySpace);
  ExprId Member(ExprId object, Node name, Spaces spaces = kAnySpace);
  ExprId Member(ExprId object, std::string_view name, Spaces spaces = kAnySpace);
  ExprId Call(ExprId callee, ExprSpan arguments = {});
  ExprId New(ExprId type, ExprSpan arguments = {});
  ExprId Apply(ExprId generic, ExprSpan type_arguments);
  ExprId Null();
  ExprId Library(std::string_view name);
  // A value of the prelude's type `name`, such as a string literal.
  ExprId LibraryValue(std::string_view name);
  ExprId Module(std::string_view specifier);
  ExprId Denote(DeclId id) { return Add({.kind = ExprKind::kDecl, .target = id}); }
  ExprId Self(DeclId type) { return type ? Add({.kind = ExprKind::kSelf, .target = type}) : 0; }
  ExprId Super(DeclId type) { return type ? Add({.kind = ExprKind::kSuper, .target = type}) : 0; }
  ExprId ContextParameter(DeclId lambda, uint16_t number);
  ExprId Instance(ExprId type) { return Wrap(ExprKind::kInstance, Mention(type)); }
  ExprId TypeOf(ExprId value) { return Wrap(ExprKind::kTypeOf, value); }
  ExprId ClassOf(ExprId value) { return Wrap(ExprKind::kClassOf, value); }
  ExprId Literal(ExprId value, std::string_view text);
  ExprId Union(ExprSpan items) { return Combine(ExprKind::kUnion, items); }
  ExprId Intersection(ExprSpan items) { return Combine(ExprKind::kIntersection, items); }
  ExprId FirstKnown(ExprSpan items) { return Combine(ExprKind::kFirstKnown, items); }
  ExprId Tuple(ExprSpan items) { return Add({.kind = ExprKind::kTuple, .items = List(items)}); }
  ExprId Item(ExprId tuple, uint16_t number, ExprId otherwise = 0);
  ExprId Unwrap(ExprId value, std::string_view member);
  ExprId NamedArgument(std::string_view name, ExprId value);
  ExprId Spread(ExprId value) { return Add({.kind = ExprKind::kSpread, .target = value}); }
  ExprId Special(uint16_t operation, ExprId target, ExprSpan items = {},
                 std::string_view name = {});

  // Uses.

  // Says that the name `expr` is not read as a value. Returns `expr`.
  ExprId Mention(ExprId expr);
  // Records a use of an expression that has none, at that byte offset. Returns `expr`.
  ExprId AddUse(UseKind kind, ExprId expr, uint32_t position);

  // For module rules, manifests and `status`.

  NameId Intern(std::string_view text);
  // Lets Project::Providers(Hash64(key)) find this file and scope.
  void Publish(std::string_view key, ScopeId scope = kFileScope);
  void AddProperty(std::string_view key, std::string_view value);
  // `line` is where the file declares the package; 0 if it only locks it.
  void AddDependency(std::string_view ecosystem, std::string_view name,
                     std::string_view declared_version, std::string_view locked_version,
                     uint32_t line);
  void Warn(std::string_view message);

 private:
  ExprId Add(const Expr& expr);
  ExprId Wrap(ExprKind kind, ExprId target);
  ExprId Combine(ExprKind kind, ExprSpan items);
  ExprId AddCall(ExprKind kind, ExprId callee, ExprSpan arguments);
  ExprId AddNamedUse(ExprId expr, Node name, Spaces spaces);
  bool TakesContext(ExprId value) const;
  void Configure(Scope& scope, const ScopeOptions& options);
  // A key that is unique in the file, and that only a namesake earlier in the scope can change.
  uint64_t NextKey(NameId name);

  Draft draft_;
  std::string parsed_copy_;
  std::unique_ptr<SyntaxTree> tree_;
  ScopeId scope_ = kFileScope;
  uint32_t region_end_ = kEndOfFile;
  ExprId null_ = 0;
  // By the name's hash.
  absl::flat_hash_map<uint64_t, NameId> names_;
  absl::flat_hash_map<NameId, ExprId> library_values_;
  absl::flat_hash_map<std::pair<ScopeId, NameId>, uint32_t> namesakes_;
  std::vector<std::pair<DeclId, ExprId>> returns_;
  // For each expression, 1 + the index of its use, or 0.
  std::vector<uint32_t> use_of_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_FACTS_BUILDER_H_
