#include "services/ingest/languages/typescript/members.h"

#include <algorithm>
#include <span>

#include "absl/algorithm/container.h"
#include "services/ingest/languages/typescript/vocabulary.h"

namespace codelore::ingest::typescript {
namespace {

constexpr std::string_view kObjectMembers[] = {
    "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable",
    "toLocaleString", "toString",      "valueOf"};
// Of more spreads or `export *` than this in one scope, only the last are searched here.
constexpr size_t kMaxSources = 200;
constexpr std::string_view kFunctionMembers[] = {"apply", "bind", "call"};

bool IsFile(ValuePtr value) { return value->Is(ValueKind::kModule) && !value->decl; }

// Whether the member was found, and not merely presumed to be outside the project.
bool IsDeclared(const Meaning& member) {
  return absl::c_any_of(member.candidates, [](const Candidate& candidate) {
    return candidate.holder || candidate.value->kind > ValueKind::kOpaque;
  });
}

class MemberFinder {
 public:
  MemberFinder(Resolver& resolver, const Lookup& lookup)
      : resolver_(resolver), values_(resolver.values()), lookup_(lookup), name_(lookup.name.text) {}

  Meaning Find(ValuePtr object) {
    if (Meaning found = OfKind(object)) return found;
    if (object->kind <= ValueKind::kModule) return {};
    if (Meaning found = ExportedBeside(object)) return found;
    const bool is_inherited = absl::c_linear_search(kObjectMembers, name_) ||
                              (absl::c_linear_search(kFunctionMembers, name_) &&
                               resolver_.Callable(object, lookup_.site) != nullptr);
    if (is_inherited) return values_.MeaningOf(values_.External(name_));
    return IsRuledOut(object) ? values_.MeaningOf(values_.null()) : Meaning{};
  }

 private:
  Meaning OfKind(ValuePtr object) {
    switch (object->kind) {
      case ValueKind::kExternal:
        return OfPackage(object);
      case ValueKind::kModule:
        return IsFile(object) ? OfFile(object) : Meaning{};
      case ValueKind::kFunction:
      case ValueKind::kOverloads:
        return OfFunctions(object);
      case ValueKind::kType:
        if (name_ == "prototype") return values_.MeaningOf(resolver_.Instantiate(object));
        return object->decl->scope ? Mixed(object->decl.scope(), nullptr) : Meaning{};
      case ValueKind::kInstance:
        return OfInstance(object);
      case ValueKind::kTuple:
        return resolver_.FindMember(
            resolver_.LibraryValue(lookup_.site, "Array", {values_.Union(object->items)}), lookup_);
      case ValueKind::kParameter:
        return resolver_.Member(resolver_.Bound(object), lookup_);
      case ValueKind::kIntersection:
        return OfAny(object->items);
      default:
        return {};
    }
  }

  // The prelude has a namespace for each package whose functions hand project values through.
  Meaning OfPackage(ValuePtr package) {
    if (package->text != "react") return {};
    if (name_ == "default") return values_.MeaningOf(package);
    const Meaning known = lookup_.site.file->semantics().Library(
        resolver_, {Name("$react"), kNamespaceSpace, lookup_.site});
    return known ? resolver_.FindMember(known.value, lookup_) : Meaning{};
  }

  Meaning OfFile(ValuePtr module) {
    const File& file = *module->decl.file;
    const Meaning whole = WholeExport(resolver_, file, lookup_.site);
    if (name_ == "default") return whole ? whole : values_.MeaningOf(module);
    if (whole && whole.value != module) {
      // A class that is exported by an object literal is also a type.
      const Meaning member = resolver_.Member(
          whole.value,
          {lookup_.name, static_cast<Spaces>(lookup_.spaces | kMemberSpace), lookup_.site});
      if (member.value != values_.unknown() || IsDeclared(member)) return member;
    }
    return Mixed({&file, file.facts().exports}, nullptr);
  }

