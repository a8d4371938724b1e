#include "services/ingest/languages/rust/crates.h"

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "lib/files/paths.h"
#include "services/ingest/languages/rust/manifest.h"

namespace codelore::ingest::rust {
namespace {

constexpr std::string_view kManifest = "Cargo.toml";

ValuePtr LibraryCrate(Resolver& resolver, std::string_view package) {
  return resolver.values().Make({.kind = ValueKind::kExternal, .is_exact = true, .text = package});
}

const File* FileBeside(Project& project, const File& base, std::string_view relative) {
  const std::optional<std::string> path = ResolvePath(FolderOf(base.path()), relative);
  return path ? project.FileAt(*path) : nullptr;
}

// Null if the package has no library.
ValuePtr LibraryOf(Resolver& resolver, const File* manifest) {
  if (manifest == nullptr) return nullptr;
  const std::string_view path = resolver.project().Property(*manifest, kLibraryPath);
  const File* root = FileBeside(resolver.project(), *manifest, path.empty() ? "src/lib.rs" : path);
  return root != nullptr ? resolver.values().Module(*root) : nullptr;
}

// The manifest itself if it is in no workspace.
const File* WorkspaceOf(Project& project, const File* manifest) {
  for (const File* at = manifest; at != nullptr;) {
    if (!project.Property(*at, kIsWorkspace).empty()) return at;
    const std::string_view folder = FolderOf(at->path());
    at = folder.empty() ? nullptr : project.Nearest(FolderOf(folder), kManifest);
  }
  return manifest;
}

// A package that is depended on, and its manifest if that is in the repository.
struct Package {
  std::string_view name;
  const File* manifest = nullptr;
};

Package DependencyOf(Project& project, const File& manifest, std::string_view crate) {
  const File* declaring = &manifest;
  std::string_view prefix;
  if (project.Property(manifest, absl::StrCat(kPackageOf, crate)) == kInherited) {
    declaring = WorkspaceOf(project, &manifest);
    prefix = kForMembers;
  }
  const std::string_view name =
      project.Property(*declaring, absl::StrCat(prefix, kPackageOf, crate));
  if (name.empty()) return {};
  std::string_view folder = project.Property(*declaring, absl::StrCat(prefix, kFolderOf, crate));
  if (folder.empty()) {
    declaring = WorkspaceOf(project, &manifest);
    folder = project.Property(*declaring, absl::StrCat(kPatchOf, name));
  }
  if (folder.empty()) return {name};
  return {name, FileBeside(project, *declaring, JoinPath(folder, kManifest))};
}

}  // namespace

bool IsStandardCrate(std::string_view name) {
  return name == "std" || name == "core" || name == "alloc" || name == "proc_macro";
}

ValuePtr FindCrate(Resolver& resolver, const File& from, std::string_view name) {
  if (IsStandardCrate(name)) return LibraryCrate(resolver, name);
  Project& project = resolver.project();
  const File* manifest = project.Nearest(FolderOf(from.path()), kManifest);
  if (manifest == nullptr) return resolver.values().unknown();
  if (const Package package = DependencyOf(project, *manifest, name); !package.name.empty()) {
    const ValuePtr library = LibraryOf(resolver, package.manifest);
    return library != nullptr ? library : LibraryCrate(resolver, package.name);
  }
  // The package's own library, and one of a dependency that [lib] gives another name.
  std::vector<const File*> manifests = {manifest};
  for (const auto& [crate, package] : project.PropertiesUnder(*manifest, kPackageOf)) {
    if (const File* other = DependencyOf(project, *manifest, crate).manifest)
      manifests.push_back(other);
  }
  for (const File* other : manifests) {
    if (project.Property(*other, kLibraryName) != name) continue;
    if (const ValuePtr library = LibraryOf(resolver, other)) return library;
  }
  return resolver.values().unknown();
}

}  // namespace codelore::ingest::rust
