// Go: what linking needs to know of it, and its registration.
#include "absl/algorithm/container.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/go/build_constraints.h"
#include "services/ingest/languages/go/containers.h"
#include "services/ingest/languages/go/extractor.h"
#include "services/ingest/languages/go/interfaces.h"
#include "services/ingest/languages/go/module_file.h"
#include "services/ingest/languages/go/modules.h"
#include "services/ingest/link/resolver.h"

extern "C" const TSLanguage* tree_sitter_go();

namespace codelore::ingest::go {
namespace {

constexpr std::string_view kBuiltinsPath = "go/builtins";
constexpr std::string_view kBuiltins =
#include "services/ingest/languages/go/builtins.prelude.inc"
    ;

// The standard packages of which the prelude declares something.
constexpr std::string_view kPreludePackages[] = {"cmp",    "errors", "iter",       "maps",
                                                 "slices", "sync",   "sync/atomic"};
// The built-in functions whose result has the type that their first argument has or is.
constexpr std::string_view kLikeFirstArgument[] = {"append", "make", "max", "min", "new"};

Constraint ConstraintOf(Resolver& resolver, const File& file) {
  return {FileNameOf(file.path()), resolver.project().Property(file, kBuildLine)};
}

const File* FileOf(const Candidate& candidate) {
  return candidate.holder ? candidate.holder.file : candidate.value->decl.file;
}

bool IsPackageNamed(ValuePtr package, std::string_view name) {
  return package->Is(ValueKind::kNamespace) && package->root == PackageRoot(package->text, name);
}

bool IsGeneric(ValuePtr value) {
  const ValuePtr first = Alternatives(value)[0];
  return first->Is(ValueKind::kFunction) || first->Is(ValueKind::kType);
}

ValuePtr ConstraintsOf(Resolver& resolver, ValuePtr type) {
  Values constraints;
  if (!type->Is(ValueKind::kType)) return resolver.values().unknown();
  for (const DeclRef parameter : resolver.TypeParameters(type->decl)) {
    constraints.push_back(resolver.Type({parameter.file, parameter->type}));
  }
  return resolver.values().Make({.kind = ValueKind::kTuple, .items = constraints});
}

class GoSemantics : public Semantics {
 public:
  GoSemantics()
      : Semantics({.ecosystem = kEcosystem,
                   .builtins = kBuiltinsPath,
                   .embeds_bases = true,
                   .has_extensions = true,
                   .library_results_are_external = true}) {}

  bool IsTestFile(std::string_view path) const override { return IsTestPath(path); }

  uint64_t RootNamespace(std::string_view path, const FileFacts& facts) const override {
    const auto package = absl::c_find_if(
        facts.properties, [&](Property entry) { return facts.name(entry.key).text == kPackage; });
    return PackageRoot(FolderOf(path),
                       package == facts.properties.end() ? "" : facts.name(package->value).text);
  }

  std::vector<uint64_t> KeysOfPath(std::string_view path) const override {
    if (IsTestPath(path)) return {};
    return {FolderKey(FolderOf(path))};
  }

  ValuePtr ResolveModule(Resolver& resolver, const File& from,
                         std::string_view specifier) const override {
    return ResolveImport(resolver, from, specifier);
  }

  std::vector<const File*> ImportedFiles(Resolver& resolver, ValuePtr value) const override {
    if (!value->Is(ValueKind::kNamespace)) return {};
    return FilesOf(resolver, value);
  }

  bool WildcardExposes(Resolver&, ValuePtr, const Lookup& lookup) const override {
    return IsExported(lookup.name.text);
  }

  // Only the tests of a folder see what its test files declare.
  void FilterProviders(Resolver&, const Lookup& lookup,
                       std::vector<ScopeRef>& providers) const override {
    const std::string_view asking = lookup.site.file->path();
    std::erase_if(providers, [&](ScopeRef scope) {
      const std::string_view path = scope.file->path();
      return IsTestPath(path) && !(IsTestPath(asking) && FolderOf(path) == FolderOf(asking));
    });
  }

