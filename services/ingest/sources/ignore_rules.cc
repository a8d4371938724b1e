#include "services/ingest/sources/ignore_rules.h"

#include <fnmatch.h>

#include <ranges>
#include <utility>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"

namespace codelore::ingest {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// The length of the bracket expression at the start of `glob`, or 0 if it does not end.
size_t BracketLength(std::string_view glob) {
  size_t at = glob.starts_with("[!") || glob.starts_with("[^") ? 2 : 1;
  for (const size_t first = at; at < glob.size(); ++at) {
    if (glob[at] == ']' && at > first) return at + 1;
    if (glob[at] == '\\') {
      ++at;
    } else if (glob.substr(at).starts_with("[:")) {
      const size_t end = glob.find(']', at);
      if (end == kNowhere) return 0;
      if (glob[end - 1] == ':') at = end;
    }
  }
  return 0;
}

// How much of `glob`, which starts with no star, one character uses up; 0 if it does not match.
size_t MatchCharacter(std::string_view glob, char character) {
  if (glob.empty()) return 0;
  if (glob[0] == '\\') return glob.size() > 1 && glob[1] == character ? 2 : 0;
  if (glob[0] != '[') return glob[0] == '?' || glob[0] == character ? 1 : 0;
  const std::string bracket(glob.substr(0, BracketLength(glob)));
  const char text[] = {character, '\0'};
  return fnmatch(bracket.c_str(), text, 0) == 0 ? bracket.size() : 0;
}

// On a mismatch only the latest star needs to take more, so nothing is tried twice.
bool MatchName(std::string_view glob, std::string_view name) {
  size_t after_star = kNowhere;
  size_t star_took = 0;
  size_t in_glob = 0;
  for (size_t in_name = 0; in_name < name.size();) {
    if (in_glob < glob.size() && glob[in_glob] == '*') {
      after_star = ++in_glob;
      star_took = in_name;
    } else if (const size_t used = MatchCharacter(glob.substr(in_glob), name[in_name])) {
      in_glob += used;
      ++in_name;
    } else {
      if (after_star == kNowhere) return false;
      in_glob = after_star;
      in_name = ++star_took;
    }
  }
  return glob.find_first_not_of('*', in_glob) == kNowhere;
}

// The same one level up, where "**" is the star and names are the characters. A "**" at the end
// must take at least one name.
bool MatchPath(const std::vector<std::string>& parts, std::string_view path) {
  const auto take_name = [](std::string_view& rest) {
    const std::string_view name = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    return name;
  };
  size_t after_star = kNowhere;
  std::string_view star_left;
  size_t part = 0;
  while (!path.empty()) {
    if (part < parts.size() && parts[part] == "**") {
      after_star = ++part;
      star_left = path;
    } else if (part < parts.size() && MatchName(parts[part], take_name(path))) {
      ++part;
    } else {
      if (after_star == kNowhere) return false;
      part = after_star;
      take_name(star_left);
      path = star_left;
    }
  }
  return part == parts.size();
}

std::string_view TrimLineEnd(std::string_view line) {
  absl::ConsumeSuffix(&line, "\r");
  size_t end = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == ' ') continue;
    if (line[at] == '\\') ++at;
    end = at + 1;
  }
  return line.substr(0, end);
}

}  // namespace

IgnoreRules::IgnoreRules(std::string_view text) {
  for (std::string_view line : absl::StrSplit(absl::StripPrefix(text, "\uFEFF"), '\n')) {
    line = TrimLineEnd(line);
    if (line.starts_with('#')) continue;
    Pattern pattern;
    pattern.negated = absl::ConsumePrefix(&line, "!");
    pattern.only_folders = absl::ConsumeSuffix(&line, "/");
    pattern.anchored = line.find('/') != kNowhere;
    absl::ConsumePrefix(&line, "/");
    if (line.empty()) continue;
    pattern.parts = absl::StrSplit(line, '/');
    patterns_.push_back(std::move(pattern));
  }
}

Verdict IgnoreRules::Judge(std::string_view path, bool is_folder) const {
  const std::string_view name = FileNameOf(path);
  for (const Pattern& pattern : std::views::reverse(patterns_)) {
    if (pattern.only_folders && !is_folder) continue;
    if (pattern.anchored ? MatchPath(pattern.parts, path) : MatchName(pattern.parts[0], name)) {
      return pattern.negated ? Verdict::kWanted : Verdict::kIgnored;
    }
  }
  return Verdict::kUndecided;
}

}  // namespace codelore::ingest
