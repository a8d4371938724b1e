// Resolver: what calls give, and what their arguments are expected to be.
#include <algorithm>

#include "absl/algorithm/container.h"
#include "services/ingest/link/arguments.h"
#include "services/ingest/link/resolver.h"

namespace codelore::ingest {
namespace {

constexpr size_t kAllArguments = -1;

bool IsAbstractMethod(ValuePtr value) {
  return value->Is(ValueKind::kFunction) &&
         (value->decl.file->facts().symbols[value->decl->symbol].flags & Symbol::kAbstract);
}

}  // namespace

ValueSpan Functions(const ValuePtr& value) {
  if (value->Is(ValueKind::kOverloads)) return value->items;
  return value->Is(ValueKind::kFunction) ? ValueSpan(&value, 1) : ValueSpan();
}

ValuePtr Resolver::Overloads(ValueSpan functions) {
  if (functions.size() == 1) return functions[0];
  return values_.Make({.kind = ValueKind::kOverloads, .items = functions});
}

ValuePtr Resolver::CallResult(ValuePtr callee, ExprRef call) {
  const Step step(*this);
  if (!step) return values_.unknown();
  const Semantics& semantics = call.file->semantics();
  return Map(callee, [&](ValuePtr value) {
    const DeclRef decl = value->Is(ValueKind::kOverloads) ? value->items[0]->decl : value->decl;
    if (value->Is(ValueKind::kExternal) || (decl && decl.file->is_prelude())) {
      if (const ValuePtr result = semantics.LibraryCall(*this, value, call)) return result;
    }
    if (value->Is(ValueKind::kNull) || value->Is(ValueKind::kOpaque)) return value;
    if (value->Is(ValueKind::kType)) return Construct(value, call);
    if (value->Is(ValueKind::kExternal)) {
      if (call->kind == ExprKind::kNew) return value;
      return semantics.rules().library_results_are_external ? values_.External() : values_.opaque();
    }
    const ValuePtr callable = Callable(value, call);
    if (callable == nullptr) return values_.unknown();
    Values results;
    for (const ValuePtr function : Choose(callable, call))
      results.push_back(Result(function, call));
    return values_.Union(results);
  });
}

ValuePtr Resolver::Callable(ValuePtr value, ExprRef site) {
  const Step step(*this);
  if (!step) return nullptr;
  if (!Functions(value).empty()) return value;
  if (value->Is(ValueKind::kParameter)) return Callable(Bound(value), site);
  if (value->Is(ValueKind::kIntersection) || value->Is(ValueKind::kUnion)) {
    for (const ValuePtr part : value->items) {
      if (const ValuePtr callable = Callable(part, site)) return callable;
    }
  }
  if (!value->Is(ValueKind::kInstance)) return nullptr;
  const Rules& rules = value->decl.file->semantics().rules();
  if (!rules.call_member.empty()) {
    const Meaning member = FindMember(value, {Name(rules.call_member), kAnySpace, site});
    if (member && !Functions(member.value).empty()) return member.value;
  }
  for (const ValuePtr base : Lineage(value)) {
    if (base->Is(ValueKind::kFunction)) return base;
    if (!rules.functional_interfaces || !base->decl || base->decl->kind != DeclKind::kInterface) {
      continue;
    }
    for (const Name name : OwnMemberNames(base)) {
      const Meaning member = FindOwnMember(base, {name, kFunctionSpace, site});
      if (member && IsAbstractMethod(member.value)) return member.value;
    }
  }
  return nullptr;
}

ValuePtr Resolver::Constructors(ValuePtr type, ExprRef site) {
  const ValuePtr instance = Instantiate(type);
  if (!instance->Is(ValueKind::kInstance)) return nullptr;
  const Rules& rules = instance->decl.file->semantics().rules();
  if (rules.constructor.empty()) return nullptr;
  const Lookup lookup = {Name(rules.constructor), kAnySpace, site};
  const Meaning found =
      rules.calls_name_constructor ? FindOwnMember(instance, lookup) : FindMember(instance, lookup);
  return found && !Functions(found.value).empty() ? found.value : nullptr;
}

ValuePtr Resolver::Construct(ValuePtr type, ExprRef call) {
  Value made = *Instantiate(type, call.env);
  if (!made.Is(ValueKind::kInstance)) return values_.Make(made);
  made.is_exact = type->is_exact && made.decl->kind == DeclKind::kClass;
  if (!type->items.empty() || type->decl != made.decl || made.decl->type_parameters.size == 0) {
    return values_.Make(made);
  }
  // Type arguments that are not written follow from the constructor's arguments.
  const ValuePtr open = values_.Make({.kind = ValueKind::kInstance, .decl = made.decl});
  const ValuePtr constructors = Constructors(open, call);
  const std::vector<DeclRef> parameters = TypeParameters(made.decl);
  if (constructors == nullptr || parameters.empty()) return values_.Make(made);
  const Env* env = Infer(Choose(constructors, call)[0], parameters, call, kAllArguments);
  Values arguments;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const ValuePtr inferred = BoundIn(env, parameters[i]);
    const ValuePtr otherwise =
        i < made.items.size() ? made.items[i] : Instantiate(Denote(parameters[i]));
    arguments.push_back(inferred != nullptr ? inferred : otherwise);
  }
  made.items = arguments;
  return values_.Make(made);
}

