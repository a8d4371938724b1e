// Turns a Python syntax tree into facts. Its parts are extract_statements.cc,
// extract_definitions.cc, extract_assignments.cc and extract_expressions.cc.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_PYTHON_EXTRACTOR_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_PYTHON_EXTRACTOR_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "services/ingest/extract/facts_builder.h"

namespace codelore::ingest::python {

// kSpecial: target[items], which is a generic type or an element, depending on what target is.
inline constexpr uint16_t kSubscript = 0;

// A property for each name in `__all__`, and one that says that the list is computed.
inline constexpr std::string_view kExportedName = "__all__";
inline constexpr std::string_view kComputedExports = "computed __all__";

class Extractor {
 public:
  explicit Extractor(FactsBuilder& builder) : builder_(builder) {}

  void VisitModule(Node module);

 private:
  // The module, class or function whose body is being visited.
  struct Body {
    enum class Kind { kModule, kClass, kFunction };

    Kind kind = Kind::kModule;
    ScopeId scope = kFileScope;
    // In a class, a method, or a function inside a method: the class, and the receiver's name.
    DeclId type = 0;
    std::string_view receiver;
    bool is_in_function = false;
    const Body* outer = nullptr;
    // The scopes of the names that `global` and `nonlocal` list.
    absl::flat_hash_map<std::string_view, ScopeId> outer_names;
  };

  // What is being assigned, and by which statement.
  struct Assigned {
    ExprId value = 0;
    // From where the names hold it.
    uint32_t position = 0;
    // Set for a plain assignment, which makes a node outside functions.
    Node statement{nullptr, 0};
    ExprId type = 0;
  };

  // What a definition's decorators make of it.
  struct Decorators {
    std::vector<std::string_view> texts;
    bool is_static = false;
    bool is_class_method = false;
    bool is_getter = false;
    bool is_setter = false;
    bool is_overload = false;
    bool is_abstract = false;
  };

  // Visits any node, and returns its value if it is an expression.
  ExprId Visit(Node node);
  void VisitChildren(Node node);

  // Statements.
  bool VisitStatement(Node node);
  void VisitIf(Node node);
  void VisitBranch(Node clause, Node body);
  void VisitFor(Node node);
  void VisitWithItem(Node item);
  void VisitExcept(Node clause);
  void VisitPattern(Node pattern);
  void VisitImport(Node node);
  void VisitImportFrom(Node node);
  void VisitOuterNames(Node node);
  // Binds the variables whose class `condition` proves when it has that outcome.
  void Narrow(Node condition, bool outcome, uint32_t position);
  ExprId InstanceOfAny(Node classes);

  // Definitions and assignments.
  void VisitDefinition(Node definition, Node decorated);
  Decorators VisitDecorators(Node decorated);
  void VisitFunction(Node node, const Decorators& decorators);
  void VisitClass(Node node, const Decorators& decorators);
  ExprId VisitLambda(Node node);
  void VisitParameters(Node list, DeclId function, ExprId receiver, SymbolDraft* symbol);
  Exprs VisitTypeParameters(Node list);
  void VisitBody(Node block, Body body);
  SymbolDraft& Describe(DeclId decl, SymbolKind kind, Node node, Node name, Node body);
  ExprId VisitAnnotation(Node annotation);
  void VisitCallsIn(Node annotation);
  ExprId VisitAssignment(Node node);
  bool VisitTypeAssignment(Node node);
  void VisitTypeAlias(Node statement, Node name, Node parameters, Node target);
  void NoteExports(Node assignment);
  void Assign(Node target, const Assigned& assigned);
  void AssignName(Node name, const Assigned& assigned);
  void AssignAttribute(Node target, const Assigned& assigned);
  DeclId VariableFor(ScopeId scope, Node name, Node statement);
  void BindDefinition(std::string_view name, ExprId value, uint32_t position, uint16_t flags = 0);

  // Expressions.
  ExprId VisitCall(Node node);
  ExprId VisitSubscript(Node node);
  ExprId VisitBooleanOperator(Node node);
  ExprId VisitBinaryOperator(Node node);
  ExprId VisitCollection(Node node, std::string_view type);
  ExprId VisitComprehension(Node node, std::string_view type);
  void VisitElement(Node element, Exprs& keys, Exprs& values);
  ExprId CollectionOf(std::string_view type, ExprSpan keys, ExprSpan values);
  ExprId CallMethod(ExprId object, std::string_view name, ExprSpan arguments = {});
  ExprId ElementOf(ExprId iterable, bool is_async = false);

  FactsBuilder& builder_;
  Body* body_ = nullptr;
  // The variable node of each name in a module or class; 0 if a definition or import has the name.
  absl::flat_hash_map<std::pair<ScopeId, std::string_view>, DeclId> variables_;
};

}  // namespace codelore::ingest::python

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_PYTHON_EXTRACTOR_H_
