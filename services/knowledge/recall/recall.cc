#include "services/knowledge/recall/recall.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"
#include "services/knowledge/recall/filter.h"
#include "services/knowledge/recall/hit_list.h"
#include "services/knowledge/recall/ranking.h"

namespace codelore::knowledge {
namespace {

using Hit = v1::KnowledgeHit;

constexpr uint32_t kDefaultLimit = 20;
constexpr uint32_t kLargestLimit = 1000;

struct Candidate {
  std::string id;
  std::string previous;
  std::string next;
  Ranked ranked;
};

pb::Name NameIn(const Versions& versions) {
  pb::Name name;
  name.set_id(versions.front().claim.id());
  name.set_text(versions.front().claim.text());
  return name;
}

class Recaller {
 public:
  Recaller(Indexes& indexes, const View& view, const Filter& filter,
           const v1::RecallRequest& request, const Call& call)
      : indexes_(indexes),
        view_(view),
        filter_(filter),
        request_(request),
        call_(call),
        text_(absl::StripAsciiWhitespace(request.text())),
        question_(ReadQuestion(text_)),
        limit_(request.limit() == 0 ? kDefaultLimit : std::min(request.limit(), kLargestLimit)) {}

  absl::StatusOr<v1::RecallResponse> Run() {
    if (IsId(text_)) RETURN_IF_ERROR(AddById());
    if (!text_.empty() && hits_.empty()) RETURN_IF_ERROR(AddByName());
    const bool lists = text_.empty() || (question_.is_vague && filter_.IsNarrow());
    // What is known of a name at a moment may be nothing. Its look-alikes are no answer.
    const bool is_open = hits_.empty() && (!is_name_ || !request_.kinds().empty());
    if (!question_.terms.empty() && (is_open || lists)) RETURN_IF_ERROR(AddByQuestion());
    const bool falls_back = hits_.empty() && (question_.is_vague || !request_.speaker().empty() ||
                                              request_.has_from() || request_.has_to());
    if (lists || falls_back) RETURN_IF_ERROR(AddNewest());
    response_.set_filters_only(falls_back && !question_.is_vague && !hits_.empty());

    response_.set_more(list_.IsFull());
    hits_.resize(std::min(hits_.size(), limit_));
    if (request_.timeline()) {
      std::ranges::reverse(hits_);
      std::ranges::stable_sort(
          hits_, {}, [](const Hit& hit) { return std::pair(StartOf(hit), hit.item().has_head()); });
    }
    for (Hit& hit : hits_) {
      RETURN_IF_ERROR(AddDocumentMentions(*hit.mutable_item()));
      *response_.add_hits() = std::move(hit);
    }
    return std::move(response_);
  }

 private:
  using Ranker = absl::FunctionRef<std::vector<Ranked>(const WordIndex&, std::span<const float>,
                                                       const RowFilter&, size_t count)>;

  bool AsksForDerived() const {
    return !request_.kinds().empty() || !request_.type().empty() ||
           !request_.relation_type().empty();
  }

