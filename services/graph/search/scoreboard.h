// The scores of a snapshot's symbols for one query, before centrality. Only files that are asked
// for are scored, and those whose ceilings (see bm25.h) say that they may be among the best.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_SCOREBOARD_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_SCOREBOARD_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <vector>

#include "services/graph/search/bm25.h"
#include "services/graph/search/combiner.h"

namespace codelore::graph {

// Not thread-safe.
class Scoreboard {
 public:
  struct Entry {
    File file;
    WordScores scores;
    float best = 0;  // Of its symbols' scores.
  };

  // `snapshot` and `weights` must outlive it.
  Scoreboard(const Snapshot& snapshot, std::vector<Concept> concepts, const Weights& weights);

  // Both take a share of the best score by words, and must come before Close.
  void AddToSymbol(Node node, float share);
  void AddToFile(File file, float share);
  void Close(const Query& query, bool is_name);

  // The rest must come after Close. Entries stay valid.
  //
  // The file that has this rank by its best score, from 0. Null if that score is below `floor`.
  const Entry* At(size_t rank, float floor);
  // `file` must be visible.
  const Entry& EntryOf(File file);

 private:
  // A file that is not scored yet.
  struct Prospect {
    float at_most;
    uint32_t layer;
    uint32_t file;
  };

  Entry& Score(size_t layer, uint32_t file);
  Entry& Score(File file);
  void FindUnit();
  // Makes prospects of the next files, by the sums of their ceilings.
  void AddProspects();
  void Enqueue(Entry& entry);

  const Snapshot& snapshot_;
  const std::vector<Concept> concepts_;
  const Weights& weights_;
  std::vector<LayerScorer> scorers_;
  std::deque<Entry> entries_;
  std::vector<std::vector<uint32_t>> entry_numbers_;  // For each layer and file, or kNoRow.
  float unit_ = 0;
  std::optional<Combiner> combiner_;

  // Files whose ceilings add up to less than this are not prospects yet.
  float least_sum_ = std::numeric_limits<float>::infinity();
  // A file goes from the first of these to the last.
  std::vector<Prospect> prospects_;    // The best last.
  std::vector<const Entry*> waiting_;  // A heap, with the best on top.
  std::vector<const Entry*> ranked_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_SCOREBOARD_H_
