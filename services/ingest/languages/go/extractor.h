// Turns a Go syntax tree into facts. Its parts are extract_declarations.cc, extract_types.cc,
// extract_statements.cc and extract_expressions.cc.
//
// The file scope is the package's, shared with its other files; imports live in a scope inside it.
// A pointer is the same as what it points to.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_GO_EXTRACTOR_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_GO_EXTRACTOR_H_

#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/languages/go/vocabulary.h"

namespace codelore::ingest::go {

class Extractor {
 public:
  explicit Extractor(FactsBuilder& builder) : builder_(builder) {}

  void VisitFile(Node file);

 private:
  // Visits any node, and returns what it denotes if it is an expression or a type.
  ExprId Visit(Node node);
  void VisitChildren(Node node);

  // Declarations.
  void VisitPackage(Node clause);
  void VisitImport(Node spec);
  void VisitFunction(Node node);
  void VisitMethod(Node node);
  DeclId DeclareExtension(Node receiver_type);
  // Declares a function, method, literal or function type. It is a node if it has a name.
  DeclId DeclareFunction(Node node, Node name, Node whole);
  Exprs VisitParameters(Node list, Node body, SymbolDraft* symbol);
  ExprId VisitResult(Node result, Node body);
  void VisitConstants(Node declaration);
  // Returns the type of the first name, or else `implied`.
  ExprId VisitValueSpec(Node spec, ExprId implied = 0);
  SymbolDraft& Describe(DeclId decl, SymbolKind kind, Node whole, Node name, Node body);
  // `name` is that number among the names of a `var`, a `const` or a field.
  void DescribeVariable(DeclId decl, Node spec, Node name, size_t number);
  void BindGlobal(Node name, BindOptions options);
  bool InFunction() const { return builder_.Enclosing(DeclKind::kFunction) != 0; }

  // Types.
  ExprId VisitType(Node node) { return builder_.Mention(Visit(node)); }
  ExprId VisitTypeSyntax(Node node);
  void VisitTypeSpec(Node spec);
  ExprId VisitTypeLiteral(Node node);
  ExprId VisitTypeSet(Node node);
  Exprs VisitTypeParameters(Node list);
  void VisitFields(DeclId type, Node list);
  void VisitInterface(DeclId type, Node body);
  ExprId Container(std::string_view name, ExprSpan type_arguments);

  // Statements.
  bool VisitStatement(Node node);
  void VisitScoped(Node node);
  void VisitTypeSwitch(Node node);
  void VisitRange(Node clause);
  void VisitShortDeclaration(Node node);
  // The values of a list of expressions for `count` names, spreading a call's results.
  Exprs VisitValues(Node list, size_t count);
  void BindLocal(Node name, ExprId type, ExprId value, uint32_t position);

  // Expressions.
  ExprId VisitQualifier(Node node);
  ExprId VisitCall(Node node, Node callee, ExprSpan arguments);
  ExprId VisitBrackets(Node operand, ExprSpan inside);
  Exprs VisitEach(Node list);
  ExprId VisitOperator(Node node);
  void VisitLiteralValue(Node body, ExprId value);

  FactsBuilder& builder_;
  // One extension holds all of the file's methods of a type that is not generic.
  absl::flat_hash_map<std::string_view, DeclId> extensions_;
  absl::flat_hash_set<std::pair<ScopeId, std::string_view>> locals_;
};

// The name that a type is written with: T in *pkg.T[K]. None if it has no name.
Node NameOfType(Node type);

}  // namespace codelore::ingest::go

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_GO_EXTRACTOR_H_
