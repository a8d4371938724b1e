#include "services/ingest/languages/typescript/modules.h"

#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "services/ingest/languages/typescript/packages.h"
#include "services/ingest/languages/typescript/tsconfig.h"
#include "services/ingest/languages/typescript/vocabulary.h"

namespace codelore::ingest::typescript {
namespace {

// The modules of Node.js that can be imported without "node:".
constexpr std::string_view kNodeModules[] = {"assert",       "async_hooks",
                                             "buffer",       "child_process",
                                             "cluster",      "console",
                                             "constants",    "crypto",
                                             "dgram",        "diagnostics_channel",
                                             "dns",          "domain",
                                             "events",       "fs",
                                             "http",         "http2",
                                             "https",        "inspector",
                                             "module",       "net",
                                             "os",           "path",
                                             "perf_hooks",   "process",
                                             "punycode",     "querystring",
                                             "readline",     "repl",
                                             "stream",       "string_decoder",
                                             "timers",       "tls",
                                             "trace_events", "tty",
                                             "url",          "util",
                                             "v8",           "vm",
                                             "wasi",         "worker_threads",
                                             "zlib"};

uint64_t FolderKey(std::string_view folder) { return Hash64(absl::StrCat("npm folder ", folder)); }

bool IsRelative(std::string_view specifier) {
  const std::string_view first = specifier.substr(0, specifier.find('/'));
  return first == "." || first == "..";
}

// "@/a", "~/a" and "/a" are aliases that only a bundler's configuration explains.
bool MayNamePackage(std::string_view specifier) {
  absl::ConsumePrefix(&specifier, "@");
  return !specifier.empty() && absl::ascii_isalnum(specifier[0]);
}

ValuePtr ResolveComputed(ValueArena& values, const File& from, std::string_view start) {
  const std::optional<std::string> folder = ResolvePath(FolderOf(from.path()), FolderOf(start));
  if (!folder) return values.unknown();
  return values.Namespace(0, 0,
                          absl::StrCat(*folder, folder->empty() ? "" : "/", FileNameOf(start)));
}

ValuePtr ExternalPackage(ValueArena& values, std::string_view specifier) {
  if (absl::StrContains(specifier, "://")) return values.External();
  // Deno writes "npm:name@version".
  std::string_view package = PackageNameOf(absl::StripPrefix(specifier, "npm:"));
  package = package.substr(0, package.find('@', 1));
  const bool is_of_node = absl::c_linear_search(kNodeModules, package);
  return values.External(absl::StrCat(is_of_node ? "node:" : "", package));
}

}  // namespace

ValuePtr ResolveImport(Resolver& resolver, const File& from, std::string_view specifier) {
  Project& project = resolver.project();
  ValueArena& values = resolver.values();
  const auto module = [&](const File* file) {
    return file != nullptr ? values.Module(*file) : values.unknown();
  };
  if (specifier == kOwnModule) return module(&from);
  if (absl::ConsumePrefix(&specifier, kComputedPrefix)) {
    return ResolveComputed(values, from, specifier);
  }
  const bool is_required = absl::ConsumePrefix(&specifier, kRequirePrefix);
  specifier = specifier.substr(0, specifier.find('?'));
  const FileFinder finder(project, from);
  const std::string_view folder = FolderOf(from.path());
  if (IsRelative(specifier)) {
    if (const File* file = finder.Find(folder, specifier)) return module(file);
    const std::optional<std::string> path = ResolvePath(folder, specifier);
    return module(path ? Tsconfig(finder, from).FindInRootDirs(*path) : nullptr);
  }
  if (specifier.empty()) return values.unknown();
  if (specifier.starts_with("node:")) return ExternalPackage(values, specifier);
  if (const File* file = Tsconfig(finder, from).FindAliased(specifier)) return module(file);
  if (specifier.starts_with('#')) {
    const File* own = project.Nearest(folder, "package.json");
    return module(own != nullptr ? FindSubpath(finder, *own, specifier, is_required) : nullptr);
  }
  if (!MayNamePackage(specifier)) return values.unknown();
  const std::string_view package = PackageNameOf(specifier);
  const File* manifest =
      absl::c_linear_search(kNodeModules, package) ? nullptr : FindPackage(project, from, package);
  if (manifest == nullptr) return ExternalPackage(values, specifier);
  return module(FindSubpath(finder, *manifest, absl::StrCat(".", specifier.substr(package.size())),
                            is_required));
}

// The computed part may name a file, or a folder that holds one.
std::vector<uint64_t> FolderKeysOf(std::string_view path) {
  const std::string_view folder = FolderOf(path);
  if (folder.empty()) return {FolderKey(folder)};
  return {FolderKey(folder), FolderKey(FolderOf(folder))};
}

std::vector<const File*> FilesStartingWith(Project& project, std::string_view start) {
  std::vector<const File*> files;
  for (const ScopeRef scope : project.Providers(FolderKey(FolderOf(start)))) {
    if (!scope.file->is_prelude() && scope.file->path().starts_with(start)) {
      files.push_back(scope.file);
    }
  }
  return files;
}

}  // namespace codelore::ingest::typescript
