#include "services/graph/store/segment_builder.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/hash/hash.h"
#include "services/graph/search/term_index.h"

namespace codelore::graph {
namespace {

// The widest column that a LinkRow holds.
constexpr uint32_t kMaxColumn = (1U << 26) - 1;
// A message has at most 2 GiB, so one more file cannot overflow the offsets.
constexpr size_t kMaxCharacters = size_t{1} << 31;
// Below this many files, a thread for the term index costs more than it saves.
constexpr size_t kFilesWorthAThread = 64;

std::string_view FaultOf(const v1::FileGraph& file) {
  if (file.path().empty()) return "it has no path";
  if (file.skip_reason().empty() == file.symbols().empty()) {
    return "it must have either a node or a reason why it is skipped";
  }
  const uint32_t symbols = file.symbols_size();
  for (uint32_t i = 0; i < symbols; ++i) {
    const v1::Symbol& symbol = file.symbols(i);
    if (symbol.id() == 0) return "a symbol has no id";
    if (!v1::NodeKind_IsValid(symbol.kind())) return "a symbol is of an unknown kind";
    if ((symbol.kind() == v1::NODE_KIND_FILE) != (i == 0)) {
      return "its first node, and no other, must be the file";
    }
  }
  for (const v1::Link& link : file.links()) {
    if (link.from() >= symbols) return "a link starts at no symbol";
    if (!v1::EdgeKind_IsValid(link.kind()) || !v1::Certainty_IsValid(link.certainty())) {
      return "a link is of an unknown kind or certainty";
    }
  }
  for (const v1::UnresolvedCall& call : file.unresolved()) {
    if (call.from() >= symbols) return "an unresolved call starts at no symbol";
  }
  return "";
}

uint32_t FlagsOf(const v1::Symbol& symbol) {
  return (symbol.is_exported() ? NodeRow::kExported : 0) |
         (symbol.is_async() ? NodeRow::kAsync : 0) |
         (symbol.is_abstract() ? NodeRow::kAbstract : 0) | (symbol.is_test() ? NodeRow::kTest : 0) |
         (symbol.is_member() ? NodeRow::kMember : 0);
}

template <typename Row>
Buckets IndexBy(const std::vector<Row>& rows, size_t buckets, uint32_t Row::* key) {
  return Buckets::Build(rows.size(), buckets, [&](uint32_t row) { return rows[row].*key; });
}

template <typename Row>
Buckets IndexByName(const Segment& segment, const std::vector<Row>& rows) {
  return Buckets::Build(rows.size(), rows.size() / 2,
                        [&](uint32_t row) { return Hash64(segment.String(rows[row].name)); });
}

}  // namespace

absl::Status CheckFileGraph(const v1::FileGraph& file) {
  const std::string_view fault = FaultOf(file);
  if (fault.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the graph of \"", file.path(), "\" is malformed: ", fault));
}

SegmentBuilder::SegmentBuilder()
    : segment_(std::make_shared<Segment>()),
      strings_(0, ByText{segment_.get()}, ByText{segment_.get()}) {
  segment_->string_starts = {0, 0};
}

absl::Status SegmentBuilder::Add(const v1::FileGraph& file, std::string_view record,
                                 FileTerms terms) {
  Segment& segment = *segment_;
  if (segment.characters.size() > kMaxCharacters) {
    return absl::ResourceExhaustedError(
        "the snapshot has more than 2 GiB of names, signatures and comments");
  }
  const uint32_t number = segment.files.size();
  FileRow row{.size = file.size(),
              .path = Intern(file.path()),
              .blob_id = Intern(file.blob_id()),
              .language = Intern(file.language()),
              .skip_reason = Intern(file.skip_reason()),
              .warnings = InternList(file.warnings()),
              .record = Intern(record),
              .loc = file.loc()};
  row.first_node = segment.nodes.size();
  for (const v1::Symbol& symbol : file.symbols()) AddNode(symbol, number);
  row.end_node = segment.nodes.size();
  row.first_override = segment.overrides.size();
  for (const v1::Override& entry : file.overrides()) {
    segment.overrides.push_back(
        {number, SlotOf(entry.type()), SlotOf(entry.method()), SlotOf(entry.base())});
  }
  row.end_override = segment.overrides.size();
  segment.files.push_back(row);
  AddUses(file, row.first_node);
  for (const v1::PackageMention& mention : file.packages()) AddMention(mention, number);
  terms_.push_back(std::move(terms));
  return absl::OkStatus();
}

std::shared_ptr<const Segment> SegmentBuilder::Finish() && {
  AddPackageNodes();
  // Swapped, since clearing would keep their memory.
  decltype(strings_)(0, ByText{}, ByText{}).swap(strings_);
  decltype(slots_)().swap(slots_);
  const auto build_terms = [this] {
    segment_->terms = std::make_shared<const TermIndex>(TermIndex::Build(terms_));
    terms_ = std::vector<FileTerms>();
  };
  std::jthread helper;
  if (terms_.size() >= kFilesWorthAThread) {
    helper = std::jthread(build_terms);
  } else {
    build_terms();
  }
  const auto shrink = [](auto&... rows) { (rows.shrink_to_fit(), ...); };
  shrink(segment_->characters, segment_->string_starts, segment_->ids, segment_->node_of_slot,
         segment_->nodes, segment_->links, segment_->overrides, segment_->unresolved);
  SortFiles();
  BuildIndexes();
  return segment_;
}

StringNumber SegmentBuilder::Intern(std::string_view text) {
  if (text.empty()) return 0;
  return *strings_.lazy_emplace(text, [&](const auto& construct) {
    segment_->characters.insert(segment_->characters.end(), text.begin(), text.end());
    segment_->string_starts.push_back(segment_->characters.size());
    construct(segment_->string_starts.size() - 2);
  });
}

