// Evaluates expressions to values, on demand and across files, for all languages. Its parts are
// resolve_expressions.cc, resolve_names.cc, resolve_members.cc, resolve_types.cc,
// resolve_calls.cc and resolve_overloads.cc.
//
// One Resolver serves the link of one file, so a file's result never depends on which others were
// linked before it. Work is bounded: past a limit on depth or steps an expression is unknown, and
// one that depends on itself is null there.
#ifndef CODELORE_SERVICES_INGEST_LINK_RESOLVER_H_
#define CODELORE_SERVICES_INGEST_LINK_RESOLVER_H_

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "services/ingest/link/project.h"
#include "services/ingest/link/semantics.h"
#include "services/ingest/link/value.h"

namespace codelore::ingest {

// The overloads, the one function, or nothing. The span may point at `value`.
ValueSpan Functions(const ValuePtr& value);

class Resolver {
 public:
  explicit Resolver(Project& project);

  Project& project() { return project_; }
  ValueArena& values() { return values_; }

  // Gives the next question a fresh allowance of steps, while the file's own lasts.
  void Refuel();

  // Expressions.

  Meaning Resolve(ExprRef expr);
  ValuePtr Evaluate(ExprRef expr) { return Resolve(expr).value; }
  // A value of the type that `expr` denotes.
  ValuePtr Type(ExprRef expr) { return Instantiate(Evaluate(expr), expr.env); }
  ValuePtr Denote(DeclRef decl, const Env* env = nullptr);
  ValuePtr Import(const File& from, Name specifier);
  // A value of the prelude's type `name`, with these type arguments.
  ValuePtr LibraryValue(ExprRef site, std::string_view name, ValueSpan type_arguments = {});
  // The union of `transform` over the alternatives of `value`.
  ValuePtr Map(ValuePtr value, absl::FunctionRef<ValuePtr(ValuePtr)> transform);

  // Names. Each Find gives a false Meaning if there is no such name.

  // What the scope binds in the end, or else its wildcards bring in.
  Meaning FindInScope(ScopeRef scope, const Lookup& lookup, const Env* env = nullptr);
  Meaning FindInNamespace(uint64_t root, uint64_t space, const Lookup& lookup);
  // Searches `scope` and those around it, but not Semantics::Global.
  Meaning FindFrom(ScopeRef scope, const Lookup& lookup);

  // Members.

  // A member that the object, which is no union, declares or inherits.
  Meaning FindMember(ValuePtr object, const Lookup& lookup);
  // The same for any object, with the language's fallbacks. Never false.
  Meaning Member(ValuePtr object, const Lookup& lookup);
  // A member that this one type and its extensions declare. `instance` is also the receiver.
  Meaning FindOwnMember(ValuePtr instance, const Lookup& lookup);
  std::vector<Name> OwnMemberNames(ValuePtr instance);

  // Types.

  // From what denotes a type to a value of it. A value that is no type stays as it is.
  ValuePtr Instantiate(ValuePtr type, const Env* env = nullptr);
  ValuePtr ClassOf(ValuePtr instance);
  // The receiver inside a type, object or extension.
  ValuePtr Self(DeclRef owner, const Env* env = nullptr);
  // A value of the bound of type parameter `parameter`.
  ValuePtr Bound(ValuePtr parameter);
  Values Bases(ValuePtr instance);
  // The instance and all its bases, in the order that members are looked up in. A base may be
  // external or unknown.
  ValueSpan Lineage(ValuePtr instance);
  // The instance, seen as one of its base `type`; null if it has no such base.
  ValuePtr AsBase(ValuePtr instance, DeclRef type);
  // The instance's environment, with its type's parameters bound.
  const Env* EnvOf(ValuePtr instance);
  std::vector<DeclRef> TypeParameters(DeclRef generic);
  // Binds in `env` those of `bindable` that make `pattern` equal `actual`; any, if it is empty.
  const Env* Unify(ValuePtr pattern, ValuePtr actual, std::span<const DeclRef> bindable,
                   const Env* env);

  // Calls. `call` is a kCall or kNew, whose items are the arguments; id 0 means no arguments.

