#include "services/graph/search/line_matcher.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/text/edit_distance.h"
#include "lib/text/lines.h"
#include "lib/text/literal_finder.h"
#include "re2/re2.h"
#include "services/graph/search/regex_needles.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxPatternBytes = 4096;

// With more needles than this to look for, RE2 alone is quicker.
constexpr size_t kMaxLeads = 8;

// Appends the lines that `accept` takes, which may set their edits. `next(from)` is given the start
// of a line. It returns an offset within the first line from there that may match, or a larger one.
template <typename Next, typename Accept>
void AddLines(std::string_view text, Next next, Accept accept, std::vector<LineMatch>& matches) {
  for (size_t from = 0; from < text.size();) {
    const size_t at = next(from);
    if (at >= text.size()) return;
    const size_t start = text.substr(0, at).rfind('\n') + 1;
    const size_t end = std::min(text.find('\n', at), text.size());
    LineMatch match = {absl::StripSuffix(text.substr(start, end - start), "\r")};
    if (accept(match)) matches.push_back(match);
    from = end + 1;
  }
}

class LiteralMatcher : public LineMatcher {
 public:
  LiteralMatcher(const std::string& literal, bool case_sensitive)
      : needles_{.choices = {{literal}}},
        finder_(literal,
                case_sensitive ? LiteralFinder::Case::kExact : LiteralFinder::Case::kAnyAscii) {}

  const Needles& needles() const override { return needles_; }

  void Match(std::string_view text, std::vector<LineMatch>& matches) const override {
    const auto next = [&](size_t from) { return finder_.Find(text, from); };
    AddLines(text, next, [](LineMatch&) { return true; }, matches);
  }

  size_t Column(std::string_view line) const override { return finder_.Find(line); }

 private:
  const Needles needles_;
  const LiteralFinder finder_;
};

class RegexMatcher : public LineMatcher {
 public:
  absl::Status Compile(std::string_view pattern, bool case_sensitive) {
    RE2::Options options;
    options.set_log_errors(false);
    options.set_case_sensitive(case_sensitive);
    options.set_never_capture(true);
    int id = 0;
    if (filtered_.Add(pattern, options, &id) != RE2::NoError) {
      return absl::InvalidArgumentError(absl::StrCat("bad regular expression (RE2 syntax): ",
                                                     Excerpt(RE2(pattern, options).error(), 200)));
    }
    needles_ = NeedlesOf(filtered_);
    for (const std::vector<std::string>& choice : needles_.choices) {
      std::vector<LiteralFinder>& finders = finders_.emplace_back();
      for (const auto& needle : choice)
        finders.emplace_back(needle, LiteralFinder::Case::kAnyAscii);
    }
    has_leads_ = !finders_.empty() && finders_[0].size() <= kMaxLeads &&
                 std::ranges::all_of(needles_.choices[0], IsTelling);
    // These match at the ends of a line that stands alone, but not within its file.
    const bool is_anchored = absl::StrContains(pattern, "\\A") ||
                             absl::StrContains(pattern, "\\z") || absl::StrContains(pattern, "(?-");
    options.set_never_nl(true);
    if (!has_leads_ && !is_anchored) whole_text_.emplace(absl::StrCat("(?m)", pattern), options);
    return absl::OkStatus();
  }

  const Needles& needles() const override { return needles_; }

  void Match(std::string_view text, std::vector<LineMatch>& matches) const override {
    if (has_leads_) {
      MatchLinesWithLeads(text, matches);
    } else if (whole_text_ && whole_text_->ok() && !absl::StrContains(text, '\r')) {
      MatchWholeText(text, matches);
    } else {
      const auto accept = [&](LineMatch& match) { return Matches(match.line, finders_); };
      AddLines(text, std::identity(), accept, matches);
    }
  }

  size_t Column(std::string_view line) const override {
    std::string_view found = line;
    filtered_.GetRE2(0).Match(line, 0, line.size(), RE2::UNANCHORED, &found, 1);
    return found.data() - line.data();
  }

 private:
  using Choices = std::span<const std::vector<LiteralFinder>>;

  // Most lines have any one letter.
  static bool IsTelling(const std::string& needle) {
    return needle.size() > 1 || absl::ascii_ispunct(needle[0]) || absl::ascii_isdigit(needle[0]);
  }

  // Every match is held to the needles, so that it does not matter which index has filtered it.
  static bool HasNeedles(std::string_view line, Choices choices) {
    const auto is_there = [&](const LiteralFinder& finder) {
      return finder.Find(line) < line.size();
    };
    return std::ranges::all_of(
        choices, [&](const auto& choice) { return std::ranges::any_of(choice, is_there); });
  }