  Meaning Global(Resolver& resolver, const Lookup& lookup) const override {
    if (const Meaning found = Library(resolver, lookup)) return found;
    ValueArena& values = resolver.values();
    const File& file = *lookup.site.file;
    // A dependency's package may have any name, and a dot import any member.
    const bool is_qualifier = lookup.spaces == kQualifierSpaces;
    bool may_be_external = false;
    for (const std::string_view path : resolver.project().Properties(file, kPlainImport)) {
      const ValuePtr package = resolver.Import(file, Name(path));
      if (IsPackageNamed(package, lookup.name.text)) return values.MeaningOf(package);
      may_be_external |= is_qualifier && package->Is(ValueKind::kExternal) && !IsStandardPath(path);
    }
    for (const std::string_view path : resolver.project().Properties(file, kDotImport)) {
      may_be_external |= resolver.Import(file, Name(path))->Is(ValueKind::kExternal);
    }
    return values.MeaningOf(may_be_external ? values.External() : values.unknown());
  }

  Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) const override {
    ValueArena& values = resolver.values();
    if (object->Is(ValueKind::kNamespace)) return values.MeaningOf(values.unknown());
    if (object->Is(ValueKind::kExternal)) {
      if (!absl::c_linear_search(kPreludePackages, object->text)) return {};
      const std::string name = absl::StrCat(FileNameOf(object->text), "_", lookup.name.text);
      return Library(resolver, {Name(name), kAnySpace, lookup.site});
    }
    for (const ValuePtr part : resolver.Lineage(object)) {
      const ValuePtr definition = DefinedAs(resolver, part);
      if (definition == nullptr || definition->decl.file == nullptr || definition == object)
        continue;
      if (const Meaning found = resolver.FindMember(definition, lookup)) return found;
    }
    return {};
  }

  // Namesakes in one package are variants for different builds. The name stands for the one that is
  // built together with the asking file; the other variants of a function may run.
  void Merge(Resolver& resolver, const Lookup& lookup, Candidates& candidates) const override {
    if (!absl::c_all_of(candidates, FileOf)) return;
    const Build build = BuildWith(ConstraintOf(resolver, *lookup.site.file));
    const auto is_own = [&](const Candidate& one) { return FileOf(one) == lookup.site.file; };
    const bool has_own = absl::c_any_of(candidates, is_own);
    Candidates built;
    for (const Candidate& candidate : candidates) {
      if (has_own ? is_own(candidate)
                  : IsBuilt(ConstraintOf(resolver, *FileOf(candidate)), build)) {
        built.push_back(candidate);
      }
    }
    if (built.size() != 1) return;
    const Constraint asking = ConstraintOf(resolver, *lookup.site.file);
    if (!has_own && !built[0].holder && built[0].value->Is(ValueKind::kFunction)) {
      Values variants = {built[0].value};
      for (const Candidate& other : candidates) {
        const Build its_build = BuildWith(ConstraintOf(resolver, *FileOf(other)));
        if (IsBuilt(asking, its_build)) variants.push_back(other.value);
      }
      built[0].holder = built[0].value->decl;
      built[0].value = resolver.values().Union(variants);
    }
    candidates = built;
  }

  Meaning Special(Resolver& resolver, ExprRef expr) const override {
    ValueArena& values = resolver.values();
    const ValuePtr target = resolver.Evaluate(expr.target());
    const auto item = [&](size_t number) {
      return resolver.Resolve(expr.At(expr.items()[number]));
    };
    switch (expr->number) {
      case kPackageNamed:
        return PackageNamed(resolver, target, {expr.name(), kAnySpace, expr});
      case kBrackets:
        if (IsGeneric(target)) return item(0);
        [[fallthrough]];
      case kElement:
        return values.MeaningOf(ElementOf(resolver, target));
      case kRange:
        return values.MeaningOf(RangeOver(resolver, target, expr));
      case kConstraints:
        return values.MeaningOf(ConstraintsOf(resolver, target));
      case kLiteralKey: {
        const Meaning field = item(0);
        const bool is_field = field && field.candidates[0].holder;
        return !is_field && AsContainer(resolver, target) != nullptr ? item(1) : field;
      }
      default:
        return {};
    }
  }

  ValuePtr LibraryCall(Resolver& resolver, ValuePtr callee, ExprRef call) const override {
    if (!callee->decl || call.items().empty() ||
        !absl::c_linear_search(kLikeFirstArgument, callee->decl.name().text)) {
      return nullptr;
    }
    return resolver.Type(call.At(call.items()[0]));
  }

  Values ImplicitInterfaces(Resolver& resolver, ValuePtr instance) const override {
    return SatisfiedInterfaces(resolver, instance);
  }

 private:
  Meaning PackageNamed(Resolver& resolver, ValuePtr package, const Lookup& lookup) const {
    if (!package->Is(ValueKind::kNamespace) || IsPackageNamed(package, lookup.name.text)) {
      return resolver.values().MeaningOf(package);
    }
    const Meaning own = resolver.FindInNamespace(lookup.site.file->root_namespace(), 0, lookup);
    return own ? own : Global(resolver, lookup);
  }
};

absl::Status ExtractGo(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node file, builder.Parse(tree_sitter_go()));
  Extractor(builder).VisitFile(file);
  return absl::OkStatus();
}

const LanguageRegistration kGo({.name = "go",
                                .extensions = {".go"},
                                .extract = ExtractGo,
                                .semantics = SharedSemantics<GoSemantics>,
                                .prelude = {{kBuiltinsPath, kBuiltins}}});

const LanguageRegistration kModuleFile({.name = "gomod",
                                        .file_names = {"go.mod", "go.work"},
                                        .extract = ExtractModuleFile});

}  // namespace
}  // namespace codelore::ingest::go
