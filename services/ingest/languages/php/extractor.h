// Turns a PHP syntax tree into facts. Its parts are extract_definitions.cc and
// extract_expressions.cc. Classes are in kTypeSpace, functions and methods in kFunctionSpace, and
// the rest in kValueSpace. A variable's name has its "$"; a property's does not.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_PHP_EXTRACTOR_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_PHP_EXTRACTOR_H_

#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "services/ingest/extract/facts_builder.h"

namespace codelore::ingest::php {

// A kModule specifier that starts so is a file's path. Any other is a namespace.
inline constexpr std::string_view kFilePrefix = "./";

class Extractor {
 public:
  explicit Extractor(FactsBuilder& builder) : builder_(builder) {}

  void VisitProgram(Node program);

 private:
  // Visits any node, and returns its value if it is an expression.
  ExprId Visit(Node node);
  void VisitChildren(Node node);

  // Returns the scope for the namespace's imports, in which its code stands.
  ScopeId OpenNamespace(Node name);
  void VisitUse(Node declaration);
  ExprId VisitClass(Node node);
  ExprId VisitFunction(Node node);
  void VisitParameters(Node function, DeclId id, SymbolDraft* symbol);
  void VisitFields(Node declaration);
  void DeclareField(Node whole, Node name, ExprId type, ExprId value);
  SymbolDraft& Describe(DeclId id, SymbolKind kind, Node whole, Node name);

  ExprId VisitCall(Node node, ExprId callee);
  ExprId VisitNew(Node node);
  ExprId VisitClassReference(Node node);
  ExprId VisitMember(ExprId object, Node name, Spaces spaces);
  ExprId VisitCondition(Node node);
  void VisitForeach(Node node);
  void VisitInclude(Node node);
  void Assign(Node target, ExprId value, uint32_t position);

  FactsBuilder& builder_;
  // Where top-level names are declared, and where variables are.
  ScopeId namespace_ = 0;
  ScopeId locals_ = 0;
  DeclId class_ = 0;
  // By the class's scope and the name.
  absl::flat_hash_map<std::pair<ScopeId, std::string_view>, DeclId> fields_;
};

}  // namespace codelore::ingest::php

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_PHP_EXTRACTOR_H_
