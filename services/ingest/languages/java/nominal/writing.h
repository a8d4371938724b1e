// Facts that the extractors of Java, C# and Kotlin write alike.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_WRITING_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_WRITING_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/languages/java/nominal/vocabulary.h"

namespace codelore::ingest::nominal {

// What stands before a declaration.
struct Modifiers {
  bool Has(std::string_view keyword) const;

  absl::InlinedVector<std::string_view, 4> keywords;
  // Annotations or attributes, as written.
  std::vector<std::string_view> annotations;
  // Where the declaration starts without its leading annotations.
  uint32_t signature_start = 0;
};

// A function's parameters, while they are being read.
struct ParameterList {
  void Add(ExprId parameter, Node whole, Node type);

  Exprs exprs;
  std::vector<std::string_view> texts;
  std::string overload_key;
};

// Makes `decl` a node with its signature, which ends at `signature_end`, its doc comment and its
// annotations. An annotation of a test framework makes it a test.
SymbolDraft& AddNode(FactsBuilder& builder, DeclId decl, SymbolKind kind, Node whole, Node name,
                     const Modifiers& modifiers, uint32_t signature_end);
void SetParameters(FactsBuilder& builder, SymbolDraft& function, const ParameterList& parameters);

// The constructor that a class's header declares with `parameters`. Its node spans that header,
// which may call the base's constructor. The class's scope must be current.
SymbolDraft& DeclarePrimaryConstructor(FactsBuilder& builder, Node whole_class, Node parameters,
                                       Node body);

// The node of a class without a name, so that calls can be dispatched to its methods.
DeclId DeclareAnonymousClass(FactsBuilder& builder, std::string_view base, Node whole, Node body);

// Where the header of `whole` ends: before `body` and the comments before it, if there is a body.
uint32_t HeaderEnd(Node whole, Node body);

// The Node that stands for none, in the tree of `any`.
inline Node NoNode(Node any) { return any.Find(""); }

// A dotted name without the spaces and comments that may stand in it.
std::string DottedName(Node name);

std::string ExtensionName(std::string_view name);

// The member `name` of `object`, or else an extension that is in scope. Records no use.
ExprId ExtensibleMember(FactsBuilder& builder, ExprId object, Node name, Spaces spaces);

// A call of `named`, a name or member without a use of its own, which is recorded at `name`.
ExprId CallNamed(FactsBuilder& builder, ExprId named, Node name, ExprSpan arguments,
                 ExprSpan type_arguments = {});

// The result of a method that the language calls on its own, as a loop does. Records no use.
ExprId ImplicitCall(FactsBuilder& builder, ExprId object, std::string_view method,
                    ExprSpan arguments = {});

// The value of `left + right`, or of any other arithmetic operator.
ExprId Arithmetic(FactsBuilder& builder, ExprId left, ExprId right);

// Declares a lambda's next parameter. Without a type, it has the one that the lambda's context
// gives. Returns its value.
ExprId AddLambdaParameter(FactsBuilder& builder, DeclId lambda, std::string_view name, ExprId type,
                          Spaces spaces, Exprs& parameters);

}  // namespace codelore::ingest::nominal

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_WRITING_H_
