#include "services/ingest/languages/go/modules.h"

#include <optional>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "services/ingest/languages/go/module_file.h"
#include "services/ingest/languages/go/vocabulary.h"

namespace codelore::ingest::go {
namespace {

// A module that a file can import from.
struct Module {
  std::string_view path;
  // Nothing if it is not in the repository.
  std::optional<std::string> folder;
};

bool IsMajorVersion(std::string_view part) {
  return part.size() > 1 && part[0] == 'v' && absl::c_all_of(part.substr(1), absl::ascii_isdigit);
}

bool IsWithin(std::string_view path, std::string_view module) {
  return !module.empty() && absl::ConsumePrefix(&path, module) && (path.empty() || path[0] == '/');
}

// Null if the folder has no package. Programs beside a package, as for `go generate`, are not it.
ValuePtr PackageIn(Resolver& resolver, std::string_view folder) {
  for (const ScopeRef scope : resolver.project().Providers(FolderKey(folder))) {
    const std::string_view name = resolver.project().Property(*scope.file, kPackage);
    if (name.empty() || name == "main") continue;
    if (resolver.project().Property(*scope.file, kBuildLine).starts_with("ignore")) continue;
    return resolver.values().Namespace(PackageRoot(folder, name), 0, folder);
  }
  return nullptr;
}

// The module with the longest path that `path` lies in. Of equals, the first that Go would take.
Module ModuleOf(Project& project, const File& manifest, std::string_view path) {
  Module best;
  const auto offer = [&](std::string_view module, const File* base, std::string_view relative) {
    if (module.size() <= best.path.size() || !IsWithin(path, module)) return;
    best = {module, base != nullptr ? ResolvePath(FolderOf(base->path()), relative) : std::nullopt};
  };
  const auto offer_replacements = [&](const File& file) {
    for (const auto& [module, folder] : project.PropertiesUnder(file, kReplacementOf)) {
      offer(module, &file, folder);
    }
  };
  offer(project.Property(manifest, kModulePath), &manifest, ".");
  if (const File* workspace = project.Nearest(FolderOf(manifest.path()), "go.work")) {
    for (const std::string_view used : project.Properties(*workspace, kUses)) {
      const std::optional<std::string> folder = ResolvePath(FolderOf(workspace->path()), used);
      const File* member = folder ? project.FileAt(JoinPath(*folder, "go.mod")) : nullptr;
      if (member != nullptr) offer(project.Property(*member, kModulePath), member, ".");
    }
    offer_replacements(*workspace);
  }
  offer_replacements(manifest);
  for (const std::string_view module : project.Properties(manifest, kRequires)) {
    offer(module, nullptr, "");
  }
  return best;
}

// Looks under each folder named `name` above the file.
ValuePtr PackageUnder(Resolver& resolver, const File& from, std::string_view name,
                      std::string_view path) {
  for (std::string_view folder = FolderOf(from.path());; folder = FolderOf(folder)) {
    const ValuePtr package = PackageIn(resolver, JoinPath(JoinPath(folder, name), path));
    if (package != nullptr || folder.empty()) return package;
  }
}

// Without a go.mod that names it, a module is taken to be host/owner/name.
std::string_view LikelyModule(std::string_view path) {
  if (IsStandardPath(path)) return path;
  while (absl::c_count(path, '/') > 2 && !IsMajorVersion(FileNameOf(path))) path = FolderOf(path);
  return path;
}

}  // namespace

uint64_t PackageRoot(std::string_view folder, std::string_view name) {
  return Hash64(name, FolderKey(folder));
}

uint64_t FolderKey(std::string_view folder) { return Hash64(folder, Hash64("go folder")); }

std::string_view UsualPackageName(std::string_view path) {
  std::string_view name = FileNameOf(path);
  if (IsMajorVersion(name) && name != "v1" && name != path) name = FileNameOf(FolderOf(path));
  name = absl::StripPrefix(absl::StripPrefix(name, "go-"), "go.");
  return name.substr(0, name.find_first_of(".-"));
}

bool IsStandardPath(std::string_view path) {
  return !absl::StrContains(path.substr(0, path.find('/')), '.');
}

ValuePtr ResolveImport(Resolver& resolver, const File& from, std::string_view path) {
  ValueArena& values = resolver.values();
  const auto package_at = [&](std::string_view base, std::string_view relative) {
    const std::optional<std::string> folder = ResolvePath(base, relative);
    const ValuePtr package = folder ? PackageIn(resolver, *folder) : nullptr;
    return package != nullptr ? package : values.unknown();
  };
  if (path.starts_with('.')) return package_at(FolderOf(from.path()), path);
  const File* manifest = resolver.project().Nearest(FolderOf(from.path()), "go.mod");
  const Module module =
      manifest != nullptr ? ModuleOf(resolver.project(), *manifest, path) : Module{};
  if (module.folder) {
    return package_at(*module.folder, absl::StrCat(".", path.substr(module.path.size())));
  }
  ValuePtr package = IsStandardPath(path) ? nullptr : PackageUnder(resolver, from, "vendor", path);
  // Before modules, a project's packages lay under the src folder of a GOPATH.
  if (package == nullptr && manifest == nullptr)
    package = PackageUnder(resolver, from, "src", path);
  if (package != nullptr) return package;
  return values.External(module.path.empty() ? LikelyModule(path) : module.path);
}

std::vector<const File*> FilesOf(Resolver& resolver, ValuePtr package) {
  std::vector<const File*> files;
  for (const ScopeRef scope : resolver.project().Providers(FolderKey(package->text))) {
    const std::string_view name = resolver.project().Property(*scope.file, kPackage);
    if (PackageRoot(package->text, name) == package->root) files.push_back(scope.file);
  }
  return files;
}

}  // namespace codelore::ingest::go
