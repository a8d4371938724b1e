// Resolver: from a name to its bindings, through scopes, wildcards and shared namespaces.
#include "absl/algorithm/container.h"
#include "services/ingest/link/dependencies.h"
#include "services/ingest/link/resolver.h"

namespace codelore::ingest {
namespace {

// Each use of a name looks at all that it may mean. With more in one scope, it is unknown.
constexpr size_t kMostMeanings = 1000;

bool IsPlainName(ExprRef expr) {
  return expr->kind == ExprKind::kName || expr->kind == ExprKind::kMember;
}

}  // namespace

Meaning Resolver::FindBeyondFile(ScopeRef scope, const Lookup& lookup) {
  if (scope->flags & Scope::kImplicitMembers) {
    return FindMember(Self(project_.Owner(scope), lookup.site.env), lookup);
  }
  if (scope->flags & Scope::kShared) {
    return FindInNamespace(scope.file->root_namespace(), scope->space, lookup);
  }
  return {};
}

Meaning Resolver::FindFrom(ScopeRef scope, const Lookup& lookup) {
  for (; scope.id != 0; scope.id = scope->parent) {
    if (scope->flags & Scope::kMembersOnly) continue;
    Meaning found = FindBeyondFile(scope, lookup);
    if (!found) found = FindInScope(scope, lookup, lookup.site.env);
    if (found) return found;
  }
  return {};
}

// Extraction has already found the nearest bindings in the file. What is left is to ask the scopes
// on the way there for the names that they get from elsewhere.
Meaning Resolver::FindLexically(ScopeRef scope, const Lookup& lookup, Range reaching) {
  const ScopeId binder = scope.file->facts().bindings[reaching.begin].scope;
  for (; scope.id != 0; scope.id = scope->parent) {
    if (scope->flags & Scope::kMembersOnly) continue;
    Meaning found = FindBeyondFile(scope, lookup);
    if (found) return found;
    if (scope.id == binder) {
      project_.Bindings(scope, lookup.name);
      Candidates candidates;
      AddReaching(lookup, reaching, candidates);
      return Merge(lookup, candidates);
    }
    if (scope->flags & Scope::kHasWildcard) found = FindThroughWildcards(scope, lookup);
    if (found) return found;
  }
  return {};
}

Meaning Resolver::FindInScope(ScopeRef scope, const Lookup& lookup, const Env* env) {
  Candidates candidates;
  AddFinal(scope, lookup, env, 0, candidates);
  if (!candidates.empty()) return Merge(lookup, candidates);
  return scope->flags & Scope::kHasWildcard ? FindThroughWildcards(scope, lookup) : Meaning{};
}

Meaning Resolver::FindInNamespace(uint64_t root, uint64_t space, const Lookup& lookup) {
  const auto key = std::tuple(RootedKey(root, SharedNameKey(space, lookup.name.hash)),
                              lookup.spaces, lookup.site.file);
  if (const auto known = shared_names_.find(key); known != shared_names_.end()) {
    return known->second;
  }
  const int64_t stand_ins = stand_ins_;
  const Meaning found = ComputeInNamespace(root, space, lookup);
  // Most names are absent from most namespaces, which is as quick to find out again.
  if (found && stand_ins_ == stand_ins) shared_names_[key] = found;
  return found;
}

Meaning Resolver::ComputeInNamespace(uint64_t root, uint64_t space, const Lookup& lookup) {
  Candidates candidates;
  AddShared(root, space, lookup, nullptr, 0, candidates);
  if (!candidates.empty()) return Merge(lookup, candidates);
  const uint64_t inner = SharedNameKey(space, lookup.name.hash);
  if (lookup.spaces == kFunctionSpace || !project_.HasNamespace(root, inner)) return {};
  return values_.MeaningOf(values_.Namespace(root, inner));
}

Meaning Resolver::FindThroughWildcards(ScopeRef scope, const Lookup& lookup) {
  const Semantics& semantics = scope.file->semantics();
  const std::span<const Binding> wildcards = project_.Bindings(scope, Name(kWildcard));
  Candidates candidates;
  // The last import wins, unless functions of one name overload.
  for (auto binding = wildcards.rbegin(); binding != wildcards.rend(); ++binding) {
    if (!(binding->spaces & lookup.spaces)) continue;
    const ValuePtr source = Evaluate({scope.file, binding->value});
    if (!semantics.WildcardExposes(*this, source, lookup)) continue;
    const Meaning found = FindMember(source, lookup);
    if (!found || (!candidates.empty() && Functions(found.value).empty())) continue;
    candidates.insert(candidates.end(), found.candidates.begin(), found.candidates.end());
    if (semantics.rules().overloads != Rules::Overloads::kBestFit ||
        Functions(found.value).empty()) {
      break;
    }
  }
  return Merge(lookup, candidates);
}

void Resolver::AddReaching(const Lookup& lookup, Range reaching, Candidates& out) {
  const File* file = lookup.site.file;
  const auto bindings = std::span(file->facts().bindings).subspan(reaching.begin, reaching.size);
  if (bindings.size() > kMostMeanings) return out.push_back({.value = values_.unknown()});
  for (const Binding& binding : bindings) {
    // Only the first can be a narrowing that still holds.
    const bool expired = (binding.flags & Binding::kNarrows) && &binding != bindings.data();
    if (!expired && (binding.spaces & lookup.spaces)) {
      AddBinding(file, binding, lookup.site.env, out);
    }
  }
  if (absl::c_all_of(out, [](const Candidate& found) { return found.value->is_known(); })) return;
  // Whatever was assigned, it has the type that the variable was declared with.
  for (const Binding& binding : project_.Bindings({file, bindings[0].scope}, lookup.name)) {
    if (&binding >= bindings.data()) return;
    if (binding.type && !(binding.flags & (Binding::kNarrows | Binding::kSuperseded)) &&
        (file->facts().scopes[binding.scope].flags & Scope::kHoistsNames)) {
      out.clear();
      return AddBinding(file, binding, lookup.site.env, out);
    }
  }
}

void Resolver::AddFinal(ScopeRef scope, const Lookup& lookup, const Env* env, uint16_t excluded,
                        Candidates& out) {
  const std::span<const Binding> bindings = project_.Bindings(scope, lookup.name);
  const auto counts = [&](const Binding& binding) {
    return (binding.spaces & lookup.spaces) &&
           !(binding.flags & (excluded | Binding::kNarrows | Binding::kSuperseded));
  };
  size_t meanings = 0;
  for (size_t i = 0; bindings.size() > kMostMeanings && i < bindings.size(); ++i) {
    meanings += counts(bindings[i]);
    if (meanings > kMostMeanings) return out.push_back({.value = values_.unknown()});
  }
  // A declared type says more than the values that are assigned to the variable.
  const bool is_typed = absl::c_any_of(
      bindings, [&](const Binding& binding) { return binding.type && counts(binding); });
  for (const Binding& binding : bindings) {
    const bool is_assignment = binding.variable && !binding.type;
    if (counts(binding) && !(is_typed && is_assignment)) AddBinding(scope.file, binding, env, out);
  }
}

void Resolver::AddShared(uint64_t root, uint64_t space, const Lookup& lookup, const Env* env,
                         uint16_t excluded, Candidates& out) {
  std::vector<ScopeRef> providers =
      project_.Providers(root, SharedNameKey(space, lookup.name.hash));
  if (providers.empty()) return;
  lookup.site.file->semantics().FilterProviders(*this, lookup, providers);
  const size_t before = out.size();
  for (const ScopeRef scope : providers) {
    // The project's own version of a library type replaces the prelude's.
    if (scope.file->is_prelude() && out.size() > before && !providers[0].file->is_prelude()) return;
    AddFinal(scope, lookup, env, excluded, out);
    // Every part of an open class denotes the same class.
    if (out.size() == before + 1 && out.back().value->Is(ValueKind::kType) && !out.back().holder &&
        (out.back().value->decl.scope()->flags & Scope::kShared)) {
      return;
    }
  }
}

void Resolver::AddBinding(const File* file, const Binding& binding, const Env* env,
                          Candidates& out) {
  const Scope& scope = file->facts().scopes[binding.scope];
  if (!(scope.flags & Scope::kNested)) env = nullptr;
  const DeclRef variable = project_.Declaration(file, binding.variable);
  if (binding.type) return out.push_back({Type({file, binding.type, env}), variable});
  const ExprRef value = {file, binding.value, env};
  const Meaning meaning = Resolve(value);
  if (variable) {
    // A subclass or an instance may set a member to something else.
    const bool is_alias = IsPlainName(value) && !(scope.flags & Scope::kNested) &&
                          meaning.candidates.size() == 1 && !meaning.candidates[0].holder;
    return out.push_back({.value = meaning.value, .holder = variable, .is_alias = is_alias});
  }
  out.insert(out.end(), meaning.candidates.begin(), meaning.candidates.end());
}

Meaning Resolver::Merge(const Lookup& lookup, Candidates& candidates) {
  if (candidates.size() > 1) lookup.site.file->semantics().Merge(*this, lookup, candidates);
  return values_.MeaningOf(candidates);
}

}  // namespace codelore::ingest
