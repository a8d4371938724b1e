// Writes the facts of one Kotlin file. Its parts are extract_classes.cc, extract_functions.cc,
// extract_types.cc, extract_statements.cc and extract_expressions.cc.
//
// From the outside in, a file's scopes hold its wildcard imports, its package, and its single
// imports with its private declarations. An implicit receiver other than a class's own (that of an
// extension or lambda, or a companion) is a wildcard binding of its scope.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_KOTLIN_EXTRACTOR_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_KOTLIN_EXTRACTOR_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/languages/java/nominal/writing.h"

namespace codelore::ingest::kotlin {

enum Operation : uint16_t {
  // The class, object or property `name` of `target`, as an import binds it.
  kImported = nominal::kFirstLanguageOperation,
  // The plain name `target` as a callee. items[0] is its ExtensionName, as a plain name.
  kUnqualified,
  // The receiver that its context gives lambda `target`; if it gives none, items[0].
  kLambdaReceiver,
  // `it` in lambda `target`; items[0] if the lambda takes no argument.
  kImplicitParameter,
  // Value `target`, which is known to be like value items[0] too.
  kSmartCast,
};

// Decl flags: the declaration is `expect`, or `actual`.
inline constexpr uint32_t kExpect = nominal::kFirstLanguageFlag;
inline constexpr uint32_t kActual = nominal::kFirstLanguageFlag << 1;

class Extractor {
 public:
  explicit Extractor(FactsBuilder& builder) : builder_(builder) {}

  void VisitSourceFile(Node file);

 private:
  // A class or object around the code that is being read.
  struct Class {
    DeclId decl = 0;
    ExprId superclass = 0;
    // Where its initialisers run, and see the parameters of its primary constructor.
    ScopeId initializers = 0;
  };

  // What `this` or `this@label` may mean.
  struct Receiver {
    std::string_view label;
    ExprId value = 0;
  };

  // Files and classes.
  void VisitImport(Node import);
  nominal::Modifiers VisitModifiers(Node declaration);
  SymbolDraft& AddNode(DeclId decl, SymbolKind kind, Node whole, Node name,
                       const nominal::Modifiers& modifiers, uint32_t signature_end);
  // How a declaration in the current scope is bound.
  BindOptions Home(const nominal::Modifiers& modifiers, Spaces spaces, bool is_instance_member);
  DeclKind OwnerKind();
  void VisitClass(Node node);
  void VisitClassParts(Node node, DeclId decl, const nominal::Modifiers& modifiers);
  ScopeId VisitPrimaryConstructor(Node node, bool is_data);
  void DeclareGenerated(std::string_view name, ExprId result);
  ExprId VisitObjectLiteral(Node node);
  void VisitEnumEntry(Node node);

  // Functions and properties.
  void VisitFunction(Node node);
  void BindReceiver(ExprId value);
  void EnterReceiver(DeclId function, std::string_view label, ExprId type);
  nominal::ParameterList VisitParameters(Node parameters, bool may_inherit_defaults);
  void VisitFunctionBody(DeclId function, Node body);
  void VisitProperty(Node node);
  void VisitAccessors(Node property, DeclId function, ExprId type);
  ExprId VisitInitializer(Node property);
  ExprId VisitLambda(Node node, std::string_view label);

  // Types.
  ExprId VisitType(Node node);
  ExprId VisitUserType(Node node);
  ExprId VisitFunctionType(Node node);
  Exprs VisitTypeArguments(Node arguments);
  Exprs VisitTypeParameters(Node declaration);
  void VisitTypeAlias(Node node);

  // Statements. Visit takes any node, and gives an expression's value.
  ExprId Visit(Node node);
  // Gives the last child's value.
  ExprId VisitChildren(Node node);
  ExprId VisitInScope(Node node);
  void BindLocals(Node target, ExprId value, uint32_t position);
  void VisitFor(Node node);
  ExprId VisitIf(Node node);
  ExprId VisitWhen(Node node);
  ExprId VisitTry(Node node);
  // Binds the smart casts that hold where `condition` has that outcome.
  void Narrow(Node condition, bool outcome, uint32_t position, int depth = 0);
  void SmartCast(Node subject, ExprId type, uint32_t position);

  // Expressions.
  ExprId VisitExpression(Node node);
  ExprId VisitName(Node name, bool is_qualifier);
  ExprId VisitQualifier(Node node);
  ExprId VisitNavigation(Node node, bool is_qualifier);
  ExprId VisitReference(ExprId owner, Node node);
  ExprId VisitThis(Node node);
  Exprs VisitArguments(Node arguments);
  ExprId VisitCall(Node node);
  ExprId VisitCallee(Node function, Node name);
  ExprId VisitBinary(Node node);
  DeclId CurrentClass() const { return classes_.empty() ? 0 : classes_.back().decl; }

  FactsBuilder& builder_;
  ScopeId package_scope_ = 0;
  ScopeId imports_scope_ = 0;
  std::vector<Class> classes_;
  std::vector<Receiver> receivers_;
  // The type after each `is` that has been read, by where it starts.
  absl::flat_hash_map<uint32_t, ExprId> tested_types_;
};

bool IsType(Node node);
// The first type among the children that starts in [from, to).
Node TypeBetween(Node parent, uint32_t from, uint32_t to = kEndOfFile);
// The named child after the first such token.
Node ChildAfter(Node parent, uint32_t token);

}  // namespace codelore::ingest::kotlin

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_KOTLIN_EXTRACTOR_H_
