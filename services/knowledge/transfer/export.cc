#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lib/rpc/limits.h"
#include "lib/status/macros.h"
#include "services/knowledge/transfer/transfer.h"

namespace codelore::knowledge {
namespace {

// The versions of one claim.
using History = std::vector<const ClaimVersion*>;

void SetSpan(Interval interval, pb::Step::Span& span) {
  span.set_from(interval.from);
  span.set_to(interval.to);
}

// Adds the parts of `valid` that none of `begun` covers. Those are in order of valid time.
void AddCuts(Interval valid, const History& begun, pb::Step& step) {
  for (const ClaimVersion* version : begun) {
    if (version->valid.to <= valid.from || valid.to <= version->valid.from) continue;
    if (valid.from < version->valid.from)
      SetSpan({valid.from, version->valid.from}, *step.add_cuts());
    valid.from = version->valid.to;
  }
  if (valid.from < valid.to) SetSpan(valid, *step.add_cuts());
}

// What was written at `time`. A version that begins then is either new, or what a write left of an
// older one.
pb::Step StepAt(Micros time, const History& history) {
  pb::Step step;
  step.set_time(time);
  History begun;
  for (const ClaimVersion* version : history) {
    if (version->known.from != time) continue;
    begun.push_back(version);
    if (version->claim.written_at() != time) continue;
    pb::Step::Put& put = *step.add_puts();
    *put.mutable_claim() = version->claim;
    SetSpan(version->valid, *put.mutable_valid());
  }
  std::ranges::sort(begun, {}, [](const ClaimVersion* version) { return version->valid.from; });
  for (const ClaimVersion* version : history) {
    if (version->known.to == time) AddCuts(version->valid, begun, step);
  }
  return step;
}

// Later changes are left for the next export, so that no step is seen in part.
absl::Status AddSteps(const View& view, std::span<const ClaimVersion> versions,
                      pb::Archive& archive, size_t& bytes) {
  std::map<std::string, History> histories;
  for (const ClaimVersion& version : versions) histories[KeyOf(version.claim)].push_back(&version);
  const Tables& tables = view.tables();
  for (const auto& [key, history] : histories) {
    ASSIGN_OR_RETURN(const auto endings,
                     tables.reader().GetMessage<pb::Endings>(tables.EndingsKey(key)));
    std::set<Micros> times;
    for (const ClaimVersion* version : history)
      times.insert({version->known.from, version->known.to});
    for (const Micros time : times) {
      if (time > view.known_at()) break;
      pb::Step& step = *archive.add_steps() = StepAt(time, history);
      step.set_claim_key(key);
      step.set_first_time(*times.begin());
      for (int i = 0; endings.has_value() && i < endings->endings_size(); ++i) {
        if (endings->endings(i).time() == time) *step.add_endings() = endings->endings(i);
      }
      bytes += step.ByteSizeLong();
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Export(const View& view, const Call& call,
                    absl::FunctionRef<absl::Status(const v1::KnowledgeArchive&)> send) {
  pb::Archive archive;
  size_t bytes = 0;
  const auto flush = [&](size_t least) {
    if (bytes < least) return absl::OkStatus();
    bytes = 0;
    v1::KnowledgeArchive part;
    part.set_format(kArchiveFormat);
    part.set_data(std::exchange(archive, {}).SerializeAsString());
    return send(part);
  };
  *archive.mutable_declarations() = view.summary().declarations();
  const Tables& tables = view.tables();
  // The ends of a relationship come before it.
  for (const char kind : {kEntity, kPassage, kRelationship}) {
    RETURN_IF_ERROR(tables.ForEachItem(kind, [&](std::span<const ClaimVersion> versions) {
      RETURN_IF_ERROR(call.check_alive());
      RETURN_IF_ERROR(AddSteps(view, versions, archive, bytes));
      return flush(rpc::kBatchBytes);
    }));
  }
  ASSIGN_OR_RETURN(const auto merges, tables.merges().Current(tables.reader(), ""));
  for (const storage::Version& row : merges) {
    ASSIGN_OR_RETURN(*archive.add_merges(), storage::Parse<pb::Merge>(row.value));
    bytes += row.value.size();
    RETURN_IF_ERROR(flush(rpc::kBatchBytes));
  }
  return flush(0);
}

}  // namespace codelore::knowledge
