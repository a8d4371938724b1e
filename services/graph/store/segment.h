// The graph of a set of files, frozen into flat arrays. Snapshots are stacks of segments and share
// them. Queries read a segment through Snapshot, Node and File, and need only its term index.
#ifndef CODELORE_SERVICES_GRAPH_STORE_SEGMENT_H_
#define CODELORE_SERVICES_GRAPH_STORE_SEGMENT_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/graph/store/buckets.h"

namespace codelore::graph {

class TermIndex;

// Symbol.id or PackageMention.id.
using NodeId = uint64_t;
// A string in the segment's pool. Equal strings have equal numbers, and 0 is the empty one.
using StringNumber = uint32_t;
// An index into Segment::ids, which has every id that the segment declares or points at.
using Slot = uint32_t;

inline constexpr uint32_t kNoRow = UINT32_MAX;
// Ends each item of a list that is kept as one string. UTF-8 never has this byte.
inline constexpr char kItemEnd = '\xff';

struct FileRow {
  uint64_t size;
  StringNumber path, blob_id, language, skip_reason, warnings;
  // The key of the stored FileGraph that these rows were made from.
  StringNumber record;
  uint32_t loc;
  // Its nodes are [first_node, end_node), and its overrides likewise.
  uint32_t first_node, end_node, first_override, end_override;
  // Its place in Segment::files_by_path.
  uint32_t path_rank;
};

struct NodeRow {
  // The bits of `flags`.
  static constexpr uint32_t kExported = 1, kAsync = 2, kAbstract = 4, kTest = 8, kMember = 16;

  uint64_t content_hash;
  Slot slot, parent;
  // kNoRow for a package.
  uint32_t file;
  StringNumber name, qualified_name, signature, docstring, params, return_type, decorators;
  uint32_t start_line, end_line, complexity, external_calls;
  uint32_t kind, flags;
};

struct LinkRow {
  uint32_t from;
  Slot to, receiver_type;
  uint32_t line;
  uint32_t column : 26, kind : 4, certainty : 2;
};

struct OverrideRow {
  uint32_t file;
  Slot type, method, base;
};

struct UnresolvedRow {
  uint32_t from;
  StringNumber name;
  uint32_t line;
  uint32_t column : 31, may_guess : 1;
};

struct MentionRow {
  uint32_t file;
  // The package's node.
  uint32_t node;
  StringNumber ecosystem, declared_version, locked_version;
};

// Immutable once SegmentBuilder has made it, so any thread may read it.
struct Segment {
  std::string_view String(StringNumber number) const {
    return {characters.data() + string_starts[number],
            string_starts[number + 1] - string_starts[number]};
  }
  // These two return kNoRow if the segment has no such thing.
  Slot FindSlot(NodeId id) const;
  uint32_t FindFile(std::string_view path) const;

  std::span<const LinkRow> LinksFrom(uint32_t node) const {
    return {links.data() + link_starts[node], links.data() + link_starts[node + 1]};
  }
  std::span<const UnresolvedRow> UnresolvedFrom(uint32_t node) const;

  size_t MemoryBytes() const;

  // The segment as SectionCount() byte strings, and back. They are valid only for the same
  // LayoutVersion(), which covers the machine's byte order too. The term index checks its own.
  static size_t SectionCount();
  static uint64_t LayoutVersion();
  std::string_view Section(size_t section) const;
  // Calls `read` once for each section, from several threads.
  static absl::StatusOr<std::shared_ptr<const Segment>> Load(
      absl::FunctionRef<absl::StatusOr<std::string>(size_t section)> read);

  std::vector<char> characters;
  std::vector<uint32_t> string_starts;

  std::vector<NodeId> ids;
  Buckets slots_by_id;
  // The node that a slot names, or kNoRow if it is declared in another segment.
  std::vector<uint32_t> node_of_slot;

  std::vector<FileRow> files;
  std::vector<uint32_t> files_by_path;

  // The nodes of each file in FileGraph order, then from `first_package` on the packages.
  std::vector<NodeRow> nodes;
  uint32_t first_package = 0;
  Buckets nodes_by_name, nodes_by_parent;

  // Ordered by `from`.
  std::vector<LinkRow> links;
  std::vector<uint32_t> link_starts;
  Buckets links_by_target;

  std::vector<OverrideRow> overrides;
  Buckets overrides_by_base, overrides_by_method;

  // Ordered by `from`.
  std::vector<UnresolvedRow> unresolved;
  Buckets unresolved_by_name;

  std::vector<MentionRow> mentions;
  Buckets mentions_by_package;

  std::shared_ptr<const TermIndex> terms;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_SEGMENT_H_
