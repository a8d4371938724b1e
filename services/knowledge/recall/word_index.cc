#include "services/knowledge/recall/word_index.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/hash/hash.h"
#include "lib/status/macros.h"

namespace codelore::knowledge {
namespace {

constexpr size_t kMostWordings = 8;

size_t ClassOf(const Row& row) {
  if (row.is_utterance) return 0;
  return row.id().starts_with(kPassage) ? 1 : 2;
}

bool IsOutdated(const pb::Claim& claim) {
  return claim.type() == kPassageType &&
         std::ranges::any_of(
             std::array{"superseded", "deprecated", "rejected"},
             [&](const char* status) { return absl::StrContains(claim.properties(), status); });
}

void Widen(Interval& hull, Interval more) {
  hull = {std::min(hull.from, more.from), std::max(hull.to, more.to)};
}

void SortUnique(absl::InlinedVector<uint32_t, 2>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
}

}  // namespace

uint32_t Interner::Add(std::string_view text) {
  const auto [entry, is_new] = numbers_.try_emplace(text, texts_.size());
  if (is_new) texts_.emplace_back(text);
  return entry->second;
}

uint32_t Interner::Find(std::string_view text) const {
  const auto found = numbers_.find(text);
  return found == numbers_.end() ? kNoRow : found->second;
}

std::string SearchableText(std::span<const ClaimVersion> versions) {
  const pb::Claim& first = versions.front().claim;
  std::string text;
  if (first.has_head()) {
    text = absl::StrCat(first.head().text(), " ", first.type(), " ", first.tail().text());
  }
  std::vector<std::string_view> said;
  const auto add = [&](std::string_view part) {
    if (part.empty() || said.size() > kMostWordings || std::ranges::count(said, part) > 0) return;
    said.push_back(part);
    absl::StrAppend(&text, text.empty() ? "" : "\n", part);
  };
  for (const auto& [claim, valid, known] : versions) {
    if (claim.type() == kPassageType) add(claim.title());
    add(claim.heading());
    add(claim.text());
    if (claim.type() != kPassageType) add(claim.properties());
    for (uint32_t i = 0; i < claim.stated_mentions(); ++i) {
      if (!absl::StrContains(text, claim.mentions(i)))
        absl::StrAppend(&text, " ", claim.mentions(i));
    }
  }
  return text;
}

bool WordIndex::IsFresh(const View& view, bool with_relationships) const {
  return is_loaded_ && changed_at_ >= view.summary().changed_at() &&
         (has_relationships_ || !with_relationships);
}

absl::Status WordIndex::Refresh(const View& view, bool with_relationships) {
  if (IsFresh(view, with_relationships)) return absl::OkStatus();
  // The summary is read before the items, so a write that comes between is only read twice.
  ASSIGN_OR_RETURN(const pb::Summary summary, view.tables().ReadSummary());
  if (!is_loaded_ || erased_at_ != summary.erased_at()) {
    *this = WordIndex();
    RETURN_IF_ERROR(Load(view, kPassage));
    RETURN_IF_ERROR(Load(view, kEntity));
  } else {
    RETURN_IF_ERROR(CatchUp(view));
  }
  if (with_relationships && !has_relationships_) {
    RETURN_IF_ERROR(Load(view, kRelationship));
    has_relationships_ = true;
  }
  LinkTurns();
  is_loaded_ = true;
  changed_at_ = summary.changed_at();
  erased_at_ = summary.erased_at();
  return absl::OkStatus();
}

absl::Status WordIndex::Load(const View& view, char kind) {
  return view.tables().ForEachItem(kind, [&](std::span<const ClaimVersion> versions) {
    Put(versions);
    return absl::OkStatus();
  });
}

absl::Status WordIndex::CatchUp(const View& view) {
  const storage::Key changes = view.tables().Changes();
  std::set<std::string> ids;
  RETURN_IF_ERROR(view.tables().reader().ScanMessages<pb::Change>(
      {changes.Number(changed_at_ + 1).bytes(), changes.range().end},
      [&](std::string_view, const pb::Change& change) {
        for (const auto* list : {&change.added(), &change.ended(), &change.updated()}) {
          for (const std::string& id : *list) {
            if (has_relationships_ || !id.starts_with(kRelationship)) ids.insert(id);
          }
        }
        return true;
      }));
  for (const std::string& id : ids) {
    ASSIGN_OR_RETURN(const Versions versions, view.tables().All(id));
    if (!versions.empty()) Put(versions);
  }
  return absl::OkStatus();
}

Row WordIndex::Describe(std::span<const ClaimVersion> versions) {
  const pb::Claim& first = versions.front().claim;
  Row row = {.ever = {kNever, kAlways}, .believed = {kNever, kAlways}};
  first.id().copy(row.id_bytes.data(), kIdSize);
  row.type = types_.Add(NormalName(first.type()));
  if (first.id().starts_with(kPassage) && first.type() != kNoteType) {
    row.is_utterance = first.type() == kUtteranceType;
    row.group = groups_.Add(row.is_utterance ? first.source() : first.parent());
    group_lengths_.resize(groups_.texts().size());
    row.order = static_cast<int32_t>(first.position()) * (row.is_utterance ? 1 : -1);
  }
  for (const auto& [claim, valid, known] : versions) {
    Widen(row.ever, valid);
    if (known.to == kNever) Widen(row.believed, valid);
    row.is_derived &= claim.implied() || IsExtracted(claim.parent()) || claim.digest() != 0;
    if (valid.to == kNever && known.to == kNever) row.is_outdated = IsOutdated(claim);
    row.sources.push_back(sources_.Add(claim.source()));
    if (claim.speaker().empty() || claim.implied()) continue;
    row.speakers.push_back(speakers_.Add(NormalName(claim.speaker())));
    if (speaker_terms_.size() < speakers_.texts().size()) {
      AppendTerms(claim.speaker(), speaker_terms_.emplace_back());
    }
  }
  SortUnique(row.sources);
  SortUnique(row.speakers);
  return row;
}

void WordIndex::Put(std::span<const ClaimVersion> versions) {
  Row row = Describe(versions);
  const std::string text = SearchableText(versions);
  row.text_hash = Hash64(text);
  const auto [place, is_new] = rows_by_id_.try_emplace(Hash64(row.id()), rows_.size());
  if (!is_new && rows_[place->second].text_hash == row.text_hash) {
    Row& old = rows_[place->second];
    row.length = old.length;
    row.group = old.group;
    row.previous = old.previous;
    row.next = old.next;
    old = std::move(row);
  } else {
    if (!is_new) rows_[std::exchange(place->second, rows_.size())].is_replaced = true;
    AddWords(text, row);
    rows_.push_back(std::move(row));
  }
  const std::string& previous = versions.front().claim.previous();
  if (!previous.empty()) unlinked_turns_.emplace_back(place->second, previous);
}

void WordIndex::AddWords(std::string_view text, Row& row) {
  std::vector<Term> terms;
  AppendTerms(text, terms);
  const uint32_t number = rows_.size();
  for (const Term term : terms) {
    auto& postings = postings_[term];
    if (postings.empty() || postings.back().row != number) {
      postings.push_back({number, 0});
      ++posting_count_;
    }
    ++postings.back().count;
  }
  row.length = terms.size();
  Total& total = totals_[ClassOf(row)];
  ++total.rows;
  total.length += row.length;
  if (row.group != kNoRow) group_lengths_[row.group] += row.length;
}

void WordIndex::LinkTurns() {
  for (const auto& [row, previous_id] : std::exchange(unlinked_turns_, {})) {
    const auto previous = rows_by_id_.find(Hash64(previous_id));
    if (previous == rows_by_id_.end()) continue;
    rows_[row].previous = previous->second;
    rows_[previous->second].next = row;
  }
}

std::span<const Posting> WordIndex::Postings(Term term) const {
  const auto found = postings_.find(term);
  if (found == postings_.end()) return {};
  return found->second;
}

size_t WordIndex::MemoryBytes() const {
  // An interned name is kept twice.
  constexpr size_t kBytesPerName = 200;
  const auto slots = [](const auto& table) {
    return table.capacity() * (sizeof(*table.begin()) + 1);
  };
  // Lists that double when they are full are a third empty on average.
  return rows_.capacity() * sizeof(Row) + slots(rows_by_id_) + slots(postings_) +
         posting_count_ * sizeof(Posting) * 3 / 2 +
         (groups_.texts().size() + sources_.texts().size()) * kBytesPerName;
}

double WordIndex::MeanLength(const Row& row) const {
  const Total& total = totals_[ClassOf(row)];
  return (total.length + 1.0) / total.rows;
}

}  // namespace codelore::knowledge
