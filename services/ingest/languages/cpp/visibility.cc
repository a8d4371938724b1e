#include "services/ingest/languages/cpp/visibility.h"

#include <algorithm>
#include <tuple>

#include "absl/algorithm/container.h"
#include "lib/files/paths.h"
#include "services/ingest/languages/cpp/includes.h"
#include "services/ingest/languages/cpp/platforms.h"
#include "services/ingest/languages/cpp/vocabulary.h"

namespace codelore::ingest::cpp {
namespace {

// A name with more functions than this is not followed.
constexpr size_t kMaxOverloads = 256;

// A header sees the other headers of the file that is linked, as it would when compiled with it.
bool Sees(Resolver& resolver, const File& asking, const File& declaring) {
  if (&asking == &declaring || declaring.is_prelude()) return true;
  const File& linked = resolver.project().linked();
  if (&asking == &linked || &declaring == &linked || !Includes(resolver, linked, asking)) {
    return Includes(resolver, asking, declaring);
  }
  return Includes(resolver, linked, declaring);
}

bool IsPrototype(ValuePtr function) { return function->decl->flags & Decl::kDeclarationOnly; }

bool IsUnchecked(ValuePtr function) { return function->decl->flags & kUnchecked; }

uint64_t KeyOf(ValuePtr function) {
  return function->decl.file->facts().name_hashes[function->decl->overload_key];
}

std::string_view StemOf(const File& file) {
  const std::string_view name = FileNameOf(file.path());
  return name.substr(0, name.rfind('.'));
}

template <typename Items, typename Predicate>
void EraseIf(Items& items, Predicate predicate) {
  items.erase(std::remove_if(items.begin(), items.end(), predicate), items.end());
}

template <typename Items, typename Rank>
void KeepBest(Items& items, Rank rank) {
  if (items.size() < 2) return;
  auto best = rank(items[0]);
  for (const auto& item : items) best = std::max(best, rank(item));
  EraseIf(items, [&](const auto& item) { return rank(item) < best; });
}

// The flags of what the binding declares. A forward declaration has kDeclarationOnly.
uint32_t FlagsOf(Project& project, const File* file, const Binding& binding) {
  const ExprRef value = {file, binding.value};
  if (value->kind == ExprKind::kNull) return Decl::kDeclarationOnly;
  const DeclRef decl =
      project.Declaration(file, value->kind == ExprKind::kDecl ? value->target : binding.variable);
  return decl ? decl->flags : 0;
}

// Whether the scope has the name as a promise of a definition elsewhere.
bool Promises(Project& project, ScopeRef scope, const Lookup& lookup) {
  return absl::c_any_of(project.Bindings(scope, lookup.name), [&](const Binding& binding) {
    return (binding.spaces & lookup.spaces) &&
           (FlagsOf(project, scope.file, binding) & Decl::kDeclarationOnly);
  });
}

bool Reaches(Resolver& resolver, ScopeRef scope, const Lookup& lookup) {
  const File& asking = *lookup.site.file;
  if (scope.file == &asking || scope.file->is_prelude()) return true;
  if (!Sees(resolver, asking, *scope.file)) return false;
  Project& project = resolver.project();
  const auto is_foreign = [&](const Binding& binding) {
    return !(binding.spaces & lookup.spaces) || (FlagsOf(project, scope.file, binding) & kForeign);
  };
  return !absl::c_all_of(project.Bindings(scope, lookup.name), is_foreign) ||
         IsForeignFile(resolver, asking);
}

// Definitions of the form `void space::f() {}`, which are written like methods.
void AddQualifiedDefinitions(Resolver& resolver, ScopeRef space, Name name,
                             std::vector<ScopeRef>& providers) {
  Project& project = resolver.project();
  const DeclRef owner = project.Owner(space);
  if (!owner) return;
  for (const ScopeRef scope : project.Providers(space.file->root_namespace(),
                                                ExtensionKey(owner.name().hash, name.hash))) {
    const ValuePtr extended = resolver.Self(project.Owner(scope));
    if (extended->Is(ValueKind::kNamespace) && extended->space == space->space) {
      providers.push_back(scope);
    }
  }
}

// Joins the functions of one name: prototypes that the file sees with their definitions.
class FunctionMerger {
 public:
  FunctionMerger(Resolver& resolver, const File& asking) : resolver_(resolver), asking_(asking) {}

