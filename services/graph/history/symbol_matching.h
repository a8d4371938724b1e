// Decides which files and symbols of one snapshot became which of another.
//
// Rules apply from the surest on, each to what earlier ones left over:
//   1. Files: the same path; the same bytes; or mostly the same text.
//   2. The same qualified name in matched files.
//   3. The same name and text: a move.
//   4. The same text under another name: a rename.
//   5. Mostly the same text, under the same name or within the same parent.
// After each rule, members with equal names follow their matched parents. Where a rule fits several
// candidates equally it matches none of them: "removed" and "added" mislead less than a wrong
// guess.
#ifndef CODELORE_SERVICES_GRAPH_HISTORY_SYMBOL_MATCHING_H_
#define CODELORE_SERVICES_GRAPH_HISTORY_SYMBOL_MATCHING_H_

#include <span>
#include <string>
#include <vector>

#include "proto/v1/code.pb.h"

namespace codelore::graph {

struct SourceFile {
  v1::FileGraph graph;
  // Empty if there is none. Then only exact rules apply.
  std::string text;
};

// Both are null for nothing.
struct Declaration {
  explicit operator bool() const { return symbol != nullptr; }

  const SourceFile* file = nullptr;
  const v1::Symbol* symbol = nullptr;
};

struct Match {
  Declaration before;
  Declaration after;
};

// Lists each node of both sides once: those of `before` in order, then those that were added. The
// result points into the arguments.
std::vector<Match> MatchSymbols(std::span<const SourceFile> before,
                                std::span<const SourceFile> after);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_HISTORY_SYMBOL_MATCHING_H_
