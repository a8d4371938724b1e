#include "services/graph/store/segment.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "lib/hash/hash.h"
#include "lib/parallel/parallel_for.h"
#include "lib/status/macros.h"
#include "services/graph/search/term_index.h"

namespace codelore::graph {
namespace {

// Raise it when the meaning of any row changes. Sizes are covered without that.
constexpr uint64_t kLayoutRevision = 1;

// The term index is the first section, since it takes longest. The arrays follow in this order.
constexpr size_t kTermSection = 0;

template <typename AnySegment, typename Visit>
void ForEachArray(AnySegment& segment, Visit visit) {
  size_t section = kTermSection;
  const auto arrays = [&](auto&... array) { (visit(++section, array), ...); };
  const auto indexes = [&](auto&... buckets) { (arrays(buckets.starts, buckets.rows), ...); };
  arrays(segment.characters, segment.links, segment.nodes, segment.string_starts, segment.ids,
         segment.node_of_slot, segment.files, segment.files_by_path, segment.link_starts,
         segment.overrides, segment.unresolved, segment.mentions);
  indexes(segment.slots_by_id, segment.nodes_by_name, segment.nodes_by_parent,
          segment.links_by_target, segment.overrides_by_base, segment.overrides_by_method,
          segment.unresolved_by_name, segment.mentions_by_package);
}

template <typename Row>
std::string_view BytesOf(const std::vector<Row>& rows) {
  static_assert(std::has_unique_object_representations_v<Row>, "a row must have no padding");
  return {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Row)};
}

template <typename Row>
absl::Status Fill(std::vector<Row>& rows, std::string_view bytes) {
  if (bytes.size() % sizeof(Row) != 0) return absl::DataLossError("a stored segment is damaged");
  rows.resize(bytes.size() / sizeof(Row));
  if (!bytes.empty()) std::memcpy(rows.data(), bytes.data(), bytes.size());
  return absl::OkStatus();
}

absl::Status LoadSection(Segment& segment, size_t wanted, std::string bytes) {
  if (wanted == kTermSection) {
    ASSIGN_OR_RETURN(TermIndex terms, TermIndex::FromBytes(std::move(bytes)));
    segment.terms = std::make_shared<const TermIndex>(std::move(terms));
    return absl::OkStatus();
  }
  absl::Status status;
  ForEachArray(segment, [&](size_t section, auto& rows) {
    if (section == wanted) status = Fill(rows, bytes);
  });
  return status;
}

}  // namespace

Slot Segment::FindSlot(NodeId id) const {
  for (const Slot slot : slots_by_id.Candidates(id)) {
    if (ids[slot] == id) return slot;
  }
  return kNoRow;
}

uint32_t Segment::FindFile(std::string_view path) const {
  const auto path_of = [this](uint32_t file) { return String(files[file].path); };
  const auto found = std::ranges::lower_bound(files_by_path, path, {}, path_of);
  return found != files_by_path.end() && path_of(*found) == path ? *found : kNoRow;
}

std::span<const UnresolvedRow> Segment::UnresolvedFrom(uint32_t node) const {
  return std::ranges::equal_range(unresolved, node, {}, &UnresolvedRow::from);
}

size_t Segment::MemoryBytes() const {
  size_t bytes = sizeof(Segment) + terms->bytes().size();
  ForEachArray(*this, [&](size_t, const auto& rows) { bytes += BytesOf(rows).size(); });
  return bytes;
}

size_t Segment::SectionCount() {
  const Segment empty;
  size_t last = kTermSection;
  ForEachArray(empty, [&](size_t section, const auto&) { last = section; });
  return last + 1;
}

uint64_t Segment::LayoutVersion() {
  const Segment empty;
  uint64_t version = MixHashes(kLayoutRevision, std::endian::native == std::endian::little);
  ForEachArray(empty,
               [&](size_t, const auto& rows) { version = MixHashes(version, sizeof(rows[0])); });
  return version;
}

std::string_view Segment::Section(size_t section) const {
  std::string_view bytes = terms->bytes();
  ForEachArray(*this, [&](size_t number, const auto& rows) {
    if (number == section) bytes = BytesOf(rows);
  });
  return bytes;
}

absl::StatusOr<std::shared_ptr<const Segment>> Segment::Load(
    absl::FunctionRef<absl::StatusOr<std::string>(size_t section)> read) {
  auto segment = std::make_shared<Segment>();
  RETURN_IF_ERROR(ParallelFor(SectionCount(), [&](size_t section) -> absl::Status {
    ASSIGN_OR_RETURN(std::string bytes, read(section));
    return LoadSection(*segment, section, std::move(bytes));
  }));
  segment->first_package = segment->files.empty() ? 0 : segment->files.back().end_node;
  return segment;
}

}  // namespace codelore::graph
