// Finds the words of a query in a snapshot's term indexes.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_CONCEPTS_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_CONCEPTS_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "services/graph/search/query.h"
#include "services/graph/search/term_files.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// A word of the query, with the variants that may stand for it.
struct Concept {
  struct Form {
    Term term;
    float weight;
    std::vector<std::shared_ptr<const TermFiles>> files;  // For each layer.
  };

  std::vector<Form> forms;
  // The word's weight in the query; and that times its rarity, for scoring symbols and files.
  float stress = 0;
  float weight = 0;
  float weight_among_files = 0;
  bool is_joined = false;
};

struct Concepts {
  // The weightiest first. A long query keeps only its most telling words.
  std::vector<Concept> found;
  // A short query's words that the snapshot lacks, each with the word used instead, or "".
  std::map<std::string, std::string> corrections;
};

Concepts FindConcepts(const Snapshot& snapshot, const Query& query);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_CONCEPTS_H_
