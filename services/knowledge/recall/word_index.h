// The words of one repository's items, in memory, with what filters need to know of each. It is
// only a cache: it has every item that ever was, and a view decides which of them hold.
// Not thread-safe.
#ifndef CODELORE_SERVICES_KNOWLEDGE_RECALL_WORD_INDEX_H_
#define CODELORE_SERVICES_KNOWLEDGE_RECALL_WORD_INDEX_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "services/knowledge/recall/terms.h"
#include "services/knowledge/store/view.h"

namespace codelore::knowledge {

inline constexpr uint32_t kNoRow = UINT32_MAX;

// Numbers strings from 0, in the order of their first use.
class Interner {
 public:
  uint32_t Add(std::string_view text);
  // kNoRow if it is not there.
  uint32_t Find(std::string_view text) const;
  const std::vector<std::string>& texts() const { return texts_; }

 private:
  absl::flat_hash_map<std::string, uint32_t> numbers_;
  std::vector<std::string> texts_;
};

struct Row {
  std::string_view id() const { return {id_bytes.data(), id_bytes.size()}; }

  std::array<char, kIdSize> id_bytes{};
  // Whether it only repeats what a passage or a relationship says.
  bool is_derived = true;
  bool is_utterance = false;
  // Whether a later row has taken its place.
  bool is_replaced = false;
  // Whether its document says that it is superseded, deprecated or rejected.
  bool is_outdated = false;
  // Orders the passages of one moment: the last turn first, but a document from its start.
  int32_t order = 0;
  uint32_t type = 0;
  uint32_t length = 0;
  // The document or conversation that it is part of, and the rows of the turns around it.
  uint32_t group = kNoRow;
  uint32_t previous = kNoRow;
  uint32_t next = kNoRow;
  absl::InlinedVector<uint32_t, 2> sources;
  absl::InlinedVector<uint32_t, 2> speakers;
  // Around all its versions, and around those that are believed now.
  Interval ever;
  Interval believed;
  uint64_t text_hash = 0;
};

struct Posting {
  uint32_t row;
  uint32_t count;
};

class WordIndex {
 public:
  // Relationships are loaded only once they are asked for, since there may be millions.
  bool IsFresh(const View& view, bool with_relationships) const;
  absl::Status Refresh(const View& view, bool with_relationships);

  // The system time of the last write that it has, and of the last erasure, which renumbers rows.
  Micros changed_at() const { return changed_at_; }
  Micros erased_at() const { return erased_at_; }

  // An estimate, which takes no time.
  size_t MemoryBytes() const;

  const std::vector<Row>& rows() const { return rows_; }
  // In the order of rows.
  std::span<const Posting> Postings(Term term) const;
  double MeanLength(const Row& row) const;
  const std::vector<uint32_t>& group_lengths() const { return group_lengths_; }

  // Types and speakers are normal names.
  const Interner& types() const { return types_; }
  const Interner& speakers() const { return speakers_; }
  const Interner& sources() const { return sources_; }
  std::span<const Term> TermsOfSpeaker(uint32_t speaker) const { return speaker_terms_[speaker]; }

 private:
  struct Total {
    uint64_t rows = 0;
    uint64_t length = 0;
  };

  absl::Status Load(const View& view, char kind);
  absl::Status CatchUp(const View& view);
  void Put(std::span<const ClaimVersion> versions);
  Row Describe(std::span<const ClaimVersion> versions);
  void AddWords(std::string_view text, Row& row);
  void LinkTurns();

  bool is_loaded_ = false;
  bool has_relationships_ = false;
  Micros changed_at_ = 0;
  Micros erased_at_ = 0;
  std::vector<Row> rows_;
  // By a hash of the id.
  absl::flat_hash_map<uint64_t, uint32_t> rows_by_id_;
  absl::flat_hash_map<Term, absl::InlinedVector<Posting, 2>> postings_;
  size_t posting_count_ = 0;
  // Of utterances, of other passages, and of the rest.
  std::array<Total, 3> totals_;
  std::vector<uint32_t> group_lengths_;
  std::vector<std::pair<uint32_t, std::string>> unlinked_turns_;
  Interner groups_;
  Interner types_;
  Interner speakers_;
  Interner sources_;
  std::vector<std::vector<Term>> speaker_terms_;
};

// All that an item says, as one text.
std::string SearchableText(std::span<const ClaimVersion> versions);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_RECALL_WORD_INDEX_H_
