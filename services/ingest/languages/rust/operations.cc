#include "services/ingest/languages/rust/operations.h"

#include <algorithm>

#include "services/ingest/languages/rust/crates.h"
#include "services/ingest/languages/rust/modules.h"
#include "services/ingest/languages/rust/vocabulary.h"

namespace codelore::ingest::rust {
namespace {

constexpr int kMaxFilledDepth = 4;

ValuePtr ItemValue(Resolver& resolver, ExprRef expr, size_t number) {
  return resolver.Evaluate(expr.At(expr.items()[number]));
}

Meaning Used(Resolver& resolver, ExprRef expr) {
  const Meaning meaning = resolver.Resolve(expr.target());
  const bool exists = meaning.value->is_known() || (meaning && meaning.candidates[0].holder);
  return exists ? meaning : Meaning{.value = resolver.values().null()};
}

ValuePtr Imported(Resolver& resolver, ExprRef expr) {
  if (const ValuePtr root = ItemValue(resolver, expr, 0); IsLibraryCrate(root)) return root;
  Values files;
  for (const Candidate& candidate : resolver.Resolve(expr.target()).candidates) {
    const File* file = candidate.holder ? candidate.holder.file : candidate.value->decl.file;
    if (file != nullptr && !file->is_prelude()) files.push_back(resolver.values().Module(*file));
  }
  if (const ValuePtr source = ItemValue(resolver, expr, 1);
      files.empty() && source->Is(ValueKind::kModule)) {
    return source;
  }
  return resolver.values().Union(files);
}

ValuePtr WithAssociatedTypes(Resolver& resolver, ValuePtr trait, ExprRef expr) {
  if (!trait->Is(ValueKind::kType)) return trait;
  Values arguments(trait->items.begin(), trait->items.end());
  const std::vector<DeclRef> parameters = resolver.TypeParameters(trait->decl);
  while (arguments.size() < parameters.size()) {
    const DeclRef parameter = parameters[arguments.size()];
    const auto named = std::ranges::find_if(expr.items(), [&](ExprId item) {
      return expr.At(item).name().hash == parameter.name().hash;
    });
    arguments.push_back(named != expr.items().end()
                            ? resolver.Type(expr.At(*named))
                            : resolver.Instantiate(resolver.Denote(parameter)));
  }
  return resolver.values().WithItems(trait, arguments);
}

bool IsSameType(ValuePtr left, ValuePtr right) {
  return left->decl
             ? left->decl == right->decl
             : left->Is(ValueKind::kExternal) && !left->text.empty() && left->text == right->text;
}

Meaning Implementation(Resolver& resolver, ExprRef expr) {
  const ExprRef path = expr.target();
  const Meaning all = resolver.Resolve(path);
  const ValuePtr owner = resolver.Evaluate(path.target());
  if (owner->Is(ValueKind::kType) && owner->decl->kind == DeclKind::kInterface && all &&
      !owner->decl.file->is_prelude() &&
      resolver.FindMember(owner, {expr.name(), kFunctionSpace, expr})) {
    // `Trait::method(x)` is `x.method()`, but passes over the type's own method of that name.
    const Meaning method =
        resolver.Member(ItemValue(resolver, expr, 0), {expr.name(), kAnySpace, expr});
    if (method.value->Is(ValueKind::kFunction)) return method;
    Candidate dispatched = all.candidates[0];
    dispatched.receiver = owner->decl;
    return resolver.values().MeaningOf({dispatched});
  }
  if (all.candidates.size() < 2) return all;
  // One type implements a trait such as From several times.
  Candidates fitting;
  for (const Candidate& candidate : all.candidates) {
    if (candidate.value->Is(ValueKind::kFunction) &&
        IsSameType(resolver.ParameterType(candidate.value, 0), ItemValue(resolver, expr, 0))) {
      fitting.push_back(candidate);
    }
  }
  return fitting.empty() ? all : resolver.values().MeaningOf(fitting);
}

ValuePtr Construct(Resolver& resolver, ValuePtr constructor, ExprRef expr) {
  if (constructor->Is(ValueKind::kFunction)) return resolver.CallResult(constructor, expr);
  const ValuePtr made = resolver.Instantiate(constructor, expr.env);
  if (!made->Is(ValueKind::kInstance) || !made->items.empty() ||
      made->decl->type_parameters.size == 0) {
    return made;
  }
  const std::vector<DeclRef> parameters = resolver.TypeParameters(made->decl);
  const Env* env = nullptr;
  for (const ExprId item : expr.items()) {
    const Meaning field = resolver.FindMember(made, {expr.At(item).name(), kFieldSpace, expr});
    if (field) env = resolver.Unify(field.value, resolver.Evaluate(expr.At(item)), parameters, env);
  }
  Values arguments;
  for (const DeclRef parameter : parameters) {
    arguments.push_back(resolver.Instantiate(resolver.Denote(parameter), env));
  }
  return resolver.values().WithItems(made, arguments);
}

Meaning MatchedField(Resolver& resolver, ValuePtr matched, ExprRef expr) {
  ValueArena& values = resolver.values();
  const ValuePtr named = ItemValue(resolver, expr, 0);
  const ValuePtr constructor = Alternatives(named)[0];
  if (!constructor->Is(ValueKind::kFunction)) {
    const ValuePtr type = resolver.Instantiate(constructor, expr.env);
    return resolver.Member(type->decl && type->decl == matched->decl ? matched : type,
                           {expr.name(), kFieldSpace, expr});
  }
  const DeclRef variant = constructor->decl;
  for (const ExprId id : variant.file->facts().list(variant->parameters)) {
    ExprRef field = {variant.file, id};
    if (field.name().hash != expr.name().hash) continue;
    if (variant->type_parameters.size > 0) {
      const ValuePtr open = resolver.Type(field.target());
      if (open->Is(ValueKind::kParameter) && !matched->Is(ValueKind::kInstance)) {
        return values.MeaningOf(matched->Is(ValueKind::kExternal) ? values.External() : matched);
      }
      field.env = resolver.Unify(resolver.Type({variant.file, variant->type}), matched,
                                 resolver.TypeParameters(variant), nullptr);
    }
    return values.MeaningOf(resolver.Type(field.target()));
  }
  return {};
}

// `collect` gives a Vec in the prelude, whatever is asked of it.
ValuePtr Filled(Resolver& resolver, ValuePtr type, ValuePtr value, int depth = 0) {
  if (type->Is(ValueKind::kUnknown)) return value;
  if (type->items.empty() || depth == kMaxFilledDepth) return type;
  ValueSpan given = value->items;
  ValuePtr gathered = nullptr;
  if (value->IsLibrary("Vec") && type->decl != value->decl && given.size() == 1) {
    const ValuePtr element = given[0];
    if (type->IsLibrary("Result") || type->IsLibrary("Option")) {
      gathered = resolver.values().WithItems(value, element->items.subspan(0, 1));
      given = {&gathered, 1};
    } else if (type->items.size() == 2) {
      given = element->items;
    }
  } else if (type->kind != value->kind || type->decl != value->decl) {
    return type;
  }
  Values items(type->items.begin(), type->items.end());
  for (size_t i = 0; i < std::min(items.size(), given.size()); ++i) {
    items[i] = Filled(resolver, items[i], given[i], depth + 1);
  }
  return resolver.values().WithItems(type, items);
}

ValuePtr ValueOf(Resolver& resolver, ValuePtr target, ExprRef expr) {
  switch (expr->number) {
    case kParentModule:
      return ParentOf(resolver, target);
    case kWithAssociatedTypes:
      return WithAssociatedTypes(resolver, target, expr);
    case kConstruct:
      return Construct(resolver, target, expr);
    case kFilled:
      return Filled(resolver, resolver.Instantiate(target, expr.env), ItemValue(resolver, expr, 0));
    default:
      return resolver.values().unknown();
  }
}

}  // namespace

Meaning Operate(Resolver& resolver, ExprRef expr) {
  switch (expr->number) {
    case kUsed:
      return Used(resolver, expr);
    case kImported:
      return resolver.values().MeaningOf(Imported(resolver, expr));
    case kImplementation:
      return Implementation(resolver, expr);
    case kMatchedField:
      return MatchedField(resolver, resolver.Evaluate(expr.target()), expr);
    default:
      return resolver.values().MeaningOf(
          resolver.Map(resolver.Evaluate(expr.target()),
                       [&](ValuePtr target) { return ValueOf(resolver, target, expr); }));
  }
}

}  // namespace codelore::ingest::rust
