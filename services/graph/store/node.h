// Handles on the files, nodes and edges of a snapshot. They are two words each, are passed by
// value, and like the strings they return stay valid as long as their Snapshot. code.proto says
// what each property means.
#ifndef CODELORE_SERVICES_GRAPH_STORE_NODE_H_
#define CODELORE_SERVICES_GRAPH_STORE_NODE_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/v1/code.pb.h"
#include "services/graph/store/segment.h"

namespace codelore::graph {

class Node;

class File {
 public:
  File(const Segment* segment, uint32_t index) : segment_(segment), index_(index) {}

  std::string_view path() const { return segment_->String(row().path); }
  std::string_view blob_id() const { return segment_->String(row().blob_id); }
  std::string_view language() const { return segment_->String(row().language); }
  std::string_view skip_reason() const { return segment_->String(row().skip_reason); }
  std::vector<std::string_view> warnings() const;
  uint32_t loc() const { return row().loc; }
  uint64_t size() const { return row().size; }
  // A skipped file has no text and no nodes.
  bool skipped() const { return row().first_node == row().end_node; }

  // The file's own node. The file must not be skipped.
  Node node() const;
  // Its own node, then its symbols in the order of the text.
  std::vector<Node> nodes() const;
  // The innermost symbol whose lines include `line`, or else the file's own node.
  Node NodeAt(uint32_t line) const;

  const Segment& segment() const { return *segment_; }
  uint32_t index() const { return index_; }
  const FileRow& row() const { return segment_->files[index_]; }

 private:
  const Segment* segment_;
  uint32_t index_;
};

// A file, symbol or package. Nodes are equal if their ids are, and may be keys of Abseil's tables.
class Node {
 public:
  Node(const Segment* segment, uint32_t index) : segment_(segment), index_(index) {}

  NodeId id() const { return segment_->ids[row().slot]; }
  // 0 for a file or package.
  NodeId parent_id() const { return row().parent == kNoRow ? 0 : segment_->ids[row().parent]; }
  v1::NodeKind kind() const { return static_cast<v1::NodeKind>(row().kind); }
  std::string_view name() const { return segment_->String(row().name); }
  std::string_view qualified_name() const { return segment_->String(row().qualified_name); }
  std::string_view signature() const { return segment_->String(row().signature); }
  std::string_view docstring() const { return segment_->String(row().docstring); }
  std::string_view return_type() const { return segment_->String(row().return_type); }
  std::vector<std::string_view> params() const;
  std::vector<std::string_view> decorators() const;
  uint32_t start_line() const { return row().start_line; }
  uint32_t end_line() const { return row().end_line; }
  uint32_t complexity() const { return row().complexity; }
  uint32_t external_calls() const { return row().external_calls; }
  uint64_t content_hash() const { return row().content_hash; }
  bool is_exported() const { return (row().flags & NodeRow::kExported) != 0; }
  bool is_async() const { return (row().flags & NodeRow::kAsync) != 0; }
  bool is_abstract() const { return (row().flags & NodeRow::kAbstract) != 0; }
  bool is_test() const { return (row().flags & NodeRow::kTest) != 0; }
  bool is_member() const { return (row().flags & NodeRow::kMember) != 0; }

  bool is_package() const { return row().file == kNoRow; }
  // The node must not be a package.
  File file() const { return {segment_, row().file}; }
  // Both are empty for a package.
  std::string_view path() const { return is_package() ? "" : file().path(); }
  std::string_view language() const { return is_package() ? "" : file().language(); }

  v1::Symbol ToSymbol() const;

  const Segment& segment() const { return *segment_; }
  uint32_t index() const { return index_; }
  const NodeRow& row() const { return segment_->nodes[index_]; }

  friend bool operator==(Node left, Node right) { return left.id() == right.id(); }
  template <typename State>
  friend State AbslHashValue(State state, Node node) {
    return State::combine(std::move(state), node.id());
  }

 private:
  const Segment* segment_;
  uint32_t index_;
};

inline Node File::node() const { return {segment_, row().first_node}; }

// Orders by path, then by place in the file; packages come last, by name. Unlike the order of
// segments and indexes, this does not depend on how a snapshot is layered.
bool InSourceOrder(Node left, Node right);

// An edge lies in the file of `from`. A CONTAINS edge has the first line of `to`, and no column.
struct Edge {
  enum class Origin : uint8_t {
    kLinked,    // The linker made it.
    kDispatch,  // A possible call to an override of what the linker found.
    kGuess,     // A possible call to one of the few methods with the name of an unresolved call.
  };

  Node from;
  Node to;
  v1::EdgeKind kind;
  v1::Certainty certainty;
  uint32_t line;
  uint32_t column;
  Origin origin;
};

// A call for which the linker found no target.
struct UnresolvedSite {
  Node from;
  std::string_view name;
  uint32_t line;
  uint32_t column;
  // Edges of Origin::kGuess start here, so the call counts as possible and not as unresolved.
  bool guessed;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_NODE_H_
