// Finds the lines of a snapshot that match a pattern.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_MATCHING_LINES_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_MATCHING_LINES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "lib/rpc/call_scope.h"
#include "services/graph/search/line_matcher.h"
#include "services/graph/search/text_index.h"

namespace codelore::graph {

struct MatchingLine {
  File file;
  // As in Passage.
  const std::string* text;
  // Where the line lies in the text.
  uint32_t start;
  uint32_t size;
  int edits;
  // Where the match starts in the line, if that is known.
  std::optional<uint32_t> column;
};

struct LineSearch {
  const Snapshot& snapshot;
  const LineMatcher& matcher;
  // Called from several threads.
  absl::FunctionRef<bool(File)> wanted;
  // As in SearchTextRequest.
  bool in_comments;
  bool in_strings;
  size_t limit;
  const rpc::CallScope& call;
};

// The first `limit` lines of one layer, by the file's role, path and line. `index` is the layer's.
absl::StatusOr<std::vector<MatchingLine>> FindLines(const LineSearch& search, const Layer& layer,
                                                    TextIndex& index);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_MATCHING_LINES_H_
