// The lexical index of one segment: which symbols have a term, which have a name, and which files
// may contain a string.
//
// Files are numbered in the order given to Build, and symbols straight through in that order, each
// file's own node first. The index knows nothing of hidden files and holds no figure that sums over
// files, so a stack of indexes ranks exactly as one would. It is immutable and thread-safe.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_TERM_INDEX_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_TERM_INDEX_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "services/graph/search/file_terms.h"

namespace codelore::graph {

class TermIndex {
 public:
  struct Posting {
    uint32_t symbol;
    Uses uses;
  };

  // An index of no files.
  TermIndex() = default;

  static TermIndex Build(std::span<const FileTerms> files);

  // Takes over what bytes() gave, without copying. FAILED_PRECONDITION if another version of the
  // index wrote it, DATA_LOSS if it is damaged: in both cases, build it again.
  static absl::StatusOr<TermIndex> FromBytes(std::string bytes);

  // The stored form, which is also all the memory that the index holds.
  std::string_view bytes() const { return bytes_ ? *bytes_ : std::string_view(); }

  uint32_t symbol_count() const { return traits_.size(); }
  const SymbolTraits& traits(uint32_t symbol) const { return traits_[symbol]; }
  uint32_t file_of(uint32_t symbol) const { return symbol_files_[symbol]; }

  uint32_t file_count() const { return file_lengths_.size(); }
  // A file's symbols run from first_symbol(file) up to first_symbol(file + 1).
  uint32_t first_symbol(uint32_t file) const { return file_starts_[file]; }
  // In words.
  uint32_t file_length(uint32_t file) const { return file_lengths_[file]; }
  // Empty for a skipped file.
  std::string_view trigram_filter(uint32_t file) const {
    return Slice(filters_, filter_starts_, file);
  }

  // The symbols that have `term`, in rising order.
  std::vector<Posting> Postings(Term term) const;

  // The distinct folded names of symbols and files, sorted. They lie end to end in memory.
  uint32_t name_count() const { return name_starts_.empty() ? 0 : name_starts_.size() - 1; }
  std::string_view name(uint32_t index) const { return Slice(names_, name_starts_, index); }
  std::span<const uint32_t> SymbolsOfName(uint32_t index) const;
  // The symbols whose name folds to `folded`.
  std::span<const uint32_t> SymbolsNamed(std::string_view folded) const;

 private:
  using Numbers = std::span<const uint32_t>;

  static std::string_view Slice(std::span<const char> bytes, Numbers starts, uint32_t index) {
    return {bytes.data() + starts[index], starts[index + 1] - starts[index]};
  }

  // Points the arrays into `bytes`. False if they do not fit.
  bool Attach(std::string bytes);

  std::shared_ptr<const std::string> bytes_;
  // Each array of starts has one more entry, for the end of the last item.
  std::span<const SymbolTraits> traits_;
  Numbers symbol_files_;
  Numbers file_starts_;
  Numbers file_lengths_;
  Numbers filter_starts_;
  std::span<const char> filters_;
  Numbers terms_;  // Sorted.
  Numbers posting_starts_;
  std::span<const char> postings_;  // Each a varint step from the symbol before, then its Uses.
  Numbers name_starts_;
  std::span<const char> names_;
  Numbers named_starts_;
  Numbers named_symbols_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_TERM_INDEX_H_
