#include "services/graph/search/term_files.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "lib/memory/derived.h"
#include "services/graph/search/evidence.h"

namespace codelore::graph {
namespace {

// Fewer postings are grouped in microseconds.
constexpr size_t kManyPostings = 1024;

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
  if (postings.size() >= kManyPostings) {
    files->groups_.shrink_to_fit();
    common->Keep({term, &weights}, files,
                 files->groups().size_bytes() + postings.size() * sizeof(Posting));
  }
  return files;
}

TermFiles::TermFiles(const TermIndex& index, std::span<const TermIndex::Posting> postings,
                     const Weights& weights)
    : postings_(postings.size()) {
  if (postings.empty()) return;
  const std::array<float, 16> in_fields = EvidenceOfFields(weights);
  groups_.reserve(std::min<size_t>(postings.size(), index.file_count()));
  for (uint32_t next = 0; next < postings.size();) {
    Group group = {.file = index.file_of(postings[next].symbol), .begin = next, .end = next};
    const uint32_t own_node = index.first_symbol(group.file);
    const uint32_t end = index.first_symbol(group.file + 1);
    if (postings[next].symbol == own_node) {
      group.in_own_node = postings[next].uses;
      Evidence found;
      found.Add(group.in_own_node, 1);
      group.most_in_fields = FieldEvidence(found, /*is_file=*/true, weights);
    }
    for (; next < postings.size() && postings[next].symbol < end; ++next) {
      const auto [symbol, uses] = postings[next];
      postings_[next] = {symbol - own_node, uses};
      const SymbolTraits& traits = index.traits(symbol);
      const Evidence found = {.name = static_cast<float>(uses.fields & kInName),
                              .count = static_cast<float>(uses.count)};
      group.most_in_fields =
          std::max(group.most_in_fields, symbol == own_node ? 0 : in_fields[uses.fields]);
      group.most_in_body =
          std::max(group.most_in_body, BodyEvidence(found, traits.length, weights));
      group.in_text += TextEvidence(found);
      if (found.name > 0 && (group.name_words == 0 || traits.name_words < group.name_words)) {
        group.name_words = std::max<uint8_t>(traits.name_words, 1);
      }
    }
    group.end = next;
    groups_.push_back(group);
  }
}

}  // namespace codelore::graph
