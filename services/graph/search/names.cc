#include "services/graph/search/names.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/text/edit_distance.h"
#include "lib/text/lines.h"
#include "lib/text/words.h"
#include "services/graph/search/name_parts.h"
#include "services/graph/search/term_index.h"

namespace codelore::graph {
namespace {

constexpr size_t kMinPartBytes = 3;
constexpr size_t kMaxNameBytes = 200;

void AddMatches(const Layer& layer, uint32_t name, float likeness,
                std::vector<NameMatch>& matches) {
  for (const uint32_t symbol : layer.segment->terms->SymbolsOfName(name)) {
    if (layer.ShowsNode(symbol)) matches.push_back({Node(layer.segment.get(), symbol), likeness});
  }
}

float Share(std::string_view part, std::string_view whole) {
  return static_cast<float>(part.size()) / static_cast<float>(whole.size() + 1);
}

bool IsSubsequence(std::string_view part, std::string_view whole) {
  for (const char c : whole) {
    if (part.starts_with(c)) part.remove_prefix(1);
  }
  return part.empty();
}

// Whether `folded` is made of a start of each of the first words of `name`, in order.
bool Abbreviates(std::string_view folded, std::string_view name) {
  std::vector<bool> reached(folded.size() + 1);  // The lengths that the words so far can make.
  reached[0] = true;
  for (const std::string& word : SplitWords(name)) {
    std::vector<bool> next(reached.size());
    for (size_t start = 0; start < folded.size(); ++start) {
      if (!reached[start]) continue;
      const size_t common = absl::FindLongestCommonPrefix(folded.substr(start), word).size();
      std::fill_n(next.begin() + start + 1, common, true);
    }
    if (next.back()) return true;
    reached = std::move(next);
  }
  return false;
}

}  // namespace

std::vector<Node> NodesFoldingTo(const Snapshot& snapshot, std::string_view name) {
  const std::string folded = FoldName(name);
  std::vector<Node> nodes;
  for (const Layer& layer : snapshot.layers()) {
    for (const uint32_t symbol : layer.segment->terms->SymbolsNamed(folded)) {
      if (layer.ShowsNode(symbol)) nodes.emplace_back(layer.segment.get(), symbol);
    }
  }
  return nodes;
}

std::vector<NameMatch> NamesContaining(const Snapshot& snapshot, std::string_view part) {
  const std::string folded = FoldName(part);
  std::vector<NameMatch> matches;
  if (folded.size() < kMinPartBytes) return matches;
  for (const Layer& layer : snapshot.layers()) {
    const TermIndex& index = *layer.segment->terms;
    for (const uint32_t number : NamesWithPart(layer, folded)) {
      const std::string_view name = index.name(number);
      if (name == folded) continue;
      const float base = name.starts_with(folded) ? 0.4F : 0.2F;
      AddMatches(layer, number, base + 0.5F * Share(folded, name), matches);
    }
  }
  return matches;
}

std::vector<NameMatch> NamesAbbreviatedBy(const Snapshot& snapshot, std::string_view short_form) {
  const std::string folded = FoldName(short_form);
  std::vector<NameMatch> matches;
  if (folded.size() < 2 || folded.size() > kMaxNameBytes) return matches;
  for (const Layer& layer : snapshot.layers()) {
    const TermIndex& index = *layer.segment->terms;
    const auto initial = [&](uint32_t number) { return index.name(number).substr(0, 1); };
    const auto numbers = std::views::iota(0U, index.name_count());
    for (const uint32_t number :
         std::ranges::equal_range(numbers, std::string_view(folded).substr(0, 1), {}, initial)) {
      const std::string_view name = index.name(number);
      if (!IsSubsequence(folded, name)) continue;
      AddMatches(layer, number, 0.3F + 0.5F * Share(folded, name), matches);
    }
  }
  std::erase_if(matches, [&](const NameMatch& m) { return !Abbreviates(folded, m.node.name()); });
  return matches;
}

std::vector<NameMatch> NamesSpeltLike(const Snapshot& snapshot, std::string_view misspelt) {
  const std::string folded = FoldName(misspelt);
  std::vector<NameMatch> matches;
  if (folded.size() < kMinPartBytes || folded.size() > kMaxNameBytes) return matches;
  const int limit = std::min(static_cast<int>(folded.size() + 5) / 6, 3);
  for (const Layer& layer : snapshot.layers()) {
    const TermIndex& index = *layer.segment->terms;
    for (uint32_t number = 0; number < index.name_count(); ++number) {
      // Errors at both ends are too rare to be worth the time.
      const std::string_view name = index.name(number);
      if (!name.starts_with(folded.front()) && !name.ends_with(folded.back())) continue;
      const std::optional<int> edits = EditDistance(folded, name, limit);
      if (edits > 0) AddMatches(layer, number, 1.1F - 0.2F * static_cast<float>(*edits), matches);
    }
  }
  return matches;
}

std::string CleanPath(std::string_view path) {
  while (absl::ConsumePrefix(&path, "./") || absl::ConsumeSuffix(&path, "/")) continue;
  std::string clean(path == "." ? "" : path);
  std::ranges::replace(clean, '\\', '/');
  return clean;
}

std::span<const File> FilesUnder(const Snapshot& snapshot, std::string_view prefix) {
  return std::ranges::equal_range(snapshot.Files(), prefix, {},
                                  [&](File file) { return file.path().substr(0, prefix.size()); });
}

absl::StatusOr<std::string> CleanScope(const Snapshot& snapshot, std::string_view scope) {
  std::string prefix = CleanPath(scope);
  if (prefix.empty()) return prefix;
  if (scope.ends_with('/')) prefix += '/';
  if (!FilesUnder(snapshot, prefix).empty()) return prefix;
  return absl::NotFoundError(absl::StrCat("no indexed path starts with the scope \"",
                                          Excerpt(scope, kMaxNameBytes),
                                          "\"; paths are relative to the repository's root"));
}

std::vector<File> FilesMeantBy(const Snapshot& snapshot, std::string_view path) {
  if (const std::optional<File> file = snapshot.FindFile(path)) return {*file};
  const std::string clean = CleanPath(path);
  if (const std::optional<File> file = snapshot.FindFile(clean)) return {*file};

  std::vector<File> files;
  const std::string ending = absl::StrCat("/", clean);
  for (const Node node : NodesFoldingTo(snapshot, SplitPath(clean).name)) {
    if (node.kind() == v1::NODE_KIND_FILE && node.path().ends_with(ending)) {
      files.push_back(node.file());
    }
  }
  std::ranges::sort(files, {}, &File::path);
  for (size_t slash = clean.find('/'); files.empty() && slash != std::string::npos;
       slash = clean.find('/', slash + 1)) {
    const std::optional<File> file = snapshot.FindFile(std::string_view(clean).substr(slash + 1));
    if (file) files.push_back(*file);
  }
  return files;
}

}  // namespace codelore::graph
