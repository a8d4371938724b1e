#include "services/ingest/languages/rust/modules.h"

#include <optional>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "services/ingest/languages/rust/crates.h"
#include "services/ingest/languages/rust/vocabulary.h"

namespace codelore::ingest::rust {
namespace {

// Ends a circle of files that declare each other.
constexpr int kMaxModuleDepth = 64;

bool OwnsItsFolder(std::string_view path) {
  const std::string_view name = FileNameOf(path);
  return name == "mod.rs" || name == "lib.rs" || name == "main.rs";
}

// The modules of a.rs lie in a/, unless a.rs is a crate's root or is named by a path attribute.
ValuePtr ChildFile(Resolver& resolver, const File& parent, std::string_view relative,
                   absl::Span<const std::string_view> endings, bool may_lie_below) {
  const std::string_view below = absl::StripSuffix(parent.path(), ".rs");
  for (const std::string_view folder : {below, FolderOf(parent.path())}) {
    if (folder == below && (!may_lie_below || OwnsItsFolder(parent.path()))) continue;
    for (const std::string_view ending : endings) {
      const std::optional<std::string> path = ResolvePath(folder, absl::StrCat(relative, ending));
      const File* file = path ? resolver.project().FileAt(*path) : nullptr;
      if (file != nullptr && file != &parent) return resolver.values().Module(*file);
    }
  }
  return resolver.values().unknown();
}

ValuePtr ModuleAround(Resolver& resolver, ScopeRef scope) {
  for (; scope.id != 0; scope.id = scope->parent) {
    const DeclRef owner = resolver.project().Owner(scope);
    if (owner && owner->kind == DeclKind::kModule) return resolver.Denote(owner);
  }
  return resolver.values().Module(*scope.file);
}

// Whether one of the specifiers under that property of `parent` means `module`.
bool Lists(Resolver& resolver, const File& parent, std::string_view property, ValuePtr module) {
  return absl::c_any_of(
      resolver.project().Properties(parent, property),
      [&](std::string_view text) { return resolver.Import(parent, Name(text)) == module; });
}

bool HasItemMacro(Resolver& resolver, const File& file) {
  return !resolver.project().Property(file, kItemMacro).empty();
}

ValuePtr DeclaringModule(Resolver& resolver, const File& file) {
  Project& project = resolver.project();
  const ValuePtr own = resolver.values().Module(file);
  const bool is_folder = FileNameOf(file.path()) == "mod.rs";
  const std::string_view stem =
      is_folder ? FolderOf(file.path()) : absl::StripSuffix(file.path(), ".rs");
  const std::string_view name = FileNameOf(stem);
  const std::string_view folder = FolderOf(stem);
  const std::string specifier = absl::StrCat(kChildModule, name);
  const File* likely = nullptr;
  for (const std::string& path : {JoinPath(folder, "mod.rs"), absl::StrCat(folder, ".rs"),
                                  JoinPath(folder, "lib.rs"), JoinPath(folder, "main.rs")}) {
    const File* parent = project.FileAt(path);
    if (parent == nullptr || parent == &file) continue;
    if (absl::c_linear_search(project.Properties(*parent, kDeclaredModule), specifier)) {
      return resolver.values().Module(*parent);
    }
    // Files in src are modules even while nothing declares them. Elsewhere each may be a crate.
    if (likely == nullptr && (IsInFolderNamed(path, "src") || HasItemMacro(resolver, *parent)))
      likely = parent;
  }
  for (const std::string& key : {absl::StrCat(name, ".rs"), std::string(FileNameOf(file.path()))}) {
    for (const ScopeRef scope : project.Providers(Hash64(ModuleKey(key)))) {
      if (Lists(resolver, *scope.file, kDeclaredModule, own)) return ModuleAround(resolver, scope);
    }
  }
  const bool may_be_root = name == "lib" || name == "main" || FileNameOf(folder) == "bin";
  return likely != nullptr && !may_be_root ? resolver.values().Module(*likely)
                                           : resolver.values().unknown();
}

// The file, and the files of the modules around it up to its crate's root.
std::vector<const File*> Ancestry(Resolver& resolver, const File& file) {
  std::vector<const File*> files = {&file};
  while (files.size() < kMaxModuleDepth) {
    const File* parent = resolver.Import(*files.back(), Name(kSuperModule))->decl.file;
    if (parent == nullptr) break;
    files.push_back(parent);
  }
  return files;
}

// The macros of that name for which `is_visible` holds.
Meaning FindMacro(Resolver& resolver, const Lookup& lookup,
                  absl::FunctionRef<bool(DeclRef)> is_visible) {
  Candidates found;
  for (const ScopeRef scope : resolver.project().Providers(Hash64(MacroKey(lookup.name.text)))) {
    for (const Candidate& macro : resolver.FindInScope(scope, lookup).candidates) {
      if (macro.value->Is(ValueKind::kFunction) && is_visible(macro.value->decl))
        found.push_back(macro);
    }
  }
  return resolver.values().MeaningOf(found);
}

}  // namespace

ValuePtr ResolveSpecifier(Resolver& resolver, const File& from, std::string_view specifier) {
  if (absl::ConsumePrefix(&specifier, kExternCrate)) return FindCrate(resolver, from, specifier);
  if (absl::ConsumePrefix(&specifier, kChildModule)) {
    return ChildFile(resolver, from, specifier, {".rs", "/mod.rs"}, /*may_lie_below=*/true);
  }
  if (absl::ConsumePrefix(&specifier, kModuleAtPath)) {
    // Only inside an inline module does the path start below the file's folder.
    const ValuePtr beside = ChildFile(resolver, from, specifier, {""}, /*may_lie_below=*/false);
    return beside->is_known() ? beside : ChildFile(resolver, from, specifier, {""}, true);
  }
  if (specifier == kSuperModule) return DeclaringModule(resolver, from);
  return resolver.values().Module(specifier == kCrateRoot ? *Ancestry(resolver, from).back()
                                                          : from);
}

ValuePtr ParentOf(Resolver& resolver, ValuePtr module) {
  if (!module->Is(ValueKind::kModule)) return resolver.values().unknown();
  if (module->decl) return ModuleAround(resolver, {module->decl.file, module->decl->parent});
  return resolver.Import(*module->decl.file, Name(kSuperModule));
}

Meaning FindUndeclaredModule(Resolver& resolver, ValuePtr module, std::string_view name) {
  const File& file = *module->decl.file;
  if (module->decl || IsCapitalised(name) || !HasItemMacro(resolver, file)) return {};
  return resolver.values().MeaningOf(resolver.Import(file, Name(absl::StrCat(kChildModule, name))));
}

bool GlobExposes(Resolver& resolver, ValuePtr source, const Lookup& lookup) {
  // An enum gives its variants, and not its functions.
  if (!source->Is(ValueKind::kModule)) return IsCapitalised(lookup.name.text);
  const File* file = source->decl.file;
  bool is_private = false;
  for (const Binding& binding : resolver.project().Bindings(
           source->decl ? source->decl.scope() : ScopeRef{file, kFileScope}, lookup.name)) {
    if (!(binding.spaces & lookup.spaces)) continue;
    if (!(binding.flags & kPrivate)) return true;
    is_private = true;
  }
  return !is_private || absl::c_linear_search(Ancestry(resolver, *lookup.site.file), file);
}

Meaning FindMacroInScope(Resolver& resolver, const Lookup& lookup) {
  return FindMacro(resolver, lookup, [&](DeclRef macro) {
    const std::vector<const File*> asking = Ancestry(resolver, *lookup.site.file);
    const std::vector<const File*> defining = Ancestry(resolver, *macro.file);
    if (macro->flags & kExportedMacro) {
      return asking.back() == defining.back() ||
             Lists(resolver, *asking.back(), kMacroUse, resolver.values().Module(*defining.back()));
    }
    // A macro is seen below its module, and #[macro_use] lifts it out of one.
    for (size_t i = 0; !absl::c_linear_search(asking, defining[i]); ++i) {
      if (i + 1 == defining.size() ||
          !Lists(resolver, *defining[i + 1], kMacroUse, resolver.values().Module(*defining[i]))) {
        return false;
      }
    }
    return true;
  });
}

Meaning FindMacroOfCrate(Resolver& resolver, ValuePtr crate, const Lookup& lookup) {
  return FindMacro(resolver, lookup, [&](DeclRef macro) {
    if (!(macro->flags & kExportedMacro)) return false;
    const ValuePtr home = resolver.Import(*macro.file, Name(kCrateRoot));
    const auto globs = resolver.project().Bindings({crate->decl.file, kFileScope}, Name(kWildcard));
    return home == crate || absl::c_any_of(globs, [&](const Binding& glob) {
             return resolver.Evaluate({crate->decl.file, glob.value}) == home;
           });
  });
}

}  // namespace codelore::ingest::rust
