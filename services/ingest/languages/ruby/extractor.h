// Turns a Ruby syntax tree into facts. Its parts are extract_definitions.cc and
// extract_expressions.cc. Constants are in kTypeSpace, methods in kFunctionSpace, and variables in
// kValueSpace. Every class and module is open, so its scope is shared.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUBY_EXTRACTOR_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUBY_EXTRACTOR_H_

#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "services/ingest/extract/facts_builder.h"

namespace codelore::ingest::ruby {

// A class binds this name, in kMacroSpace, to each module that it extends.
inline constexpr std::string_view kExtendedModules = "extend";

class Extractor {
 public:
  explicit Extractor(FactsBuilder& builder) : builder_(builder) {}

  void VisitProgram(Node program);

 private:
  // The class or module whose body is being visited; with `decl` 0, the file.
  struct Type {
    DeclId decl = 0;
    ScopeId scope = kFileScope;
    std::string path;
    // In the order of look-up.
    Exprs bases;
    bool is_private = false;
    // Inside `class << self`.
    bool is_singleton = false;
  };

  // The method, class body or file that local variables belong to.
  struct Frame {
    ScopeId scope = kFileScope;
    ExprId self = 0;
    // Empty outside a method.
    std::string_view method;
    absl::flat_hash_set<std::string_view> locals;
  };

  // Visits any node, and returns its value.
  ExprId Visit(Node node);
  // Returns the last child's value.
  ExprId VisitChildren(Node node);

  ExprId VisitType(Node node);
  void VisitSingletonClass(Node node);
  void VisitMethod(Node node);
  void VisitParameters(Node list);
  DeclId DeclareMethod(Node whole, Node name, std::string_view text, bool is_static);
  // Returns whether the call is one that declares something, such as `include` or `attr_reader`.
  bool VisitDeclaringCall(Node call);
  void VisitRequire(Node call, bool is_relative);
  void Assign(Node target, ExprId value, Node statement);
  void AssignMember(Node name, ExprId value, Node statement);

  ExprId VisitCall(Node node);
  ExprId CallOnSelf(Node name, ExprSpan arguments);
  ExprId VisitBlock(Node block);
  ExprId VisitCondition(Node node);
  ExprId VisitRescue(Node node);

  FactsBuilder& builder_;
  Type* type_ = nullptr;
  Frame* frame_ = nullptr;
  absl::flat_hash_map<std::pair<ScopeId, std::string_view>, DeclId> variables_;
};

}  // namespace codelore::ingest::ruby

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUBY_EXTRACTOR_H_
