// Finds symbols and files by how their names are spelt. Names are compared folded (see FoldName),
// a file's name lacks its ending, and results come in no particular order.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_NAMES_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_NAMES_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

struct NameMatch {
  Node node;
  // Above 0, and below 1, which would be the same name.
  float likeness;
};

std::vector<Node> NodesFoldingTo(const Snapshot& snapshot, std::string_view name);

// Longer names that have `part` in them. One that starts with it is more alike.
std::vector<NameMatch> NamesContaining(const Snapshot& snapshot, std::string_view part);

// Names that `short_form` abbreviates word by word: "HRR" or "httpRespRed" for
// "HttpResponseRedirect".
std::vector<NameMatch> NamesAbbreviatedBy(const Snapshot& snapshot, std::string_view short_form);

// Names within a few typing errors of `misspelt`.
std::vector<NameMatch> NamesSpeltLike(const Snapshot& snapshot, std::string_view misspelt);

// `path` without "./" in front or "/" behind, and with "/" for "\". The root is "".
std::string CleanPath(std::string_view path);

// The files whose paths start with `prefix`, by path.
std::span<const File> FilesUnder(const Snapshot& snapshot, std::string_view prefix);

// A caller's path prefix, cleaned. NOT_FOUND if no path starts with it, since an empty answer would
// hide the mistake.
absl::StatusOr<std::string> CleanScope(const Snapshot& snapshot, std::string_view scope);

// The file with this path. Failing that, those whose paths end in it; failing that, the one whose
// path is its longest end, as when it comes from a stack trace. Sorted by path.
std::vector<File> FilesMeantBy(const Snapshot& snapshot, std::string_view path);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_NAMES_H_