  bool Matches(std::string_view line, Choices unchecked) const {
    return HasNeedles(line, unchecked) &&
           filtered_.GetRE2(0).Match(line, 0, line.size(), RE2::UNANCHORED, nullptr, 0);
  }

  // The "leads" are the needles of the first choice.
  void MatchLinesWithLeads(std::string_view text, std::vector<LineMatch>& matches) const {
    const std::vector<LiteralFinder>& leads = finders_[0];
    absl::InlinedVector<size_t, kMaxLeads> places(leads.size());
    const auto next = [&](size_t from) {
      for (size_t i = 0; i < leads.size(); ++i) {
        if (places[i] <= from) places[i] = leads[i].Find(text, from);
      }
      return std::ranges::min(places);
    };
    const auto accept = [&](LineMatch& match) {
      return Matches(match.line, Choices(finders_).subspan(1));
    };
    AddLines(text, next, accept, matches);
  }

  void MatchWholeText(std::string_view text, std::vector<LineMatch>& matches) const {
    const size_t end = absl::StripSuffix(text, "\n").size();
    const auto next = [&](size_t from) -> size_t {
      std::string_view found;
      if (!whole_text_->Match(text, from, end, RE2::UNANCHORED, &found, 1)) return text.size();
      // An empty match may lie at the end of a text that has no last line break.
      return std::min<size_t>(found.data() - text.data(), text.size() - 1);
    };
    AddLines(
        text, next, [&](LineMatch& match) { return HasNeedles(match.line, finders_); }, matches);
  }

  re2::FilteredRE2 filtered_{1};
  Needles needles_;
  std::vector<std::vector<LiteralFinder>> finders_;  // Laid out like the needles.
  bool has_leads_ = false;
  std::optional<RE2> whole_text_;
};

class FuzzyMatcher : public LineMatcher {
 public:
  explicit FuzzyMatcher(const std::string& pattern)
      : needles_{.choices = {{pattern}},
                 .max_edits = std::min(static_cast<int>(pattern.size() + 3) / 7, 4)},
        size_(pattern.size()),
        matcher_(pattern) {}

  const Needles& needles() const override { return needles_; }

  void Match(std::string_view text, std::vector<LineMatch>& matches) const override {
    const auto next = [&](size_t from) {
      return from + matcher_.SkipHopeless(text.substr(from), needles_.max_edits);
    };
    const auto accept = [&](LineMatch& match) {
      const auto closest = matcher_.Find(match.line, needles_.max_edits);
      if (closest) match.edits = closest->edits;
      return closest.has_value();
    };
    AddLines(text, next, accept, matches);
  }

  size_t Column(std::string_view line) const override {
    const auto closest = matcher_.Find(line, needles_.max_edits);
    return closest ? closest->end - std::min(closest->end, size_) : 0;
  }

 private:
  const Needles needles_;
  const size_t size_;
  const ApproximateMatcher matcher_;
};

// In a regular expression the capital of "\S" or "\W" does not count.
bool HasCapital(std::string_view regex) {
  for (size_t i = 0; i < regex.size(); ++i) {
    if (absl::ascii_isupper(regex[i])) return true;
    if (regex[i] == '\\') ++i;
  }
  return false;
}

}  // namespace

absl::StatusOr<std::unique_ptr<LineMatcher>> LineMatcher::Create(
    const v1::SearchTextRequest& request) {
  const std::string& query = request.query();
  const bool is_fuzzy = request.mode() == v1::TEXT_MODE_FUZZY;
  const size_t max_bytes = is_fuzzy ? ApproximateMatcher::kMaxPatternBytes : kMaxPatternBytes;
  if (query.empty()) return absl::InvalidArgumentError("the query is empty");
  if (query.size() > max_bytes) {
    return absl::InvalidArgumentError(absl::StrCat(
        is_fuzzy ? "a fuzzy" : "a text", " query may have at most ", max_bytes, " bytes"));
  }
  if (absl::StrContains(query, '\n')) {
    return absl::InvalidArgumentError("the query has a line break, but lines are matched singly");
  }
  if (is_fuzzy) return std::make_unique<FuzzyMatcher>(query);

  const std::string regex = request.mode() == v1::TEXT_MODE_REGEX ? query : RE2::QuoteMeta(query);
  const bool case_sensitive =
      request.has_case_sensitive() ? request.case_sensitive() : HasCapital(regex);
  if (request.mode() != v1::TEXT_MODE_REGEX && !absl::StrContains(query, '\r') &&
      (case_sensitive || std::ranges::all_of(query, absl::ascii_isascii))) {
    return std::make_unique<LiteralMatcher>(query, case_sensitive);
  }
  auto matcher = std::make_unique<RegexMatcher>();
  absl::Status compiled = matcher->Compile(regex, case_sensitive);
  if (!compiled.ok()) return compiled;
  return matcher;
}

}  // namespace codelore::graph
