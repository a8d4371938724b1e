#include "services/graph/selection/file_kind.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"
#include "lib/files/paths.h"
#include "re2/re2.h"

namespace codelore::graph::selection {
namespace {

constexpr std::pair<std::string_view, Family> kLanguages[] = {
    {"python", Family::kPython},  {"typescript", Family::kJavaScript},
    {"tsx", Family::kJavaScript}, {"javascript", Family::kJavaScript},
    {"go", Family::kGo},          {"java", Family::kJvm},
    {"kotlin", Family::kJvm},     {"csharp", Family::kDotNet},
    {"rust", Family::kRust},      {"c", Family::kC},
    {"cpp", Family::kC},          {"ruby", Family::kRuby},
    {"php", Family::kPhp},
};

struct NamedKind {
  FileKind kind;
  LazyRE2 name;
};

// The first that matches a file's whole name decides.
const NamedKind kNamedKinds[] = {
    {{Kind::kManifest, Family::kPython}, {R"(pyproject\.toml|setup\.(py|cfg)|Pipfile)"}},
    {{Kind::kManifest, Family::kJavaScript}, {R"(package\.json|deno\.jsonc?)"}},
    {{Kind::kManifest, Family::kGo}, {R"(go\.mod)"}},
    {{Kind::kManifest, Family::kJvm}, {R"(pom\.xml|build\.(gradle(\.kts)?|sbt))"}},
    {{Kind::kManifest, Family::kDotNet}, {R"(.*\.(cs|fs|vb)proj)"}},
    {{Kind::kManifest, Family::kRust}, {R"(Cargo\.toml)"}},
    {{Kind::kManifest, Family::kRuby}, {R"(Gemfile|.*\.gemspec)"}},
    {{Kind::kManifest, Family::kPhp}, {R"(composer\.json)"}},
    {{Kind::kLockFile},
     {R"(.*\.(lock|lockb|lockfile)|.*[-.]lock\.(json|ya?ml|toml)|npm-shrinkwrap\.json)"
      R"(|go\.(work\.)?sum|(.*[-_.])?(requirements|constraints)([-_.].*)?\.(txt|in))"
      R"(|.*\.versions\.toml)"}},
    {{Kind::kConfig, Family::kPython}, {R"(\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py)"}},
    {{Kind::kConfig, Family::kJavaScript},
     {R"((vite|vitest|jest|babel|playwright|cypress|karma|webpack|ava|next|nuxt|svelte))"
      R"(([-.].*)?\.(config|conf|workspace|projects)(\..*)?\.([cm]?[jt]s|json))"
      R"(|[jt]sconfig.*\.json|\.(babelrc|swcrc|mocharc|npmrc|yarnrc|taprc).*|bunfig\.toml)"
      R"(|pnpm-workspace\.yaml|(lerna|nx|turbo|angular|jasmine)\.json)"}},
    {{Kind::kConfig, Family::kRuby}, {R"(\.rspec|Rakefile)"}},
    {{Kind::kConfig, Family::kPhp}, {R"(phpunit.*\.xml(\.dist)?)"}},
    {{Kind::kConfig},
     {R"(\.codelore\.toml|go\.work|(GNUm|M|m)akefile|CMakeLists\.txt|meson\.build|configure\.ac)"
      R"(|(BUILD|WORKSPACE|MODULE)(\.bazel)?|\.bazel(rc|version)|settings\.gradle(\.kts)?)"
      R"(|gradle\.properties|Directory\..*\.(props|targets)|global\.json|.*\.(slnx?|runsettings))"
      R"(|rust-toolchain(\.toml)?|\.(python|node|ruby|java|go)-version|\.nvmrc|\.tool-versions)"
      R"(|\.gitmodules)"}},
    {{Kind::kDocument},
     {R"((?i:(readme|changelog|changes|history|news|licen[cs]e|copying|notice|authors|contributors)"
      R"(|contributing|code[-_]of[-_]conduct|security|maintainers|codeowners|funding|citation))"
      R"(([-_][\w-]*)?(\.(md|rst|txt|adoc|cff))?)|FUNDING\..*|\.git(ignore|attributes|keep))"
      R"(|\.git-blame-ignore-revs|\.(editorconfig|mailmap|flake8|pylintrc|clang-(format|tidy)))"
      R"(|\.(npm|docker|prettier|eslint)ignore|\.(prettier|eslint|stylelint|markdownlint).*)"
      R"(|\.(coverage|husky|commitlint|lintstaged|release|nyc|c8)rc(\.(json|ya?ml))?)"
      R"(|\.?(pre-commit-config|readthedocs|golangci|goreleaser|codecov|rubocop|mkdocs)\.ya?ml)"
      R"(|\.(travis|gitlab-ci)\.yml|\.?(ruff|rustfmt|clippy)\.toml|\.?mypy\.ini)"
      R"(|\.?(renovate|biome|cspell)\.json[c5]?)"}},
};

constexpr std::string_view kServiceFolders[] = {
    ".github", ".gitlab", ".circleci", ".vscode", ".idea", ".husky", ".changeset", ".devcontainer"};
constexpr std::string_view kTestFolders[] = {"test", "tests", "Tests", "__tests__", "spec", "e2e"};
constexpr std::string_view kFixtureFolders[] = {"testdata",     "test_data",     "fixtures",
                                                "__fixtures__", "__snapshots__", "__mocks__"};
constexpr std::string_view kSideFolders[] = {"doc",        "docs",      "example",
                                             "examples",   "_examples", "benchmark",
                                             "benchmarks", "benches",   "website"};

// The outermost folder around `path` that has one of the names, or else "".
template <typename Names>
std::string_view FolderNamed(std::string_view path, const Names& names) {
  size_t start = 0;
  for (const std::string_view part : absl::StrSplit(FolderOf(path), '/')) {
    if (std::ranges::count(names, part) > 0) return path.substr(0, start + part.size());
    start += part.size() + 1;
  }
  return {};
}

}  // namespace

FileKind KindOf(std::string_view path, std::string_view language) {
  const auto* const parsed =
      std::ranges::find_if(kLanguages, [&](const auto& each) { return each.first == language; });
  const bool is_parsed = parsed != std::end(kLanguages);
  for (const auto& [kind, name] : kNamedKinds) {
    if (!RE2::FullMatch(FileNameOf(path), *name)) continue;
    if (kind.kind == Kind::kDocument && (is_parsed || IsInFixtureFolder(path))) break;
    // Among tests, "setup.py" is more likely their helper than a package's manifest.
    if (FileNameOf(path) == "setup.py" && IsInTestFolder(path)) break;
    return kind;
  }
  if (is_parsed) return {Kind::kCode, parsed->second};
  const std::string_view ending = EndingOf(path);
  if (ending == ".vue" || ending == ".svelte" || ending == ".astro") {
    return {Kind::kCode, Family::kJavaScript};
  }
  if (FileNameOf(FolderOf(path)) == "requirements" && (ending == ".txt" || ending == ".in")) {
    return {Kind::kLockFile};
  }
  const bool is_for_service = !FolderNamed(path, kServiceFolders).empty();
  return {is_for_service && !IsInTestFolder(path) ? Kind::kDocument : Kind::kData};
}

bool IsInTestFolder(std::string_view path) {
  return !FolderNamed(path, kTestFolders).empty() || IsInFixtureFolder(path);
}

bool IsInFixtureFolder(std::string_view path) {
  return !FolderNamed(path, kFixtureFolders).empty();
}

std::string_view SideFolderOf(std::string_view path) {
  const std::string_view folder = FolderNamed(path, kSideFolders);
  // Deeper down these are ordinary names, as in the package com.example.
  static const LazyRE2 kSourceTree = {"(^|/)(src|lib|app|tests?)/"};
  return RE2::PartialMatch(folder, *kSourceTree) ? std::string_view() : folder;
}

bool MayBeDocument(std::string_view path) {
  static const LazyRE2 kEndings = {R"((?i)\.(mdx?|markdown|rst|adoc|txt|png|jpe?g|gif|svg|pdf))"};
  return RE2::FullMatch(EndingOf(path), *kEndings);
}

bool IsReadImplicitly(std::string_view path) {
  static const LazyRE2 kPaths = {
      R"((^|/)(META-INF/.*|\.env[^/]*|appsettings[^/]*\.json|config/[^/]*\.yml)"
      R"(|(application|bootstrap|logback|log4j|junit-platform)[^/]*\.(properties|ya?ml|xml))$)"
      R"(|\.(proto|thrift|graphql|pyx|pxd|bzl|cmake|mk|gradle|patch)$)"};
  return RE2::PartialMatch(path, *kPaths);
}

bool IsForeignTest(std::string_view path) {
  static const LazyRE2 kNames = {
      R"(.*\.(bats|feature)|(test[-_].*|.*([-_.](test|spec)|Tests?|Spec|Suite)))"
      R"(\.(sh|bash|swift|scala|groovy|exs|erl|dart|lua|pl|hs|clj|fs|vb|zig|jl|R|mm?))"};
  return RE2::FullMatch(FileNameOf(path), *kNames);
}

}  // namespace codelore::graph::selection
