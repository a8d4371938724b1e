#include "services/knowledge/recall/hit_list.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>
#include <utility>

#include "lib/status/macros.h"

namespace codelore::knowledge {
namespace {

using Hit = v1::KnowledgeHit;

}  // namespace

absl::Status HitList::AddVersions(std::span<const ClaimVersion> versions, Ranked ranked,
                                  bool is_end) {
  if (versions.empty() || !seen_.insert(versions.front().claim.id()).second) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(std::vector<Hit> hits, filter_.Hits(versions, is_end));
  for (Hit& hit : hits) {
    hit.set_score(ranked.score);
    hit.set_coverage(ranked.coverage);
    hits_.push_back(std::move(hit));
  }
  return absl::OkStatus();
}

// A duplicate shows itself only if the entity that stands for it does not pass the filter.
absl::Status HitList::AddItem(std::string_view id, Ranked ranked) {
  if (const pb::Name* kept = view_.merges().Kept(id)) {
    RETURN_IF_ERROR(AddItem(kept->id(), ranked));
    if (std::ranges::any_of(hits_, [&](const Hit& hit) { return hit.item().id() == kept->id(); })) {
      return absl::OkStatus();
    }
  }
  if (seen_.contains(id)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Versions versions, view_.tables().All(id));
  return AddVersions(versions, ranked);
}

absl::Status HitList::AddChildren(const Versions& parent) {
  std::set<std::string> origins;
  for (const ClaimVersion& version : parent) origins.insert(OriginUnder(version.claim));
  std::set<std::pair<uint32_t, std::string>> children;
  for (const std::string& origin : origins) {
    ASSIGN_OR_RETURN(const auto keys, view_.tables().Follow(Link::kByOrigin, origin));
    for (const std::string& key : keys) {
      ASSIGN_OR_RETURN(const Versions versions, view_.tables().Current(key));
      children.emplace(versions.empty() ? 0 : versions.back().claim.position(), IdIn(key));
    }
  }
  for (const auto& [position, id] : children) {
    if (!IsFull()) RETURN_IF_ERROR(AddItem(id, kCertain));
  }
  return absl::OkStatus();
}

// Those that somebody stated come first, and among them the newest. Half of the limit is left
// for the passages, which say all that was extracted from them.
absl::Status HitList::AddRelationships(const std::vector<pb::Name>& names) {
  std::set<std::string> ids;
  std::set<std::string> normal_names;
  Versions versions;
  for (const pb::Name& name : names) {
    for (const pb::Name& member : view_.merges().Family(name)) {
      ids.insert(member.id());
      if (!normal_names.insert(NormalName(member.text())).second) continue;
      ASSIGN_OR_RETURN(Versions around, view_.tables().Around(member.text()));
      std::ranges::move(around, std::back_inserter(versions));
    }
  }
  const size_t first = hits_.size();
  RETURN_IF_ERROR(GroupByItem(versions, [&](std::span<const ClaimVersion> item) {
    const pb::Claim& claim = item.front().claim;
    if (!ids.contains(claim.head().id()) && !ids.contains(claim.tail().id()))
      return absl::OkStatus();
    return AddVersions(item, kCertain, /*is_end=*/true);
  }));
  std::ranges::stable_sort(hits_.begin() + first, hits_.end(), std::greater(), [](const Hit& hit) {
    return std::pair(hit.item().parent().empty(), StartOf(hit));
  });
  // Merged entities may have had the same relationship.
  std::set<std::tuple<std::string, std::string, std::string, Micros>> distinct;
  size_t extracted = 0;
  const size_t most_extracted = filter_.Wants(kPassage) ? limit_ / 2 : SIZE_MAX;
  const auto dropped =
      std::ranges::remove_if(hits_.begin() + first, hits_.end(), [&](const Hit& hit) {
        const Item& item = hit.item();
        return (view_.merges().size() > 0 &&
                !distinct
                     .emplace(item.head().id(), item.type(), item.tail().id(), ValidTime(item).to)
                     .second) ||
               (!item.parent().empty() && ++extracted > most_extracted);
      });
  hits_.erase(dropped.begin(), dropped.end());
  return absl::OkStatus();
}

}  // namespace codelore::knowledge
