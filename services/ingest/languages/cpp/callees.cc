#include "services/ingest/languages/cpp/callees.h"

#include <utility>

#include "absl/algorithm/container.h"
#include "services/ingest/languages/cpp/conversions.h"
#include "services/ingest/languages/cpp/vocabulary.h"
#include "services/ingest/link/arguments.h"

namespace codelore::ingest::cpp {
namespace {

// kTemporary initializes an object of its class without any constructor.
enum class Category { kUnknown, kNamed, kMoved, kTemporary };

Category CategoryOf(Resolver& resolver, ExprRef expr) {
  if (expr->kind == ExprKind::kInstance) return Category::kTemporary;
  if (expr->kind == ExprKind::kName || expr->kind == ExprKind::kMember ||
      (expr->kind == ExprKind::kSpecial && expr->number == kDereference)) {
    return Category::kNamed;
  }
  if (expr->kind != ExprKind::kCall) return Category::kUnknown;
  const ValuePtr callee = resolver.Evaluate(expr.target());
  if (callee->Is(ValueKind::kType)) return Category::kTemporary;
  if (callee->IsLibrary("move")) return Category::kMoved;
  const ValueSpan functions = Functions(callee);
  if (functions.empty() || functions[0]->decl.file->is_prelude()) return Category::kUnknown;
  const size_t references =
      absl::c_count_if(functions, [](ValuePtr f) { return f->decl->flags & kReturnsReference; });
  if (references == 0) return Category::kTemporary;
  return references == functions.size() ? Category::kNamed : Category::kUnknown;
}

bool TakesRvalue(ValuePtr function) { return function->decl->flags & kTakesRvalue; }

// Of `f(const T&)` and `f(T&&)`, keeps the one that the last argument picks.
Values KeepForCategory(Resolver& resolver, const Values& functions, ExprRef argument) {
  if (functions.size() < 2 || absl::c_none_of(functions, TakesRvalue)) return functions;
  const Category category = CategoryOf(resolver, argument);
  Values kept;
  for (const ValuePtr function : functions) {
    const auto is_twin = [&](ValuePtr other) {
      return TakesRvalue(other) != TakesRvalue(function) &&
             resolver.HaveSameParameters(other, function);
    };
    const bool suits = TakesRvalue(function) == (category != Category::kNamed);
    if (category == Category::kUnknown || suits || absl::c_none_of(functions, is_twin)) {
      kept.push_back(function);
    }
  }
  return kept;
}

Meaning With(Resolver& resolver, const Meaning& meaning, ValuePtr alternative) {
  Candidates candidates(meaning.candidates.begin(), meaning.candidates.end());
  candidates.push_back({.value = alternative});
  return resolver.values().MeaningOf(candidates);
}

// Argument-dependent lookup: the functions in the namespace of a value's class.
Meaning FindBesideType(Resolver& resolver, ValuePtr value, const Lookup& lookup) {
  if (const ValuePtr object = Pointee(value)) value = object;
  if (!IsProjectObject(value)) return {};
  ScopeRef scope = {value->decl.file, value->decl->parent};
  while (!(scope->flags & Scope::kShared)) scope.id = scope->parent;
  return resolver.FindInNamespace(scope.file->root_namespace(), scope->space,
                                  {lookup.name, kFunctionSpace, lookup.site});
}

// The declared constructors that making `object` from the items of `call` may run. There are none
// for a copy that the compiler writes or leaves out.
Values ChooseConstructors(Resolver& resolver, ValuePtr object, ExprRef call) {
  const ValuePtr all = IsProjectObject(object) ? resolver.Constructors(object, call) : nullptr;
  if (all == nullptr) return {};
  const ExprRef last = call.At(call.items().empty() ? 0 : call.items().back());
  const bool is_copy = call.items().size() == 1 && resolver.Evaluate(last)->decl == object->decl;
  if (is_copy && CategoryOf(resolver, last) == Category::kTemporary) return {};
  Values chosen;
  for (const ValuePtr constructor : KeepForCategory(resolver, resolver.Choose(all, call), last)) {
    if (AcceptsArguments(constructor, call) &&
        (!is_copy || resolver.ParameterType(constructor, 0)->decl == object->decl)) {
      chosen.push_back(resolver.Definition(constructor, all));
    }
  }
  return chosen;
}

// A library function that gives `object`, for what looks like a call and is a cast or a copy.
ValuePtr CastTo(Resolver& resolver, ValuePtr object, ExprRef site) {
  Value cast = *site.file->semantics().Library(resolver, {Name(kCast), kFunctionSpace, site}).value;
  cast.env = resolver.values().Bind(nullptr, resolver.TypeParameters(cast.decl)[0], object);
  return resolver.values().Make(cast);
}

// 0 if the function cannot be meant. The object of a member operator counts as an exact fit.
int ScoreOperator(Resolver& resolver, ValuePtr function, ValueSpan operands, ExprRef site) {
  if (function->decl->parameters.size != operands.size()) return 0;
  const bool is_member = operands.size() == 1;
  int score = is_member ? static_cast<int>(Fit::kExact) : 0;
  // The compiler may write an assignment of its own.
  bool is_proven = is_member && function->decl.name().text != "operator=";
  for (size_t i = 0; i < operands.size(); ++i) {
    const ValuePtr parameter = resolver.ParameterType(function, i);
    const Fit fit = resolver.FitOf(operands[i], parameter, site);
    if (fit == Fit::kNo) return 0;
    score += static_cast<int>(fit);
    is_proven |= fit > Fit::kConverts && (is_member || IsProjectObject(parameter));
  }
  return is_proven ? score : 0;
}

Meaning FindBinaryOperator(Resolver& resolver, Name name, ValuePtr left, ValuePtr right,
                           ExprRef expr) {
  const Lookup lookup = {name, kFunctionSpace, expr.target()};

  Values best;
  int best_score = 0;
  DeclRef receiver;
  const auto consider = [&](const Meaning& found, ValueSpan operands) {
    for (const ValuePtr function : found ? Functions(found.value) : ValueSpan()) {
      const int score = ScoreOperator(resolver, function, operands, expr);
      if (score == 0 || score < best_score) continue;
      if (score > std::exchange(best_score, score)) best.clear();
      best.push_back(resolver.Definition(function, found.value));
      receiver = found.candidates[0].receiver;
    }
  };
  if (IsProjectObject(left)) consider(resolver.FindMember(left, lookup), {right});
  if (lookup.name.text != "operator=" && lookup.name.text != "operator[]") {
    consider(resolver.FindFrom({expr.file, expr.target()->target}, lookup), {left, right});
    consider(FindBesideType(resolver, left, lookup), {left, right});
    consider(FindBesideType(resolver, right, lookup), {left, right});
  }
  Candidates candidates;
  for (const ValuePtr function : KeepForCategory(resolver, best, expr.At(expr.items()[1]))) {
    candidates.push_back({.value = function, .receiver = receiver});
  }
  return resolver.values().MeaningOf(candidates);
}

}  // namespace

Meaning FindCallee(Resolver& resolver, ExprRef expr) {
  ValueArena& values = resolver.values();
  const ExprRef name = expr.target();
  const Lookup lookup = {name.name(), kOrdinarySpaces, name};
  // A macro's use is no call. If a function of its name is in sight too, a build picks one of them.
  const Meaning macro =
      resolver.FindInNamespace(expr.file->root_namespace(), 0, {lookup.name, kMacroSpace, name});
  if (macro && macro.candidates[0].holder) {
    return With(resolver, resolver.FindFrom({name.file, name->target}, lookup), values.External());
  }
  const Meaning plain = resolver.Resolve(name);
  if (plain.value->Is(ValueKind::kType)) {
    const ValuePtr object = resolver.Instantiate(plain.value, expr.env);
    const bool is_class = plain.value->decl->kind == DeclKind::kClass;
    const bool is_cast = (expr.items().size() == 1 || !is_class) &&
                         ChooseConstructors(resolver, object, expr).empty();
    return is_cast ? values.MeaningOf(CastTo(resolver, object, expr)) : plain;
  }
  if (!plain.value->Is(ValueKind::kExternal) && !plain.value->Is(ValueKind::kUnion)) return plain;
  for (const ExprId argument : expr.items()) {
    const Meaning found = FindBesideType(resolver, resolver.Evaluate(expr.At(argument)), lookup);
    if (found) return found;
  }
  return plain;
}

Meaning FindConstructors(Resolver& resolver, ExprRef expr) {
  Candidates candidates;
  for (const ValuePtr constructor :
       ChooseConstructors(resolver, resolver.Type(expr.target()), expr)) {
    candidates.push_back({.value = constructor});
  }
  if (!candidates.empty() && expr->number == kForwardedConstructors) {
    candidates.push_back({.value = resolver.values().External()});
  }
  return resolver.values().MeaningOf(candidates);
}

Meaning FindOperatorFunction(Resolver& resolver, ExprRef expr) {
  const ValuePtr left = resolver.Evaluate(expr.At(expr.items()[0]));
  const Name name = expr.target().name();
  if (expr.items().size() == 1) {
    return IsProjectObject(left) ? resolver.FindMember(left, {name, kFunctionSpace, expr})
                                 : Meaning{};
  }
  const ValuePtr right = resolver.Evaluate(expr.At(expr.items()[1]));
  if (!IsProjectObject(left) && !IsProjectObject(right)) return {};
  const Meaning found = FindBinaryOperator(resolver, name, left, right, expr);
  if (found || name.text != "operator!=") return found;
  return FindBinaryOperator(resolver, Name("operator=="), left, right, expr);
}

}  // namespace codelore::ingest::cpp
