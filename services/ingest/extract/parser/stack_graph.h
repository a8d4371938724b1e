// The stacks of all readings of a text that are still open, as one graph. Readings that part share
// the frames below; readings that meet again share a frame, which then has several ways down.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_PARSER_STACK_GRAPH_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_PARSER_STACK_GRAPH_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "services/ingest/extract/parser/forest.h"

namespace codelore::ingest {

// 0 is none.
using FrameId = uint32_t;

struct Frame {
  // One way down: the tree that lies between that frame and this one.
  FrameId below = 0;
  TreeId tree = 0;
  // A frame whose three first fields give the next way down.
  FrameId other_way = 0;
  uint32_t position = 0;
  // Of the best way down to the bottom.
  int32_t precedence = 0;
  TSStateId state = 0;
};

class StackGraph {
 public:
  static constexpr FrameId kBottom = 1;
  static constexpr uint32_t kAllTrees = UINT32_MAX;

  // One way from a frame down to `base`.
  struct Path {
    FrameId base = 0;
    uint32_t last_step = 0;
    // Of the trees passed, without extras.
    uint32_t length = 0;
  };

  explicit StackGraph(const Forest& forest);

  const Frame& operator[](FrameId id) const { return frames_[id]; }
  // Counts frames made and steps walked, but for a lone reading's.
  size_t work() const { return frames_.size() + steps_walked_; }
  // Readings met in a way that is too deep to join. The graph is then of no use.
  bool is_broken() const { return is_broken_; }

  FrameId Push(FrameId below, TreeId tree, TSStateId state) {
    return frames_.Add({.below = below,
                        .tree = tree,
                        .position = forest_[tree].end,
                        .precedence = frames_[below].precedence + forest_[tree].precedence,
                        .state = state});
  }

  // If there is only one way down past `count` trees that are no extras, lists all trees on it and
  // returns the frame reached. Else 0.
  FrameId WalkOnlyPath(FrameId from, uint32_t count, Pile<TreeId>& trees) const {
    trees.Cut(0);
    while (count > 0) {
      const Frame& frame = frames_[from];
      if (frame.other_way != 0 || frame.below == 0) return 0;
      trees.Add(frame.tree);
      count -= !forest_[frame.tree].is_extra;
      from = frame.below;
    }
    return from;
  }

  // All such ways, or with kAllTrees those to the bottom. Ways to one base are adjacent. They are
  // valid until the next call.
  std::span<const Path> FindPaths(FrameId from, uint32_t count);
  void ListTrees(const Path& path, Pile<TreeId>& trees) const;

  // Gives `kept` the ways down of `joined`, which has the same state and position.
  void Join(FrameId kept, FrameId joined, int depth = 0);

  // While one reading is alone its newest frames are a plain stack, and can be used again.
  // KeepAll exempts those that exist now, and must be called after any time with several readings.
  void KeepAll() { kept_ = frames_.size(); }
  void DropAbove(FrameId base) { frames_.Cut(std::max(kept_, base + 1)); }

 private:
  struct Step {
    TreeId tree = 0;
    uint32_t previous = 0;
  };

  void AddWay(FrameId id, FrameId below, TreeId tree, int depth);
  bool AreAlike(const Frame& way, FrameId below, TreeId tree) const;
  Path Follow(const Path& path, FrameId way);
  void AddFound(const Path& path);

  const Forest& forest_;
  Pile<Frame> frames_;
  FrameId kept_ = 0;
  bool is_broken_ = false;
  size_t steps_walked_ = 0;
  std::vector<Step> steps_;
  std::vector<Path> walking_;
  std::vector<Path> found_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_PARSER_STACK_GRAPH_H_