StringNumber SegmentBuilder::InternList(
    const google::protobuf::RepeatedPtrField<std::string>& items) {
  std::string list;
  for (const std::string& item : items) list.append(item).push_back(kItemEnd);
  return Intern(list);
}

Slot SegmentBuilder::SlotOf(NodeId id) {
  const auto [entry, added] = slots_.try_emplace(id, segment_->ids.size());
  if (added) {
    segment_->ids.push_back(id);
    segment_->node_of_slot.push_back(kNoRow);
  }
  return entry->second;
}

void SegmentBuilder::AddNode(const v1::Symbol& symbol, uint32_t file) {
  const Slot slot = SlotOf(symbol.id());
  segment_->node_of_slot[slot] = segment_->nodes.size();
  segment_->nodes.push_back({.content_hash = symbol.content_hash(),
                             .slot = slot,
                             .parent = OptionalSlotOf(symbol.parent()),
                             .file = file,
                             .name = Intern(symbol.name()),
                             .qualified_name = Intern(symbol.qualified_name()),
                             .signature = Intern(symbol.signature()),
                             .docstring = Intern(symbol.docstring()),
                             .params = InternList(symbol.params()),
                             .return_type = Intern(symbol.return_type()),
                             .decorators = InternList(symbol.decorators()),
                             .start_line = symbol.start_line(),
                             .end_line = symbol.end_line(),
                             .complexity = symbol.complexity(),
                             .external_calls = symbol.external_calls(),
                             .kind = static_cast<uint32_t>(symbol.kind()),
                             .flags = FlagsOf(symbol)});
}

void SegmentBuilder::AddUses(const v1::FileGraph& file, uint32_t first_node) {
  std::vector<LinkRow>& links = segment_->links;
  for (const v1::Link& link : file.links()) {
    links.push_back({.from = first_node + link.from(),
                     .to = SlotOf(link.to()),
                     .receiver_type = OptionalSlotOf(link.receiver_type()),
                     .line = link.line(),
                     .column = std::min(link.column(), kMaxColumn),
                     .kind = static_cast<uint32_t>(link.kind()),
                     .certainty = static_cast<uint32_t>(link.certainty())});
  }
  std::ranges::stable_sort(links.end() - file.links_size(), links.end(), {}, &LinkRow::from);

  std::vector<UnresolvedRow>& calls = segment_->unresolved;
  for (const v1::UnresolvedCall& call : file.unresolved()) {
    calls.push_back({.from = first_node + call.from(),
                     .name = Intern(call.name()),
                     .line = call.line(),
                     .column = std::min(call.column(), kMaxColumn),
                     .may_guess = call.may_guess()});
  }
  std::ranges::stable_sort(calls.end() - file.unresolved_size(), calls.end(), {},
                           &UnresolvedRow::from);
}

void SegmentBuilder::AddMention(const v1::PackageMention& mention, uint32_t file) {
  const auto [entry, added] = package_numbers_.try_emplace(mention.id(), packages_.size());
  if (added) {
    v1::Symbol& package = packages_.emplace_back();
    package.set_id(mention.id());
    package.set_kind(v1::NODE_KIND_PACKAGE);
    package.set_name(mention.name());
    package.set_qualified_name(mention.name());
  }
  segment_->mentions.push_back({.file = file,
                                .node = entry->second,
                                .ecosystem = Intern(mention.ecosystem()),
                                .declared_version = Intern(mention.declared_version()),
                                .locked_version = Intern(mention.locked_version())});
}

void SegmentBuilder::AddPackageNodes() {
  Segment& segment = *segment_;
  segment.first_package = segment.nodes.size();
  for (const v1::Symbol& package : packages_) AddNode(package, kNoRow);
  for (MentionRow& mention : segment.mentions) mention.node += segment.first_package;
  // The packages' rows are consecutive, so each has a bucket of its own.
  segment.mentions_by_package = IndexBy(segment.mentions, packages_.size(), &MentionRow::node);
}

void SegmentBuilder::SortFiles() {
  Segment& segment = *segment_;
  segment.files_by_path.resize(segment.files.size());
  std::iota(segment.files_by_path.begin(), segment.files_by_path.end(), 0);
  std::ranges::sort(segment.files_by_path, {},
                    [&](uint32_t file) { return segment.String(segment.files[file].path); });
  for (uint32_t rank = 0; rank < segment.files.size(); ++rank) {
    segment.files[segment.files_by_path[rank]].path_rank = rank;
  }
}

void SegmentBuilder::BuildIndexes() {
  Segment& segment = *segment_;
  const size_t slots = segment.ids.size();
  segment.slots_by_id = Buckets::Build(slots, slots, [&](Slot slot) { return segment.ids[slot]; });
  segment.nodes_by_name = IndexByName(segment, segment.nodes);
  segment.unresolved_by_name = IndexByName(segment, segment.unresolved);
  // Nodes with no parent go to one more bucket, which no slot names.
  segment.nodes_by_parent = Buckets::Build(segment.nodes.size(), slots + 1, [&](uint32_t node) {
    return std::min<size_t>(segment.nodes[node].parent, slots);
  });
  segment.links_by_target = IndexBy(segment.links, slots, &LinkRow::to);
  segment.overrides_by_base = IndexBy(segment.overrides, slots, &OverrideRow::base);
  segment.overrides_by_method = IndexBy(segment.overrides, slots, &OverrideRow::method);
  segment.link_starts = IndexBy(segment.links, segment.nodes.size(), &LinkRow::from).starts;
}

}  // namespace codelore::graph
