// Turns a C or C++ syntax tree into facts. Its parts are extract_file.cc, extract_declarations.cc,
// extract_functions.cc, extract_types.cc, extract_statements.cc and extract_expressions.cc.
//
// The file and its namespaces are shared scopes, static names included: visibility.h decides who
// sees them. A definition such as `void a::B::f() {}` stands inside one extension for each of its
// qualifiers. A forward declaration binds its name to null.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_EXTRACTOR_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_EXTRACTOR_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/languages/cpp/preprocess.h"
#include "services/ingest/languages/cpp/vocabulary.h"

namespace codelore::ingest::cpp {

enum class Dialect { kC, kCpp };

class Extractor {
 public:
  Extractor(FactsBuilder& builder, const Preprocessed& source, Dialect dialect)
      : builder_(builder), source_(source), dialect_(dialect) {}

  void VisitFile(Node root);

 private:
  // The namespace, class or function whose body is being visited.
  struct Body {
    enum class Kind { kNamespace, kClass, kExtension, kFunction };

    Kind kind = Kind::kNamespace;
    ScopeId scope = kFileScope;
    // That of the nearest namespace.
    ScopeId namespace_scope = kFileScope;
    // A hash of the names of the namespaces, classes and functions around.
    uint64_t path = 0;
    // The class or extension that `this` is of, and its name.
    DeclId type = 0;
    std::string_view type_name;
    bool is_internal = false;
    bool is_private = false;
  };

  // A prototype that the file has not defined so far.
  struct Prototype {
    SymbolDraft* symbol = nullptr;
    std::string bound_as;
  };

  // Visits any node, and returns its value if it is an expression.
  ExprId Visit(Node node);
  void VisitChildren(Node node);

  // The file, and what all declarations share.
  void AddIncludes();
  void AddMacros(Node root);
  void LinkPrototypes();
  void VisitNamespace(Node node);
  void VisitInNamespace(std::span<const Node> names, Node body);
  Body Nested(Body::Kind kind, DeclId owner, std::string_view name) const;
  void Within(Body body, absl::FunctionRef<void()> visit);
  // Visits inside the extensions that the qualifiers of `name` stand for, if it has any.
  void WithinQualifiers(Node name, absl::FunctionRef<void()> visit, ExprId outer = 0);
  // Binds in the current body; in a function, from `position` on.
  void Bind(std::string_view name, uint32_t position, BindOptions options);
  // The signature ends before `body`.
  SymbolDraft& Describe(DeclId decl, SymbolKind kind, Node declaration, Node name, Node body);
  void AddAnnotations(Node declaration, uint32_t head_end, SymbolDraft& symbol) const;
  bool in_function() const { return body_.kind == Body::Kind::kFunction; }

  // Declarations.
  bool VisitDeclarationKind(Node node);
  void VisitDeclaration(Node node);
  // Warns if the declaration has too many declarators to read.
  bool IsTooLong(Node declaration);
  void VisitVariable(Node declaration, Node declarator, ExprId base, Node initializer);
  ExprId VisitInitializer(Node declaration, Node declarator, ExprId type, Node initializer);
  void BindParts(Node names, ExprId value, uint32_t position);
  void VisitTypedef(Node node);
  void VisitAlias(Node node);
  void VisitUsing(Node node);
  void VisitTemplate(Node node);
  Exprs VisitTemplateParameters(Node list);
  // The parameters of the outermost template header that no declaration has taken.
  Range TakeTemplateParameters();

  // Functions.
  void VisitFunctionDefinition(Node node);
  void VisitFunction(Node node, Node declarator, ExprId base);
  uint32_t FlagsOfFunction(Node node, Node function) const;
  void MatchPrototype(DeclId id, std::string_view bound_as, std::string_view key,
                      SymbolDraft& symbol);
  void VisitMacroFunction(Node node, const MacroHead& head);
  SymbolDraft& DeclareMacroFunction(Node node, std::string_view name);
  void VisitFunctionBody(Node node);
  void VisitParameters(Node list, DeclId function, SymbolDraft* symbol);
  void VisitMemberInitializer(Node node);
  ExprId VisitLambda(Node node, Node variable);

  // Types.
  ExprId VisitType(Node node);
  // The type that `declarator` makes of `base`; for a function, the type of its result.
  ExprId DeclaredType(ExprId base, Node declarator);
  ExprId FunctionType(ExprId result, Node declarator);
  ExprId PointerTo(ExprId type);
  ExprId VisitName(Node node, Spaces spaces, std::optional<ExprId> owner = std::nullopt);
  // `name` stands in for a class's own if it has none, as in `typedef struct {} name;`.
  ExprId VisitClass(Node node, Node name);
  DeclId DefineClass(Node node, Node name);
  void VisitMembers(Node list, SymbolDraft& symbol);
  void VisitEnumerators(Node node, DeclId type);

  // Statements.
  bool VisitStatementKind(Node node);
  void VisitRangeFor(Node node);

  // Expressions.
  ExprId VisitCall(Node node);
  ExprId VisitCallee(Node callee, ExprSpan arguments);
  Exprs VisitArguments(Node list);
  ExprId VisitParameterAsArgument(Node parameter);
  ExprId VisitField(Node node);
  ExprId VisitBinary(Node node);
  ExprId VisitSubscript(Node node);
  ExprId VisitIdentifier(Node node);
  ExprId VisitConstruction(Node type, Node arguments);
  // Records a call of the type's constructor, if the project declares one.
  void Construct(ExprId type, ExprSpan arguments, uint32_t position,
                 Operation operation = kConstructors);
  ExprId Follow(Operation operation, Node node, ExprId pointer);
  ExprId Operate(std::string_view symbol, uint32_t position, ExprId left, ExprId right);
  void MentionMacro(std::string_view name, uint32_t position);

  FactsBuilder& builder_;
  const Preprocessed& source_;
  const Dialect dialect_;
  Body body_;
  // The dotted name of the current namespace.
  std::string namespace_;
  // The parameters of the template headers before the current declaration, outermost first.
  std::vector<Exprs> templates_;
  // The names that the outermost function has bound so far.
  absl::flat_hash_set<std::string_view> locals_;
  // By path, name and overload key.
  absl::flat_hash_map<uint64_t, size_t> prototype_index_;
  std::vector<Prototype> prototypes_;
  // The comment above each #define, by the directive's offset.
  absl::flat_hash_map<uint32_t, std::string> macro_comments_;
};

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_EXTRACTOR_H_
