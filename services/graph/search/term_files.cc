#include "services/graph/search/term_files.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "lib/memory/derived.h"
#include "services/graph/search/evidence.h"

namespace codelore::graph {
namespace {

// Fewer postings are grouped in microseconds.
constexpr size_t kManyPostings = 256;

constexpr uint32_t kFilesPerEntry = 32;
// More words than a name has.
constexpr uint32_t kNoName = 256;

// Of one segment.
class CommonTerms : public memory::Derived {
 public:
  using Key = std::pair<Term, const Weights*>;

  std::shared_ptr<const TermFiles> Find(const Key& key) {
    const absl::MutexLock lock(mutex_);
    const auto found = terms_.find(key);
    return found == terms_.end() ? nullptr : found->second;
  }

  void Keep(const Key& key, std::shared_ptr<const TermFiles> files, size_t bytes) {
    const absl::MutexLock lock(mutex_);
    if (!terms_.contains(key) && Reserve(bytes)) terms_[key] = std::move(files);
  }

 private:
  absl::Mutex mutex_;
  absl::flat_hash_map<Key, std::shared_ptr<const TermFiles>> terms_ ABSL_GUARDED_BY(mutex_);
};

// FieldEvidence of a symbol that is no file, for each set of fields.
std::array<float, 16> EvidenceOfFields(const Weights& weights) {
  std::array<float, 16> table{};
  for (size_t fields = 0; fields < table.size(); ++fields) {
    Evidence found;
    found.Add({.fields = static_cast<uint8_t>(fields)}, 1);
    table[fields] = FieldEvidence(found, /*is_file=*/false, weights);
  }
  return table;
}

}  // namespace

std::shared_ptr<const TermFiles> TermFiles::Of(const Layer& layer, Term term,
                                               const Weights& weights) {
  const TermIndex& index = *layer.segment->terms;
  const auto common = index.symbol_count() < kManyPostings
                          ? nullptr
                          : memory::Derived::Of<CommonTerms>(layer.segment);
  if (auto kept = common ? common->Find({term, &weights}) : nullptr) return kept;
  const std::vector<TermIndex::Posting> postings = index.Postings(term);
  auto files = std::make_shared<TermFiles>(index, postings, weights);
  if (postings.size() >= kManyPostings) common->Keep({term, &weights}, files, files->MemoryBytes());
  return files;
}

TermFiles::TermFiles(const TermIndex& index, std::span<const TermIndex::Posting> postings,
                     const Weights& weights)
    : postings_(postings.size()) {
  if (postings.empty()) return;
  // These reads miss the cache. In a loop without branches, many of them wait at once.
  std::vector<uint32_t> files(postings.size());
  std::vector<SymbolTraits> traits(postings.size());
  size_t group_count = 0;
  for (size_t i = 0; i < postings.size(); ++i) {
    files[i] = index.file_of(postings[i].symbol);
    traits[i] = index.traits(postings[i].symbol);
  }
  starts_.resize(postings.size() + 1);
  for (size_t i = 1; i < postings.size(); ++i) {
    starts_[group_count + 1] = i;
    group_count += files[i] != files[i - 1] ? 1 : 0;
  }
  starts_[++group_count] = postings.size();
  starts_.resize(group_count + 1);
  starts_.shrink_to_fit();

  const Weights own_weights = weights;  // No store can change a copy, so it stays in registers.
  const std::array<float, 16> in_fields = EvidenceOfFields(weights);
  groups_.resize(group_count);
  directory_.resize(index.file_count() / kFilesPerEntry + 1);
  for (size_t number = group_count; number-- > 0;) {
    const uint32_t begin = starts_[number];
    const uint32_t end = starts_[number + 1];
    const uint32_t file = files[begin];
    const uint32_t own_node = index.first_symbol(file);
    const Uses own_uses = postings[begin].symbol == own_node ? postings[begin].uses : Uses();
    Evidence in_own_node;
    if (own_uses.fields != 0) in_own_node.Add(own_uses, 1);
    float most_in_fields = FieldEvidence(in_own_node, /*is_file=*/true, own_weights);
    float most_in_body = 0;
    float in_text = 0;
    uint32_t name_words = kNoName;
    for (uint32_t i = begin; i < end; ++i) {
      const auto [symbol, uses] = postings[i];
      postings_[i] = {symbol - own_node, uses};
      const uint32_t in_name = uses.fields & kInName;
      const Evidence found = {.name = static_cast<float>(in_name),
                              .count = static_cast<float>(uses.count)};
      most_in_fields = std::max(most_in_fields, in_fields[symbol == own_node ? 0 : uses.fields]);
      most_in_body = std::max(most_in_body, BodyEvidence(found, traits[i].length, own_weights));
      in_text += TextEvidence(found);
      name_words = std::min(name_words, traits[i].name_words + (1 - in_name) * kNoName);
    }
    groups_[number] = {
        .file = file,
        .most_in_fields = most_in_fields,
        .most_in_body = most_in_body,
        .in_text = in_text,
        .in_file = FileEvidence(in_text, in_own_node, index.file_length(file), own_weights),
        .symbols = static_cast<uint16_t>(std::min<uint32_t>(end - begin, UINT16_MAX)),
        .name_words = static_cast<uint8_t>(std::max(name_words, 1U) % kNoName),
        .in_own_node = own_uses};
    Directory& entry = directory_[file / kFilesPerEntry];
    entry.files |= 1U << file % kFilesPerEntry;
    entry.first_group = number;
  }
}

std::span<const TermFiles::Posting> TermFiles::PostingsIn(uint32_t file) const {
  if (groups_.empty()) return {};
  const Directory& entry = directory_[file / kFilesPerEntry];
  const uint32_t bit = 1U << file % kFilesPerEntry;
  if ((entry.files & bit) == 0) return {};
  const uint32_t group = entry.first_group + std::popcount(entry.files & (bit - 1));
  return std::span(postings_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
}

size_t TermFiles::MemoryBytes() const {
  return sizeof(*this) + std::span(groups_).size_bytes() + std::span(directory_).size_bytes() +
         std::span(starts_).size_bytes() + std::span(postings_).size_bytes();
}

}  // namespace codelore::graph
