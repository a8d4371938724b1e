// Resolver: the members of modules, types and instances.
#include <algorithm>

#include "absl/algorithm/container.h"
#include "services/ingest/link/resolver.h"

namespace codelore::ingest {

Meaning Resolver::Member(ValuePtr object, const Lookup& lookup) {
  Candidates candidates;
  for (const ValuePtr alternative : Alternatives(object)) {
    Meaning found = FindMember(alternative, lookup);
    if (const Step step(*this); !found && step) {
      found = lookup.site.file->semantics().MissingMember(*this, alternative, lookup);
    }
    if (!found) found = values_.MeaningOf(AbsentMember(alternative, lookup));
    if (alternative == object) return found;
    candidates.insert(candidates.end(), found.candidates.begin(), found.candidates.end());
  }
  return values_.MeaningOf(candidates);
}

ValuePtr Resolver::AbsentMember(ValuePtr object, const Lookup& lookup) {
  const ValuePtr external = values_.External(lookup.name.text);
  const Step step(*this);
  if (!step) return values_.unknown();
  switch (object->kind) {
    case ValueKind::kNull:
    case ValueKind::kOpaque:
      return object;
    case ValueKind::kExternal:
    case ValueKind::kNamespace:
    case ValueKind::kFunction:
    case ValueKind::kOverloads:
    case ValueKind::kTuple:
      return external;
    case ValueKind::kModule:
      return object->decl.file->is_prelude() ? external : values_.unknown();
    case ValueKind::kParameter:
      return AbsentMember(Bound(object), lookup);
    case ValueKind::kSuper:
      return AbsentMember(object->items[0], lookup);
    case ValueKind::kType:
      return AbsentMember(Instantiate(object), lookup);
    case ValueKind::kInstance: {
      const auto is_outside = [](ValuePtr base) {
        return base->Is(ValueKind::kExternal) || (base->decl && base->decl.file->is_prelude());
      };
      const ValueSpan lineage = Lineage(object);
      if (absl::c_linear_search(lineage, values_.unknown())) return values_.unknown();
      return absl::c_any_of(lineage, is_outside) ? external : values_.unknown();
    }
    default:
      return values_.unknown();
  }
}

Meaning Resolver::FindMember(ValuePtr object, const Lookup& lookup) {
  if (object->kind < ValueKind::kModule) return {};
  const auto key = std::tuple(object, lookup.name.hash, lookup.spaces, lookup.site.file);
  if (const auto known = members_.find(key); known != members_.end()) return known->second;
  const Step step(*this);
  if (!step) return values_.MeaningOf(values_.unknown());
  // Modules may import all of each other. A member's own value may ask for the member again, but
  // that circle ends at the expression.
  if (object->Is(ValueKind::kModule)) members_[key] = {};
  const Meaning found = ComputeMember(object, lookup);
  return members_[key] = found;
}

Meaning Resolver::ComputeMember(ValuePtr object, const Lookup& lookup) {
  switch (object->kind) {
    case ValueKind::kModule: {
      const File* file = object->decl.file;
      return FindInScope({file, object->decl ? object->decl->scope : file->facts().exports},
                         lookup);
    }
    case ValueKind::kNamespace:
      return FindInNamespace(object->root, object->space, lookup);
    case ValueKind::kType: {
      ValuePtr self = Instantiate(object);
      if (self->Is(ValueKind::kParameter)) self = Bound(self);
      if (!self->Is(ValueKind::kInstance)) return FindMember(self, lookup);
      return FindInLineage(
          Lineage(self), lookup,
          {self, Binding::kInstanceOnly, object->is_exact ? DeclRef{} : self->decl});
    }
    case ValueKind::kInstance:
      return FindInLineage(Lineage(object), lookup,
                           {values_.Widen(object), Binding::kStaticOnly,
                            object->is_exact ? DeclRef{} : object->decl});
    case ValueKind::kParameter:
      return FindMember(Bound(object), lookup);
    case ValueKind::kSuper: {
      const ValueSpan lineage = Lineage(object->items[0]);
      const auto own =
          absl::c_find_if(lineage, [&](ValuePtr base) { return base->decl == object->decl; });
      if (own == lineage.end()) return {};
      return FindInLineage(lineage.subspan(own - lineage.begin() + 1), lookup, {object->items[0]});
    }
    case ValueKind::kIntersection:
      for (const ValuePtr part : object->items) {
        if (const Meaning found = FindMember(part, lookup)) return found;
      }
      return {};
    default:
      return {};
  }
}

Meaning Resolver::FindOwnMember(ValuePtr instance, const Lookup& lookup) {
  return FindInLineage({instance}, lookup, {instance});
}

Meaning Resolver::FindInLineage(ValueSpan lineage, const Lookup& lookup, const Access& access) {
  Candidates found;
  for (const ValuePtr type : lineage) {
    if (!type->Is(ValueKind::kInstance)) continue;
    Candidates own;
    AddOwnMembers(type, lookup, access, own);
    const size_t inheritors = found.size();
    for (const Candidate& member : own) {
      const bool is_hidden =
          std::any_of(found.data(), found.data() + inheritors, [&](const Candidate& nearer) {
            return member.holder || !member.value->Is(ValueKind::kFunction) ||
                   HaveSameParameters(nearer.value, member.value);
          });
      if (!is_hidden) found.push_back(member);
    }
    const bool seeks_overloads = type->decl.file->semantics().rules().inherits_overloads &&
                                 absl::c_all_of(found, [](const Candidate& member) {
                                   return !member.holder && member.value->Is(ValueKind::kFunction);
                                 });
    if (!found.empty() && !seeks_overloads) break;
  }
  for (Candidate& member : found) {
    member.receiver = access.receiver;
    if (member.value->Is(ValueKind::kFunction) && (member.value->decl->flags & Decl::kGetter)) {
      member.holder = member.value->decl;
      member.value = Result(member.value, lookup.site.At(0));
    }
  }
  return Merge(lookup, found);
}

void Resolver::AddOwnMembers(ValuePtr instance, const Lookup& lookup, const Access& access,
                             Candidates& out) {
  const ScopeRef scope = instance->decl.scope();
  const bool is_shared = scope->flags & Scope::kShared;
  if (is_shared || !project_.Bindings(scope, lookup.name).empty()) {
    const Env* env = values_.Bind(EnvOf(instance), instance->decl, access.self);
    if (is_shared) {
      AddShared(scope.file->root_namespace(), scope->space, lookup, env, access.excluded, out);
    } else {
      AddFinal(scope, lookup, env, access.excluded, out);
    }
  }
  for (const Extension& extension : Extensions(instance, lookup.name.hash, lookup)) {
    AddFinal(extension.decl.scope(), lookup,
             values_.Bind(extension.env, extension.decl, access.self), access.excluded, out);
  }
}

std::vector<Resolver::Extension> Resolver::Extensions(ValuePtr instance, uint64_t member,
                                                      const Lookup& lookup) {
  const DeclRef type = instance->decl;
  if (!type.file->semantics().rules().has_extensions) return {};
  std::vector<ScopeRef> providers =
      project_.Providers(type.file->root_namespace(), ExtensionKey(type.name().hash, member));
  if (providers.empty()) return {};
  lookup.site.file->semantics().FilterProviders(*this, lookup, providers);
  std::vector<Extension> extensions;
  for (const ScopeRef scope : providers) {
    const DeclRef decl = project_.Owner(scope);
    const ValuePtr extended = Type({scope.file, decl->type});
    if (extended->decl != type) continue;
    const std::vector<DeclRef> parameters = TypeParameters(decl);
    extensions.push_back({decl, parameters.empty()
                                    ? EnvOf(instance)
                                    : Unify(extended, instance, parameters, EnvOf(instance))});
  }
  return extensions;
}

std::vector<Name> Resolver::OwnMemberNames(ValuePtr instance) {
  if (!instance->Is(ValueKind::kInstance)) return {};
  std::vector<Name> names = project_.BoundNames(instance->decl.scope());
  for (const Extension& extension :
       Extensions(instance, kAnyMember, {.site = {instance->decl.file}})) {
    for (const Name name : project_.BoundNames(extension.decl.scope())) names.push_back(name);
  }
  std::ranges::sort(names, {}, &Name::hash);
  names.erase(std::ranges::unique(names, {}, &Name::hash).begin(), names.end());
  return names;
}

}  // namespace codelore::ingest
