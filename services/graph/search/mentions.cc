#include "services/graph/search/mentions.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "services/graph/search/lookup.h"
#include "services/graph/search/names.h"
#include "services/graph/search/nodes.h"

namespace codelore::graph {
namespace {

constexpr float kExactName = 5;
constexpr float kFoldedName = 2.5F;
constexpr float kNameInWords = 0.4F;
constexpr float kGuessedName = 2;
constexpr float kNameInQuestion = 0.8F;
constexpr float kNameInReport = 0.3F;
constexpr float kFrame = 0.6F;
constexpr float kNamedFile = 0.2F;
// Where many names contain the query, only those that are mostly the query gain by it.
constexpr size_t kManyNames = 300;
constexpr float kCloseLikeness = 0.5F;
// Each frame counts this much of the one that it called.
constexpr float kFrameDecay = 0.8F;

void Raise(Mentions& mentions, Node node, float bonus) {
  if (node.is_package()) return;
  float& present = mentions.bonuses[node];
  present = std::max(present, bonus);
}

void AddWholeName(const Snapshot& snapshot, std::string_view name, Mentions& mentions) {
  if (std::ranges::any_of(name, absl::ascii_isspace)) {
    for (const Node node : NodesFoldingTo(snapshot, name)) Raise(mentions, node, kNameInWords);
    return;
  }
  for (const Node node : NodesCalled(snapshot, name)) Raise(mentions, node, kExactName);
  for (const Node node : NodesFoldingTo(snapshot, name)) {
    Raise(mentions, node, IsFile(node) ? 1 : kFoldedName);
  }
  for (const File file : FilesMeantBy(snapshot, name)) {
    if (!file.skipped()) Raise(mentions, file.node(), kExactName);
  }
  const std::vector<NameMatch> longer = NamesContaining(snapshot, name);
  const float least = longer.size() > kManyNames ? kCloseLikeness : 0;
  for (const auto [node, likeness] : longer) {
    if (likeness >= least) Raise(mentions, node, likeness);
  }
  if (mentions.bonuses.empty()) {
    for (const auto find : {NamesSpeltLike, NamesAbbreviatedBy}) {
      for (const auto [node, likeness] : find(snapshot, name)) {
        Raise(mentions, node, kGuessedName * likeness);
      }
    }
  }
  mentions.is_name = !mentions.bonuses.empty();
}

void AddName(const Snapshot& snapshot, std::string_view name, float bonus, Mentions& mentions) {
  std::vector<Node> nodes = NodesCalled(snapshot, name);
  // In "user.save()" the qualifier is a variable, which says nothing.
  if (nodes.empty()) nodes = NodesCalled(snapshot, name.substr(name.find_last_of(".:#") + 1));
  const auto in_source = std::ranges::count(nodes, FileRole::kSource, RoleOf);
  const float share = 1 / std::sqrt(std::max<float>(in_source, 1));
  for (const Node node : nodes) Raise(mentions, node, bonus * share);
}

// The trace may be of another version, so the function's name is trusted over its line.
Node NodeOfFrame(File file, const Query::Place& place) {
  Node best = file.NodeAt(place.line);
  if (place.function.empty() || best.name() == place.function) return best;
  int64_t least = INT64_MAX;
  for (const Node node : file.nodes()) {
    const int64_t distance = std::abs(int64_t{node.start_line()} - place.line);
    if (node.name() != place.function || distance >= least) continue;
    best = node;
    least = distance;
  }
  return best;
}

void AddPlaces(const Snapshot& snapshot, const Query& query, Mentions& mentions) {
  float frame_bonus = kFrame;
  absl::flat_hash_map<Node, float> files;
  for (const Query::Place& place : query.places) {
    const std::vector<File> meant = FilesMeantBy(snapshot, place.path);
    for (const File file : meant) {
      if (file.skipped()) continue;
      const float share = 1 / static_cast<float>(meant.size());
      if (place.line > 0) {
        Raise(mentions, NodeOfFrame(file, place), frame_bonus * share);
      } else {
        files.try_emplace(file.node(), kNamedFile * share);
      }
    }
    if (!meant.empty()) frame_bonus *= kFrameDecay;
  }
  for (const auto& [file, bonus] : files) {
    for (const Node node : file.file().nodes()) mentions.bonuses[node] += bonus;
  }
}

}  // namespace

Mentions FindMentions(const Snapshot& snapshot, const Query& query) {
  Mentions mentions;
  if (!query.as_name.empty()) AddWholeName(snapshot, query.as_name, mentions);
  for (const std::string& name : query.names) {
    AddName(snapshot, name, query.is_long() ? kNameInReport : kNameInQuestion, mentions);
  }
  AddPlaces(snapshot, query, mentions);
  return mentions;
}

}  // namespace codelore::graph
