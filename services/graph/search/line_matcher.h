// Finds the lines of a text that match a literal, a regular expression or a fuzzy pattern. All
// three take time linear in the text.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_LINE_MATCHER_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_LINE_MATCHER_H_

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/v1/graph.pb.h"
#include "services/graph/search/trigram_blocks.h"

namespace codelore::graph {

struct LineMatch {
  std::string_view line;  // Without its ending.
  int edits = 0;          // 0 unless the pattern is fuzzy.
};

// Thread-safe.
class LineMatcher {
 public:
  // INVALID_ARGUMENT for a pattern that is empty, malformed, too long or has a line break.
  static absl::StatusOr<std::unique_ptr<LineMatcher>> Create(const v1::SearchTextRequest& request);

  virtual ~LineMatcher() = default;

  // No line without them matches.
  virtual const Needles& needles() const = 0;
  // Appends the matching lines of `text`, in order.
  virtual void Match(std::string_view text, std::vector<LineMatch>& matches) const = 0;
  // Where the match starts in a line that has one, in bytes from 0.
  virtual size_t Column(std::string_view line) const = 0;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_LINE_MATCHER_H_
