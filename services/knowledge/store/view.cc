#include "services/knowledge/store/view.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/status/macros.h"

namespace codelore::knowledge {
namespace {

constexpr int kMostOtherSources = 10;

v1::KnowledgeKind KindOf(std::string_view id) {
  if (id.starts_with(kEntity)) return v1::KNOWLEDGE_KIND_ENTITY;
  return id.starts_with(kPassage) ? v1::KNOWLEDGE_KIND_PASSAGE : v1::KNOWLEDGE_KIND_RELATIONSHIP;
}

void CopyClaim(const pb::Claim& claim, Item& item) {
  item.set_id(claim.id());
  item.set_kind(KindOf(claim.id()));
  item.set_type(claim.type());
  item.set_text(claim.text());
  item.set_properties(claim.properties());
  item.set_confidence(claim.confidence());
  v1::Provenance& provenance = *item.mutable_provenance();
  provenance.set_source(claim.source());
  provenance.set_author(claim.author());
  provenance.set_snapshot(claim.snapshot());
  provenance.set_commit(claim.commit());
  item.set_citation(claim.citation());
  item.set_title(claim.title());
  item.set_speaker(claim.speaker());
  item.set_parent(claim.parent());
  *item.mutable_mentions() = claim.mentions();
  item.set_stated_mentions(claim.stated_mentions());
  item.set_written_at(claim.written_at());
}

}  // namespace

// Versions that together cover an interval without a gap.
struct View::Period {
  Interval valid;
  std::vector<const ClaimVersion*> versions;
  // Whether they are no longer believed.
  bool withdrawn = false;
};

View::View(Tables tables, pb::Summary summary, std::shared_ptr<const Merges> merges, Micros at,
           Micros known_at, Micros now)
    : tables_(std::move(tables)),
      summary_(std::move(summary)),
      merges_(std::move(merges)),
      at_(at),
      known_at_(known_at),
      now_(now) {}

std::vector<View::Period> View::Periods(std::vector<const ClaimVersion*> versions) const {
  std::ranges::sort(versions, {}, [](const ClaimVersion* version) {
    return std::pair(version->valid.from, version);
  });
  std::vector<Period> periods;
  for (const ClaimVersion* version : versions) {
    if (periods.empty() || version->valid.from > periods.back().valid.to) {
      periods.push_back({.valid = version->valid});
    }
    periods.back().valid.to = std::max(periods.back().valid.to, version->valid.to);
    periods.back().versions.push_back(version);
  }
  return periods;
}

absl::StatusOr<std::optional<Item>> View::Holding(std::span<const ClaimVersion> versions) const {
  std::vector<const ClaimVersion*> believed;
  bool holds = false;
  for (const ClaimVersion& version : versions) {
    if (!version.known.Contains(known_at_)) continue;
    believed.push_back(&version);
    holds = holds || version.valid.Contains(at_);
    for (const Micros bound : {version.valid.from, version.valid.to}) {
      if (bound <= at_) steady_.from = std::max(steady_.from, bound);
      if (bound > at_) steady_.to = std::min(steady_.to, bound);
    }
  }
  if (!holds) return std::nullopt;
  const std::vector<Period> periods = Periods(std::move(believed));
  return ToItem(
      *std::ranges::find_if(periods, [&](const Period& each) { return each.valid.Contains(at_); }));
}

absl::StatusOr<std::optional<Item>> View::Find(std::string_view id) const {
  ASSIGN_OR_RETURN(const Versions versions, tables_.All(id));
  return Holding(versions);
}

absl::StatusOr<std::vector<Item>> View::History(std::span<const ClaimVersion> versions) const {
  std::vector<const ClaimVersion*> believed;
  for (const ClaimVersion& version : versions) {
    if (version.known.Contains(known_at_)) believed.push_back(&version);
  }
  std::vector<Period> periods = Periods(std::move(believed));
  // A belief of which a part still stands has only been cut short.
  std::vector<const ClaimVersion*> withdrawn;
  for (const ClaimVersion& version : versions) {
    if (version.known.to <= known_at_ && std::ranges::none_of(periods, [&](const Period& period) {
          return period.valid.from < version.valid.to && version.valid.from < period.valid.to;
        })) {
      withdrawn.push_back(&version);
    }
  }
  for (Period& period : Periods(std::move(withdrawn))) {
    period.withdrawn = true;
    periods.push_back(std::move(period));
  }
  std::vector<Item> items;
  for (const Period& period : periods) {
    ASSIGN_OR_RETURN(items.emplace_back(), ToItem(period));
  }
  return items;
}

absl::StatusOr<Item> View::ToItem(const Period& period) const {
  // What somebody stated speaks for the item before what was extracted or implied.
  const ClaimVersion& best =
      **std::ranges::max_element(period.versions, {}, [&](const ClaimVersion* version) {
        const pb::Claim& claim = version->claim;
        return std::tuple(period.withdrawn ? version->known.to : 0, version->valid.Contains(at_),
                          !claim.implied() && !IsExtracted(claim.parent()), !claim.implied(),
                          claim.written_at());
      });
  Item item;
  CopyClaim(best.claim, item);
  if (best.claim.has_head()) {
    CopyName(merges_->Resolve(best.claim.head()), *item.mutable_head());
    CopyName(merges_->Resolve(best.claim.tail()), *item.mutable_tail());
  }
  for (const pb::Name& name : merges_->Duplicates(item.id())) item.add_aliases(name.text());

  const ClaimVersion* last = &best;
  item.set_known_from(kNever);
  for (const ClaimVersion* version : period.versions) {
    const pb::Claim& claim = version->claim;
    item.set_known_from(std::min(item.known_from(), claim.written_at()));
    if (claim.origin_time() != 0 &&
        (!item.has_origin_known_from() || claim.origin_time() < item.origin_known_from())) {
      item.set_origin_known_from(claim.origin_time());
    }
    if (!period.withdrawn && version->valid.to > last->valid.to) last = version;
    if (version == &best || version->valid.Contains(at_) != best.valid.Contains(at_)) continue;
    if (!claim.source().empty() && claim.source() != best.claim.source() &&
        item.other_sources_size() < kMostOtherSources &&
        std::ranges::count(item.other_sources(), claim.source()) == 0) {
      item.add_other_sources(claim.source());
    }
  }
  const Interval valid = period.withdrawn ? best.valid : period.valid;
  if (valid.from != kAlways) item.set_valid_from(valid.from);
  if (valid.to != kNever) item.set_valid_to(valid.to);
  if (period.withdrawn) item.set_known_to(best.known.to);
  if (item.has_valid_to() || period.withdrawn) RETURN_IF_ERROR(ExplainEnding(*last, item));
  return item;
}

absl::Status View::ExplainEnding(const ClaimVersion& last, Item& item) const {
  item.set_ending(item.has_known_to() ? v1::KNOWLEDGE_ENDING_RETRACTED
                                      : v1::KNOWLEDGE_ENDING_ENDED);
  ASSIGN_OR_RETURN(const auto endings,
                   tables_.reader().GetMessage<pb::Endings>(tables_.EndingsKey(KeyOf(last.claim))));
  if (!endings) return absl::OkStatus();
  for (const pb::Endings::Ending& ending : endings->endings()) {
    const bool caused_it =
        item.has_known_to() ? ending.time() == item.known_to() : ending.from() == item.valid_to();
    if (!caused_it || ending.time() > known_at_) continue;
    item.set_ending(static_cast<v1::KnowledgeEnding>(ending.reason()));
    item.set_superseded_by(ending.successor());
    if (item.has_known_to() && ending.origin_time() != 0)
      item.set_origin_known_to(ending.origin_time());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> View::IdsNamed(std::string_view name, Link link) const {
  ASSIGN_OR_RETURN(std::vector<std::string> ids, tables_.Follow(link, name));
  for (std::string& id : ids) id.resize(kIdSize);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

absl::StatusOr<Usage> View::UsageOf(const Item& item, const pb::DecayPolicy* policy) const {
  if (policy == nullptr && summary_.has_decay()) policy = &summary_.decay();
  const double rate = policy == nullptr ? kDefaultDecayRate : policy->rate();
  const Micros min_age = policy == nullptr ? kDefaultMinAge : policy->min_age();
  ASSIGN_OR_RETURN(const auto use, tables_.reader().GetMessage<pb::Use>(tables_.UseKey(item.id())));
  Usage usage = {.time = std::max(item.written_at(), use ? use->time() : 0)};
  if (now_ - usage.time <= min_age) return usage;
  // What has been used often fades more slowly.
  const double days = static_cast<double>(now_ - usage.time - min_age) / kDay;
  usage.relevance = std::pow(1 - rate, days / (1 + std::log1p(use ? use->count() : 0)));
  return usage;
}

std::string View::Version() const {
  return absl::StrCat(std::min(known_at_, summary_.changed_at()), " ", summary_.erased_at(), " ",
                      steady_.from, " ", steady_.to);
}

bool View::HasVersion(std::string_view version) const {
  const std::vector<std::string_view> parts = absl::StrSplit(version, ' ');
  Interval steady;
  return parts.size() == 4 &&
         parts[0] == absl::StrCat(std::min(known_at_, summary_.changed_at())) &&
         parts[1] == absl::StrCat(summary_.erased_at()) &&
         absl::SimpleAtoi(parts[2], &steady.from) && absl::SimpleAtoi(parts[3], &steady.to) &&
         steady.Contains(at_);
}

void CopyName(const pb::Name& name, v1::EntityName& copy) {
  copy.set_id(name.id());
  copy.set_text(name.text());
  copy.set_type(name.type());
}

pb::Name NameOf(const Item& entity) {
  pb::Name name;
  name.set_id(entity.id());
  name.set_text(entity.text());
  name.set_type(entity.type());
  return name;
}

}  // namespace codelore::knowledge