  Meaning OfFunctions(ValuePtr callable) {
    for (const ValuePtr function : Functions(callable)) {
      const ScopeRef scope = function->decl.scope();
      if (Meaning own = resolver_.FindInScope(scope, {lookup_.name, kMemberSpace, lookup_.site},
                                              function->env)) {
        return own;
      }
      if (Meaning mixed = Mixed(scope, function->env)) return mixed;
    }
    return {};
  }

  Meaning OfInstance(ValuePtr instance) {
    for (const ValuePtr type : resolver_.Lineage(instance)) {
      if (!type->Is(ValueKind::kInstance)) continue;
      if (Meaning mixed = Mixed(type->decl.scope(), type->env)) return mixed;
    }
    const bool is_sequence = IsPrimitive(instance) || instance->IsLibrary("Array");
    if (is_sequence || absl::c_linear_search(kObjectMembers, name_)) return {};
    const Meaning indexed =
        resolver_.FindMember(instance, {Name(kIndexMember), kMemberSpace, lookup_.site});
    return indexed ? values_.MeaningOf(indexed.value) : Meaning{};
  }

  // What spreads, `export *`, Object.assign and merged namespaces bring into a scope.
  Meaning Mixed(ScopeRef scope, const Env* env) {
    if (!(scope->flags & Scope::kHasWildcard)) return {};
    Values sources;
    const std::span<const Binding> all = resolver_.project().Bindings(scope, Name(kWildcard));
    for (const Binding& binding : all.last(std::min(all.size(), kMaxSources))) {
      sources.push_back(resolver_.Evaluate({scope.file, binding.value, env}));
    }
    absl::c_reverse(sources);
    return OfAny(sources);
  }

  // The first that declares the member; or else the first that may have it from a library.
  Meaning OfAny(ValueSpan sources) {
    Meaning outside;
    for (const ValuePtr source : sources) {
      // Files may re-export each other, and the linker has already followed them.
      const bool is_followed =
          IsFile(source) && !WholeExport(resolver_, *source->decl.file, lookup_.site);
      const Meaning member =
          is_followed ? resolver_.FindMember(source, lookup_) : resolver_.Member(source, lookup_);
      if (IsDeclared(member)) return member;
      if (!outside && member && member.value->Is(ValueKind::kExternal)) outside = member;
    }
    return outside;
  }

  // After `module.exports = a`, `module.exports.b = c` gives `a` a member.
  Meaning ExportedBeside(ValuePtr object) {
    const File* file = object->decl.file;
    if (file == nullptr || file->is_prelude()) return {};
    const Meaning whole = WholeExport(resolver_, *file, lookup_.site);
    return whole && whole.value == object ? resolver_.FindMember(values_.Module(*file), lookup_)
                                          : Meaning{};
  }

  bool IsRuledOut(ValuePtr object) {
    const ExprRef site = lookup_.site;
    if (site->kind != ExprKind::kMember) return false;
    const ValuePtr whole = resolver_.Evaluate(site.target());
    if (!whole->Is(ValueKind::kUnion) || !absl::c_linear_search(whole->items, object)) return false;
    if (object->Is(ValueKind::kInstance) &&
        absl::c_any_of(resolver_.Lineage(object), [](ValuePtr base) { return !base->decl; })) {
      return false;
    }
    return absl::c_any_of(whole->items, [&](ValuePtr other) {
      return other->Is(ValueKind::kExternal) || resolver_.FindMember(other, lookup_);
    });
  }

  Resolver& resolver_;
  ValueArena& values_;
  const Lookup& lookup_;
  const std::string_view name_;
};

}  // namespace

Meaning FindUndeclaredMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) {
  return MemberFinder(resolver, lookup).Find(object);
}

Meaning WholeExport(Resolver& resolver, const File& file, ExprRef site) {
  const ScopeRef exports = {&file, file.facts().exports};
  const Name name(kWholeExport);
  // Asking first spares a search through every `export *`.
  if (resolver.project().Bindings(exports, name).empty()) return {};
  return resolver.FindInScope(exports, {name, kAnySpace, site});
}

bool IsPrimitive(ValuePtr value) {
  return value->IsLibrary("String") || value->IsLibrary("Number") || value->IsLibrary("Boolean");
}

}  // namespace codelore::ingest::typescript
