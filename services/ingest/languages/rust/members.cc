#include "services/ingest/languages/rust/members.h"

#include "absl/algorithm/container.h"
#include "services/ingest/languages/rust/crates.h"
#include "services/ingest/languages/rust/vocabulary.h"

namespace codelore::ingest::rust {
namespace {

constexpr size_t kMaxDerefs = 8;
// By convention these functions of a type make a value of it.
constexpr std::string_view kConstructors[] = {"default", "from", "new", "with_capacity"};
// The Value::space of a library's function whose only item is its result.
constexpr uint64_t kHasResult = 1;

ValuePtr FunctionGiving(Resolver& resolver, ValuePtr result) {
  return resolver.values().Make(
      {.kind = ValueKind::kExternal, .items = {result}, .space = kHasResult});
}

// The object, and then what each Deref leads to.
Values DerefChain(Resolver& resolver, ValuePtr object, ExprRef site) {
  Values chain = {object};
  while (chain.size() < kMaxDerefs) {
    const Meaning target = resolver.FindMember(chain.back(), {Name("_deref"), kValueSpace, site});
    if (!target) break;
    chain.push_back(target.value);
  }
  return chain;
}

// A trait's methods can be called only where the trait is in scope.
bool IsInScope(Resolver& resolver, DeclRef trait, ExprRef site) {
  return trait.file == site.file ||
         absl::c_linear_search(resolver.project().Properties(*site.file, kUsedName),
                               trait.name().text) ||
         resolver.FindInScope({site.file, kFileScope}, {trait.name(), kTypeSpace, site});
}

// A library's traits are taken to hold.
bool Satisfies(Resolver& resolver, ValuePtr type, ValuePtr bound) {
  if (type->Is(ValueKind::kParameter)) type = resolver.Bound(type);
  if (bound->Is(ValueKind::kIntersection)) {
    return absl::c_all_of(bound->items,
                          [&](ValuePtr one) { return Satisfies(resolver, type, one); });
  }
  if (type->Is(ValueKind::kIntersection)) {
    return absl::c_any_of(type->items, [&](ValuePtr one) {
      return !one->Is(ValueKind::kParameter) && Satisfies(resolver, one, bound);
    });
  }
  if (bound->Is(ValueKind::kFunction)) return type->Is(ValueKind::kFunction);
  return !bound->Is(ValueKind::kInstance) || resolver.AsBase(type, bound->decl) != nullptr;
}

// The member as an impl of `trait` for the type of that name gives it.
Meaning FindInImpls(Resolver& resolver, DeclRef trait, std::string_view type_name, ValuePtr object,
                    const Lookup& lookup) {
  Candidates found;
  Project& project = resolver.project();
  for (const ScopeRef scope : project.Providers(Hash64(ImplsKey(trait.name().text, type_name)))) {
    const DeclRef impl = project.Owner(scope);
    const ValuePtr extended = resolver.Type({scope.file, impl->type});
    const bool applies = extended->Is(ValueKind::kParameter)
                             ? Satisfies(resolver, object, resolver.Bound(extended))
                             : extended->decl == object->decl;
    if (!applies) continue;
    const std::vector<DeclRef> parameters = resolver.TypeParameters(impl);
    const Env* env = resolver.Unify(extended, object, parameters, nullptr);
    const ValuePtr base =
        resolver.Type({scope.file, scope.file->facts().list(impl->bases)[0], env});
    if (base->decl != trait) continue;
    Meaning member = resolver.FindInScope(scope, lookup, env);
    if (!member) {
      env = resolver.values().Bind(resolver.EnvOf(base), trait, object);
      member = resolver.FindInScope(trait.scope(), lookup, env);
    }
    found.insert(found.end(), member.candidates.begin(), member.candidates.end());
  }
  return resolver.values().MeaningOf(found);
}

Meaning FindInTraits(Resolver& resolver, ValueSpan chain, const Lookup& lookup) {
  for (const ScopeRef scope :
       resolver.project().Providers(Hash64(TraitsWithKey(lookup.name.text)))) {
    const DeclRef trait = resolver.project().Owner(scope);
    if (scope.file->is_prelude() || !IsInScope(resolver, trait, lookup.site)) continue;
    for (const ValuePtr object : chain) {
      const std::string_view name = object->decl ? object->decl.name().text : object->text;
      if (name.empty()) continue;
      for (const std::string_view type_name : {name, kEveryType}) {
        if (const Meaning found = FindInImpls(resolver, trait, type_name, object, lookup))
          return found;
      }
    }
  }
  return {};
}

// Methods such as `clone`, whose result has the type of their receiver.
Meaning FindUniversal(Resolver& resolver, ValuePtr object, const Lookup& lookup) {
  const DeclRef any = resolver.LibraryValue(lookup.site, "_Any")->decl;
  if (!any || !(lookup.spaces & kFunctionSpace)) return {};
  return resolver.FindInScope(any.scope(), lookup, resolver.values().Bind(nullptr, any, object));
}

Meaning FindInLibraryModule(Resolver& resolver, ValuePtr module, const Lookup& lookup) {
  const bool is_standard = IsLibraryCrate(module) && IsStandardCrate(module->text);
  // Many libraries have an alias of Result.
  if (is_standard || lookup.name.text == "Result") {
    const Meaning known = lookup.site.file->semantics().Library(resolver, lookup);
    if (known && (IsCapitalised(lookup.name.text) || lookup.spaces != kTypeSpace)) return known;
  }
  const bool is_submodule =
      is_standard && lookup.spaces == kTypeSpace && !IsCapitalised(lookup.name.text);
  return resolver.values().MeaningOf(is_submodule ? module
                                                  : resolver.values().External(lookup.name.text));
}

bool IsFromLibrary(ValuePtr value) {
  return value->Is(ValueKind::kExternal) || value->Is(ValueKind::kTuple) ||
         (value->decl && value->decl.file->is_prelude());
}

// A member of a library's type that nothing declares. What a generic type holds may come out of it.
ValuePtr UndeclaredMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) {
  ValueArena& values = resolver.values();
  const bool holds_others = !absl::c_all_of(
      object->items, [](ValuePtr item) { return IsFromLibrary(item) && item->items.empty(); });
  const ValuePtr result = holds_others ? values.opaque() : values.External();
  if (!(lookup.spaces & kFunctionSpace)) return result;
  const bool constructs =
      lookup.spaces == kPathSpaces && absl::c_linear_search(kConstructors, lookup.name.text);
  return FunctionGiving(resolver, constructs ? object : result);
}

}  // namespace