  // A definition replaces its prototype where no key leads from one to the other.
  Values Merge(ValueSpan functions) {
    for (const ValuePtr function : functions) {
      if (!IsPrototype(function)) {
        if (!(function->decl->flags & kInternal) || IsSeen(function))
          unclaimed_.push_back(function);
      } else if ((function->decl->flags & kMethod) || IsSeen(function)) {
        AddPrototype(function);
      }
    }
    if (prototypes_.empty()) return {functions.begin(), functions.end()};
    Values undefined;
    for (const ValuePtr prototype : prototypes_) {
      const auto has_key = [&](ValuePtr other) {
        return KeyOf(other) == KeyOf(prototype) || (IsUnchecked(other) && prototypes_.size() == 1);
      };
      if (!Claim(prototype, has_key)) {
        undefined.push_back(prototype);
      } else if (KeyOf(merged_.back()) == KeyOf(prototype)) {
        merged_.push_back(prototype);
      }
    }
    for (const ValuePtr prototype : undefined) {
      const auto is_spelled_otherwise = [&](ValuePtr other) {
        return !(other->decl->flags & kMethod) &&
               (IsUnchecked(other) || resolver_.HaveSameParameters(prototype, other));
      };
      if (!Claim(prototype, is_spelled_otherwise)) merged_.push_back(prototype);
    }
    for (const ValuePtr definition : unclaimed_) {
      if (IsSeen(definition)) merged_.push_back(definition);
    }
    return std::move(merged_);
  }

  // After Merge: the definitions that builds for other platforms have instead.
  const Values& variants() const { return variants_; }

 private:
  bool IsBuiltAlong(ValuePtr definition) {
    const File& source = *definition->decl.file;
    if (&source == &asking_) return true;
    return IsBuiltWith(PlatformOfPath(asking_.path()), PlatformOfPath(source.path())) &&
           (!(definition->decl->flags & kForeign) || IsForeignFile(resolver_, asking_));
  }

  bool IsSeen(ValuePtr function) { return Sees(resolver_, asking_, *function->decl.file); }

  // A function may be declared again and again; a header's declaration has the default arguments.
  void AddPrototype(ValuePtr prototype) {
    const auto same = absl::c_find_if(
        prototypes_, [&](ValuePtr other) { return KeyOf(other) == KeyOf(prototype); });
    if (same == prototypes_.end()) {
      prototypes_.push_back(prototype);
    } else if (!IsHeader(*(*same)->decl.file) && IsHeader(*prototype->decl.file)) {
      *same = prototype;
    }
  }

  // Of several definitions, as in separate programs, it keeps those that belong with the prototype.
  bool Claim(ValuePtr prototype, absl::FunctionRef<bool(ValuePtr)> matches) {
    Values definitions;
    absl::c_copy_if(unclaimed_, std::back_inserter(definitions), matches);
    EraseIf(unclaimed_, matches);
    const Values all = definitions;
    const File& header = *prototype->decl.file;
    KeepBest(definitions, [&](ValuePtr definition) {
      const File& source = *definition->decl.file;
      return std::tuple(
          IsSeen(definition), IsBuiltAlong(definition), Includes(resolver_, source, header),
          !source.semantics().IsTestFile(source.path()), StemOf(source) == StemOf(header));
    });
    for (const ValuePtr other : all) {
      if (absl::c_linear_search(definitions, other) || IsBuiltAlong(other)) continue;
      const Platform platform = PlatformOfPath(other->decl.file->path());
      if (platform == Platform::kAny || IsBuiltWith(platform, PlatformOfPath(asking_.path()))) {
        variants_.push_back(other);
      }
    }
    merged_.insert(merged_.end(), definitions.begin(), definitions.end());
    return !definitions.empty();
  }

