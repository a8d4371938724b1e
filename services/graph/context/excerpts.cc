#include "services/graph/context/excerpts.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/text/lines.h"
#include "lib/text/words.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxKeyLineBytes = 110;
constexpr size_t kMaxSourceLineBytes = 240;
constexpr size_t kMaxWeighedLines = 5000;
// A line has this much of the interest of its neighbour.
constexpr float kSpread = 0.8F;

using Terms = absl::flat_hash_set<Term>;

Terms TermsAmong(std::string_view text, const TermWeights& weights) {
  Terms terms;
  const auto add = [&](std::string_view word) {
    if (const Term term = TermOf(word); weights.contains(term)) terms.insert(term);
  };
  for (auto name = TakeIdentifier(text); !name.empty(); name = TakeIdentifier(text)) {
    const std::string_view whole = name;
    for (auto word = TakeWord(name); !word.empty(); word = TakeWord(name)) {
      add(word);
      if (name.empty() && word.size() < whole.size()) add(whole);
    }
  }
  return terms;
}

// Summed in a fixed order, since that of a hash set differs between processes.
float Weigh(std::string_view line, const TermWeights& weights, const Terms& ignored) {
  std::vector<float> parts;
  for (const Term term : TermsAmong(line.substr(0, kMaxSourceLineBytes), weights)) {
    if (!ignored.contains(term)) parts.push_back(weights.at(term));
  }
  std::ranges::sort(parts);
  return std::accumulate(parts.begin(), parts.end(), 0.0F);
}

uint32_t FirstLine(Node node) { return std::max(node.start_line(), 1U); }

std::vector<std::string_view> LinesOf(Node node, std::string_view text) {
  std::vector<std::string_view> lines;
  LineReader reader(text);
  for (uint32_t line = FirstLine(node); line <= node.end_line() && lines.size() < kMaxWeighedLines;
       ++line) {
    lines.push_back(reader.Line(line));
  }
  return lines;
}

v1::SourceLine MakeLine(uint32_t number, std::string text) {
  v1::SourceLine line;
  line.set_number(number);
  line.set_text(std::move(text));
  return line;
}

}  // namespace

std::optional<v1::SourceLine> KeyLine(Node node, std::string_view text,
                                      const TermWeights& weights) {
  const Terms shown = TermsAmong(
      absl::StrCat(node.path(), " ", node.qualified_name(), " ", node.signature()), weights);
  const std::vector<std::string_view> lines = LinesOf(node, text);
  size_t best = 0;
  float best_weight = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    const float weight = Weigh(lines[i], weights, shown);
    if (weight <= best_weight) continue;
    best = i;
    best_weight = weight;
  }
  if (best_weight == 0) return std::nullopt;
  return MakeLine(FirstLine(node) + best, Excerpt(lines[best], kMaxKeyLineBytes));
}

std::vector<v1::SourceLine> KeyPassages(Node node, std::string_view text,
                                        const TermWeights& weights, size_t max_lines) {
  const std::vector<std::string_view> lines = LinesOf(node, text);
  std::vector<size_t> chosen(lines.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  if (lines.size() > max_lines) {
    std::vector<float> interest(lines.size());
    for (size_t i = 0; i < lines.size(); ++i) {
      interest[i] = Weigh(lines[i], weights, {}) + (i > 0 ? kSpread * interest[i - 1] : 0);
    }
    for (size_t i = lines.size() - 1; i > 0; --i) {
      interest[i - 1] = std::max(interest[i - 1], kSpread * interest[i]);
    }
    interest[0] = std::numeric_limits<float>::max();
    std::ranges::stable_sort(chosen, std::greater(), [&](size_t i) { return interest[i]; });
    chosen.resize(max_lines);
    std::ranges::sort(chosen);
  }
  std::vector<v1::SourceLine> passages;
  passages.reserve(chosen.size());
  for (const size_t i : chosen) {
    const std::string_view start = Utf8Prefix(lines[i], kMaxSourceLineBytes);
    passages.push_back(MakeLine(FirstLine(node) + i,
                                absl::StrCat(start, start.size() < lines[i].size() ? "..." : "")));
  }
  return passages;
}

}  // namespace codelore::graph
