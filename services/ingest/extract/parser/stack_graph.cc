#include "services/ingest/extract/parser/stack_graph.h"

namespace codelore::ingest {
namespace {

constexpr TSStateId kStartState = 1;
// Tree-sitter's limits. Past them it drops readings, so the same must be dropped here.
constexpr int kMaxWaysDown = 8;
constexpr size_t kMaxWalks = 64;
constexpr int kMaxJoinDepth = 500;

}  // namespace

StackGraph::StackGraph(const Forest& forest) : forest_(forest) {
  frames_.Add({});
  frames_.Add({.state = kStartState});
}

// All ways are walked abreast. The order in which they arrive settles ties between readings.
std::span<const StackGraph::Path> StackGraph::FindPaths(FrameId from, uint32_t count) {
  steps_.assign(1, {});
  found_.clear();
  walking_.assign(1, {.base = from});
  while (!walking_.empty() && !is_broken_) {
    for (size_t i = 0, abreast = walking_.size(); i < abreast;) {
      const Path path = walking_[i];
      const bool is_at_bottom = path.base == kBottom;
      if (path.length == count || is_at_bottom) {
        if (path.length == count || count == kAllTrees) AddFound(path);
        walking_.erase(walking_.begin() + i);
        --abreast;
        continue;
      }
      for (FrameId way = frames_[path.base].other_way; way != 0; way = frames_[way].other_way) {
        if (walking_.size() < kMaxWalks) walking_.push_back(Follow(path, way));
      }
      walking_[i++] = Follow(path, path.base);
    }
    // Only a circle of empty trees makes a way longer than the graph.
    is_broken_ |= steps_.size() > kMaxWalks * frames_.size();
  }
  steps_walked_ += steps_.size();
  return found_;
}

StackGraph::Path StackGraph::Follow(const Path& path, FrameId way) {
  const Frame& frame = frames_[way];
  steps_.push_back({frame.tree, path.last_step});
  return {.base = frame.below,
          .last_step = static_cast<uint32_t>(steps_.size() - 1),
          .length = path.length + !forest_[frame.tree].is_extra};
}

void StackGraph::AddFound(const Path& path) {
  const auto same = std::ranges::find(found_.rbegin(), found_.rend(), path.base, &Path::base);
  found_.insert(same == found_.rend() ? found_.end() : same.base(), path);
}

void StackGraph::ListTrees(const Path& path, Pile<TreeId>& trees) const {
  trees.Cut(0);
  for (uint32_t step = path.last_step; step != 0; step = steps_[step].previous) {
    trees.Add(steps_[step].tree);
  }
  std::ranges::reverse(trees.items());
}

void StackGraph::Join(FrameId kept, FrameId joined, int depth) {
  is_broken_ |= depth > kMaxJoinDepth;
  if (joined == kBottom) return;
  is_broken_ |= kept == kBottom;
  for (FrameId way = joined; way != 0 && !is_broken_; way = frames_[way].other_way) {
    ++steps_walked_;
    AddWay(kept, frames_[way].below, frames_[way].tree, depth);
  }
}

void StackGraph::AddWay(FrameId id, FrameId below, TreeId tree, int depth) {
  if (below == id) return;
  const auto precedence = [&] { return frames_[below].precedence + forest_[tree].precedence; };
  const auto count_precedence = [&] {
    frames_[id].precedence = std::max(frames_[id].precedence, precedence());
  };
  int ways = 0;
  FrameId last = id;
  for (FrameId way = id; way != 0; last = way, way = frames_[way].other_way, ++ways) {
    const Frame old = frames_[way];
    if (!AreAlike(old, below, tree)) continue;
    if (old.below == below) {
      if (forest_[tree].precedence <= forest_[old.tree].precedence) return;
      frames_[way].tree = tree;
      frames_[id].precedence = precedence();
      return;
    }
    if (frames_[old.below].state == frames_[below].state) {
      Join(old.below, below, depth + 1);
      return count_precedence();
    }
  }
  if (ways == kMaxWaysDown) return;
  const FrameId added = frames_.Add({.below = below, .tree = tree});
  frames_[last].other_way = added;
  count_precedence();
}

bool StackGraph::AreAlike(const Frame& way, FrameId below, TreeId tree) const {
  const Tree& left = forest_[way.tree];
  const Tree& right = forest_[tree];
  return left.symbol == right.symbol && left.start == right.start &&
         left.child_count == right.child_count && left.is_extra == right.is_extra &&
         (left.child_count > 0 || left.contents == right.contents) &&
         frames_[way.below].position == frames_[below].position;
}

}  // namespace codelore::ingest