  Resolver& resolver_;
  const File& asking_;
  Values prototypes_;
  Values unclaimed_;
  Values merged_;
  Values variants_;
};

bool IsFunction(const Candidate& candidate) {
  return !candidate.holder && !Functions(candidate.value).empty();
}

void MergeFunctions(Resolver& resolver, const Lookup& lookup, Candidates& candidates) {
  Values functions;
  for (const Candidate& candidate : candidates) {
    for (const ValuePtr function : Functions(candidate.value)) {
      if (functions.size() > kMaxOverloads) break;
      if (!absl::c_linear_search(functions, function)) functions.push_back(function);
    }
  }
  candidates.resize(1);
  Candidate& merged = candidates[0];
  merged.value = resolver.values().unknown();
  if (functions.size() > kMaxOverloads) return;
  FunctionMerger merger(resolver, *lookup.site.file);
  functions = merger.Merge(functions);
  merged.value = resolver.Overloads(functions);
  // As the holder, the one definition is what the name stands for; its variants only may run.
  const bool is_single =
      functions.size() == 1 || (functions.size() == 2 && IsPrototype(functions[1]) &&
                                KeyOf(functions[0]) == KeyOf(functions[1]));
  if (merger.variants().empty() || !is_single || lookup.name.text == kConstructor) return;
  Values all = merger.variants();
  all.insert(all.begin(), functions[0]);
  merged.holder = functions[0]->decl;
  merged.value = resolver.values().Union(all);
}

// Among types and variables. More is better.
std::tuple<bool, bool, bool, bool, bool> Standing(Resolver& resolver, const File& asking,
                                                  const Candidate& candidate) {
  const DeclRef decl = candidate.holder ? candidate.holder : candidate.value->decl;
  if (!decl) return {true, !candidate.value->Is(ValueKind::kNull), true, true, true};
  const bool is_seen = Sees(resolver, asking, *decl.file);
  return {is_seen || !(decl->flags & kInternal), !(decl->flags & Decl::kDeclarationOnly), is_seen,
          Includes(resolver, resolver.project().linked(), *decl.file), IsHeader(*decl.file)};
}

}  // namespace

void KeepReachable(Resolver& resolver, const Lookup& lookup, std::vector<ScopeRef>& providers) {
  // Extensions are told apart by the class that they extend.
  if (!(providers[0]->flags & Scope::kShared)) return;
  const auto is_unseen = [&](ScopeRef scope) { return !Reaches(resolver, scope, lookup); };
  const auto promise = absl::c_find_if(providers, [&](ScopeRef scope) {
    return !is_unseen(scope) && !scope.file->is_prelude() &&
           Promises(resolver.project(), scope, lookup);
  });
  if (promise == providers.end()) return EraseIf(providers, is_unseen);
  AddQualifiedDefinitions(resolver, *promise, lookup.name, providers);
}

void MergeDeclarations(Resolver& resolver, const Lookup& lookup, Candidates& candidates) {
  const File& asking = *lookup.site.file;
  // A function or variable hides a class of its name: `stat` and `struct stat`.
  const auto is_seen_object = [&](const Candidate& candidate) {
    const ValueSpan functions = Functions(candidate.value);
    if (candidate.holder) return Sees(resolver, asking, *candidate.holder.file);
    return absl::c_any_of(functions, [&](ValuePtr function) {
      return (function->decl->flags & kMethod) || Sees(resolver, asking, *function->decl.file);
    });
  };
  const auto seen = absl::c_find_if(candidates, is_seen_object);
  if (seen != candidates.end() ? IsFunction(*seen) : absl::c_all_of(candidates, IsFunction)) {
    EraseIf(candidates, std::not_fn(IsFunction));
    return MergeFunctions(resolver, lookup, candidates);
  }
  const bool is_variable = seen != candidates.end();
  KeepBest(candidates, [&](const Candidate& candidate) {
    return !IsFunction(candidate) && static_cast<bool>(candidate.holder) == is_variable;
  });
  KeepBest(candidates,
           [&](const Candidate& candidate) { return Standing(resolver, asking, candidate); });
}

ValuePtr FindUsedNamespaces(Resolver& resolver, const File& file) {
  Values spaces;
  for (const ValuePtr module : TranslationUnit(resolver, file)) {
    const File* header = module->decl.file;
    if (header == &file) continue;
    for (const Binding& directive :
         resolver.project().Bindings({header, kFileScope}, Name(kWildcard))) {
      const ValuePtr space = resolver.Evaluate({header, directive.value});
      if (!absl::c_linear_search(spaces, space)) spaces.push_back(space);
    }
  }
  return resolver.values().Make({.kind = ValueKind::kTuple, .items = spaces});
}

Meaning FindThroughIncludedDirectives(Resolver& resolver, const Lookup& lookup) {
  for (const ValuePtr space : resolver.Import(*lookup.site.file, Name(kUsedNamespaces))->items) {
    if (const Meaning found = resolver.FindMember(space, lookup)) return found;
  }
  return {};
}

Meaning FindUnreached(Resolver& resolver, uint64_t space, const Lookup& lookup) {
  const File& asking = *lookup.site.file;
  const File* declaring = nullptr;
  Meaning found;
  for (const ScopeRef scope : resolver.project().Providers(
           asking.root_namespace(), SharedNameKey(space, lookup.name.hash))) {
    if (scope.file == declaring || !IsHeader(*scope.file)) continue;
    // Asked from there, a prototype or forward declaration leads on to its definition.
    const Meaning meaning = resolver.FindInNamespace(asking.root_namespace(), space,
                                                     {lookup.name, lookup.spaces, {scope.file}});
    if (!meaning) continue;
    if (found && found.value != meaning.value) return {};
    declaring = scope.file;
    found = meaning;
  }
  if (!found) return {};
  if (found.value->Is(ValueKind::kType)) return IsHeader(asking) ? found : Meaning{};
  Candidates candidates(found.candidates.begin(), found.candidates.end());
  candidates.push_back({.value = resolver.values().unknown()});
  return resolver.values().MeaningOf(candidates);
}

}  // namespace codelore::ingest::cpp
