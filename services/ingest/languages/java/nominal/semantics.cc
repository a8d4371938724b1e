#include "services/ingest/languages/java/nominal/semantics.h"

#include "absl/algorithm/container.h"
#include "services/ingest/languages/java/nominal/callees.h"
#include "services/ingest/languages/java/nominal/conversions.h"
#include "services/ingest/languages/java/nominal/namespaces.h"
#include "services/ingest/languages/java/nominal/vocabulary.h"

namespace codelore::ingest::nominal {
namespace {

bool IsOperation(ExprRef expr, Operation operation) {
  return expr->kind == ExprKind::kSpecial && expr->number == operation;
}

// A library's field or result, whose type is not known.
ValuePtr OutOfLibrary(ValueArena& values, bool may_be_of_project) {
  return may_be_of_project ? values.opaque() : values.External();
}

}  // namespace

NominalSemantics::NominalSemantics(std::string_view ecosystem, std::string_view prelude,
                                   std::string_view root_class, std::string_view call_member)
    : Semantics({.ecosystem = ecosystem,
                 .builtins = prelude,
                 .constructor = kConstructor,
                 .call_member = call_member,
                 .overloads = Rules::Overloads::kBestFit,
                 .inherits_overloads = true,
                 .calls_name_constructor = true,
                 .functional_interfaces = true}),
      root_class_(root_class) {}

ValuePtr NominalSemantics::ResolveModule(Resolver& resolver, const File& from,
                                         std::string_view specifier) const {
  if (const ValuePtr own = ImportedFromProject(resolver, from, specifier)) return own;
  return resolver.values().External(PackageOf(resolver, from, specifier));
}

std::string_view NominalSemantics::PackageOf(Resolver&, const File&,
                                             std::string_view specifier) const {
  return JvmPackageOf(specifier);
}

std::vector<ScopeRef> NominalSemantics::SharedImports(Resolver&, const File&) const { return {}; }

std::vector<const File*> NominalSemantics::ImportedFiles(Resolver& resolver, ValuePtr value) const {
  if (value->Is(ValueKind::kNamespace)) return UsedFiles(resolver, value);
  return Semantics::ImportedFiles(resolver, value);
}

// Importing a namespace does not bring in the namespaces inside it.
bool NominalSemantics::WildcardExposes(Resolver& resolver, ValuePtr source,
                                       const Lookup& lookup) const {
  if (!source->Is(ValueKind::kNamespace)) return true;
  const Meaning found = resolver.FindMember(source, lookup);
  return found && !found.value->Is(ValueKind::kNamespace);
}

void NominalSemantics::FilterProviders(Resolver& resolver, const Lookup& lookup,
                                       std::vector<ScopeRef>& providers) const {
  KeepNearestTypes(resolver, lookup, providers);
}

Meaning NominalSemantics::Global(Resolver& resolver, const Lookup& lookup) const {
  const File& file = *lookup.site.file;
  for (const ScopeRef imports : SharedImports(resolver, file)) {
    if (const Meaning found = resolver.FindInScope(imports, lookup)) return found;
  }
  if (const Meaning found = Library(resolver, lookup)) return found;
  ValueArena& values = resolver.values();
  // A field that is inherited from a library, or imported from one.
  if (lookup.spaces == kValueSpace) return values.MeaningOf(values.opaque());
  const uint64_t space = NamespaceKey(lookup.name.text);
  if ((lookup.spaces & kTypeSpace) &&
      resolver.project().HasNamespace(file.root_namespace(), space)) {
    return values.MeaningOf(values.Namespace(file.root_namespace(), space));
  }
  return values.MeaningOf(values.External(lookup.name.text));
}

Meaning NominalSemantics::Library(Resolver& resolver, const Lookup& lookup) const {
  const File* prelude = resolver.project().PreludeAt(rules().builtins);
  return resolver.FindInScope({prelude, prelude->facts().exports}, lookup);
}

Meaning NominalSemantics::MissingMember(Resolver& resolver, ValuePtr object,
                                        const Lookup& lookup) const {
  if (!object->is_known()) return {};
  ValueArena& values = resolver.values();
  if (object->Is(ValueKind::kExternal) || object->Is(ValueKind::kNamespace)) {
    if (lookup.spaces & kTypeSpace) {
      const Meaning type = Library(resolver, {lookup.name, kTypeSpace, lookup.site});
      if (type && object->items.empty()) return type;
    }
  } else if (object->Is(ValueKind::kType)) {
    const Meaning companion =
        resolver.FindMember(object, {Name(kCompanion), kValueSpace, lookup.site});
    if (const Meaning found =
            companion ? resolver.FindMember(companion.value, lookup) : Meaning{}) {
      return found;
    }
  }
  const ValuePtr root = resolver.LibraryValue(lookup.site, root_class_);
  if (const Meaning found = resolver.FindMember(root, lookup)) return found;
  const bool is_declared = object->decl && !object->Is(ValueKind::kFunction);
  if (is_declared && !HasUnseenMembers(resolver, object)) return values.MeaningOf(values.unknown());
  if (!(lookup.spaces & kValueSpace)) return {};
  return values.MeaningOf(OutOfLibrary(values, MayCarryProjectType(object)));
}

Meaning NominalSemantics::Special(Resolver& resolver, ExprRef expr) const {
  ValueArena& values = resolver.values();
  switch (expr->number) {
    case kQualified:
      return values.MeaningOf(Qualified(resolver, expr, expr.name().text));
    case kCallee:
      return Callee(resolver, expr);
    case kExtensible:
      return MemberOrExtension(resolver, expr);
    case kConstructorsOf: {
      const ValuePtr constructors = resolver.Constructors(resolver.Evaluate(expr.target()), expr);
      return constructors != nullptr ? values.MeaningOf(constructors) : Meaning{};
    }
    case kWidened:
      return values.MeaningOf(values.Widen(resolver.Evaluate(expr.target())));
    case kArithmetic: {
      const ValuePtr left = resolver.Evaluate(expr.target());
      const ValuePtr right =
          expr.items().empty() ? left : resolver.Evaluate(expr.At(expr.items()[0]));
      return values.MeaningOf(Arithmetic(resolver, left, right, expr));
    }
    default:
      return {};
  }
}

Meaning NominalSemantics::Callee(Resolver& resolver, ExprRef call) const {
  const ExprRef named = call.target();
  const bool is_extensible = IsOperation(named, kExtensible);
  const ExprRef name = is_extensible ? named.target() : named;
  const Meaning found = resolver.Resolve(name);
  if (const Meaning applicable = Applicable(resolver, found, call)) return applicable;
  if (is_extensible) {
    const Meaning extension =
        FindExtension(resolver, resolver.Evaluate(name.target()), named.At(named.items()[0]), call);
    if (extension) return extension;
  }
  return Misfit(resolver, name, found, call);
}

Meaning NominalSemantics::MemberOrExtension(Resolver& resolver, ExprRef expr) const {
  const ExprRef member = expr.target();
  const Meaning found = resolver.Resolve(member);
  if (!found || found.candidates[0].holder || found.value->kind >= ValueKind::kModule) return found;
  const Meaning extension = FindExtension(resolver, resolver.Evaluate(member.target()),
                                          expr.At(expr.items()[0]), std::nullopt);
  if (!extension || (member->spaces & kFunctionSpace)) return extension ? extension : found;
  // A property, which is declared as the function that reads it.
  Candidates read;
  for (const Candidate& getter : extension.candidates) {
    read.push_back({resolver.CallResult(getter.value, expr.At(0)), getter.value->decl});
  }
  return resolver.values().MeaningOf(read);
}

Meaning NominalSemantics::FindExtension(Resolver& resolver, ValuePtr receiver, ExprRef name,
                                        std::optional<ExprRef> call) const {
  const Lookup lookup = {name.name(), name->spaces, name};
  if (receiver->Is(ValueKind::kType)) {
    receiver = resolver.FindMember(receiver, {Name(kCompanion), kValueSpace, name}).value;
  }
  if (receiver == nullptr || receiver->Is(ValueKind::kNamespace)) return {};
  if (receiver->Is(ValueKind::kNull)) receiver = resolver.values().unknown();
  std::vector<ScopeRef> scopes;
  for (ScopeRef scope = {name.file, name->target}; scope.id != 0; scope.id = scope->parent) {
    scopes.push_back(scope);
  }
  absl::c_copy(SharedImports(resolver, *name.file), std::back_inserter(scopes));
  for (const ScopeRef scope : scopes) {
    for (const Meaning& offered : Offers(resolver, scope, lookup)) {
      if (const Meaning found = ChooseExtension(resolver, offered, receiver, call)) return found;
    }
  }
  return ChooseExtension(resolver, Library(resolver, lookup), receiver, call);
}

ValuePtr NominalSemantics::LibraryCall(Resolver& resolver, ValuePtr callee, ExprRef call) const {
  if (!callee->Is(ValueKind::kExternal) || call->kind != ExprKind::kCall) return nullptr;
  const auto carries = [&](ExprId id) {
    return MayCarryProjectType(resolver.Evaluate(call.At(id)));
  };
  ExprRef name = call.target();
  bool may_be_of_project = absl::c_any_of(call.items(), carries);
  for (; name->kind == ExprKind::kApply || name->kind == ExprKind::kSpecial; name = name.target()) {
    may_be_of_project |= name->kind == ExprKind::kApply && absl::c_any_of(name.items(), carries);
  }
  // A plain name without arguments is most often a method that the caller's class inherits.
  may_be_of_project |=
      name->kind == ExprKind::kMember ? carries(name->target) : call.items().empty();
  return OutOfLibrary(resolver.values(), may_be_of_project);
}

std::optional<Fit> NominalSemantics::FitOf(Resolver& resolver, ValuePtr argument,
                                           ValuePtr parameter) const {
  return Convert(resolver, argument, parameter);
}

}  // namespace codelore::ingest::nominal