  ValuePtr CallResult(ValuePtr callee, ExprRef call);
  ValuePtr Overloads(ValueSpan functions);
  // The functions of `callee` that suit the arguments best: more than one if it cannot be told.
  Values Choose(ValuePtr callee, ExprRef call);
  // The definition that stands behind `chosen`, one of the functions of `callee`.
  ValuePtr Definition(ValuePtr chosen, ValuePtr callee);
  // What calling the value runs: a function or overloads; or else null.
  ValuePtr Callable(ValuePtr value, ExprRef site);
  // The constructors of a class, or null.
  ValuePtr Constructors(ValuePtr type, ExprRef site);
  Fit FitOf(ValuePtr argument, ValuePtr parameter, ExprRef site);
  // A value of the type of that parameter; past a variadic one, of that one.
  ValuePtr ParameterType(ValuePtr function, size_t number);
  // Whether one function would override the other.
  bool HaveSameParameters(ValuePtr left, ValuePtr right);

 private:
  // Counts one step and one level of recursion while it lives. It is false past a limit.
  class Step {
   public:
    explicit Step(Resolver& resolver);
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { --resolver_.depth_; }
    explicit operator bool() const { return allowed_; }

   private:
    Resolver& resolver_;
    bool allowed_;
  };

  // How a member is asked for.
  struct Access {
    ValuePtr self = nullptr;
    // Bindings with this Binding::Flag are passed over.
    uint16_t excluded = 0;
    DeclRef receiver;
  };

  // An extension of some type, with its type parameters bound to fit.
  struct Extension {
    DeclRef decl;
    const Env* env = nullptr;
  };

  Meaning Compute(ExprRef expr);
  ValuePtr ComputeValue(ExprRef expr);
  Meaning Apply(ExprRef expr);
  ValuePtr Item(ExprRef expr);
  ValuePtr Unwrap(ExprRef expr);
  Values EvaluateItems(ExprRef expr);

  // Asks a scope whose names come from other files too: a class with bases, a namespace.
  Meaning FindBeyondFile(ScopeRef scope, const Lookup& lookup);
  Meaning ComputeInNamespace(uint64_t root, uint64_t space, const Lookup& lookup);
  Meaning FindLexically(ScopeRef scope, const Lookup& lookup, Range reaching);
  Meaning FindThroughWildcards(ScopeRef scope, const Lookup& lookup);
  void AddReaching(const Lookup& lookup, Range reaching, Candidates& out);
  void AddFinal(ScopeRef scope, const Lookup& lookup, const Env* env, uint16_t excluded,
                Candidates& out);
  void AddShared(uint64_t root, uint64_t space, const Lookup& lookup, const Env* env,
                 uint16_t excluded, Candidates& out);
  void AddBinding(const File* file, const Binding& binding, const Env* env, Candidates& out);
  Meaning Merge(const Lookup& lookup, Candidates& candidates);

  Meaning ComputeMember(ValuePtr object, const Lookup& lookup);
  Meaning FindInLineage(ValueSpan lineage, const Lookup& lookup, const Access& access);
  void AddOwnMembers(ValuePtr instance, const Lookup& lookup, const Access& access,
                     Candidates& out);
  std::vector<Extension> Extensions(ValuePtr instance, uint64_t member, const Lookup& lookup);
  ValuePtr AbsentMember(ValuePtr object, const Lookup& lookup);

  ValuePtr InstantiateDeclared(ValuePtr type, const Env* env);
  const Env* BindTypeArguments(DeclRef generic, ValueSpan arguments, const Env* env);
  Values Linearize(ValuePtr instance);
  DeclRef FirstPart(DeclRef open_class);

  ValuePtr Construct(ValuePtr type, ExprRef call);
  ValuePtr Result(ValuePtr function, ExprRef call);
  // Infers from the arguments; of the lambdas, only from those before argument `lambdas_until`.
  const Env* Infer(ValuePtr function, std::span<const DeclRef> bindable, ExprRef call,
                   size_t lambdas_until);
  ValuePtr Expected(ExprRef expr);
  ValuePtr ContextParameter(ExprRef expr);

  Project& project_;
  ValueArena values_;
  int depth_ = 0;
  int64_t steps_left_ = 0;
  int64_t file_steps_left_;
  // How often an answer was only a stand-in: for an expression in a circle, or past a limit.
  int64_t stand_ins_ = 0;
  // What is known so far: for the linked file's expressions in no environment, and for all others.
  std::vector<Meaning> own_meanings_;
  absl::flat_hash_map<std::tuple<const File*, ExprId, const Env*>, Meaning> meanings_;
  absl::flat_hash_map<std::pair<const File*, uint64_t>, ValuePtr> imports_;
  absl::flat_hash_map<std::tuple<ValuePtr, uint64_t, Spaces, const File*>, Meaning> members_;
  absl::flat_hash_map<std::tuple<uint64_t, Spaces, const File*>, Meaning> shared_names_;
  absl::flat_hash_map<ValuePtr, ValueSpan> lineages_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_RESOLVER_H_
