#include "services/knowledge/store/import.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "lib/status/macros.h"
#include "services/knowledge/transfer/transfer.h"
#include "services/knowledge/writing/properties.h"

namespace codelore::knowledge {
namespace {

// Above what any write can make.
constexpr size_t kLargestClaim = 4 << 20;

bool IsSound(const pb::Step::Span& span) { return span.from() < span.to(); }
bool IsEntity(const pb::Name& name) { return IsId(name.id()) && name.id().starts_with(kEntity); }

// Parents are entities or passages of their own, so no claim may be taken from itself.
bool IsSound(const pb::Claim& claim) {
  const bool links = claim.id().starts_with(kRelationship);
  return IsId(claim.id()) && claim.ByteSizeLong() <= kLargestClaim &&
         (claim.parent().empty() || (IsId(claim.parent()) && claim.parent() != claim.id())) &&
         (links ? IsEntity(claim.head()) && IsEntity(claim.tail())
                : !claim.has_head() && !claim.has_tail()) &&
         claim.confidence() >= 0 && claim.confidence() <= 1 &&
         std::cmp_less_equal(claim.stated_mentions(), claim.mentions_size()) &&
         AreSoundProperties(claim.properties());
}

bool IsSound(const pb::Step& step) {
  const auto is_sound_put = [&](const pb::Step::Put& put) {
    return IsSound(put.valid()) && IsSound(put.claim()) && KeyOf(put.claim()) == step.claim_key();
  };
  const auto is_sound_ending = [](const pb::Endings::Ending& ending) {
    return pb::Reason_IsValid(ending.reason()) &&
           (ending.successor().empty() || IsId(ending.successor()));
  };
  return step.claim_key().size() == 2 * kIdSize && step.first_time() > 0 &&
         step.first_time() <= step.time() && std::ranges::all_of(step.puts(), is_sound_put) &&
         std::ranges::all_of(step.cuts(), [](const auto& cut) { return IsSound(cut); }) &&
         std::ranges::all_of(step.endings(), is_sound_ending);
}

absl::StatusOr<pb::Archive> Open(const v1::KnowledgeArchive& part) {
  if (part.format() > kArchiveFormat) {
    return absl::FailedPreconditionError("a newer Codelore exported this knowledge");
  }
  pb::Archive archive;
  const auto is_sound_merge = [](const pb::Merge& merge) {
    return IsEntity(merge.duplicate()) && IsEntity(merge.kept());
  };
  if (part.format() == 0 || !archive.ParseFromString(part.data()) ||
      !std::ranges::all_of(archive.steps(), [](const auto& step) { return IsSound(step); }) ||
      !std::ranges::all_of(archive.merges(), is_sound_merge)) {
    return absl::InvalidArgumentError("the archive is damaged");
  }
  return archive;
}

// A record has one time, so a claim's steps need a record each: the first of all claims, then the
// second, and so on.
std::vector<std::vector<pb::Step>> InRounds(pb::Archive& archive) {
  std::ranges::stable_sort(archive.mutable_steps()->pointer_begin(),
                           archive.mutable_steps()->pointer_end(), {}, &pb::Step::time);
  std::vector<std::vector<pb::Step>> rounds;
  std::map<std::string, size_t> counts;
  for (pb::Step& step : *archive.mutable_steps()) {
    const size_t round = counts[step.claim_key()]++;
    if (round == rounds.size()) rounds.emplace_back();
    rounds[round].push_back(std::move(step));
  }
  return rounds;
}

// What this database has decided, by a merge or by undoing one, stands.
absl::StatusOr<uint32_t> AddMerges(Store& store, const std::string& repository,
                                   const pb::Archive& archive) {
  ASSIGN_OR_RETURN(const View view, store.Read(repository));
  const Tables& tables = view.tables();
  pb::Record record;
  record.set_repository(repository);
  for (const pb::Merge& merge : archive.merges()) {
    const std::string& id = merge.duplicate().id();
    ASSIGN_OR_RETURN(const bool is_distinct,
                     tables.reader().Has(tables.DistinctKey(id, merge.kept().id())));
    ASSIGN_OR_RETURN(const Versions duplicate, tables.All(id));
    ASSIGN_OR_RETURN(const Versions kept, tables.All(merge.kept().id()));
    if (is_distinct || duplicate.empty() || kept.empty() || view.merges().Kept(id) != nullptr ||
        view.merges().Resolve(merge.kept()).id() == id) {
      continue;
    }
    *record.mutable_merges()->add_merges() = merge;
  }
  if (record.has_merges()) RETURN_IF_ERROR(store.Append(record).status());
  return record.merges().merges_size();
}

absl::Status AddDeclarations(Store& store, const std::string& repository,
                             const pb::Archive& archive) {
  ASSIGN_OR_RETURN(const View view, store.Read(repository));
  pb::Record record;
  record.set_repository(repository);
  for (const pb::Declaration& declaration : archive.declarations()) {
    if (std::ranges::count(view.summary().declarations(), declaration.type(),
                           &pb::Declaration::type) == 0) {
      *record.mutable_write()->add_declarations() = declaration;
    }
  }
  return record.has_write() ? store.Append(record).status() : absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::ImportKnowledgeResponse> Import(Store& store,
                                                   const v1::ImportKnowledgeRequest& request,
                                                   const Call& call,
                                                   absl::FunctionRef<void(pb::Claim&)> adopt) {
  ASSIGN_OR_RETURN(pb::Archive archive, Open(request.archive()));
  const std::string& repository = request.context().repository();
  absl::flat_hash_set<std::string> items;
  absl::flat_hash_set<std::string> added;
  absl::flat_hash_set<std::string> changed;
  for (std::vector<pb::Step>& round : InRounds(archive)) {
    RETURN_IF_ERROR(call.check_alive());
    ASSIGN_OR_RETURN(const View view, store.Read(repository));
    pb::Record record;
    record.set_repository(repository);
    for (pb::Step& step : round) {
      items.emplace(IdIn(step.claim_key()));
      ASSIGN_OR_RETURN(const bool is_due, IsDue(view.tables(), step));
      if (!is_due) continue;
      for (pb::Step::Put& put : *step.mutable_puts()) adopt(*put.mutable_claim());
      *record.mutable_imported()->add_steps() = std::move(step);
    }
    if (!record.has_imported()) continue;
    ASSIGN_OR_RETURN(const Applied applied, store.Append(record));
    added.insert(applied.change.added().begin(), applied.change.added().end());
    for (const auto* ids :
         {&applied.change.added(), &applied.change.updated(), &applied.change.ended()}) {
      changed.insert(ids->begin(), ids->end());
    }
  }
  RETURN_IF_ERROR(AddDeclarations(store, repository, archive));
  ASSIGN_OR_RETURN(const uint32_t merges, AddMerges(store, repository, archive));
  v1::ImportKnowledgeResponse response;
  response.set_items(items.size());
  response.set_added(added.size());
  response.set_updated(changed.size() - added.size());
  response.set_merges(merges);
  return response;
}

}  // namespace codelore::knowledge
