// Writes the facts of one Java file. Its parts are extract_declarations.cc, extract_types.cc,
// extract_statements.cc and extract_expressions.cc.
//
// From the outside in, a file's scopes hold its wildcard imports, its package, and its single
// imports. A class's type parameters have a scope around the class, in which its bases are read.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_EXTRACTOR_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_EXTRACTOR_H_

#include <string_view>
#include <vector>

#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/languages/java/nominal/writing.h"

namespace codelore::ingest::java {

class Extractor {
 public:
  explicit Extractor(FactsBuilder& builder) : builder_(builder) {}

  void VisitProgram(Node program);

 private:
  // A class around the code that is being read.
  struct Class {
    DeclId decl = 0;
    ExprId superclass = 0;
    Node node;
  };

  // Declarations.
  void VisitImport(Node import);
  nominal::Modifiers VisitModifiers(Node declaration);
  void VisitAnnotation(Node annotation);
  void VisitClass(Node node);
  Exprs VisitBases(Node node, DeclId decl);
  void VisitClassBody(const Class& owner, Node body);
  ExprId VisitAnonymousClass(ExprId base, std::string_view base_name, Node whole, Node body);
  void VisitRecordComponents(Node record);
  void VisitMethod(Node node);
  nominal::ParameterList VisitParameters(Node parameters);
  void VisitFields(Node node);
  void VisitEnumConstant(Node node);
  bool InInterface();
  bool IsExported(const nominal::Modifiers& modifiers);

  // Types.
  ExprId VisitType(Node node);
  ExprId VisitTypeName(Node name);
  Exprs VisitTypeArguments(Node arguments);
  Exprs VisitTypeParameters(Node parameters);
  ExprId ArrayOf(ExprId element);
  ExprId WithDimensions(ExprId type, Node dimensions);

  // Statements. Visit takes any node, and gives an expression's value.
  ExprId Visit(Node node);
  void VisitChildren(Node node);
  void VisitInScope(Node node);
  void BindLocal(Node name, ExprId type, ExprId value);
  void VisitLocals(Node node);
  void VisitForEach(Node node);
  void VisitCatchParameter(Node node);
  void VisitPattern(Node node);
  ExprId VisitSwitch(Node node);
  void VisitSwitchLabel(Node label, ExprId subject);

  // Expressions.
  ExprId VisitExpression(Node node);
  ExprId VisitQualifier(Node node);
  ExprId VisitFieldAccess(Node node, Spaces spaces);
  Exprs VisitArguments(Node arguments);
  ExprId VisitCall(Node node);
  ExprId VisitNew(Node node);
  void VisitConstructorCall(Node node);
  ExprId VisitMethodReference(Node node);
  ExprId VisitLambda(Node node);
  ExprId VisitBinary(Node node);
  ExprId VisitNewArray(Node node);
  DeclId CurrentClass() const { return classes_.empty() ? 0 : classes_.back().decl; }

  FactsBuilder& builder_;
  ScopeId package_scope_ = 0;
  ScopeId imports_scope_ = 0;
  std::vector<Class> classes_;
};

}  // namespace codelore::ingest::java

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_EXTRACTOR_H_
