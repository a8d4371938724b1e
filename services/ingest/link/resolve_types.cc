// Resolver: instances of types, their bases, and their type arguments.
#include <algorithm>

#include "absl/algorithm/container.h"
#include "services/ingest/link/resolver.h"

namespace codelore::ingest {
namespace {

// A type with more ancestors than this keeps the nearest.
constexpr size_t kMaxLineage = 100;

bool IsSameType(ValuePtr left, ValuePtr right) {
  return left == right || (left->decl && left->decl == right->decl);
}

bool HasType(ValueSpan types, ValuePtr type) {
  return absl::c_any_of(types, [&](ValuePtr other) { return IsSameType(other, type); });
}

// C3 linearisation: takes the first head that stands in no list's tail. Where the lists contradict
// each other, it takes the first head anyway.
void AppendMerged(std::vector<ValueSpan> lists, Values& out) {
  while (out.size() < kMaxLineage) {
    std::erase_if(lists, [&](ValueSpan& list) {
      while (!list.empty() && HasType(out, list[0])) list.remove_prefix(1);
      return list.empty();
    });
    if (lists.empty()) return;
    const auto free = absl::c_find_if(lists, [&](ValueSpan list) {
      return absl::c_none_of(lists,
                             [&](ValueSpan other) { return HasType(other.subspan(1), list[0]); });
    });
    out.push_back(free != lists.end() ? free->front() : lists[0][0]);
  }
}

}  // namespace

ValuePtr Resolver::Instantiate(ValuePtr type, const Env* env) {
  const Step step(*this);
  if (!step) return values_.unknown();
  switch (type->kind) {
    case ValueKind::kType:
      return InstantiateDeclared(type, env);
    case ValueKind::kTypeOf:
      return type->items[0];
    case ValueKind::kUnion:
      return Map(type, [&](ValuePtr alternative) { return Instantiate(alternative, env); });
    case ValueKind::kTuple:
    case ValueKind::kIntersection: {
      Values items;
      for (const ValuePtr item : type->items) items.push_back(Instantiate(item, env));
      return values_.WithItems(type, items);
    }
    default:
      return type;
  }
}

ValuePtr Resolver::InstantiateDeclared(ValuePtr type, const Env* env) {
  const DeclRef decl = type->decl;
  if (decl->kind == DeclKind::kTypeParameter) {
    const ValuePtr bound = BoundIn(env, decl);
    return bound != nullptr ? bound : values_.Make({.kind = ValueKind::kParameter, .decl = decl});
  }
  Values arguments(type->items.begin(), type->items.end());
  if (arguments.size() < decl->type_parameters.size) {
    const std::vector<DeclRef> parameters = TypeParameters(decl);
    while (arguments.size() < parameters.size() && parameters[arguments.size()]->value != 0) {
      const DeclRef next = parameters[arguments.size()];
      arguments.push_back(
          Type({next.file, next->value, BindTypeArguments(decl, arguments, type->env)}));
    }
  }
  if (decl->kind == DeclKind::kAlias) {
    return Type({decl.file, decl->type, BindTypeArguments(decl, arguments, type->env)});
  }
  return values_.Make(
      {.kind = ValueKind::kInstance, .decl = decl, .env = type->env, .items = arguments});
}

ValuePtr Resolver::ClassOf(ValuePtr instance) {
  return Map(instance, [&](ValuePtr value) {
    if (!value->Is(ValueKind::kInstance) && !value->Is(ValueKind::kParameter)) return value;
    Value type = *value;
    type.kind = ValueKind::kType;
    type.text = {};
    return values_.Make(type);
  });
}

ValuePtr Resolver::Self(DeclRef owner, const Env* env) {
  if (!owner) return values_.unknown();
  if (owner->kind == DeclKind::kExtension) {
    const ValuePtr receiver = BoundIn(env, owner);
    return receiver != nullptr ? receiver : Type({owner.file, owner->type, env});
  }
  const ValuePtr denoted = Denote(owner, env);
  if (const ValuePtr receiver = BoundIn(env, denoted->decl)) return receiver;
  return values_.Make({.kind = ValueKind::kInstance, .decl = denoted->decl, .env = denoted->env});
}

ValuePtr Resolver::Bound(ValuePtr parameter) {
  const ValuePtr bound = Type({parameter->decl.file, parameter->decl->type});
  return bound == parameter ? values_.unknown() : bound;
}

// One of an open class's parts stands for the class: the first by path that names a base, or else
// the first.
DeclRef Resolver::FirstPart(DeclRef open_class) {
  const ScopeRef own = open_class.scope();
  if (!(own->flags & Scope::kShared)) return open_class;
  const uint64_t root = own.file->root_namespace();
  const std::vector<ScopeRef> with_bases = project_.Providers(root, SharedBasesKey(own->space));
  if (!with_bases.empty()) return project_.Owner(with_bases[0]);
  for (const ScopeRef scope : project_.Providers(root, own->space)) {
    for (const Binding& binding : project_.Bindings(scope, open_class.name())) {
      const ExprRef value = {scope.file, binding.value};
      if (value->kind != ExprKind::kDecl) continue;
      const DeclRef part = project_.Declaration(scope.file, value->target);
      if (part.scope()->space == own->space) return part;
    }
  }
  return open_class;
}

std::vector<DeclRef> Resolver::TypeParameters(DeclRef generic) {
  std::vector<DeclRef> parameters;
  for (const ExprId id : generic.file->facts().list(generic->type_parameters)) {
    const DeclRef decl = Evaluate({generic.file, id})->decl;
    if (decl && decl->kind == DeclKind::kTypeParameter &&
        !absl::c_linear_search(parameters, decl)) {
      parameters.push_back(decl);
    }
  }
  return parameters;
}

const Env* Resolver::BindTypeArguments(DeclRef generic, ValueSpan arguments, const Env* env) {
  if (arguments.empty()) return env;
  const std::vector<DeclRef> parameters = TypeParameters(generic);
  for (size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i) {
    env = values_.Bind(env, parameters[i], arguments[i]);
  }
  return env;
}

const Env* Resolver::EnvOf(ValuePtr instance) {
  return BindTypeArguments(instance->decl, instance->items, instance->env);
}

Values Resolver::Bases(ValuePtr instance) {
  if (!instance->Is(ValueKind::kInstance)) return {};
  Values bases;
  const auto add_from = [&](DeclRef decl, const Env* env) {
    for (const ExprId id : decl.file->facts().list(decl->bases)) {
      const ValuePtr base = values_.Widen(Type({decl.file, id, env}));
      if (base->Is(ValueKind::kIntersection)) {
        bases.insert(bases.end(), base->items.begin(), base->items.end());
      } else if (base->Is(ValueKind::kInstance) || base->Is(ValueKind::kExternal) ||
                 base->Is(ValueKind::kFunction)) {
        bases.push_back(base);
      } else if (!base->Is(ValueKind::kNull)) {
        bases.push_back(values_.unknown());
      }
    }
  };
  const ScopeRef scope = instance->decl.scope();
  if (scope->flags & Scope::kShared) {
    for (const ScopeRef part :
         project_.Providers(scope.file->root_namespace(), SharedBasesKey(scope->space))) {
      add_from(project_.Owner(part), EnvOf(instance));
    }
  } else if (instance->decl->bases.size > 0) {
    add_from(instance->decl, EnvOf(instance));
  }
  for (const Extension& extension : Extensions(instance, kAnyBase, {.site = {scope.file}})) {
    add_from(extension.decl, extension.env);
  }
  return bases;
}

ValueSpan Resolver::Lineage(ValuePtr instance) {
  instance = values_.Widen(instance);
  if (const auto known = lineages_.find(instance); known != lineages_.end()) return known->second;
  const ValueSpan alone = values_.Keep<ValuePtr>({instance});
  const Step step(*this);
  if (!step) return alone;
  lineages_[instance] = alone;
  const ValueSpan lineage = values_.Keep<ValuePtr>(Linearize(instance));
  return lineages_[instance] = lineage;
}

Values Resolver::Linearize(ValuePtr instance) {
  Values lineage = {instance};
  if (!instance->Is(ValueKind::kInstance)) return lineage;
  if (instance->decl.file->semantics().rules().embeds_bases) {
    for (size_t next = 0; next < lineage.size() && lineage.size() < kMaxLineage; ++next) {
      for (const ValuePtr base : Bases(lineage[next])) {
        if (!HasType(lineage, base)) lineage.push_back(base);
      }
    }
    return lineage;
  }
  const Values bases = Bases(instance);
  std::vector<ValueSpan> lists;
  for (const ValuePtr base : ValueSpan(bases).subspan(0, kMaxLineage)) {
    lists.push_back(Lineage(base));
  }
  AppendMerged(std::move(lists), lineage);
  return lineage;
}

ValuePtr Resolver::AsBase(ValuePtr instance, DeclRef type) {
  for (const ValuePtr base : Lineage(instance)) {
    if (base->Is(ValueKind::kInstance) && base->decl == type) return base;
  }
  return nullptr;
}

const Env* Resolver::Unify(ValuePtr pattern, ValuePtr actual, std::span<const DeclRef> bindable,
                           const Env* env) {
  const Step step(*this);
  if (!step || !pattern->is_generic || actual->kind <= ValueKind::kNull) return env;
  const auto unify_items = [&](ValuePtr other) {
    for (size_t i = 0; i < std::min(pattern->items.size(), other->items.size()); ++i) {
      env = Unify(pattern->items[i], other->items[i], bindable, env);
    }
    return env;
  };
  if (pattern->Is(ValueKind::kParameter)) {
    const bool is_free = BoundIn(env, pattern->decl) == nullptr && pattern != actual &&
                         (bindable.empty() || absl::c_linear_search(bindable, pattern->decl));
    if (!is_free) return env;
    env = values_.Bind(env, pattern->decl, values_.Widen(actual));
    // A bound such as `S extends List<E>` settles E too.
    return pattern->decl->type ? Unify(Bound(pattern), actual, bindable, env) : env;
  }
  if (pattern->Is(ValueKind::kUnion) || pattern->Is(ValueKind::kIntersection)) {
    // In `T | Promise<T>`, the bare T takes only what nothing else matches.
    for (const bool bare : {false, true}) {
      for (const ValuePtr part : pattern->items) {
        if (part->Is(ValueKind::kParameter) == bare) env = Unify(part, actual, bindable, env);
      }
    }
    return env;
  }
  if (actual->Is(ValueKind::kUnion) || actual->Is(ValueKind::kIntersection)) {
    for (const ValuePtr part : actual->items) env = Unify(pattern, part, bindable, env);
    return env;
  }
  if (pattern->Is(ValueKind::kType) && actual->Is(ValueKind::kType)) {
    return Unify(Instantiate(pattern), Instantiate(actual), bindable, env);
  }
  if (pattern->Is(ValueKind::kTuple) || pattern->Is(ValueKind::kExternal)) {
    return actual->kind == pattern->kind ? unify_items(actual) : env;
  }
  if (actual->Is(ValueKind::kParameter)) actual = Bound(actual);
  if (pattern->Is(ValueKind::kInstance)) {
    if (const ValuePtr base = AsBase(actual, pattern->decl)) return unify_items(base);
  }
  // What is left can match only as something that is called, by its result.
  if (!pattern->decl || (Functions(actual).empty() && !actual->Is(ValueKind::kType))) return env;
  const ExprRef no_arguments = {pattern->decl.file};
  const ValuePtr expected = Callable(pattern, no_arguments);
  if (expected == nullptr) return env;
  const ValuePtr result = Result(Functions(expected)[0], no_arguments);
  if (!result->is_generic) return env;
  const ValuePtr given = actual->Is(ValueKind::kType) ? Instantiate(actual)
                                                      : Result(Functions(actual)[0], no_arguments);
  return Unify(result, given, bindable, env);
}

}  // namespace codelore::ingest
