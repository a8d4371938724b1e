#include "services/ingest/languages/typescript/packages.h"

#include <fnmatch.h>

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "services/ingest/languages/typescript/manifests.h"

namespace codelore::ingest::typescript {
namespace {

bool MatchesFolder(std::string_view pattern, const std::string& folder) {
  const std::string plain(absl::StripSuffix(absl::StripPrefix(pattern, "./"), "/"));
  return fnmatch(plain.c_str(), folder.c_str(),
                 absl::StrContains(plain, "**") ? 0 : FNM_PATHNAME) == 0;
}

// Whether a workspace that is declared in `root` lists `package`, a folder inside it.
bool Lists(Project& project, std::string_view root, std::string_view package) {
  const std::string relative(package.substr(root.empty() ? 0 : root.size() + 1));
  bool is_listed = false;
  for (const std::string_view name : {"package.json", "pnpm-workspace.yaml", "lerna.json"}) {
    const File* file = project.FileAt(JoinPath(root, name));
    if (file == nullptr) continue;
    for (std::string_view pattern : project.Properties(*file, kWorkspace)) {
      const bool excludes = absl::ConsumePrefix(&pattern, "!");
      if (MatchesFolder(pattern, relative)) is_listed = !excludes;
    }
  }
  return is_listed;
}

bool SharesWorkspace(Project& project, const File& from, std::string_view package) {
  for (std::string_view root = package; !root.empty();) {
    root = FolderOf(root);
    if (IsWithin(from.path(), root) && Lists(project, root, package)) return true;
  }
  return false;
}

}  // namespace

std::string_view PackageNameOf(std::string_view specifier) {
  const size_t slash = specifier.find('/');
  const bool is_scoped = specifier.starts_with('@') && slash != specifier.npos;
  return specifier.substr(0, is_scoped ? specifier.find('/', slash + 1) : slash);
}

const File* FindPackage(Project& project, const File& from, std::string_view name) {
  const File* own = project.Nearest(FolderOf(from.path()), "package.json");
  std::string_view range;
  if (own != nullptr) {
    range = project.Property(*own, absl::StrCat(kDependency, name));
    if (range.empty() && project.Property(*own, "name") == name) return own;
    if (absl::ConsumePrefix(&range, "file:") || absl::ConsumePrefix(&range, "link:")) {
      const std::optional<std::string> folder = ResolvePath(FolderOf(own->path()), range);
      return folder ? project.FileAt(JoinPath(*folder, "package.json")) : nullptr;
    }
  }
  if (range.starts_with("npm:")) return nullptr;
  const std::vector<ScopeRef> namesakes =
      project.Providers(Hash64(absl::StrCat(kPackageKey, name)));
  for (const ScopeRef manifest : namesakes) {
    if (SharesWorkspace(project, from, FolderOf(manifest.file->path()))) return manifest.file;
  }
  for (const ScopeRef manifest : namesakes) {
    const bool is_around = range.empty() && IsWithin(from.path(), FolderOf(manifest.file->path()));
    if (is_around || (range.starts_with("workspace:") && namesakes.size() == 1))
      return manifest.file;
  }
  return nullptr;
}

const File* FindSubpath(const FileFinder& finder, const File& manifest, std::string_view subpath,
                        bool is_required) {
  Project& project = finder.project();
  if (!subpath.starts_with('#') && project.Property(manifest, kHasExports).empty()) {
    return subpath == "." ? finder.EntryPoint(manifest) : finder.FindInPackage(manifest, subpath);
  }
  const PatternTable table =
      project.PropertiesUnder(manifest, is_required ? kRequireMap : kImportMap);
  // Code wins over the declarations that describe it, unless TypeScript asks.
  const File* declarations = nullptr;
  for (const std::string& target : MatchPatterns(table, subpath)) {
    if (target.empty()) break;
    const File* file = target.starts_with("./") ? finder.FindInPackage(manifest, target) : nullptr;
    if (file == nullptr) continue;
    if (!finder.prefers_javascript() || !absl::StrContains(FileNameOf(file->path()), ".d.")) {
      return file;
    }
    declarations = file;
  }
  // A bundle's name need not be that of any source.
  return declarations == nullptr && subpath == "." ? finder.EntryPoint(manifest) : declarations;
}

}  // namespace codelore::ingest::typescript
