#include "services/knowledge/store/editor.h"

#include <algorithm>
#include <utility>

#include "lib/status/macros.h"

namespace codelore::knowledge {
namespace {

constexpr Micros kHour = 3'600'000'000;

// What a claim says, without who wrote it down and when.
std::string Substance(pb::Claim claim) {
  claim.clear_author();
  claim.clear_snapshot();
  claim.clear_commit();
  claim.clear_written_at();
  claim.clear_origin_time();
  claim.clear_dated();
  claim.clear_position();
  return claim.SerializeAsString();
}

bool Overlap(Interval left, Interval right) { return left.from < right.to && right.from < left.to; }

// Where the unbroken run of versions around `at` starts and ends. They are in order of valid time.
std::optional<Interval> RunAround(const Versions& versions, Micros at) {
  for (size_t i = 0; i < versions.size(); ++i) {
    Interval run = versions[i].valid;
    while (i + 1 < versions.size() && versions[i + 1].valid.from == run.to) {
      run.to = versions[++i].valid.to;
    }
    if (run.Contains(at)) return run;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Interval> Editor::Assert(pb::Claim claim, const Period& period, bool renews) {
  const std::string key = KeyOf(claim);
  ASSIGN_OR_RETURN(const bool is_known, tables_.Has(key));
  Versions versions;
  if (is_known) {
    ASSIGN_OR_RETURN(versions, tables_.Current(key));
  }

  Interval valid = {period.from.value_or(now_), period.to.value_or(period.limit)};
  if (!period.from && valid.to <= now_) {
    valid.from = RunAround(versions, valid.to - 1).value_or(Interval()).from;
  }
  if (valid.from >= valid.to) {
    return absl::InvalidArgumentError("validTo must be later than validFrom");
  }
  const std::optional<Interval> run = RunAround(versions, valid.from);
  if (run && period.to && valid.to < run->to && (!period.from || run->from == valid.from)) {
    RETURN_IF_ERROR(End(key, {valid.to, run->to}, {}));
  }
  const auto holder = std::ranges::find_if(
      versions, [&](const ClaimVersion& version) { return version.valid.to > valid.from; });
  if (holder != versions.end() && !period.to) {
    valid.to = std::min(valid.to, run ? holder->valid.to : holder->valid.from);
  }
  if (run && valid.to <= run->to && Substance(holder->claim) == Substance(claim)) {
    if (!renews) return valid;
    RETURN_IF_ERROR(NoteUse(claim.id()));
    if (claim.mentions().empty() || claim.snapshot() == holder->claim.snapshot()) return valid;
  }
  RETURN_IF_ERROR(Put(std::move(claim), valid, !is_known));
  return valid;
}

absl::Status Editor::Put(pb::Claim claim, Interval valid, bool is_new) {
  claim.set_written_at(now_);
  RETURN_IF_ERROR(
      tables_.claims().Assert(transaction_, now_, KeyOf(claim), claim.SerializeAsString(), valid));
  for (const storage::Key& link : tables_.LinkKeys(claim)) transaction_.Put(link, "");
  (is_new ? added_ : updated_).insert(claim.id());
  if (!claim.has_head()) return absl::OkStatus();
  return is_new ? CopyToEnds(claim, {{claim, valid, {now_, kNever}}}) : CopyToEnds(claim);
}

absl::Status Editor::End(std::string_view id_or_key, Interval valid, const Cause& cause,
                         int depth) {
  if (depth > kDeepestOrigin) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Versions versions, tables_.Current(id_or_key));
  std::string last_key;
  for (const ClaimVersion& version : versions) {
    const std::string key = KeyOf(version.claim);
    if (key == last_key || !Overlap(version.valid, valid)) continue;
    last_key = key;
    RETURN_IF_ERROR(tables_.claims().Retract(transaction_, now_, key, valid));
    ended_.insert(version.claim.id());
    if (version.claim.has_head()) RETURN_IF_ERROR(CopyToEnds(version.claim));

    pb::Endings::Ending ending;
    ending.set_reason(cause.reason);
    ending.set_successor(cause.successor);
    ending.set_from(valid.from);
    RETURN_IF_ERROR(NoteEndings(key, {std::move(ending)}));

    ASSIGN_OR_RETURN(const auto children,
                     tables_.Follow(Link::kByOrigin, OriginUnder(version.claim)));
    for (const std::string& child : children) RETURN_IF_ERROR(End(child, valid, cause, depth + 1));
  }
  return absl::OkStatus();
}

absl::Status Editor::Replay(const pb::Step& step) {
  const std::string& key = step.claim_key();
  ASSIGN_OR_RETURN(const Versions versions, tables_.Current(key));
  if (!versions.empty() && !step.cuts().empty()) {
    for (const pb::Step::Span& cut : step.cuts()) {
      RETURN_IF_ERROR(tables_.claims().Retract(transaction_, now_, key, {cut.from(), cut.to()}));
    }
    const pb::Claim& claim = versions.front().claim;
    ended_.insert(claim.id());
    if (claim.has_head()) RETURN_IF_ERROR(CopyToEnds(claim));
    std::vector<pb::Endings::Ending> endings(step.endings().begin(), step.endings().end());
    for (pb::Endings::Ending& ending : endings) {
      if (ending.origin_time() == 0) ending.set_origin_time(step.time());
    }
    if (!endings.empty()) RETURN_IF_ERROR(NoteEndings(key, std::move(endings)));
  }
  for (const pb::Step::Put& put : step.puts()) {
    pb::Claim claim = put.claim();
    if (claim.origin_time() == 0) claim.set_origin_time(step.time());
    ASSIGN_OR_RETURN(const bool is_known, tables_.Has(key));
    RETURN_IF_ERROR(Put(std::move(claim), {put.valid().from(), put.valid().to()}, !is_known));
  }
  return absl::OkStatus();
}

absl::Status Editor::NoteEndings(std::string_view key, std::vector<pb::Endings::Ending> added) {
  ASSIGN_OR_RETURN(auto endings, transaction_.GetMessage<pb::Endings>(tables_.EndingsKey(key)));
  if (!endings) endings.emplace();
  for (pb::Endings::Ending& ending : added) {
    ending.set_time(now_);
    *endings->add_endings() = std::move(ending);
  }
  transaction_.Put(tables_.EndingsKey(key), endings->SerializeAsString());
  return absl::OkStatus();
}

absl::Status Editor::CopyToEnds(const pb::Claim& claim) {
  ASSIGN_OR_RETURN(const Versions versions, tables_.All(KeyOf(claim)));
  return CopyToEnds(claim, versions);
}

absl::Status Editor::CopyToEnds(const pb::Claim& claim, const Versions& versions) {
  pb::ClaimHistory history;
  for (const ClaimVersion& version : versions) {
    pb::ClaimHistory::Version& row = *history.add_versions();
    *row.mutable_claim() = version.claim;
    row.set_valid_from(version.valid.from);
    row.set_valid_to(version.valid.to);
    row.set_known_from(version.known.from);
    row.set_known_to(version.known.to);
  }
  const std::string bytes = history.SerializeAsString();
  for (const storage::Key& key : tables_.EndKeys(claim)) {
    // One record may both make a claim and replace it, which leaves no version.
    versions.empty() ? transaction_.Delete(key) : transaction_.Put(key, bytes);
  }
  return absl::OkStatus();
}

absl::Status Editor::NoteUse(std::string_view id) {
  ASSIGN_OR_RETURN(const auto last, transaction_.GetMessage<pb::Use>(tables_.UseKey(id)));
  pb::Use use = last.value_or(pb::Use());
  if (now_ / kHour != use.time() / kHour) use.set_count(use.count() + 1);
  use.set_time(now_);
  transaction_.Put(tables_.UseKey(id), use.SerializeAsString());
  return absl::OkStatus();
}

absl::Status Editor::Finish() {
  if (added_.empty() && ended_.empty() && updated_.empty()) return absl::OkStatus();
  pb::Change change;
  change.mutable_added()->Add(added_.begin(), added_.end());
  change.mutable_ended()->Add(ended_.begin(), ended_.end());
  change.mutable_updated()->Add(updated_.begin(), updated_.end());
  transaction_.Put(tables_.Changes().Number(now_), change.SerializeAsString());
  ASSIGN_OR_RETURN(pb::Summary summary, tables_.ReadSummary());
  summary.set_changed_at(now_);
  transaction_.Put(tables_.SummaryKey(), summary.SerializeAsString());
  return absl::OkStatus();
}

}  // namespace codelore::knowledge
