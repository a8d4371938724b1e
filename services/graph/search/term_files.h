// A term's postings in one segment, grouped by file. What a group says of itself bounds the scores
// in its file, so most files are ruled out without a look at their symbols.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_TERM_FILES_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_TERM_FILES_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "services/graph/search/term_index.h"
#include "services/graph/search/weights.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// Immutable. It covers hidden files too.
class TermFiles {
 public:
  struct Posting {
    uint32_t symbol : 24;  // Counted from the file's own node, which is 0.
    Uses uses;
  };

  struct Group {
    uint32_t file;
    // Its postings.
    uint32_t begin;
    uint32_t end;
    // The greatest FieldEvidence and BodyEvidence of a symbol.
    float most_in_fields = 0;
    float most_in_body = 0;
    // The sum of the symbols' TextEvidence.
    float in_text = 0;
    // Of the shortest name that has the term; 0 if none has.
    uint8_t name_words = 0;
    Uses in_own_node;
  };

  // Those of a common term are kept for the next question, if the memory budget allows.
  static std::shared_ptr<const TermFiles> Of(const Layer& layer, Term term, const Weights& weights);

  // `postings` are in rising order.
  TermFiles(const TermIndex& index, std::span<const TermIndex::Posting> postings,
            const Weights& weights);

  // By file.
  std::span<const Group> groups() const { return groups_; }
  std::span<const Posting> PostingsOf(const Group& group) const {
    return std::span(postings_).subspan(group.begin, group.end - group.begin);
  }

 private:
  std::vector<Group> groups_;
  std::vector<Posting> postings_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_TERM_FILES_H_
