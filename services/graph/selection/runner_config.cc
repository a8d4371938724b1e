#include "services/graph/selection/runner_config.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "lib/files/paths.h"
#include "re2/re2.h"

namespace codelore::graph::selection {
namespace {

constexpr size_t kLongestValue = 20'000;

// Up to the bracket that closes it, or else to the end of its line and of the indented lines below.
std::string_view ValueAtStartOf(std::string_view text, bool may_continue) {
  text = text.substr(0, kLongestValue);
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (absl::StrContains("[{(", text[i])) ++depth;
    if (absl::StrContains("]})", text[i]) && --depth <= 0) return text.substr(0, i);
    const bool continues = may_continue && i + 1 < text.size() && absl::ascii_isblank(text[i + 1]);
    if (text[i] == '\n' && depth == 0 && !continues) return text.substr(0, i);
  }
  return text;
}

class Config {
 public:
  Config(std::string_view path, std::string_view text)
      : text_(text), is_indented_(RE2::FullMatch(EndingOf(path), *kIndentedEndings)) {}

  // The values after each match of `key`.
  std::vector<std::string_view> Values(const RE2& key) const {
    std::vector<std::string_view> values;
    for (std::string_view rest = text_; RE2::FindAndConsume(&rest, key);) {
      values.push_back(ValueAtStartOf(rest, is_indented_));
      rest.remove_prefix(values.back().size());
    }
    return values;
  }

  void AddWords(const RE2& key, std::vector<std::string>& words) const {
    const absl::ByAnyChar separators(" \t\r\n\"'`,=[]{}()<>");
    for (const std::string_view value : Values(key)) {
      for (const std::string_view word : absl::StrSplit(value, separators, absl::SkipEmpty())) {
        words.emplace_back(word);
      }
    }
  }

  // The first group of each match.
  void AddMatches(const RE2& pattern, std::vector<std::string>& words) const {
    std::string word;
    for (std::string_view rest = text_; RE2::FindAndConsume(&rest, pattern, &word);) {
      words.push_back(word);
    }
  }

 private:
  static inline const LazyRE2 kIndentedEndings = {R"(\.(ini|cfg|ya?ml))"};

  const std::string_view text_;
  const bool is_indented_;
};

void AddPairs(std::string_view text, const RE2& pair, std::vector<Clues::Alias>& pairs) {
  for (Clues::Alias found; RE2::FindAndConsume(&text, pair, &found.name, &found.target);) {
    pairs.push_back(found);
  }
}

void ReadPythonConfig(std::string_view text, const Config& config, Clues& clues) {
  static const LazyRE2 kTestNames = {R"((?m)^python_files[ \t]*[=:][ \t]*)"};
  static const LazyRE2 kTestFolders = {R"((?m)^testpaths[ \t]*[=:][ \t]*)"};
  static const LazyRE2 kPlugIn = {
      R"((?:[\s"']-p["',\s]+|--ds[= ]|DJANGO_SETTINGS_MODULE\s*=\s*["']?)"
      R"(|pytest11["'\]\s=:\[]+[\w"'.-]+\s*=\s*["']?)([\w.]+))"};
  static const LazyRE2 kEntryPoint = {R"(([\w-]+)["']?[ \t]*=[ \t]*["']?([\w.]+):\w)"};
  config.AddWords(*kTestNames, clues.test_names);
  config.AddWords(*kTestFolders, clues.test_folders);
  config.AddMatches(*kPlugIn, clues.set_up);
  AddPairs(text, *kEntryPoint, clues.commands);
  for (const Clues::Alias& command : clues.commands) clues.entry_points.push_back(command.target);
  if (absl::StrContains(text, "--doctest-modules")) clues.Add(Habit::kDoctests);
  static const LazyRE2 kDoctestNames = {R"(--doctest-glob[= ]\\?["']?([^\s"'\\]+))"};
  config.AddMatches(*kDoctestNames, clues.test_names);
}

void ReadJavaScriptConfig(std::string_view path, std::string_view text, const Config& config,
                          Clues& clues) {
  static const LazyRE2 kSetUp = {
      R"(\b(?:setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown|testEnvironment|environment)"
      R"(|snapshotSerializers|snapshotResolver|supportFile|preset|resolver|transform|preload)"
      R"()["']?[ \t]*[:=]\s*)"};
  static const LazyRE2 kRequired = {R"(\b(?:require|file|import)["']?[ \t]*:[ \t]*)"};
  static const LazyRE2 kOption = {R"(\s(?:--require|--import|--loader|--file|-r)[= ]([^\s"'\\]+))"};
  static const LazyRE2 kAliases = {R"(\b(?:alias|moduleNameMapper)["']?\s*:\s*)"};
  static const LazyRE2 kAlias = {
      R"((?:find:\s*)?["'/]?\^?([@~#$\w][^\s"':,(]*)[^\s:,]*(?:\s*,\s*replacement)?\s*:)"
      R"([^"'`\n]*["'`]([^"'`\n]+))"};
  config.AddWords(*kSetUp, clues.set_up);
  config.AddMatches(*kOption, clues.set_up);
  if (FileNameOf(path).starts_with(".mocharc")) config.AddWords(*kRequired, clues.set_up);
  for (const std::string_view value : config.Values(*kAliases)) {
    AddPairs(value, *kAlias, clues.aliases);
  }
  if (FileNameOf(path) != "package.json") return;
  static const LazyRE2 kName = {R"re((?m)(?:^\{|^ {0,4}|^\t)\s?"name"\s*:\s*"([^"]+)")re"};
  RE2::PartialMatch(text, *kName, &clues.scope);
  static const LazyRE2 kBin = {R"("bin"\s*:\s*)"};
  static const LazyRE2 kCommand = {R"re("([^"]+)"\s*:\s*"([^"]+)")re"};
  static const LazyRE2 kOnlyCommand = {
      R"re((?s)"name"\s*:\s*"(?:@[^/"]*/)?([^"]+)".*?"bin"\s*:\s*"([^"]+)")re"};
  for (const std::string_view value : config.Values(*kBin)) {
    AddPairs(value, *kCommand, clues.commands);
  }
  AddPairs(text, *kOnlyCommand, clues.commands);
}

}  // namespace

void ReadRunnerConfig(std::string_view path, Family family, std::string_view text, Clues& clues) {
  const Config config(path, text);
  if (family == Family::kPython) {
    ReadPythonConfig(text, config, clues);
  } else if (family == Family::kJavaScript) {
    ReadJavaScriptConfig(path, text, config, clues);
  } else if (family == Family::kRuby) {
    static const LazyRE2 kRequired = {R"((?:--require|-r)[= ]([^\s"']+))"};
    config.AddMatches(*kRequired, clues.set_up);
  } else if (family == Family::kPhp) {
    static const LazyRE2 kBootstrap = {R"(\bbootstrap\s*=\s*["']([^"']+))"};
    static const LazyRE2 kAutoloaded = {R"("files"\s*:\s*)"};
    config.AddMatches(*kBootstrap, clues.set_up);
    config.AddWords(*kAutoloaded, clues.set_up);
  } else if (family == Family::kRust) {
    static const LazyRE2 kCrate = {R"((?ms)^\[package\].*?^name\s*=\s*["']([^"']+))"};
    RE2::PartialMatch(text, *kCrate, &clues.scope);
  }
}

}  // namespace codelore::graph::selection
