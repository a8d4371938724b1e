// Rust: what linking needs to know of it, and its registration.
#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/rust/extractor.h"
#include "services/ingest/languages/rust/item_macros.h"
#include "services/ingest/languages/rust/manifest.h"
#include "services/ingest/languages/rust/members.h"
#include "services/ingest/languages/rust/modules.h"
#include "services/ingest/languages/rust/operations.h"
#include "services/ingest/link/resolver.h"

extern "C" const TSLanguage* tree_sitter_rust();

namespace codelore::ingest::rust {
namespace {

constexpr std::string_view kStandardPath = "rust/std";
constexpr std::string_view kStandard =
#include "services/ingest/languages/rust/std.prelude.inc"
    ;

// Names that every file sees, and of which the prelude has nothing to say.
constexpr std::string_view kOtherStandardNames[] = {
    "char",      "f32",        "f64",     "i8",       "i16",    "i32",          "i64",
    "i128",      "isize",      "u8",      "u16",      "u32",    "u64",          "u128",
    "usize",     "Drop",       "Eq",      "Extend",   "From",   "FromIterator", "Ord",
    "PartialEq", "PartialOrd", "ToOwned", "ToString", "TryFrom"};

// Whether a plain name stands under a `use library::*`, which may bring in any name.
bool IsUnderLibraryGlob(Resolver& resolver, ExprRef name) {
  for (ScopeRef scope = {name.file, name->target}; scope.id != 0; scope.id = scope->parent) {
    for (const Binding& glob : resolver.project().Bindings(scope, Name(kWildcard))) {
      if (resolver.Evaluate({name.file, glob.value})->Is(ValueKind::kExternal)) return true;
    }
  }
  return false;
}

// Keeps the candidates for which `is_better` holds, if there are any.
template <typename Predicate>
void Prefer(Candidates& candidates, Predicate is_better) {
  if (absl::c_none_of(candidates, is_better)) return;
  candidates.erase(std::remove_if(candidates.begin(), candidates.end(), std::not_fn(is_better)),
                   candidates.end());
}

class RustSemantics : public Semantics {
 public:
  RustSemantics()
      : Semantics({.ecosystem = kEcosystem, .builtins = kStandardPath, .has_extensions = true}) {}

  bool IsTestFile(std::string_view path) const override {
    const std::string_view name = FileNameOf(path);
    return name == "tests.rs" || name.ends_with("_test.rs") || name.ends_with("_tests.rs") ||
           IsInFolderNamed(path, "tests");
  }

  ValuePtr ResolveModule(Resolver& resolver, const File& from,
                         std::string_view specifier) const override {
    return ResolveSpecifier(resolver, from, specifier);
  }

  bool WildcardExposes(Resolver& resolver, ValuePtr source, const Lookup& lookup) const override {
    return GlobExposes(resolver, source, lookup);
  }

  // The project's impls for a library's type count only where their trait is in scope, which
  // FindIndirectMember checks.
  void FilterProviders(Resolver& resolver, const Lookup&,
                       std::vector<ScopeRef>& providers) const override {
    std::erase_if(providers, [&](ScopeRef scope) {
      if (scope.file->is_prelude()) return false;
      const DeclRef type = resolver.Self(resolver.project().Owner(scope))->decl;
      return type && type.file->is_prelude();
    });
  }

  Meaning Global(Resolver& resolver, const Lookup& lookup) const override {
    ValueArena& values = resolver.values();
    const std::string_view name = lookup.name.text;
    if (lookup.spaces == kMacroSpace) {
      const Meaning macro = FindMacroInScope(resolver, lookup);
      return macro ? macro : values.MeaningOf(values.External());
    }
    if (lookup.spaces == kTypeSpace && !IsCapitalised(name)) {
      const ValuePtr crate =
          resolver.Import(*lookup.site.file, Name(absl::StrCat(kExternCrate, name)));
      if (crate->is_known()) return values.MeaningOf(crate);
    }
    if (const Meaning found = Library(resolver, lookup)) return found;
    const bool is_external = absl::c_linear_search(kOtherStandardNames, name) ||
                             (IsCapitalised(name) && IsUnderLibraryGlob(resolver, lookup.site));
    return values.MeaningOf(is_external ? values.External(name) : values.unknown());
  }

  Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) const override {
    if (!object->Is(ValueKind::kModule)) return FindIndirectMember(resolver, object, lookup);
    if (lookup.spaces == kMacroSpace) return FindMacroOfCrate(resolver, object, lookup);
    return lookup.spaces == kTypeSpace ? FindUndeclaredModule(resolver, object, lookup.name.text)
                                       : Meaning{};
  }

  // A type's own function hides one that it has for a trait. Overrides are sought in every space,
  // and want the other.
  void Merge(Resolver&, const Lookup& lookup, Candidates& candidates) const override {
    Prefer(candidates, [](const Candidate& one) {
      return one.holder || (one.value->decl.file != nullptr && !one.value->decl.file->is_prelude());
    });
    Prefer(candidates, [&](const Candidate& one) {
      const bool is_for_trait = one.value->decl && (one.value->decl->flags & kImplementsTrait);
      return is_for_trait == (lookup.spaces == kAnySpace);
    });
  }

  Meaning Special(Resolver& resolver, ExprRef expr) const override {
    return Operate(resolver, expr);
  }

  ValuePtr LibraryCall(Resolver& resolver, ValuePtr callee, ExprRef) const override {
    return callee->Is(ValueKind::kExternal) ? ResultOfExternal(resolver, callee) : nullptr;
  }
};

// The grammar takes `str` for the type even where it names a macro.
std::optional<std::string> WithStrMacroRenamed(std::string_view text) {
  if (!absl::StrContains(text, "str![")) return std::nullopt;
  return absl::StrReplaceAll(text, {{" str![", " STR!["}, {"(str![", "(STR!["}});
}

absl::Status ExtractRust(FactsBuilder& builder) {
  const std::optional<std::string> renamed = WithStrMacroRenamed(builder.text());
  ASSIGN_OR_RETURN(Node file, builder.Parse(tree_sitter_rust(), renamed));
  const std::string_view parsed = renamed ? *renamed : builder.text();
  if (auto unwrapped = UnwrapItemMacros(tree_sitter_rust(), file, parsed)) {
    ASSIGN_OR_RETURN(file, builder.Parse(tree_sitter_rust(), std::move(unwrapped)));
  }
  Extractor(builder).VisitFile(file);
  return absl::OkStatus();
}

const LanguageRegistration kRust({.name = "rust",
                                  .extensions = {".rs"},
                                  .extract = ExtractRust,
                                  .semantics = SharedSemantics<RustSemantics>,
                                  .prelude = {{kStandardPath, kStandard}}});

const LanguageRegistration kManifest({.name = "cargo",
                                      .file_names = {"Cargo.toml"},
                                      .extract = ExtractManifest});

}  // namespace
}  // namespace codelore::ingest::rust
