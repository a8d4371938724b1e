#include "services/graph/map/drawing.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "absl/algorithm/container.h"
#include "services/graph/search/nodes.h"

namespace codelore::graph {
namespace {

constexpr size_t kDefaultParts = 30;
constexpr size_t kMaxParts = 200;
constexpr size_t kMaxOutside = 6;
constexpr size_t kMaxOthers = 2'000;
constexpr size_t kMaxLinks = 4'000;
// Tests are large and use everything, so they would crowd out the code that they test.
constexpr double kTestShare = 0.1;

bool HasCode(const v1::MapItem& item) { return item.files() == 0 || item.parsed_files() > 0; }

// Ties keep their order.
void SortByScore(std::vector<uint32_t>& indexes, const std::vector<double>& scores) {
  absl::c_stable_sort(indexes, [&](uint32_t a, uint32_t b) { return scores[a] > scores[b]; });
}

}  // namespace

bool Passes(const v1::MapFilter& filter, Node node) {
  if (filter.without_tests() && RoleOf(node) == FileRole::kTest) return false;
  return IsFile(node) || filter.node_kinds().empty() ||
         absl::c_linear_search(filter.node_kinds(), node.kind());
}

bool Passes(const v1::MapFilter& filter, v1::EdgeKind kind, v1::Certainty certainty) {
  return (filter.edge_kinds().empty() || absl::c_linear_search(filter.edge_kinds(), kind)) &&
         (filter.certainty() == v1::CERTAINTY_UNSPECIFIED || filter.certainty() == certainty);
}

v1::MapItem ItemOf(Node node) {
  v1::MapItem item;
  *item.mutable_node() = Summarize(node);
  item.set_path(node.path());
  item.set_is_test(item.node().is_test());
  if (IsFile(node)) {
    const FileRow& row = node.file().row();
    item.set_files(1);
    item.set_parsed_files(node.language().empty() ? 0 : 1);
    item.set_symbols(row.end_node - row.first_node - 1);
    item.set_lines(row.loc);
  } else if (!node.is_package() && node.end_line() >= node.start_line()) {
    item.set_lines(node.end_line() - node.start_line() + 1);
  }
  return item;
}

uint32_t Drawing::Add(v1::MapItem item) {
  items_.push_back(std::move(item));
  return items_.size() - 1;
}

void Drawing::AddEdges(uint32_t from, uint32_t to, v1::EdgeKind kind, v1::Certainty certainty,
                       uint32_t count) {
  if (from == to) return;
  Sum& sum = sums_[{from, to}];
  (certainty == v1::CERTAINTY_POSSIBLE ? sum.possible : sum.resolved) += count;
  sum.by_kind[kind] += count;
}

std::vector<uint32_t> Drawing::PartsByImportance() const {
  std::vector<uint64_t> weights(items_.size());
  for (const auto& [ends, sum] : sums_) {
    weights[ends.first] += sum.Weight();
    weights[ends.second] += sum.Weight();
  }
  std::vector<double> scores(items_.size());
  std::vector<uint32_t> parts;
  for (uint32_t i = 0; i < items_.size(); ++i) {
    const v1::MapItem& item = items_[i];
    if (item.outside()) continue;
    parts.push_back(i);
    if (!HasCode(item)) continue;
    scores[i] = std::sqrt(1.0 + item.lines()) * std::log2(2.0 + weights[i]) *
                (item.is_test() ? kTestShare : 1);
  }
  SortByScore(parts, scores);
  return parts;
}

std::vector<uint32_t> Drawing::OutsideOf(std::span<const uint32_t> parts) const {
  std::vector<bool> is_drawn(items_.size());
  for (const uint32_t part : parts) is_drawn[part] = true;
  std::vector<double> scores(items_.size());
  for (const auto& [ends, sum] : sums_) {
    if (is_drawn[ends.first]) scores[ends.second] += sum.Weight();
    if (is_drawn[ends.second]) scores[ends.first] += sum.Weight();
  }
  std::vector<uint32_t> outside;
  for (uint32_t i = 0; i < items_.size(); ++i) {
    if (!items_[i].outside() || scores[i] == 0) continue;
    if (items_[i].is_test()) scores[i] *= kTestShare;
    outside.push_back(i);
  }
  SortByScore(outside, scores);
  outside.resize(std::min(outside.size(), kMaxOutside));
  return outside;
}

template <typename Response>
void Drawing::Draw(std::span<const uint32_t> chosen, Response& response) const {
  std::vector<uint32_t> places(items_.size(), kNoRow);
  for (const uint32_t index : chosen) {
    places[index] = response.items_size();
    *response.add_items() = items_[index];
  }
  std::vector<std::tuple<uint32_t, uint32_t, const Sum*>> links;
  for (const auto& [ends, sum] : sums_) {
    const uint32_t from = places[ends.first];
    const uint32_t to = places[ends.second];
    if (from != kNoRow && to != kNoRow) links.emplace_back(from, to, &sum);
  }
  absl::c_sort(links, [](const auto& a, const auto& b) {
    const uint64_t left = std::get<2>(a)->Weight();
    const uint64_t right = std::get<2>(b)->Weight();
    return left != right ? left > right : a < b;
  });
  response.set_total_links(links.size());
  links.resize(std::min(links.size(), kMaxLinks));
  for (const auto& [from, to, sum] : links) {
    v1::MapLink& link = *response.add_links();
    link.set_from(from);
    link.set_to(to);
    link.set_kind(
        static_cast<v1::EdgeKind>(absl::c_max_element(sum->by_kind) - sum->by_kind.begin()));
    link.set_resolved(sum->resolved);
    link.set_possible(sum->possible);
  }
}

v1::GetMapResponse Drawing::DrawParts(uint32_t limit) const {
  const std::vector<uint32_t> parts = PartsByImportance();
  const size_t with_code = absl::c_count_if(parts, [&](uint32_t i) { return HasCode(items_[i]); });
  const size_t drawn = std::min({with_code > 0 ? with_code : parts.size(),
                                 limit == 0 ? kDefaultParts : size_t{limit}, kMaxParts});
  std::vector<uint32_t> chosen(parts.begin(), parts.begin() + drawn);
  for (const uint32_t index : OutsideOf(chosen)) chosen.push_back(index);

  v1::GetMapResponse response;
  Draw(chosen, response);
  for (size_t i = drawn; i < std::min(parts.size(), drawn + kMaxOthers); ++i) {
    *response.add_others() = items_[parts[i]];
  }
  response.set_total_parts(parts.size());
  return response;
}

void Drawing::DrawAll(v1::GetNeighbourhoodResponse& response) const {
  std::vector<uint32_t> all(items_.size());
  std::iota(all.begin(), all.end(), 0);
  Draw(all, response);
}

}  // namespace codelore::graph
