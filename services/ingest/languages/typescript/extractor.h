// Turns a TypeScript, TSX or JavaScript syntax tree into facts. Its parts are the extract_*.cc
// files, one for each group of methods below.
//
// Names are bound throughout their scope, as the language hoists them. Only narrowings have a
// position.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_EXTRACTOR_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_EXTRACTOR_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/languages/typescript/jsdoc.h"
#include "services/ingest/languages/typescript/shapes.h"
#include "services/ingest/languages/typescript/vocabulary.h"

namespace codelore::ingest::typescript {

class Extractor {
 public:
  // `is_typed` is false for JavaScript, where assignments declare members and comments give types.
  Extractor(FactsBuilder& builder, Node program, bool is_typed)
      : builder_(builder), program_(program), none_(program.parent()), is_typed_(is_typed) {}

  void VisitProgram();

 private:
  using ScopedName = std::pair<ScopeId, std::string_view>;

  // The scope that holds an object's members, and the Binding::Flag that they have there.
  struct Owner {
    ScopeId scope = 0;
    uint16_t flags = 0;
  };

  // What `this` and `super` mean.
  struct Receiver {
    ExprId value = 0;
    Owner owner;
    // The class around, and what it extends.
    DeclId type = 0;
    ExprId base = 0;
    // A function that is a constructor if it uses `this`.
    DeclId constructor = 0;
  };

  // The file, namespace or function whose body is being visited.
  struct Body {
    ScopeId scope = kFileScope;
    DeclId function = 0;
    bool is_async = false;
    bool is_generator = false;
    Receiver receiver;
  };

  // What makes a definition a node of the graph.
  struct Naming {
    Node whole;
    Node name;
    std::string_view text;
    // Symbol::Flag
    uint32_t flags = 0;
    // The scope that it is a member of, if it is written elsewhere.
    ScopeId member_of = 0;
    // The first of its overload signatures.
    std::optional<Node> overload;
  };

  // The right side of a definition.
  struct Defined {
    ExprId value = 0;
    ExprId type = 0;
    // Set if the value is itself the node.
    DeclId node = 0;
  };

  // A variable or member.
  struct Variable {
    DeclId node = 0;
    ExprId value = 0;
    // It has no type of its own, so it holds whatever is assigned to it.
    bool is_open = false;
  };

  // How a pattern's names are declared.
  struct Declaring {
    ScopeId scope = 0;
    // The statement, if they are nodes.
    Node whole;
    bool is_mutable = false;
  };

  // Is bound when the file ends and all declarations are known. A plain name has no owner.
  struct Assignment {
    ScopeId written_in = 0;
    Owner owner;
    Naming naming;
    Defined defined;
  };

  // Becomes a node when the file ends, unless an implementation has followed.
  struct Signature {
    DeclId decl = 0;
    Node node;
    Naming naming;
  };

  struct NamespacePart {
    ScopedName name;
    DeclId decl = 0;
    bool has_values = false;
  };

  // Statements.
  // Visits any node but a type, and returns its value if it is an expression.
  ExprId Visit(Node node);
  void VisitChildren(Node node);
  bool VisitStatement(Node node);
  void VisitBlock(Node node);
  void VisitIf(Node node);
  ExprId VisitWhen(Node condition, bool outcome, Node branch);
  void VisitForIn(Node node);
  void VisitCatch(Node node);
  // Binds the variables whose type `condition` proves when it has that outcome.
  void Narrow(Node condition, bool outcome, uint32_t position);

  // Modules.
  void VisitImport(Node node);
  void VisitExport(Node node);
  void VisitExportClause(Node clause, ExprId module);
  void VisitExportedValue(Node statement, Node value, std::string_view name);
  void VisitNamespace(Node node);
  DeclId EnterNamespace(Node whole, Node name, bool has_values);
  void FinishNamespaces();
  void VisitAmbient(Node node);
  ExprId Import(Node specifier, std::string_view prefix = {});
  ExprId OwnExports();
  // Binds `name` in `scope`, in each space, to `original` of `module`, or else of the current
  // scope.
  void BindAlias(ScopeId scope, std::string_view name, ExprId module, std::string_view original);
  void BindWholeExport(const Defined& defined);
  bool IsExportsObject(Node node) const;
  void PublishGlobals(size_t first);
  void FinishExports();

  // Variables.
  void VisitVariables(Node statement);
  void VisitDeclarator(Node declarator, const Declaring& declaring);
  Defined VisitDefinition(Node value, const Naming& naming, ExprId type, bool names_objects);
  ExprId VisitWrappedFunction(Node call, Node function, const Naming& naming);
  void BindPattern(Node pattern, const Defined& defined, const Declaring& declaring);
  void BindObjectPattern(Node pattern, ExprId object, const Declaring& declaring);
  void Define(Owner owner, Spaces spaces, std::string_view name, const Defined& defined,
              DeclId variable = 0, bool is_open = false);
  DeclId AddVariable(const Naming& naming);
  const Variable* FindVariable(std::string_view name, ScopeId& scope) const;

  // Assignments.
  ExprId VisitAssignment(Node node);
  ExprId AssignedValue(Node assignment, ExprId target, ExprId value);
  ExprId AssignWholeExport(Node assignment, Node right);
  ExprId AssignMember(Node assignment, Node left, Node right);
  ExprId AssignPrototype(Owner prototype, Node right);
  void NoteMixin(Node callee, Node arguments, ExprSpan values);
  Owner OwnerOf(Node object);
  DeclId DeclarationOf(Node name) const;
  DeclId PrototypeOf(DeclId function);
  Receiver ReceiverOfMember(ScopeId scope);
  void FinishAssignments();

