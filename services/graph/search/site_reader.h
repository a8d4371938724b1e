// Reads single lines from a snapshot's files.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_SITE_READER_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_SITE_READER_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "lib/text/lines.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// It keeps its place, so it is quickest when asked for one file after another in rising lines.
class SiteReader {
 public:
  explicit SiteReader(const Snapshot& snapshot) : snapshot_(snapshot) {}

  // Valid until the next call. Empty in an imported graph, which has no text.
  absl::StatusOr<std::string_view> Line(File file, uint32_t number);

 private:
  const Snapshot& snapshot_;
  std::string_view path_;
  Snapshot::Text text_;
  LineReader reader_{""};
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_SITE_READER_H_
