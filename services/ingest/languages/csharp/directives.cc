#include "services/ingest/languages/csharp/directives.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace codelore::ingest::csharp {
namespace {

// The word after the "#" that starts the line, or "".
std::string_view DirectiveOf(std::string_view line) {
  if (!absl::ConsumePrefix(&line, "#")) return {};
  line = absl::StripLeadingAsciiWhitespace(line);
  return line.substr(0, std::ranges::find_if_not(line, absl::ascii_isalpha) - line.begin());
}

// How far the code that is kept has come.
struct Position {
  void Pass(std::string_view code) {
    code = absl::StripTrailingAsciiWhitespace(code.substr(0, code.find("//")));
    if (code.empty() || code[0] == '#') return;
    depth += std::ranges::count(code, '{') - std::ranges::count(code, '}');
    is_between_units = absl::StrContains(";{}", code.back());
  }

  ptrdiff_t depth = 0;
  bool is_between_units = true;
};

struct Conditional {
  Position start;
  bool is_dropping = false;
};

}  // namespace

std::optional<std::string> WithoutConditionals(std::string_view text) {
  if (!absl::StrContains(text, "#if")) return std::nullopt;
  std::string copy(text);
  std::vector<Conditional> open;
  Position at;
  for (const std::string_view line :
       absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), '\n')) {
    const std::string_view code = absl::StripLeadingAsciiWhitespace(line);
    const std::string_view directive = DirectiveOf(code);
    const bool is_dropped = !open.empty() && open.back().is_dropping;
    if (directive == "if") {
      open.push_back({at, is_dropped});
    } else if (!open.empty() && (directive == "elif" || directive == "else")) {
      const Position& start = open.back().start;
      open.back().is_dropping |=
          !start.is_between_units || !at.is_between_units || start.depth != at.depth;
    } else if (!open.empty() && directive == "endif") {
      open.pop_back();
    } else if (!is_dropped) {
      at.Pass(code);
      continue;
    }
    std::fill_n(copy.begin() + (line.data() - text.data()), line.size(), ' ');
  }
  return copy;
}

}  // namespace codelore::ingest::csharp
