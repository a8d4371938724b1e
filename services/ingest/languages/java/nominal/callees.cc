#include "services/ingest/languages/java/nominal/callees.h"

#include <vector>

#include "absl/algorithm/container.h"
#include "services/ingest/languages/java/nominal/conversions.h"
#include "services/ingest/languages/java/nominal/vocabulary.h"
#include "services/ingest/link/arguments.h"

namespace codelore::ingest::nominal {
namespace {

bool Takes(Resolver& resolver, ValuePtr function, ExprRef call) {
  if ((function->decl->flags & kFilePrivate) && function->decl.file != call.file) return false;
  if ((function->decl->flags & kNeverNamed) || !AcceptsArguments(function, call)) return false;
  for (size_t i = 0; i < call.items().size(); ++i) {
    const ValuePtr parameter = resolver.Type(ParameterFor(function, call, i).target());
    const ValuePtr argument = resolver.Evaluate(call.At(call.items()[i]));
    if (resolver.FitOf(argument, parameter, call) == Fit::kNo) return false;
  }
  return true;
}

// Whether both take the arguments alike, and `longer` needs more default values.
bool IsShorterTwin(Resolver& resolver, ValuePtr shorter, ValuePtr longer, ExprRef call) {
  if (shorter->decl->parameters.size >= longer->decl->parameters.size || IsVariadic(shorter))
    return false;
  for (size_t i = 0; i < call.items().size(); ++i) {
    const ValuePtr one = resolver.Type(ParameterFor(shorter, call, i).target());
    const ValuePtr other = resolver.Type(ParameterFor(longer, call, i).target());
    if (!Functions(one).empty() && !Functions(other).empty()) continue;
    if (resolver.FitOf(one, other, call) != Fit::kExact) return false;
  }
  return true;
}

Values Best(Resolver& resolver, ValueSpan taking, ExprRef call) {
  const Values tied = resolver.Choose(resolver.Overloads(taking), call);
  Values best;
  for (const ValuePtr function : tied) {
    const auto beats_it = [&](ValuePtr other) {
      return IsShorterTwin(resolver, other, function, call);
    };
    if (absl::c_none_of(tied, beats_it)) best.push_back(function);
  }
  return best;
}

// Null if none of the functions takes the arguments.
ValuePtr Chosen(Resolver& resolver, ValuePtr functions, ExprRef call) {
  Values taking;
  for (const ValuePtr function : Functions(functions)) {
    if (Takes(resolver, function, call)) taking.push_back(function);
  }
  if (taking.empty()) return nullptr;
  return resolver.Overloads(Best(resolver, taking, call));
}

struct Extension {
  Candidate candidate;
  ValuePtr extended;
  Fit fit;
};

// Binds the function's type parameters to fit the receiver.
std::optional<Extension> Extend(Resolver& resolver, Candidate candidate, ValuePtr receiver) {
  const DeclRef decl = candidate.value->decl;
  if (decl->bases.size == 0) return std::nullopt;
  const ExprRef written = {decl.file, decl.file->facts().list(decl->bases)[0],
                           candidate.value->env};
  const ValuePtr extended = resolver.Type(written);
  const ValuePtr bound = extended->Is(ValueKind::kParameter) ? resolver.Bound(extended) : extended;
  const Fit fit = IsRootClass(bound)
                      ? Fit::kConverts
                      : resolver.FitOf(receiver, extended, {&resolver.project().linked()});
  if (fit == Fit::kNo || (fit == Fit::kCannotTell && decl.file->is_prelude())) return std::nullopt;
  Value applied = *candidate.value;
  if (extended->is_generic) {
    applied.env = resolver.Unify(extended, receiver, resolver.TypeParameters(decl), applied.env);
    // Left unbound, it would stand for the root class.
    if (extended->Is(ValueKind::kParameter) && BoundIn(applied.env, extended->decl) == nullptr) {
      applied.env = resolver.values().Bind(applied.env, extended->decl, receiver);
    }
  }
  candidate.value = resolver.values().Make(applied);
  return Extension{candidate, extended, fit};
}

bool IsNearer(Resolver& resolver, const Extension& left, const Extension& right) {
  if (left.fit != right.fit) return left.fit > right.fit;
  const ExprRef site = {&resolver.project().linked()};
  return left.fit != Fit::kCannotTell &&
         resolver.FitOf(left.extended, right.extended, site) > Fit::kCannotTell &&
         resolver.FitOf(right.extended, left.extended, site) == Fit::kNo;
}

}  // namespace

Meaning Applicable(Resolver& resolver, const Meaning& named, ExprRef call) {
  Candidates kept;
  bool is_found = false;
  for (Candidate candidate : named.candidates) {
    if (candidate.holder) {
      is_found |= candidate.value->Is(ValueKind::kExternal) ||
                  resolver.Callable(candidate.value, call) != nullptr;
    } else if (candidate.value->Is(ValueKind::kType)) {
      const ValuePtr constructors = resolver.Constructors(candidate.value, call);
      if (constructors != nullptr && Chosen(resolver, constructors, call) == nullptr) continue;
      is_found = true;
    } else if (!Functions(candidate.value).empty()) {
      candidate.value = Chosen(resolver, candidate.value, call);
      if (candidate.value == nullptr) continue;
      is_found = true;
    }
    kept.push_back(candidate);
  }
  return is_found ? resolver.values().MeaningOf(kept) : Meaning{};
}

Meaning Misfit(Resolver& resolver, ExprRef name, const Meaning& found, ExprRef call) {
  const ValueSpan functions = Functions(found.value);
  if (functions.empty() || found.candidates[0].holder) return found;
  const DeclRef first = functions[0]->decl;
  const ValuePtr object =
      name->kind == ExprKind::kMember
          ? resolver.Evaluate(name.target())
          : resolver.Self(resolver.project().Owner({first.file, first->parent}));
  ValueArena& values = resolver.values();
  if (first.file->is_prelude() || HasUnseenMembers(resolver, object)) {
    return values.MeaningOf(values.External(call.name().text));
  }
  // An argument's type may have been misjudged. The number of arguments cannot have been.
  const auto accepts = [&](ValuePtr function) { return AcceptsArguments(function, call); };
  return absl::c_any_of(functions, accepts) ? found : Meaning{};
}

absl::InlinedVector<Meaning, 2> Offers(Resolver& resolver, ScopeRef scope, const Lookup& lookup) {
  Project& project = resolver.project();
  const Env* env = lookup.site.env;
  Meaning own;
  if (scope->flags & Scope::kImplicitMembers) {
    own = resolver.FindMember(resolver.Self(project.Owner(scope), env), lookup);
  } else if (scope->flags & Scope::kShared) {
    own = resolver.FindInNamespace(scope.file->root_namespace(), scope->space, lookup);
  } else if (!project.Bindings(scope, lookup.name).empty()) {
    own = resolver.FindInScope(scope, lookup, env);
  }
  absl::InlinedVector<Meaning, 2> offers;
  if (own) offers.push_back(own);
  if (!(scope->flags & Scope::kHasWildcard)) return offers;
  Candidates imported;
  for (const Binding& wildcard : project.Bindings(scope, Name(kWildcard))) {
    const Meaning found =
        resolver.FindMember(resolver.Evaluate({scope.file, wildcard.value}), lookup);
    imported.insert(imported.end(), found.candidates.begin(), found.candidates.end());
  }
  if (imported.size() > 1) scope.file->semantics().Merge(resolver, lookup, imported);
  if (!imported.empty()) offers.push_back(resolver.values().MeaningOf(imported));
  return offers;
}

Meaning ChooseExtension(Resolver& resolver, const Meaning& offered, ValuePtr receiver,
                        std::optional<ExprRef> call) {
  std::vector<Extension> suitable;
  for (const Candidate& candidate : offered.candidates) {
    for (const ValuePtr function : Functions(candidate.value)) {
      const auto extension = Extend(resolver, {function, candidate.holder}, receiver);
      if (extension && (!call || Takes(resolver, extension->candidate.value, *call))) {
        suitable.push_back(*extension);
      }
    }
  }
  Values nearest;
  for (const Extension& extension : suitable) {
    const auto beats_it = [&](const Extension& other) {
      return IsNearer(resolver, other, extension);
    };
    if (absl::c_none_of(suitable, beats_it)) nearest.push_back(extension.candidate.value);
  }
  if (nearest.empty()) return {};
  if (call) nearest = Best(resolver, nearest, *call);
  Candidates chosen;
  for (const Extension& extension : suitable) {
    if (!absl::c_linear_search(nearest, extension.candidate.value)) continue;
    chosen.push_back(extension.candidate);
    if (extension.fit == Fit::kCannotTell) chosen.push_back({resolver.values().unknown()});
  }
  return resolver.values().MeaningOf(chosen);
}

}  // namespace codelore::ingest::nominal
