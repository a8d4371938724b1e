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
    // The greatest FieldEvidence and BodyEvidence of a symbol.
    float most_in_fields;
    float most_in_body;
    // The sum of the symbols' TextEvidence, and that as FileEvidence.
    float in_text;
    float in_file;
    uint16_t symbols;  // At most this type's limit.
    // Of the shortest name that has the term; 0 if none has.
    uint8_t name_words;
    Uses in_own_node;
  };

  // Those of a common term are kept for the next question, if the memory budget allows.
  static std::shared_ptr<const TermFiles> Of(const Layer& layer, Term term, const Weights& weights);

  // `postings` are in rising order.
  TermFiles(const TermIndex& index, std::span<const TermIndex::Posting> postings,
            const Weights& weights);

  // By file.
  std::span<const Group> groups() const { return groups_; }
  size_t posting_count() const { return postings_.size(); }
  // Empty if the file lacks the term.
  std::span<const Posting> PostingsIn(uint32_t file) const;

 private:
  // Of 32 files in a row: a bit for each that has a group, and the number of the first group.
  struct Directory {
    uint32_t files = 0;
    uint32_t first_group = 0;
  };

  size_t MemoryBytes() const;

  std::vector<Group> groups_;
  std::vector<Directory> directory_;
  std::vector<uint32_t> starts_;  // Of each group's postings, and then the end of the last.
  std::vector<Posting> postings_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_TERM_FILES_H_
