// Turns FileGraph messages into a Segment.
#ifndef CODELORE_SERVICES_GRAPH_STORE_SEGMENT_BUILDER_H_
#define CODELORE_SERVICES_GRAPH_STORE_SEGMENT_BUILDER_H_

#include <memory>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "proto/v1/code.pb.h"
#include "services/graph/search/file_terms.h"
#include "services/graph/store/segment.h"

namespace codelore::graph {

// INVALID_ARGUMENT unless `file` has the shape that code.proto describes.
absl::Status CheckFileGraph(const v1::FileGraph& file);

// Not thread-safe.
class SegmentBuilder {
 public:
  SegmentBuilder();
  SegmentBuilder(const SegmentBuilder&) = delete;
  SegmentBuilder& operator=(const SegmentBuilder&) = delete;

  // `file` must pass CheckFileGraph and have a new path. `record` is the key it is stored under.
  // RESOURCE_EXHAUSTED once the segment's strings outgrow its 32-bit offsets.
  absl::Status Add(const v1::FileGraph& file, std::string_view record, FileTerms terms);

  std::shared_ptr<const Segment> Finish() &&;

 private:
  // Hashes and compares pooled strings by their text, so that the set of them holds only numbers.
  struct ByText {
    using is_transparent = void;
    std::string_view TextOf(std::string_view text) const { return text; }
    std::string_view TextOf(StringNumber number) const { return segment->String(number); }
    size_t operator()(const auto& key) const { return absl::HashOf(TextOf(key)); }
    bool operator()(const auto& left, const auto& right) const {
      return TextOf(left) == TextOf(right);
    }
    const Segment* segment;
  };

  StringNumber Intern(std::string_view text);
  StringNumber InternList(const google::protobuf::RepeatedPtrField<std::string>& items);
  // kNoRow for the id 0, which stands for none.
  Slot OptionalSlotOf(NodeId id) { return id == 0 ? kNoRow : SlotOf(id); }
  Slot SlotOf(NodeId id);

  void AddNode(const v1::Symbol& symbol, uint32_t file);
  void AddUses(const v1::FileGraph& file, uint32_t first_node);
  void AddMention(const v1::PackageMention& mention, uint32_t file);
  void AddPackageNodes();
  void SortFiles();
  void BuildIndexes();

  const std::shared_ptr<Segment> segment_;
  absl::flat_hash_set<StringNumber, ByText, ByText> strings_;
  absl::flat_hash_map<NodeId, Slot> slots_;
  // Packages become nodes after all symbols. Until then MentionRow::node indexes `packages_`.
  std::vector<v1::Symbol> packages_;
  absl::flat_hash_map<NodeId, uint32_t> package_numbers_;
  std::vector<FileTerms> terms_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_SEGMENT_BUILDER_H_
