// Turns a Rust syntax tree into facts. Its parts are extract_modules.cc, extract_definitions.cc,
// extract_functions.cc, extract_types.cc, extract_patterns.cc and extract_expressions.cc.
//
// A reference is the same as what it refers to. An impl is an extension, with its trait as a base.
// A trait's associated types are type parameters that follow the declared ones. An enum's variant
// is a variable that holds a function from its fields to the enum.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_EXTRACTOR_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_EXTRACTOR_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/languages/rust/attributes.h"
#include "services/ingest/languages/rust/expressions.h"

namespace codelore::ingest::rust {

class Extractor {
 public:
  explicit Extractor(FactsBuilder& builder) : builder_(builder), expressions_(builder) {}

  void VisitFile(Node file);

 private:
  // The part of a `use` tree above the node that is being visited.
  struct UsePrefix {
    std::optional<ExprId> path;
    // What the first and the last name of that path are.
    ExprId root = 0;
    std::string_view root_name;
    Node last_name;
    bool is_public = false;
  };

  // Visits any node, and returns its value if it is an expression.
  ExprId Visit(Node node);
  void VisitChildren(Node node);

  // Modules and imports.
  bool VisitItem(Node node);
  void VisitModule(Node node);
  ExprId DeclareModuleFile(Node node, const Attributes& attributes);
  void VisitExternCrate(Node node);
  void VisitUse(Node tree, const UsePrefix& prefix);
  UsePrefix ExtendUse(UsePrefix prefix, Node path);
  void VisitUseLeaf(Node path, Node alias, UsePrefix prefix);
  void BindItem(Node item, std::string_view name, BindOptions options);

  // Definitions.
  void VisitStruct(Node node);
  void VisitFields(Node list);
  void VisitVariant(Node variant, DeclId type);
  void VisitTrait(Node node);
  void VisitImpl(Node node);
  ExprId VisitImplementedTrait(Node impl, std::string_view type);
  void VisitAlias(Node node);
  void VisitConstant(Node node);
  void VisitMacroDefinition(Node node);
  // Declares and binds a struct, enum or trait, with its type parameters in a scope around it.
  DeclId DeclareType(Node node, DeclKind kind, SymbolKind symbol);
  SymbolDraft& Describe(DeclId decl, SymbolKind kind, Node item, Node body);
  // The impl, trait or type whose body is the current scope; 0 elsewhere.
  DeclId Container() const;

  // Functions.
  void VisitFunction(Node node);
  Exprs VisitParameters(Node list, uint32_t position);
  ExprId VisitParameterType(Node type);
  ExprId VisitClosure(Node node);

  // Types and paths.
  ExprId VisitType(Node node);
  ExprId VisitGenericType(Node node);
  ExprId VisitFunctionType(Node node);
  Exprs VisitTypes(Node list);
  Exprs VisitGenerics(Node item);
  void AddBounds(Node name, Node bounds);
  // The type parameter of that name that the current scope sees, or 0.
  DeclId FindTypeParameter(std::string_view name) const;
  Path VisitPath(Node node);

  // Patterns. They bind their names in the current scope, from `position` on.
  void VisitPattern(Node pattern, ExprId value, uint32_t position);
  void VisitSequencePattern(Node pattern, ExprId value, uint32_t position);
  void VisitStructPattern(Node pattern, ExprId value, uint32_t position);
  void VisitLet(Node node);

  // Expressions.
  ExprId VisitControl(Node node);
  ExprId VisitBlock(Node block);
  ExprId VisitIf(Node node);
  ExprId VisitMatch(Node node);
  ExprId VisitCall(Node node);
  ExprId VisitStructExpression(Node node);
  ExprId VisitOperator(Node node);
  Exprs VisitEach(Node list);

  FactsBuilder& builder_;
  Expressions expressions_;
  // 1 inside a test, or inside an item that only tests have.
  uint32_t in_test_ = 0;
  // The folders that the inline modules around the current item stand for, each with its "/".
  std::string module_folders_;
  absl::flat_hash_map<std::pair<ScopeId, std::string_view>, DeclId> type_parameters_;
  // The declared type parameters of each type and impl.
  absl::flat_hash_map<DeclId, Exprs> generics_;
  // The target of each `type` in an impl of a trait, by where it starts.
  absl::flat_hash_map<uint32_t, ExprId> associated_types_;
  absl::flat_hash_set<std::pair<DeclId, std::string_view>> bounds_;
  // The type parameters that are bounded by Fn, FnMut or FnOnce, with that function type.
  absl::flat_hash_map<DeclId, ExprId> callables_;
};

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_EXTRACTOR_H_