  // Functions.
  void VisitFunctionDeclaration(Node node);
  DeclId DefineFunction(Node node, const Naming& naming, Owner owner, const Receiver& receiver);
  DeclId VisitFunction(Node node, const Naming* naming, const Receiver& receiver);
  ExprId VisitFunctionExpression(Node node, const Naming* naming, const Receiver& receiver);
  void ExpectReceiver(Node node, DeclId function, std::string_view name);
  void VisitSignature(Node node, DeclId function, const JsDoc& doc);
  void VisitParameter(Node parameter, bool has_context, const JsDoc& doc, Exprs& parameters);
  void AddRestParameter(Node annotation, ExprId type, Exprs& parameters);
  void Return(ExprId value);
  Naming NamingOf(Node declaration, Node name) const;
  SymbolDraft& Describe(DeclId decl, SymbolKind kind, const Naming& naming, Node body);
  SymbolDraft& DescribeFunction(DeclId decl, Node node, const Naming& naming);
  void FinishSignatures();
  JsDoc DocOf(Node declaration) const;

  // Classes, interfaces, aliases and enums.
  DeclId DeclareType(DeclKind kind, SymbolKind symbol_kind, Node node, const Naming* naming);
  DeclId VisitClass(Node node, const Naming* naming);
  ExprId VisitHeritage(Node heritage, DeclId type);
  void VisitClassMember(Node member, const Receiver& instance);
  void VisitField(Node field, Owner owner);
  void VisitInterface(Node node);
  void VisitAlias(Node node);
  void VisitEnum(Node node);
  void VisitDecorator(Node decorator);
  void AddBases(DeclId type, ExprSpan bases);
  Naming MemberNaming(Node member, Node name) const;

  // Types.
  // 0 only if there is no node.
  ExprId VisitType(Node node);
  ExprId VisitCompoundType(Node node);
  ExprId VisitQualifier(Node node);
  ExprId VisitQueried(Node node);
  ExprId VisitTupleType(Node node);
  ExprId VisitConditionalType(Node node);
  ExprId VisitObjectType(Node node);
  void VisitTypeMembers(Node body, bool are_nodes);
  void VisitIndexSignature(Node member, Owner owner);
  void VisitPropertySignature(Node member, Owner owner, bool is_node);
  ExprId VisitTypePredicate(Node predicate);
  Exprs VisitTypes(Node list);
  void VisitTypeParameters(Node list, DeclId generic);
  ExprId Any();

  // Expressions.
  ExprId VisitExpression(Node node);
  ExprId VisitOperator(Node node);
  ExprId VisitName(Node name);
  ExprId VisitThis();
  ExprId VisitMember(Node node);
  ExprId VisitSubscript(Node node);
  ExprId VisitBinary(Node node);
  ExprId VisitCast(Node node);
  ExprId VisitArray(Node node);
  ExprId VisitArgument(Node node);

  // Calls.
  // `result_type` is what the surroundings expect of the call.
  ExprId VisitCall(Node node, ExprId result_type = 0);
  std::optional<ExprId> VisitBuiltinCall(Node callee, Node arguments);
  Exprs VisitArguments(Node call);
  ExprId VisitTestBody(Node call, Node function);
  ExprId VisitNew(Node node);

  // Building values.
  ExprId Await(ExprId value) { return builder_.Unwrap(value, kAwaitedMember); }
  ExprId Either(ExprId left, ExprId right);
  ExprId Operate(Operation operation, ExprId target, ExprSpan items = {});
  // A value of the prelude's generic `type`, whose argument is the type of `element`.
  ExprId Holding(std::string_view type, ExprId element);
  bool TakesContext(ExprId value) const { return builder_.expr(value).kind == ExprKind::kDecl; }

  // Object literals and JSX.
  // `prototype` is the scope of the prototype that the literal is assigned to.
  DeclId VisitObject(Node node, const Naming* naming, ScopeId prototype = 0);
  void VisitPair(Node pair, DeclId object, ScopeId member_of, bool is_node);
  ExprId VisitProperty(Node value);
  void ExpectMember(ExprId value, DeclId object, std::string_view name);
  void VisitJsxTag(Node tag);

  FactsBuilder& builder_;
  const Node program_;
  const Node none_;
  const bool is_typed_;

  Body body_;
  ScopeId exports_ = 0;
  bool is_module_ = false;
  ExprId any_ = 0;
  // How many JSX tags have been visited.
  uint32_t jsx_tags_ = 0;
  // The class or interface that the type `this` means.
  DeclId this_type_ = 0;
  // The `infer` parameters of the conditional type being visited, and their scope.
  Exprs inferred_;
  ScopeId infer_scope_ = 0;

  absl::flat_hash_map<ScopedName, Variable> variables_;
  absl::flat_hash_map<ScopedName, Variable> members_;
  // Declarations that later ones of the same name merge into.
  absl::flat_hash_map<ScopedName, DeclId> types_;
  absl::flat_hash_map<ScopedName, DeclId> namespaces_;
  std::map<DeclId, Exprs> bases_;
  absl::flat_hash_map<DeclId, DeclId> prototypes_;
  // The `f` of each `f(x)` and `x instanceof f`, by where the plain name x starts.
  absl::flat_hash_map<uint32_t, ExprId> guards_;
  std::vector<Signature> signatures_;
  std::vector<NamespacePart> namespace_parts_;
  std::vector<Assignment> assignments_;
  // The file's scope, or that of the `declare global` being visited; and what it declares.
  ScopeId top_level_ = kFileScope;
  std::vector<std::pair<std::string_view, SymbolDraft*>> top_level_symbols_;
  // Names that are declared after `export`, and those that are exported in any way.
  absl::flat_hash_set<std::string_view> exported_in_place_;
  absl::flat_hash_set<std::string_view> exported_names_;
};

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_EXTRACTOR_H_
