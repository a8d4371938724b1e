#include "services/ingest/languages/typescript/tsconfig.h"

#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "services/ingest/languages/typescript/manifests.h"
#include "services/ingest/languages/typescript/packages.h"

namespace codelore::ingest::typescript {
namespace {

// Configs beyond this many in one chain of "extends" are not read.
constexpr size_t kMaxConfigs = 32;
constexpr std::string_view kConfigDir = "${configDir}/";

const File* NearestConfig(Project& project, std::string_view folder) {
  for (;; folder = FolderOf(folder)) {
    for (const std::string_view name : {"tsconfig.json", "jsconfig.json"}) {
      if (const File* config = project.FileAt(JoinPath(folder, name))) return config;
    }
    if (folder.empty()) return nullptr;
  }
}

}  // namespace

Tsconfig::Tsconfig(const FileFinder& finder, const File& from)
    : finder_(finder), project_(finder.project()) {
  const File* nearest = NearestConfig(project_, FolderOf(from.path()));
  if (nearest == nullptr) return;
  for (const std::string_view path : project_.Properties(*nearest, "references")) {
    const File* referenced = FindConfig(*nearest, absl::StrCat("./", path));
    if (referenced != nullptr && Includes(*referenced, from)) {
      AddWithBases(*referenced);
      break;
    }
  }
  AddWithBases(*nearest);
}

void Tsconfig::AddWithBases(const File& config) {
  if (chain_.size() == kMaxConfigs || absl::c_linear_search(chain_, &config)) return;
  chain_.push_back(&config);
  const std::vector<std::string_view> bases = project_.Properties(config, "extends");
  for (auto specifier = bases.rbegin(); specifier != bases.rend(); ++specifier) {
    if (const File* base = FindConfig(config, *specifier)) AddWithBases(*base);
  }
}

const File* Tsconfig::FindConfig(const File& from, std::string_view specifier) const {
  const File* anchor = &from;
  if (!specifier.starts_with('.')) {
    const std::string_view package = PackageNameOf(specifier);
    anchor = FindPackage(project_, from, package);
    if (anchor == nullptr) return nullptr;
    specifier = absl::StripPrefix(specifier.substr(package.size()), "/");
  }
  const std::optional<std::string> path = ResolvePath(FolderOf(anchor->path()), specifier);
  if (!path) return nullptr;
  for (const std::string& candidate :
       {*path, absl::StrCat(*path, ".json"), JoinPath(*path, "tsconfig.json")}) {
    if (const File* config = project_.FileAt(candidate)) return config;
  }
  return nullptr;
}

// Judges a pattern by what stands before its first *.
bool Tsconfig::Includes(const File& config, const File& file) const {
  std::vector<std::string_view> patterns = project_.Properties(config, "include");
  if (patterns.empty()) patterns.emplace_back();
  return absl::c_any_of(patterns, [&](std::string_view pattern) {
    const std::optional<std::string> start =
        ResolvePath(FolderOf(config.path()), pattern.substr(0, pattern.find('*')));
    return start && file.path().starts_with(*start);
  });
}

const File* Tsconfig::Setter(std::string_view option) const {
  for (const File* config : chain_) {
    if (!project_.PropertiesUnder(*config, option).empty()) return config;
  }
  return nullptr;
}

const File* Tsconfig::FindAliased(std::string_view specifier) const {
  std::optional<std::string> base;
  if (const File* config = Setter("baseUrl")) {
    base = ResolvePath(FolderOf(config->path()), project_.Property(*config, "baseUrl"));
  }
  if (const File* config = Setter(kPaths)) {
    for (const std::string& written :
         MatchPatterns(project_.PropertiesUnder(*config, kPaths), specifier)) {
      std::string_view target = written;
      std::string_view folder = base ? *base : FolderOf(config->path());
      if (absl::ConsumePrefix(&target, kConfigDir)) folder = FolderOf(chain_[0]->path());
      if (const File* file = finder_.Find(folder, target)) return file;
    }
  }
  return base ? finder_.Find(*base, specifier) : nullptr;
}

const File* Tsconfig::FindInRootDirs(std::string_view path) const {
  const File* config = Setter("rootDirs");
  if (config == nullptr) return nullptr;
  std::vector<std::string> roots;
  std::optional<std::string_view> inside;
  for (const std::string_view written : project_.Properties(*config, "rootDirs")) {
    const std::optional<std::string> root = ResolvePath(FolderOf(config->path()), written);
    if (!root) continue;
    roots.push_back(*root);
    std::string_view rest = path;
    const bool holds = root->empty() || absl::ConsumePrefix(&rest, absl::StrCat(*root, "/"));
    if (holds && (!inside || rest.size() < inside->size())) inside = rest;
  }
  for (const std::string& root : roots) {
    if (const File* file = inside ? finder_.Find(root, *inside) : nullptr) return file;
  }
  return nullptr;
}

}  // namespace codelore::ingest::typescript
