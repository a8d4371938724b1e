#include "services/ingest/languages/go/containers.h"

namespace codelore::ingest::go {
namespace {

// Ends a circle such as `type A B; type B A`.
constexpr int kMaxDefinitions = 8;

bool IsContainer(ValuePtr value) {
  return !value->items.empty() &&
         (value->IsLibrary("_slice") || value->IsLibrary("_map") || value->IsLibrary("_chan"));
}

// What a library's own container holds is a library's too.
ValuePtr UnseenElement(Resolver& resolver, ValuePtr container) {
  return container->Is(ValueKind::kExternal) ? resolver.values().External()
                                             : resolver.values().unknown();
}

}  // namespace

ValuePtr DefinedAs(Resolver& resolver, ValuePtr value) {
  if (!value->Is(ValueKind::kInstance) || value->decl->type == 0) return nullptr;
  return resolver.Type({value->decl.file, value->decl->type, resolver.EnvOf(value)});
}

ValuePtr AsContainer(Resolver& resolver, ValuePtr value) {
  if (value->Is(ValueKind::kParameter)) value = resolver.Bound(value);
  for (int i = 0; value != nullptr && i < kMaxDefinitions; ++i) {
    if (IsContainer(value)) return value;
    for (const ValuePtr base : resolver.Bases(value)) {
      if (IsContainer(base)) return base;
    }
    value = DefinedAs(resolver, value);
  }
  return nullptr;
}

ValuePtr ElementOf(Resolver& resolver, ValuePtr container) {
  const ValuePtr known = AsContainer(resolver, container);
  return known != nullptr ? known->items.back() : UnseenElement(resolver, container);
}

ValuePtr RangeOver(Resolver& resolver, ValuePtr value, ExprRef site) {
  const auto pair = [&](ValuePtr first, ValuePtr second) {
    return resolver.values().Make({.kind = ValueKind::kTuple, .items = {first, second}});
  };
  if (const ValuePtr known = AsContainer(resolver, value)) {
    const ValuePtr first =
        known->IsLibrary("_slice") ? resolver.LibraryValue(site, "int") : known->items[0];
    return pair(first, known->items.back());
  }
  if (const ValuePtr iterator = resolver.Callable(value, site)) {
    const ValuePtr yield = resolver.ParameterType(Functions(iterator)[0], 0);
    if (yield->Is(ValueKind::kFunction)) {
      return pair(resolver.ParameterType(yield, 0), resolver.ParameterType(yield, 1));
    }
  }
  return UnseenElement(resolver, value);
}

}  // namespace codelore::ingest::go
