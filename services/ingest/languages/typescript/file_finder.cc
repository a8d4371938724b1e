#include "services/ingest/languages/typescript/file_finder.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"

namespace codelore::ingest::typescript {
namespace {

// An ending that output has, and those of its sources, in the order that the compiler tries them.
struct Ending {
  std::string_view written;
  std::string_view sources[3];
};
constexpr Ending kEndings[] = {
    {".js", {".ts", ".tsx", ".d.ts"}},
    {".jsx", {".tsx", ".ts", ".d.ts"}},
    {".mjs", {".mts", ".d.mts"}},
    {".cjs", {".cts", ".d.cts"}},
};
constexpr std::string_view kTypeScriptFirst[] = {".ts",  ".tsx", ".d.ts", ".js",  ".jsx",
                                                 ".mts", ".mjs", ".cts",  ".cjs", ".json"};
constexpr std::string_view kJavaScriptFirst[] = {".js",  ".jsx", ".ts",  ".tsx",  ".mjs",
                                                 ".cjs", ".mts", ".cts", ".json", ".d.ts"};
constexpr std::string_view kOutputEndings[] = {".d.ts",   ".d.mts", ".d.cts", ".esm.js",
                                               ".cjs.js", ".js",    ".mjs",   ".cjs"};
constexpr std::string_view kOutputFolders[] = {"build", "cjs", "commonjs", "dist", "es",
                                               "esm",   "lib", "out",      "types"};

std::string_view WithoutOutputEnding(std::string_view path) {
  for (const std::string_view ending : kOutputEndings) {
    if (absl::ConsumeSuffix(&path, ending)) break;
  }
  return path;
}

// What the * stands for; "" if the pattern is the name itself.
std::optional<std::string_view> Match(std::string_view pattern, std::string_view name) {
  const size_t star = pattern.find('*');
  if (star == pattern.npos)
    return pattern == name ? std::optional(std::string_view()) : std::nullopt;
  const bool matches = absl::ConsumePrefix(&name, pattern.substr(0, star)) &&
                       absl::ConsumeSuffix(&name, pattern.substr(star + 1));
  return matches ? std::optional(name) : std::nullopt;
}

}  // namespace

bool IsJavaScriptPath(std::string_view path) {
  return path.ends_with("js") || path.ends_with(".jsx");
}

const File* DescribedCode(Project& project, const File& declarations) {
  for (const auto& [written, sources] : kEndings) {
    for (const std::string_view source : sources) {
      std::string_view stem = declarations.path();
      if (source.starts_with(".d.") && absl::ConsumeSuffix(&stem, source)) {
        if (const File* code = project.FileAt(absl::StrCat(stem, written))) return code;
      }
    }
  }
  return nullptr;
}

const File* FileFinder::WithEnding(std::string_view path) const {
  for (const auto& [written, sources] : kEndings) {
    if (!path.ends_with(written)) continue;
    if (const File* file = prefers_javascript_ ? project_.FileAt(path) : nullptr) return file;
    for (const std::string_view source : sources) {
      if (source.empty()) continue;
      if (const File* file =
              project_.FileAt(absl::StrCat(absl::StripSuffix(path, written), source))) {
        return file;
      }
    }
    if (const File* file = project_.FileAt(path)) return file;
  }
  for (const std::string_view ending : prefers_javascript_ ? kJavaScriptFirst : kTypeScriptFirst) {
    if (const File* file = project_.FileAt(absl::StrCat(path, ending))) return file;
  }
  return project_.FileAt(path);
}

const File* FileFinder::FileOrIndex(std::string_view folder, std::string_view path) const {
  const std::optional<std::string> whole = ResolvePath(folder, path);
  if (!whole) return nullptr;
  if (const File* file = WithEnding(*whole)) return file;
  return project_.HasFolder(*whole) ? WithEnding(JoinPath(*whole, "index")) : nullptr;
}

const File* FileFinder::Find(std::string_view folder, std::string_view path) const {
  const std::optional<std::string> whole = ResolvePath(folder, path);
  if (!whole) return nullptr;
  const std::string_view last = FileNameOf(path);
  const bool names_folder = last.empty() || last == "." || last == "..";
  if (const File* file = names_folder ? nullptr : WithEnding(*whole)) return file;
  if (!project_.HasFolder(*whole)) return nullptr;
  const File* manifest = project_.FileAt(JoinPath(*whole, "package.json"));
  return manifest != nullptr ? EntryPoint(*manifest) : WithEnding(JoinPath(*whole, "index"));
}

const File* FileFinder::FindInPackage(const File& manifest, std::string_view path) const {
  const std::string_view package = FolderOf(manifest.path());
  const File* file = FileOrIndex(package, path);
  return file != nullptr ? file : SourceOf(package, WithoutOutputEnding(path));
}

const File* FileFinder::SourceOf(std::string_view package, std::string_view output) const {
  absl::ConsumePrefix(&output, "./");
  if (const File* config = project_.FileAt(JoinPath(package, "tsconfig.json"))) {
    const std::string out_dir = ResolvePath("", project_.Property(*config, "outDir")).value_or("");
    const std::string root_dir =
        ResolvePath("", project_.Property(*config, "rootDir")).value_or("");
    if (std::string_view rest = output; absl::ConsumePrefix(&rest, absl::StrCat(out_dir, "/"))) {
      if (const File* file = FileOrIndex(package, JoinPath(root_dir, rest))) return file;
      output = rest;
    }
  }
  // dist/esm/a is built from src/dist/esm/a, src/esm/a, src/a or a.
  while (true) {
    if (const File* file = FileOrIndex(package, JoinPath("src", output))) return file;
    const size_t slash = output.find('/');
    if (slash == output.npos || !absl::c_linear_search(kOutputFolders, output.substr(0, slash))) {
      return FileOrIndex(package, output);
    }
    output.remove_prefix(slash + 1);
  }
}

const File* FileFinder::EntryPoint(const File& manifest) const {
  const std::string_view second = prefers_javascript_ ? "main" : "types";
  for (const std::string_view key :
       {std::string_view("source"), second, {"typings"}, {"module"}, {"main"}, {"types"}}) {
    const std::string_view path = project_.Property(manifest, key);
    if (const File* file = path.empty() ? nullptr : FindInPackage(manifest, path)) return file;
  }
  return FindInPackage(manifest, "index");
}

std::vector<std::string> MatchPatterns(const PatternTable& table, std::string_view name) {
  // An exact pattern wins, then the longest prefix, then the longest pattern.
  const auto rank = [](std::string_view pattern) {
    return std::pair(pattern.find('*'), pattern.size());
  };
  std::optional<std::string_view> best;
  for (const auto& [pattern, target] : table) {
    if (Match(pattern, name) && (!best || rank(pattern) > rank(*best))) best = pattern;
  }
  std::vector<std::string> targets;
  for (const auto& [pattern, target] : table) {
    if (pattern == best)
      targets.push_back(absl::StrReplaceAll(target, {{"*", *Match(pattern, name)}}));
  }
  return targets;
}

}  // namespace codelore::ingest::typescript
