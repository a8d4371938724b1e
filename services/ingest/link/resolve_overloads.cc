// Resolver: which of several functions of one name a call means.
#include <algorithm>

#include "absl/algorithm/container.h"
#include "services/ingest/link/arguments.h"
#include "services/ingest/link/resolver.h"

namespace codelore::ingest {
namespace {

struct Contender {
  ValuePtr function;
  // For each argument.
  Values parameters;
  absl::InlinedVector<Fit, 4> fits;
};

uint64_t OverloadKey(ValuePtr function) {
  return function->decl.file->facts().name_hashes[function->decl->overload_key];
}

bool IsDeclarationOnly(ValuePtr function) { return function->decl->flags & Decl::kDeclarationOnly; }

// As `A*` and `B*` do, where a pointer is a generic type. Only classes count as different.
bool DifferInTypeArguments(ValuePtr left, ValuePtr right) {
  for (size_t i = 0; i < std::min(left->items.size(), right->items.size()); ++i) {
    const ValuePtr one = left->items[i];
    const ValuePtr other = right->items[i];
    if (one->Is(ValueKind::kInstance) && other->Is(ValueKind::kInstance) &&
        one->decl != other->decl) {
      return true;
    }
  }
  return false;
}

// Whether `left` suits no argument worse than `right` does, and wins on something.
bool Beats(Resolver& resolver, const Contender& left, const Contender& right, ExprRef call) {
  bool is_better = false;
  for (size_t i = 0; i < left.fits.size(); ++i) {
    if (left.fits[i] < right.fits[i]) return false;
    if (left.fits[i] > right.fits[i]) {
      is_better = true;
    } else if (left.parameters[i] != right.parameters[i]) {
      // Nothing is known of the argument, so either may be the one that suits it.
      if (left.fits[i] == Fit::kCannotTell) return false;
      const Fit narrower = resolver.FitOf(left.parameters[i], right.parameters[i], call);
      const Fit wider = resolver.FitOf(right.parameters[i], left.parameters[i], call);
      if (narrower < wider) return false;
      is_better |= narrower > wider;
    }
  }
  return is_better || (!IsVariadic(left.function) && IsVariadic(right.function));
}

// Nothing if an argument cannot be passed.
std::optional<Contender> Contend(Resolver& resolver, ValuePtr function, ExprRef call) {
  Contender contender = {function};
  for (size_t i = 0; i < call.items().size(); ++i) {
    const ValuePtr parameter = resolver.Type(ParameterFor(function, call, i).target());
    const Fit fit = resolver.FitOf(resolver.Evaluate(call.At(call.items()[i])), parameter, call);
    if (fit == Fit::kNo) return std::nullopt;
    contender.parameters.push_back(parameter);
    contender.fits.push_back(fit);
  }
  return contender;
}

}  // namespace

Values Resolver::Choose(ValuePtr callee, ExprRef call) {
  const ValueSpan all = Functions(callee);
  Values accepting;
  for (const ValuePtr function : all.size() > 1 ? all : ValueSpan()) {
    if (!(function->decl->flags & Decl::kBehindSignatures) && AcceptsArguments(function, call)) {
      accepting.push_back(function);
    }
  }
  if (accepting.empty()) accepting.assign(all.begin(), all.end());
  if (accepting.size() <= 1) return accepting;

  const bool first_wins =
      all[0]->decl.file->semantics().rules().overloads == Rules::Overloads::kFirstSignature;
  std::vector<Contender> contenders;
  for (const ValuePtr function : accepting) {
    std::optional<Contender> contender = Contend(*this, function, call);
    if (contender && first_wins) return {function};
    if (contender) contenders.push_back(*std::move(contender));
  }
  if (first_wins) return {accepting[0]};
  Values best;
  for (const Contender& contender : contenders) {
    const auto beats_it = [&](const Contender& other) {
      return &other != &contender && Beats(*this, other, contender, call);
    };
    if (absl::c_none_of(contenders, beats_it)) best.push_back(contender.function);
  }
  return best.empty() ? accepting : best;
}

ValuePtr Resolver::Definition(ValuePtr chosen, ValuePtr callee) {
  if (!IsDeclarationOnly(chosen)) return chosen;
  for (const ValuePtr function : Functions(callee)) {
    if (!IsDeclarationOnly(function) && OverloadKey(function) == OverloadKey(chosen)) {
      return function;
    }
  }
  return chosen;
}

Fit Resolver::FitOf(ValuePtr argument, ValuePtr parameter, ExprRef site) {
  const Step step(*this);
  if (!step) return Fit::kCannotTell;
  if (const auto own = site.file->semantics().FitOf(*this, argument, parameter)) return *own;
  if (argument->Is(ValueKind::kNull)) return Fit::kConverts;
  if (!argument->is_known() || !parameter->is_known()) return Fit::kCannotTell;
  if (argument->Is(ValueKind::kUnion)) {
    Fit worst = Fit::kExact;
    for (const ValuePtr part : argument->items)
      worst = std::min(worst, FitOf(part, parameter, site));
    return worst;
  }
  if (parameter->Is(ValueKind::kUnion)) {
    Fit best = Fit::kNo;
    for (const ValuePtr part : parameter->items) best = std::max(best, FitOf(argument, part, site));
    return best;
  }
  if (parameter->Is(ValueKind::kParameter)) {
    if (argument == parameter) return Fit::kExact;
    const bool breaks_bound =
        parameter->decl->type && FitOf(argument, Bound(parameter), site) == Fit::kNo;
    return breaks_bound ? Fit::kNo : Fit::kConverts;
  }
  if (argument->Is(ValueKind::kParameter)) return FitOf(Bound(argument), parameter, site);
  if (!Functions(argument).empty()) {
    if (Callable(parameter, site) != nullptr) return Fit::kSubtype;
    return parameter->Is(ValueKind::kInstance) ? Fit::kNo : Fit::kCannotTell;
  }
  if (argument->Is(ValueKind::kExternal)) {
    const bool is_same = parameter->Is(ValueKind::kExternal) && !argument->text.empty() &&
                         argument->text == parameter->text;
    return is_same ? Fit::kExact : Fit::kCannotTell;
  }
  if (!argument->Is(ValueKind::kInstance)) return Fit::kCannotTell;
  if (argument->decl == parameter->decl) {
    const bool other_literal = !parameter->text.empty() && parameter->text != argument->text;
    return other_literal ? Fit::kNo : Fit::kExact;
  }
  bool has_unseen_base = false;
  for (const ValuePtr base : Lineage(argument)) {
    const bool is_same = base->decl ? base->decl == parameter->decl
                                    : !base->text.empty() && base->text == parameter->text;
    if (is_same) return Fit::kSubtype;
    has_unseen_base |= !base->decl;
  }
  if (parameter->Is(ValueKind::kFunction)) {
    return Callable(argument, site) != nullptr ? Fit::kSubtype : Fit::kNo;
  }
  // An object literal suits whatever has its shape, which is not compared.
  const bool is_nominal = parameter->Is(ValueKind::kInstance) && !has_unseen_base &&
                          argument->decl->kind != DeclKind::kObject &&
                          parameter->decl->kind != DeclKind::kObject;
  return is_nominal ? Fit::kNo : Fit::kCannotTell;
}

bool Resolver::HaveSameParameters(ValuePtr left, ValuePtr right) {
  const size_t count = left->decl->parameters.size;
  if (count != right->decl->parameters.size) return false;
  for (size_t i = 0; i < count; ++i) {
    const ValuePtr one = ParameterType(left, i);
    const ValuePtr other = ParameterType(right, i);
    if (one->Is(ValueKind::kParameter) && other->Is(ValueKind::kParameter)) continue;
    if (one->decl != other->decl || one->text != other->text) return false;
    if (DifferInTypeArguments(one, other)) return false;
  }
  return true;
}

}  // namespace codelore::ingest
