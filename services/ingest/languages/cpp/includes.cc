#include "services/ingest/languages/cpp/includes.h"

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "services/ingest/languages/cpp/platforms.h"
#include "services/ingest/languages/cpp/vocabulary.h"

namespace codelore::ingest::cpp {
namespace {

// Of C and POSIX, without ".h". Projects have headers of these names too, for their own use.
constexpr std::string_view kSystemHeaders[] = {
    "assert",  "complex",   "ctype",  "dirent",   "dlfcn",   "errno",     "fcntl",
    "fenv",    "float",     "getopt", "inttypes", "limits",  "locale",    "malloc",
    "math",    "memory",    "netdb",  "poll",     "pthread", "regex",     "sched",
    "search",  "semaphore", "setjmp", "signal",   "stdarg",  "stdatomic", "stdbool",
    "stddef",  "stdint",    "stdio",  "stdlib",   "string",  "strings",   "syslog",
    "termios", "threads",   "time",   "unistd",   "wchar",   "wctype"};
constexpr std::string_view kSystemFolders[] = {"arpa", "netinet", "sys"};

std::string_view FirstPart(std::string_view path) { return path.substr(0, path.find('/')); }

bool IsSystemHeader(std::string_view name) {
  if (absl::StrContains(name, '/')) return absl::c_linear_search(kSystemFolders, FirstPart(name));
  return !absl::StrContains(name, '.') ||
         absl::c_linear_search(kSystemHeaders, absl::StripSuffix(name, ".h"));
}

// How well an include root, which ends in "/" unless it is "", suits the includer. More is better.
std::tuple<size_t, bool, bool> Nearness(std::string_view root, std::string_view includer) {
  const std::string_view shared(root.begin(), std::ranges::mismatch(root, includer).in1);
  return {absl::c_count(shared, '/'), includer.starts_with(root),
          root == "include/" || root.ends_with("/include/")};
}

// Null if there is no such file.
ValuePtr FindByEnding(Resolver& resolver, const File& from, std::string_view name) {
  ValuePtr found = nullptr;
  std::tuple<size_t, bool, bool> best;
  for (const ScopeRef candidate : resolver.project().Providers(IncludeKeyOf(name))) {
    std::string_view root = candidate.file->path();
    if (candidate.file == &from || candidate.file->is_prelude() ||
        !absl::ConsumeSuffix(&root, name) || (!root.empty() && !root.ends_with('/'))) {
      continue;
    }
    const auto nearness = Nearness(root, from.path());
    if (found != nullptr && nearness < best) continue;
    const bool is_tie = found != nullptr && nearness == best;
    found = is_tie ? resolver.values().unknown() : resolver.values().Module(*candidate.file);
    best = nearness;
  }
  return found;
}

uint64_t IdOf(ValuePtr module) { return module->decl.file->id(); }

// The resolver keeps lists of modules as the meanings of these specifiers.
constexpr std::string_view kTranslationUnit = "(translation unit)";
constexpr std::string_view kDirectIncludes = "(includes)";
constexpr std::string_view kDirectForeignIncludes = "(foreign includes)";

ValuePtr FindDirectIncludes(Resolver& resolver, const File& file, std::string_view property) {
  Values modules;
  for (const std::string_view name : resolver.project().Properties(file, property)) {
    const ValuePtr module = resolver.Import(file, Name(name));
    if (module->Is(ValueKind::kModule)) modules.push_back(module);
  }
  return resolver.values().Make({.kind = ValueKind::kTuple, .items = modules});
}

ValuePtr FindTranslationUnit(Resolver& resolver, const File& file) {
  std::vector<ValuePtr> modules = {resolver.values().Module(file)};
  absl::flat_hash_set<ValuePtr> seen = {modules[0]};
  const auto follow = [&](const File& includer, Name list) {
    for (const ValuePtr module : resolver.Import(includer, list)->items) {
      if (seen.insert(module).second) modules.push_back(module);
    }
  };
  const bool is_foreign = IsForeignFile(resolver, file);
  const Name direct(kDirectIncludes);
  for (size_t next = 0; next < modules.size(); ++next) {
    const File& includer = *modules[next]->decl.file;
    follow(includer, direct);
    if (is_foreign) follow(includer, Name(kDirectForeignIncludes));
  }
  std::ranges::sort(modules, {}, IdOf);
  return resolver.values().Make({.kind = ValueKind::kTuple, .items = modules});
}

}  // namespace

uint64_t IncludeKeyOf(std::string_view path) {
  return Hash64(FileNameOf(path), Hash64(kIncludeProperty));
}

ValuePtr ResolveInclude(Resolver& resolver, const File& from, std::string_view include) {
  Project& project = resolver.project();
  ValueArena& values = resolver.values();
  const bool is_quoted = include.starts_with('"');
  const std::string_view name = include.substr(1);
  if (is_quoted) {
    const std::optional<std::string> beside = ResolvePath(FolderOf(from.path()), name);
    if (const File* file = beside ? project.FileAt(*beside) : nullptr) return values.Module(*file);
  }
  const bool is_system = IsSystemHeader(name);
  if (is_system && !is_quoted) return values.External();
  if (const ValuePtr found = FindByEnding(resolver, from, name)) return found;
  // A file of another ending, such as a table of X-macros.
  if (const File* file = project.FileAt(name)) return values.Module(*file);
  if (is_system) return values.External();
  // What is missing from a project's own folders is made by its build.
  const std::string_view first = FirstPart(name);
  const bool is_own =
      first == name ? is_quoted : first.starts_with('.') || project.HasFolder(first);
  return is_own ? values.unknown() : values.External(first.substr(0, first.find('.')));
}

ValuePtr ResolveIncludeList(Resolver& resolver, const File& file, std::string_view list) {
  if (list == kTranslationUnit) return FindTranslationUnit(resolver, file);
  if (list == kDirectIncludes) return FindDirectIncludes(resolver, file, kIncludeProperty);
  if (list == kDirectForeignIncludes) {
    return FindDirectIncludes(resolver, file, kForeignIncludeProperty);
  }
  return nullptr;
}

ValueSpan TranslationUnit(Resolver& resolver, const File& file) {
  static const Name specifier(kTranslationUnit);
  return resolver.Import(file, specifier)->items;
}

bool Includes(Resolver& resolver, const File& file, const File& other) {
  return &file == &other ||
         std::ranges::binary_search(TranslationUnit(resolver, file), other.id(), {}, IdOf);
}

bool IsForeignFile(Resolver& resolver, const File& file) {
  return IsForeign(PlatformOfPath(file.path())) ||
         !resolver.project().Property(file, kForeignFileProperty).empty();
}

bool IsHeader(const File& file) {
  const std::string_view path = file.path();
  return !path.substr(path.rfind('.') + 1).starts_with('c');
}

}  // namespace codelore::ingest::cpp
