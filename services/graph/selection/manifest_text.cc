#include "services/graph/selection/manifest_text.h"

#include <optional>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "re2/re2.h"

namespace codelore::graph::selection {
namespace {

bool OnlyDescribes(std::string_view line, std::string_view path) {
  static const LazyRE2 kCommentOrClassifier = {R"(#.*|["']?[A-Z][\w ]+ :: [^"']*["']?)"};
  static const LazyRE2 kSetting = {R"re("?([\w:-]+)"?\s*[=:]\s*["']((?:\\.|[^"'\\])*)["'])re"};
  static const LazyRE2 kDescriptiveKey = {
      R"(description|license|homepage|repository|documentation|bugs|funding)"
      R"(|(author|maintainer)(_email)?|(pre|post)?(release|publish|lint|format|docs)(:.*)?)"};
  // A dependency may have any of those names.
  static const LazyRE2 kRequirement = {
      R"(^([\d^~<>=*]|latest$|(workspace|catalog|npm|file|link):))"};
  if (line.empty() || RE2::FullMatch(line, *kCommentOrClassifier)) return true;
  std::string key, value;
  return RE2::FullMatch(line, *kSetting, &key, &value) &&
         (RE2::FullMatch(key, *kDescriptiveKey) || (key == "url" && StemOf(path) == "setup")) &&
         !RE2::PartialMatch(value, *kRequirement);
}

// Names of a tox environment, a make target or a tool's section whose work no test depends on.
const LazyRE2 kChore = {
    R"((?:docs?|html|readme|help|lint(?:ers?|ing)?|fmt|format|style|spell(?:ing)?|codespell|mypy)"
    R"(|pyright|ruff|black|isort|flake8|pylint|bandit|pre-?commit|towncrier|release|publish))"
    R"((?:[-_.].*)?)"};

// Each tells whether a line starts a part that is a chore, one that is not, or no part.
std::optional<bool> StartsChoreSection(std::string_view line) {
  static const LazyRE2 kHeading = {R"(\[+(?:tool\.|testenv:)?([^\]]*)\].*)"};
  std::string name;
  if (!RE2::FullMatch(line, *kHeading, &name)) return std::nullopt;
  return RE2::FullMatch(name, *kChore);
}

std::optional<bool> StartsChoreRule(std::string_view line) {
  static const LazyRE2 kRule = {R"(([\w. -]+):(?:[^=][^=]*)?)"};
  if (line.empty() || line.front() == '\t' || line.front() == '#') return std::nullopt;
  std::string targets;
  if (!RE2::FullMatch(line, *kRule, &targets)) return false;
  return absl::c_all_of(absl::StrSplit(targets, ' ', absl::SkipEmpty()),
                        [](std::string_view name) { return RE2::FullMatch(name, *kChore); });
}

// One part may take its settings from another, or run it.
bool UsesChores(std::string_view substance) {
  static const LazyRE2 kUse = {R"((?m)\{\[(?:testenv:)?([^\]]+)\]|^\w[\w./-]*:([^=\n]*)$)"};
  for (std::string section, needs; RE2::FindAndConsume(&substance, *kUse, &section, &needs);) {
    for (const std::string_view name : absl::StrSplit(section.empty() ? needs : section, ' ')) {
      if (RE2::FullMatch(name, *kChore)) return true;
    }
  }
  return false;
}

}  // namespace

std::string SubstanceOf(std::string_view path, bool is_manifest, std::string text) {
  const bool is_makefile = absl::EndsWithIgnoreCase(FileNameOf(path), "makefile");
  if (!is_manifest && !is_makefile && FileNameOf(path) != "tox.ini") return text;
  // Within `define`, what looks like a comment or a rule may be any text.
  if (is_makefile && absl::StrContains(text, "endef")) return text;
  // Only the first version is the package's own. A later one may be a dependency's.
  static const LazyRE2 kVersion = {
      R"re((?m)^(?: {0,4}|\t)"version"\s*:\s*"[^"]*")re"
      R"re(|(^\[(?:package|project|tool\.poetry)\]\s*\n(?:[^\[\n].*\n|\n)*?)version\s*=\s*"[^"]*")re"};
  RE2::Replace(&text, *kVersion, "\\1");
  const bool has_sections =
      FileNameOf(path) == "pyproject.toml" || EndingOf(path) == ".cfg" || EndingOf(path) == ".ini";
  std::string substance;
  std::string chores;
  bool in_chore = false;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    line = absl::StripSuffix(absl::StripTrailingAsciiWhitespace(line), ",");
    if (is_makefile) in_chore = StartsChoreRule(line).value_or(in_chore);
    if (has_sections) in_chore = StartsChoreSection(line).value_or(in_chore);
    if (!OnlyDescribes(absl::StripLeadingAsciiWhitespace(line), path)) {
      absl::StrAppend(in_chore ? &chores : &substance, line, "\n");
    }
  }
  return UsesChores(substance) ? substance + chores : substance;
}

}  // namespace codelore::graph::selection
