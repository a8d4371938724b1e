#include "services/graph/selection/clues.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "lib/files/paths.h"
#include "lib/text/regions.h"
#include "re2/re2.h"
#include "services/graph/selection/habits.h"
#include "services/graph/selection/runner_config.h"

namespace codelore::graph::selection {
namespace {

constexpr size_t kLongestName = 200;
constexpr uint64_t kLargestData = 100'000;
// How far before a string its `import` or `require(` can start.
constexpr size_t kLongestLead = 40;

void SortUnique(std::vector<std::string>& strings) {
  std::ranges::sort(strings);
  strings.erase(std::unique(strings.begin(), strings.end()), strings.end());
  strings.shrink_to_fit();
}

void AddName(std::string_view written, Clues& clues) {
  if (written.size() > kLongestName || std::ranges::none_of(written, absl::ascii_isalpha)) return;
  std::string name(written);
  if (name.find_first_of("{%$\\?") != std::string::npos) {
    static const LazyRE2 kPlaceholder = {R"([$#]?\{[^}]*\}|%(\(\w+\))?\d*[sdv]|\$\w+|\?)"};
    RE2::GlobalReplace(&name, *kPlaceholder, "*");
    absl::StrReplaceAll({{"\\\\", "/"}, {"\\", "/"}}, &name);
  }
  if (name.find_first_of("\n\t<>|\"=;") != std::string::npos || absl::StrContains(name, "://")) {
    return;
  }
  // A space is likelier in a sentence than in a path, unless a file's ending follows.
  if (absl::StrContains(name, ' ') && (EndingOf(name).size() < 2 || EndingOf(name).size() > 6))
    return;
  if (absl::StrContains(name, '*') || EndingOf(name) == name) clues.Add(Habit::kComputesFileNames);
  clues.names.push_back(std::move(name));
}

void AddWords(std::string_view text, bool only_with_dots, Clues& clues) {
  const absl::ByAnyChar separators(" \t\r\n\"'`,;=()[]<>|&");
  for (const std::string_view word : absl::StrSplit(text, separators, absl::SkipEmpty())) {
    if (!only_with_dots || absl::StrContains(word, '.')) AddName(word, clues);
  }
}

bool IsSpecifier(std::string_view before) {
  static const LazyRE2 kLead = {
      R"((\b(from|import)|\b(import|require|\w*[mM]ock|(import|require)Actual)\s*\()\s*$)"};
  return RE2::PartialMatch(before.substr(before.size() - std::min(before.size(), kLongestLead)),
                           *kLead);
}

// Go's imports are strings, and come before all declarations.
size_t EndOfGoImports(std::string_view code) {
  size_t end = code.size();
  for (const char* keyword : {"\nfunc ", "\nvar ", "\nconst ", "\ntype "}) {
    end = std::min(end, code.find(keyword));
  }
  return end;
}

void ReadComment(std::string_view comment, Family family, Clues& clues) {
  if (family == Family::kGo && comment.starts_with("//go:embed ")) {
    AddWords(absl::StrReplaceAll(comment, {{"//go:embed", ""}, {"all:", ""}}), false, clues);
    clues.Add(Habit::kListsFolders);
  }
  const bool is_rust_doc = comment.starts_with("///") || comment.starts_with("//!") ||
                           comment.starts_with("/**") || comment.starts_with("/*!");
  if (family == Family::kRust ? is_rust_doc && absl::StrContains(comment, "```")
                              : family == Family::kPython && absl::StrContains(comment, ">>> ")) {
    clues.Add(Habit::kDoctests);
  }
}

void ReadCode(std::string_view text, std::string_view language, Family family, Clues& clues) {
  const std::vector<Region> regions = FindRegions(text, language);
  std::string code(text);
  for (const Region& region : regions) {
    if (region.kind == Region::Kind::kString) continue;
    ReadComment(text.substr(region.begin, region.end - region.begin), family, clues);
    std::fill(code.begin() + region.begin, code.begin() + region.end, ' ');
  }
  FindHabits(code, family, clues);
  if (family == Family::kJvm || family == Family::kDotNet || family == Family::kPhp) {
    static const LazyRE2 kScope = {R"((?m)^(?:<\?php)?\s*(?:package|namespace)\s+([\w.\\]+))"};
    RE2::PartialMatch(code, *kScope, &clues.scope);
    std::ranges::replace(clues.scope, '\\', '.');
  }
  const size_t start = family == Family::kGo ? EndOfGoImports(code) : 0;
  for (const Region& region : regions) {
    if (region.kind != Region::Kind::kString || region.begin < start) continue;
    const std::string_view content = region.ContentIn(text);
    const bool is_whole =
        !text.substr(region.content_end).starts_with("${") && !content.ends_with('/');
    if (family == Family::kJavaScript && is_whole && IsSpecifier(text.substr(0, region.begin))) {
      clues.specifiers.emplace_back(content.substr(0, content.find('?')));
      continue;
    }
    AddName(content, clues);
    if (clues.Has(Habit::kStartsPrograms)) AddWords(content, /*only_with_dots=*/false, clues);
  }
}

// The markup around a component's script would mislead a lexer.
void ReadComponent(std::string_view text, Clues& clues) {
  static const LazyRE2 kImport = {R"((?:\bfrom|\bimport|\brequire|\bsrc=)[\s(]*["']([^"'?\n]+))"};
  std::string specifier;
  for (std::string_view rest = text; RE2::FindAndConsume(&rest, *kImport, &specifier);) {
    clues.specifiers.push_back(specifier);
  }
  FindHabits(text, Family::kJavaScript, clues);
  AddWords(text, /*only_with_dots=*/true, clues);
}

bool IsScript(std::string_view path) {
  return EndingOf(path) == ".sh" || EndingOf(path) == ".bash" || EndingOf(path) == ".bats";
}

}  // namespace

size_t Clues::MemoryBytes() const {
  size_t bytes = sizeof(Clues);
  for (const auto* list : {&names, &specifiers}) {
    for (const std::string& text : *list) bytes += sizeof(std::string) + text.size();
  }
  return bytes;
}

bool MayHaveClues(std::string_view path, FileKind kind, uint64_t size) {
  if (kind.kind != Kind::kData) return kind.kind != Kind::kLockFile && kind.kind != Kind::kDocument;
  static const LazyRE2 kMayNameOthers = {
      R"(\.(ya?ml|toml|ini|cfg|json|xml|properties|html?|j2|jinja2?|tmpl|tpl|erb|hbs|ejs|s?css|less))"};
  return size <= kLargestData &&
         (IsScript(path) || RE2::FullMatch(EndingOf(path), *kMayNameOthers));
}

Clues FindClues(std::string_view path, std::string_view language, FileKind kind,
                std::string_view text) {
  Clues clues;
  if (kind.kind != Kind::kCode) {
    AddWords(text, /*only_with_dots=*/true, clues);
    if (IsScript(path)) clues.Add(Habit::kStartsPrograms);
    if (kind.Governs()) ReadRunnerConfig(path, kind.family, text, clues);
  } else if (language.empty()) {
    ReadComponent(text, clues);
  } else {
    ReadCode(text, language, kind.family, clues);
  }
  SortUnique(clues.names);
  SortUnique(clues.specifiers);
  return clues;
}

}  // namespace codelore::graph::selection