Meaning FindIndirectMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) {
  ValueArena& values = resolver.values();
  if (!object->is_known()) return {};
  const bool is_through_value = lookup.spaces == kFunctionSpace || lookup.spaces == kFieldSpace ||
                                lookup.name.text.starts_with('_');
  if (object->Is(ValueKind::kExternal) && !is_through_value && !IsCapitalised(object->text) &&
      (IsLibraryCrate(object) || IsCapitalised(lookup.name.text))) {
    return FindInLibraryModule(resolver, object, lookup);
  }
  object = values.Widen(resolver.Instantiate(object));
  const Values chain =
      is_through_value ? DerefChain(resolver, object, lookup.site) : Values{object};
  for (const ValuePtr target : ValueSpan(chain).subspan(1)) {
    if (const Meaning found = resolver.FindMember(target, lookup)) return found;
  }
  if (lookup.spaces & kFunctionSpace) {
    if (const Meaning found = FindInTraits(resolver, chain, lookup)) return found;
  }
  if (const Meaning found = FindUniversal(resolver, object, lookup)) return found;
  const ValuePtr last = chain.back();
  if (IsFromLibrary(last) && lookup.spaces != kTypeSpace) {
    return values.MeaningOf(UndeclaredMember(resolver, last, lookup));
  }
  if (last->Is(ValueKind::kOpaque) || lookup.spaces == kFieldSpace) {
    return values.MeaningOf(last->Is(ValueKind::kOpaque) ? last : values.unknown());
  }
  // A library's trait may give the member.
  const ValuePtr type = last->Is(ValueKind::kParameter) ? resolver.Bound(last) : last;
  const ValueSpan traits =
      type->Is(ValueKind::kIntersection) ? type->items : resolver.Lineage(type);
  const bool may_inherit = absl::c_any_of(traits, [](ValuePtr trait) {
    return trait->Is(ValueKind::kExternal) || trait->IsLibrary("Iterator");
  });
  if (!may_inherit || lookup.spaces == kTypeSpace) return values.MeaningOf(values.unknown());
  return values.MeaningOf(FunctionGiving(resolver, values.opaque()));
}

ValuePtr ResultOfExternal(Resolver& resolver, ValuePtr function) {
  if (function->space == kHasResult) return function->items[0];
  // With type arguments, as in `from_str::<Config>`, it may give one of the project's types.
  return function->items.empty() ? resolver.values().External() : resolver.values().opaque();
}

}  // namespace codelore::ingest::rust
