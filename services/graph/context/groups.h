// Collects the rows of an answer as cheap handles, and describes only those inside a window.
#ifndef CODELORE_SERVICES_GRAPH_CONTEXT_GROUPS_H_
#define CODELORE_SERVICES_GRAPH_CONTEXT_GROUPS_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/v1/graph.pb.h"
#include "services/graph/context/walk.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// With more namesakes than this, the caller must choose.
inline constexpr size_t kMaxSubjects = 5;

// A v1::Relation to be.
struct Row {
  static Row Of(const Hop& hop);

  Node node;
  Node site;  // The node in whose file `line` is.
  uint32_t line = 0;
  uint32_t column = 0;
  v1::EdgeKind kind = v1::EDGE_KIND_UNSPECIFIED;
  uint32_t depth = 1;
  bool possible = false;
  std::optional<Node> via;
  uint32_t more = 0;
  // If set, the row is about a call to this name, and not about `node`.
  std::string_view unresolved_name;
};

struct RowGroup {
  v1::GroupKind kind;
  std::vector<Row> rows;
  bool truncated = false;
};

struct SubjectRows {
  std::optional<v1::Node> node;
  std::vector<RowGroup> groups;
  uint32_t external_calls = 0;
};

// Nearest first, then source before tests, then by the path and line of the site.
void SortRows(std::vector<Row>& rows);

// Puts the resolved rows in one group and the possible ones in another, each sorted.
void AddByCertainty(std::vector<Row> rows, v1::GroupKind resolved, v1::GroupKind possible,
                    bool truncated, SubjectRows& subject);

// One row for each call of `callee`'s name that has no target, resolved or possible.
std::vector<Row> UnresolvedCallsOf(const Snapshot& snapshot, Node callee);

// Without the line's text.
v1::Relation ToRelation(const Row& row);

// Fills `out`, and returns the number of rows inside the window or not.
absl::StatusOr<size_t> WriteSubjects(const Snapshot& snapshot,
                                     const std::vector<SubjectRows>& subjects,
                                     const v1::Window& window,
                                     google::protobuf::RepeatedPtrField<v1::Subject>& out);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_CONTEXT_GROUPS_H_