ValuePtr Resolver::Result(ValuePtr function, ExprRef call) {
  const DeclRef decl = function->decl;
  const auto result_in = [&](const Env* env) {
    if (decl->type) return Type({decl.file, decl->type, env});
    if (decl->value) return Evaluate({decl.file, decl->value, env});
    return decl.file->is_prelude() ? values_.External() : values_.unknown();
  };
  const bool is_generic =
      decl->type_parameters.size > 0 || decl.file->semantics().rules().implicit_type_parameters;
  const ValuePtr result = result_in(function->env);
  if (!is_generic || call.items().empty() ||
      (result->is_known() && !result->is_generic && decl->type)) {
    return result;
  }
  return result_in(Infer(function, TypeParameters(decl), call, kAllArguments));
}

const Env* Resolver::Infer(ValuePtr function, std::span<const DeclRef> bindable, ExprRef call,
                           size_t lambdas_until) {
  const Env* env = function->env;
  const std::span<const ExprId> arguments = call.items();
  // Lambdas come last: their parameters take the types that the other arguments settle.
  for (const bool lambdas : {false, true}) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      const ExprRef argument = call.At(arguments[i]);
      if (TakesContext(argument) != lambdas || (lambdas && i >= lambdas_until)) continue;
      const ExprRef parameter = ParameterFor(function, call, i);
      if (parameter->target == 0) continue;
      const ValuePtr pattern = Type(parameter.target());
      if (pattern->is_generic) env = Unify(pattern, Evaluate(argument), bindable, env);
    }
  }
  return env;
}

ValuePtr Resolver::Expected(ExprRef expr) {
  const ExprRef call = expr.target();
  ValuePtr callee = Evaluate(call.target());
  std::vector<DeclRef> bindable;
  if (callee->Is(ValueKind::kExternal) || callee->Is(ValueKind::kOpaque)) return values_.opaque();
  if (callee->Is(ValueKind::kType)) {
    // Without constructors it is a conversion, as to a named function type.
    const ValuePtr constructors = Constructors(callee, call);
    if (constructors == nullptr) return Instantiate(callee, call.env);
    bindable = TypeParameters(callee->decl);
    callee = constructors;
  }
  callee = Callable(callee, call);
  if (callee == nullptr) return values_.unknown();
  const ValuePtr function = Choose(callee, call)[0];
  if (bindable.empty()) bindable = TypeParameters(function->decl);
  ExprRef parameter = ParameterFor(function, call, expr->number);
  if (!bindable.empty() || function->decl.file->semantics().rules().implicit_type_parameters) {
    parameter.env = Infer(function, bindable, call, expr->number);
  }
  return Type(parameter.target());
}

ValuePtr Resolver::ContextParameter(ExprRef expr) {
  const DeclRef lambda = project_.Declaration(expr.file, expr->target);
  const ValuePtr context = Evaluate(expr.At(lambda->context));
  if (context->Is(ValueKind::kOpaque) || context->Is(ValueKind::kExternal)) return values_.opaque();
  const ValuePtr callable = Callable(context, expr);
  return callable != nullptr ? ParameterType(Functions(callable)[0], expr->number)
                             : values_.unknown();
}

ValuePtr Resolver::ParameterType(ValuePtr function, size_t number) {
  return Type(ParameterAt(function, number).target());
}

}  // namespace codelore::ingest
