#include "services/knowledge/store/apply.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "lib/status/macros.h"
#include "services/knowledge/store/editor.h"
#include "services/knowledge/store/erasure.h"
#include "services/knowledge/store/import.h"
#include "services/knowledge/store/merges.h"

namespace codelore::knowledge {
namespace {

Editor::Period PeriodOf(const pb::Assertion& assertion) {
  Editor::Period period;
  if (assertion.has_valid_from()) period.from = assertion.valid_from();
  if (assertion.has_valid_to()) period.to = assertion.valid_to();
  return period;
}

absl::Status UpdateSummary(Editor& editor, absl::FunctionRef<void(pb::Summary&)> update) {
  ASSIGN_OR_RETURN(pb::Summary summary, editor.tables().ReadSummary());
  update(summary);
  editor.transaction().Put(editor.tables().SummaryKey(), summary.SerializeAsString());
  return absl::OkStatus();
}

absl::Status Supersede(Editor& editor, const pb::Assertion& assertion, Micros from) {
  for (const std::string& id : assertion.supersedes()) {
    if (id == assertion.claim().id()) continue;
    RETURN_IF_ERROR(
        editor.End(id, {from, kNever}, {pb::REASON_SUPERSEDED, assertion.claim().id()}));
  }
  return absl::OkStatus();
}

bool IsSingleValued(const pb::Summary& summary, const pb::Assertion& assertion) {
  if (!assertion.has_single_valued()) return false;
  const auto declared =
      std::ranges::find(summary.declarations(), assertion.claim().type(), &pb::Declaration::type);
  return declared == summary.declarations().end() ? assertion.single_valued()
                                                  : declared->single_valued();
}

// What is now believed of other tails for the head and type of `claim`.
absl::StatusOr<Versions> Rivals(const Tables& tables, const Merges& merges,
                                const pb::Claim& claim) {
  const std::string tail = NormalName(merges.Resolve(claim.tail()).text());
  Versions rivals;
  for (const pb::Name& head : merges.Family(claim.head())) {
    ASSIGN_OR_RETURN(Versions versions, tables.Around(head.text(), claim.type()));
    for (ClaimVersion& version : versions) {
      if (version.known.to == kNever &&
          NormalName(version.claim.head().type()) == NormalName(head.type()) &&
          NormalName(merges.Resolve(version.claim.tail()).text()) != tail) {
        rivals.push_back(std::move(version));
      }
    }
  }
  return rivals;
}

// The new value holds until the next one that is said to start later, so values that have dates
// may arrive in any order.
absl::StatusOr<Interval> AssertOnlyValue(Editor& editor, const Merges& merges,
                                         const pb::Assertion& assertion, bool renews) {
  const pb::Claim& claim = assertion.claim();
  ASSIGN_OR_RETURN(const Versions rivals, Rivals(editor.tables(), merges, claim));
  Editor::Period period = PeriodOf(assertion);
  for (const ClaimVersion& rival : rivals) {
    if (rival.claim.dated() && rival.valid.from > period.from.value_or(editor.now())) {
      period.limit = std::min(period.limit, rival.valid.from);
    }
  }
  ASSIGN_OR_RETURN(const Interval valid, editor.Assert(claim, period, renews));
  for (const ClaimVersion& rival : rivals) {
    if (rival.valid.to <= valid.from || valid.to <= rival.valid.from) continue;
    RETURN_IF_ERROR(editor.End(KeyOf(rival.claim), valid, {pb::REASON_SUPERSEDED, claim.id()}));
  }
  return valid;
}

absl::Status ApplyWrite(Editor& editor, const pb::Record::Write& write) {
  for (const pb::Declaration& declaration : write.declarations()) {
    RETURN_IF_ERROR(UpdateSummary(editor, [&](pb::Summary& summary) {
      auto& all = *summary.mutable_declarations();
      const auto known = std::ranges::find(all, declaration.type(), &pb::Declaration::type);
      (known == all.end() ? *all.Add() : *known) = declaration;
    }));
  }
  ASSIGN_OR_RETURN(const pb::Summary summary, editor.tables().ReadSummary());
  std::optional<Merges> merges;
  for (const pb::Assertion& assertion : write.assertions()) {
    Interval valid;
    if (IsSingleValued(summary, assertion)) {
      if (!merges) {
        ASSIGN_OR_RETURN(merges, Merges::Read(editor.tables()));
      }
      ASSIGN_OR_RETURN(valid, AssertOnlyValue(editor, *merges, assertion, write.renews()));
    } else {
      ASSIGN_OR_RETURN(valid, editor.Assert(assertion.claim(), PeriodOf(assertion),
                                            write.renews() && !assertion.claim().implied()));
    }
    RETURN_IF_ERROR(Supersede(editor, assertion, valid.from));
  }
  return absl::OkStatus();
}

// When a version of a document takes over. An edit that leaves the document's date alone is true
// only from now on, so that the past keeps the old text.
std::optional<Micros> StartOfVersion(const pb::Record::Document& document, const Versions& earlier,
                                     Micros now) {
  const Editor::Period period = PeriodOf(document.whole());
  if (earlier.empty() || document.backdated()) return period.from;
  const ClaimVersion& last = *std::ranges::max_element(
      earlier, {}, [](const ClaimVersion& version) { return version.valid.from; });
  if (period.to && *period.to <= now) return period.from;
  if (last.claim.digest() == document.whole().claim().digest() && last.valid.to > now) {
    return last.valid.from;
  }
  if (period.from && (*period.from > std::min(last.valid.from, now) || last.valid.to <= now)) {
    return period.from;
  }
  return std::nullopt;
}

// Ends all under `claim` that the new version lacks.
absl::Status EndLeftovers(Editor& editor, const pb::Claim& claim, const std::set<std::string>& kept,
                          Interval valid, const Cause& cause) {
  if (!kept.contains(KeyOf(claim))) return editor.End(KeyOf(claim), valid, cause);
  ASSIGN_OR_RETURN(const auto children,
                   editor.tables().Follow(Link::kByOrigin, OriginUnder(claim)));
  for (const std::string& key : children) {
    if (kept.contains(key) && !key.starts_with(kPassage)) continue;
    ASSIGN_OR_RETURN(const Versions versions, editor.tables().Current(key));
    if (versions.empty()) continue;
    RETURN_IF_ERROR(EndLeftovers(editor, versions.front().claim, kept, valid, cause));
  }
  return absl::OkStatus();
}

absl::Status ApplyDocument(Editor& editor, const pb::Record::Document& document) {
  const pb::Claim& whole = document.whole().claim();
  ASSIGN_OR_RETURN(const Versions earlier, editor.tables().Current(whole.id()));
  Editor::Period period = PeriodOf(document.whole());
  period.from = StartOfVersion(document, earlier, editor.now());
  ASSIGN_OR_RETURN(const Interval valid, editor.Assert(whole, period));
  period.from = valid.from;
  period.limit = valid.to;
  std::set<std::string> kept = {KeyOf(whole)};
  for (const pb::Claim& part : document.parts()) {
    kept.insert(KeyOf(part));
    RETURN_IF_ERROR(editor.Assert(part, period).status());
  }
  for (const ClaimVersion& version : earlier) {
    if (version.valid.to <= valid.from) continue;
    RETURN_IF_ERROR(
        EndLeftovers(editor, version.claim, kept, valid, {pb::REASON_SUPERSEDED, whole.id()}));
  }
  return Supersede(editor, document.whole(), valid.from);
}

absl::Status ApplyEnd(Editor& editor, const pb::Record::End& end) {
  const Interval valid = {end.has_from() ? end.from() : editor.now(), kNever};
  for (const std::string& id : end.ids()) RETURN_IF_ERROR(editor.End(id, valid, {end.reason()}));
  return absl::OkStatus();
}

absl::StatusOr<std::optional<pb::Merge>> MergeOf(const Tables& tables, std::string_view id) {
  const absl::StatusOr<storage::Version> row = tables.merges().Read(tables.reader(), id, 0);
  if (absl::IsNotFound(row.status())) return std::nullopt;
  RETURN_IF_ERROR(row.status());
  return storage::Parse<pb::Merge>(row->value);
}

absl::Status ApplyMerges(Editor& editor, const pb::Record::Merges& merges) {
  const Tables& tables = editor.tables();
  storage::Transaction& transaction = editor.transaction();
  for (const std::string& id : merges.undone()) {
    ASSIGN_OR_RETURN(const std::optional<pb::Merge> merge, MergeOf(tables, id));
    if (!merge) continue;
    RETURN_IF_ERROR(tables.merges().Retract(transaction, editor.now(), id));
    transaction.Put(tables.DistinctKey(id, merge->kept().id()), "");
  }
  for (const pb::Merge& merge : merges.merges()) {
    const std::string& id = merge.duplicate().id();
    std::optional<pb::Merge> step = merge;
    while (step && step->kept().id() != id) {
      ASSIGN_OR_RETURN(step, MergeOf(tables, step->kept().id()));
    }
    if (step) continue;  // It would close a circle.
    RETURN_IF_ERROR(
        tables.merges().Assert(transaction, editor.now(), id, merge.SerializeAsString(), {}));
    transaction.Delete(tables.DistinctKey(id, merge.kept().id()));
  }
  return UpdateSummary(editor, [&](pb::Summary& summary) {
    summary.set_merged_at(editor.now());
    summary.set_changed_at(editor.now());
  });
}

// Keys are made of ids, and are taken apart again by their length.
bool HasSoundIds(const pb::Record& record) {
  const auto is_sound = [](const auto& holder) { return IsId(holder.claim().id()); };
  const auto is_sound_step = [&](const pb::Step& step) {
    return step.claim_key().size() == 2 * kIdSize && std::ranges::all_of(step.puts(), is_sound);
  };
  return std::ranges::all_of(record.write().assertions(), is_sound) &&
         (!record.has_document() || is_sound(record.document().whole())) &&
         std::ranges::all_of(record.document().parts(), IsId, &pb::Claim::id) &&
         std::ranges::all_of(record.imported().steps(), is_sound_step);
}

absl::Status Dispatch(Editor& editor, const pb::Record& record) {
  switch (record.change_case()) {
    case pb::Record::kWrite:
      return ApplyWrite(editor, record.write());
    case pb::Record::kDocument:
      return ApplyDocument(editor, record.document());
    case pb::Record::kEnd:
      return ApplyEnd(editor, record.end());
    case pb::Record::kMerges:
      return ApplyMerges(editor, record.merges());
    case pb::Record::kUses:
      for (const std::string& id : record.uses().ids()) RETURN_IF_ERROR(editor.NoteUse(id));
      return absl::OkStatus();
    case pb::Record::kDecay:
      return UpdateSummary(
          editor, [&](pb::Summary& summary) { *summary.mutable_decay() = record.decay(); });
    case pb::Record::kEraseId:
      return EraseItem(editor, record.erase_id());
    case pb::Record::kEraseSource:
      return EraseSource(editor, record.erase_source());
    case pb::Record::kEraseAll:
      return EraseAll(editor);
    case pb::Record::kImported:
      return ApplyImport(editor, record.imported());
    case pb::Record::CHANGE_NOT_SET:
      break;
  }
  return absl::UnimplementedError("a newer Codelore wrote this record of knowledge");
}

}  // namespace

absl::Status ApplyRecord(std::string_view bytes, Micros time, storage::Transaction& transaction) {
  ASSIGN_OR_RETURN(const pb::Record record, storage::Parse<pb::Record>(bytes));
  if (!HasSoundIds(record)) return absl::InvalidArgumentError("a record has a malformed id");
  Editor editor(&transaction, record.repository(), time);
  RETURN_IF_ERROR(Dispatch(editor, record));
  return editor.Finish();
}

}  // namespace codelore::knowledge
