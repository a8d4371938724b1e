// Writes the facts of one C# file. Its parts are extract_namespaces.cc, extract_types.cc,
// extract_members.cc, extract_statements.cc and extract_expressions.cc.
//
// A generic type is bound under its name and arity, as in "List`1". Methods and variables are both
// values and functions, since a method group can be read and a delegate can be called.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CSHARP_EXTRACTOR_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CSHARP_EXTRACTOR_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/languages/java/nominal/writing.h"

namespace codelore::ingest::csharp {

enum Operation : uint16_t {
  // What the using directive for `name` imports, given that it means `target`.
  kUsing = nominal::kFirstLanguageOperation,
  // What call `target` stores in its `out` argument items[0].
  kOutArgument,
};

// The key under which a file publishes the scope of its `global using` directives.
inline constexpr std::string_view kGlobalUsings = "csharp global usings";
// The member that holds a type's implicit conversions.
inline constexpr std::string_view kImplicitConversion = "<implicit>";

// A Decl::Flag: a struct or an enum.
inline constexpr uint32_t kValueType = nominal::kFirstLanguageFlag;

inline constexpr Spaces kMemberSpaces = kValueSpace | kFunctionSpace;

class Extractor {
 public:
  explicit Extractor(FactsBuilder& builder) : builder_(builder) {}

  void VisitCompilationUnit(Node unit);

 private:
  // A type around the code that is being read.
  struct Class {
    DeclId decl = 0;
    ExprId first_base = 0;
  };

  // Namespaces.
  void VisitNamespaceBody(Node body);
  ScopeId OpenNamespace(Node name);
  void VisitUsing(Node directive, ScopeId usings);

  // Types.
  nominal::Modifiers VisitModifiers(Node declaration);
  SymbolDraft& AddNode(DeclId decl, SymbolKind kind, Node whole, Node name,
                       const nominal::Modifiers& modifiers, uint32_t signature_end);
  bool InInterface();
  void VisitClass(Node node);
  Exprs VisitBases(Node node);
  void VisitPrimaryConstructor(Node node);
  void VisitDelegate(Node node);
  ExprId VisitType(Node node);
  // A simple or generic name, as a member of `outer` if there is one.
  ExprId VisitTypeName(const ExprId* outer, Node name, Spaces spaces);
  Exprs VisitTypeArguments(Node name);
  Exprs VisitTypeParameters(Node declaration);
  ExprId ArrayOf(ExprId element);

  // Members.
  void VisitMethod(Node node);
  void BindExtension(DeclId method, std::string_view name, ExprSpan parameters);
  nominal::ParameterList VisitParameters(Node parameters);
  void VisitConstructorCall(ExprId type, Node name, Node arguments);
  void VisitBody(Node body, ExprId result_type);
  void VisitProperty(Node node);
  void VisitAccessors(Node node, ExprId type);
  void VisitFields(Node node);
  void DeclareVariable(Node whole, Node name, Node type, ExprId type_expr, Node value,
                       const nominal::Modifiers& modifiers);

  // Statements. Visit takes any node, and gives an expression's value.
  ExprId Visit(Node node);
  void VisitChildren(Node node);
  void VisitInScope(Node node);
  void BindLocal(Node target, ExprId type, ExprId value);
  void VisitLocals(Node declaration);
  void VisitForEach(Node node);
  void VisitPattern(Node node);
  void VisitQueryClause(Node node);
  ExprId ElementOf(ExprId sequence);

  // Expressions.
  ExprId VisitExpression(Node node);
  // An expression that may be `new()`, which takes the type that is expected of it.
  ExprId VisitAs(Node node, ExprId type);
  ExprId VisitQualifier(Node node);
  ExprId VisitMemberAccess(Node node, Spaces spaces);
  Exprs VisitArguments(Node arguments);
  ExprId VisitCall(Node node);
  void BindOutVariables(Node arguments, ExprSpan values, ExprId call);
  void VisitInitializer(Node initializer, ExprId object);
  ExprId VisitLambda(Node node);
  ExprId VisitBinary(Node node);
  ExprId VisitAssignment(Node node);
  ExprId VisitSwitchExpression(Node node);
  DeclId CurrentClass() const { return classes_.empty() ? 0 : classes_.back().decl; }

  FactsBuilder& builder_;
  // The dotted name of the namespace and the types around the code, and that namespace's scope.
  std::string qualifier_;
  ScopeId namespace_scope_ = kFileScope;
  ScopeId global_usings_ = 0;
  std::vector<Class> classes_;
};

// The first or last child that is an expression; `this` and `base` are tokens in this grammar.
Node FirstOperand(Node node);
Node LastOperand(Node node);
// The expression after the "=" of a declarator or parameter, if it has one.
Node InitialValue(Node node);

// The name under which a type with that many type parameters is bound.
std::string NameWithArity(std::string_view name, uint32_t arity);

}  // namespace codelore::ingest::csharp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CSHARP_EXTRACTOR_H_