  absl::Status AddById() {
    ASSIGN_OR_RETURN(const Versions versions, view_.tables().All(text_));
    if (versions.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(list_.AddVersions(versions, kCertain));
    RETURN_IF_ERROR(list_.AddChildren(versions));
    if (!text_.starts_with(kEntity)) return absl::OkStatus();
    return list_.AddRelationships({NameIn(versions)});
  }

  absl::Status AddByName() {
    ASSIGN_OR_RETURN(const auto ids, view_.IdsNamed(text_));
    std::vector<pb::Name> names;
    bool names_document = false;
    for (const std::string& id : ids) {
      ASSIGN_OR_RETURN(const Versions versions, view_.tables().All(id));
      if (versions.empty()) continue;
      const pb::Claim& claim = versions.front().claim;
      if (!request_.type().empty() && NormalName(claim.type()) != NormalName(request_.type()))
        continue;
      names.push_back(NameIn(versions));
      RETURN_IF_ERROR(view_.merges().Kept(id) == nullptr ? list_.AddVersions(versions, kCertain)
                                                         : list_.AddItem(id, kCertain));
      if (claim.digest() != 0) RETURN_IF_ERROR(list_.AddChildren(versions));
      names_document |= claim.digest() != 0;
    }
    if (names.empty()) return absl::OkStatus();
    is_name_ = true;
    RETURN_IF_ERROR(list_.AddRelationships(names));
    if (!request_.type().empty() && !names_document) return absl::OkStatus();

    std::set<std::string> spellings = {std::string(text_)};
    for (const pb::Name& name : names) {
      for (const pb::Name& member : view_.merges().Family(name)) spellings.insert(member.text());
    }
    for (const std::string& spelling : spellings) {
      const std::vector<Term> terms = ReadQuestion(spelling).terms;
      RETURN_IF_ERROR(
          AddRanked(/*with_relationships=*/false, /*with_derived=*/false, {},
                    [&](const WordIndex& index, auto, const RowFilter& rows, size_t count) {
                      return RankByAllTerms(index, terms, rows, count);
                    }));
    }
    return absl::OkStatus();
  }

  absl::Status AddByQuestion() {
    const Meaning meaning = question_.is_vague ? Meaning()
                                               : indexes_.MeaningOf(request_.context().repository(),
                                                                    view_, text_, call_);
    response_.set_by_meaning(!meaning.vector.empty());
    if (!meaning.warning.empty()) response_.add_warnings(meaning.warning);
    with_neighbours_ = request_.speaker().empty() && !request_.timeline() && !question_.is_vague &&
                       request_.text_contains().empty() && !request_.has_from() &&
                       !request_.has_to();
    const auto rank = [&](const WordIndex& index, std::span<const float> similarities,
                          const RowFilter& rows, size_t count) {
      return RankByQuestion(index, question_, similarities, rows, with_neighbours_, count);
    };
    RETURN_IF_ERROR(AddRanked(filter_.Wants(kRelationship), AsksForDerived(), meaning, rank));
    if (!hits_.empty() || AsksForDerived()) return absl::OkStatus();
    return AddRanked(filter_.Wants(kRelationship), /*with_derived=*/true, meaning, rank);
  }

  absl::Status AddNewest() {
    const auto rank = [](const WordIndex& index, auto, const RowFilter& rows, size_t count) {
      return RankByTime(index, rows, count);
    };
    RETURN_IF_ERROR(AddRanked(filter_.Wants(kRelationship), AsksForDerived(), {}, rank));
    if (request_.source_prefix().empty() && request_.text_contains().empty())
      return absl::OkStatus();
    return AddRanked(filter_.Wants(kRelationship), /*with_derived=*/true, {}, rank);
  }

  // The index cannot tell for sure which rows hold, so it is asked for more until enough do.
  absl::Status AddRanked(bool with_relationships, bool with_derived, const Meaning& meaning,
                         Ranker rank) {
    for (size_t count = 2 * limit_ + 10; !list_.IsFull(); count *= 8) {
      std::vector<Candidate> candidates;
      RETURN_IF_ERROR(indexes_.Read(
          request_.context().repository(), view_, with_relationships, meaning,
          [&](const WordIndex& index, std::span<const float> similarities) {
            const auto id_of = [&](uint32_t row) {
              return std::string(row == kNoRow ? "" : index.rows()[row].id());
            };
            for (const Ranked& ranked :
                 rank(index, similarities, filter_.ForRows(index, with_derived), count)) {
              const Row& row = index.rows()[ranked.row];
              candidates.push_back(
                  {id_of(ranked.row), id_of(row.previous), id_of(row.next), ranked});
            }
          }));
      for (size_t i = 0; i < candidates.size() && !list_.IsFull(); ++i) {
        RETURN_IF_ERROR(AddCandidate(candidates[i]));
      }
      if (candidates.size() < count) break;
      RETURN_IF_ERROR(call_.check_alive());
    }
    return absl::OkStatus();
  }

  absl::Status AddCandidate(const Candidate& candidate) {
    const size_t before = hits_.size();
    RETURN_IF_ERROR(list_.AddItem(candidate.id, candidate.ranked));
    if (!with_neighbours_ || hits_.size() == before) return absl::OkStatus();
    for (const auto& [id, turns] : {std::pair(&candidate.previous, hits_.back().mutable_before()),
                                    std::pair(&candidate.next, hits_.back().mutable_after())}) {
      if (id->empty()) continue;
      ASSIGN_OR_RETURN(const Versions versions, view_.tables().All(*id));
      ASSIGN_OR_RETURN(std::vector<Hit> hits, filter_.Hits(versions));
      if (!hits.empty()) turns->Add(std::move(*hits.front().mutable_item()));
    }
    return absl::OkStatus();
  }

  absl::Status AddDocumentMentions(Item& passage) const {
    if (passage.type() != kPassageType || passage.parent().empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Versions versions, view_.tables().All(passage.parent()));
    ASSIGN_OR_RETURN(std::optional<Item> document, view_.Holding(versions));
    if (!document) return absl::OkStatus();
    for (const std::string& mention : passage.mentions()) {
      if (std::ranges::count(document->mentions(), mention) == 0) document->add_mentions(mention);
    }
    passage.mutable_mentions()->Swap(document->mutable_mentions());
    passage.set_stated_mentions(document->stated_mentions());
    return absl::OkStatus();
  }

  Indexes& indexes_;
  const View& view_;
  const Filter& filter_;
  const v1::RecallRequest& request_;
  const Call& call_;
  const std::string_view text_;
  const Question question_;
  const size_t limit_;
  bool is_name_ = false;
  bool with_neighbours_ = false;

  HitList list_{view_, filter_, limit_};
  std::vector<Hit>& hits_ = list_.hits();
  v1::RecallResponse response_;
};

// Losing a use to a power failure costs little, so the answer does not wait for the disk.
absl::Status RecordUses(Store& store, std::string_view repository,
                        const v1::RecallResponse& response) {
  std::set<std::string_view> ids;
  for (const Hit& hit : response.hits()) {
    ids.insert(hit.item().id());
    if (IsExtracted(hit.item().parent())) ids.insert(hit.item().parent());
  }
  if (ids.empty()) return absl::OkStatus();
  pb::Record record;
  record.set_repository(repository);
  for (const std::string_view id : ids) record.mutable_uses()->add_ids(id);
  return store.Append(record, storage::Durability::kBuffered).status();
}

}  // namespace

absl::StatusOr<v1::RecallResponse> Recall(Store& store, Indexes& indexes,
                                          const v1::RecallRequest& request, const Call& call) {
  const std::string& repository = request.context().repository();
  ASSIGN_OR_RETURN(const View view, store.Read(repository, request.moment()));
  ASSIGN_OR_RETURN(const Filter filter, Filter::Create(view, request));
  v1::RecallResponse response;
  if (view.summary().changed_at() != 0) {
    ASSIGN_OR_RETURN(response, Recaller(indexes, view, filter, request, call).Run());
  }
  response.mutable_moment()->set_at(view.at());
  response.mutable_moment()->set_known_at(view.known_at());
  if (request.record_use()) {
    const absl::Status recorded = RecordUses(store, repository, response);
    if (!recorded.ok())
      response.add_warnings(absl::StrCat("use not recorded: ", recorded.message()));
  }
  return response;
}

}  // namespace codelore::knowledge
