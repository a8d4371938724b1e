#include "services/knowledge/store/erasure.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"

namespace codelore::knowledge {
namespace {

class Eraser {
 public:
  explicit Eraser(Editor& editor)
      : transaction_(editor.transaction()), tables_(editor.tables()), now_(editor.now()) {}

  absl::Status Erase(std::string_view id_or_key, int depth = 0) {
    if (depth > kDeepestOrigin) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Versions versions, tables_.All(id_or_key));
    for (const ClaimVersion& version : versions) RETURN_IF_ERROR(Erase(version.claim, depth));
    return absl::OkStatus();
  }

  absl::Status Erase(const pb::Claim& claim, int depth = 0) {
    const std::string key = KeyOf(claim);
    for (const storage::Key& link : tables_.LinkKeys(claim)) transaction_.Delete(link);
    if (!keys_.insert(key).second) return absl::OkStatus();
    ids_.insert(claim.id());
    if (claim.has_head()) {
      for (const pb::Name& end : {claim.head(), claim.tail()}) ends_[end.id()] = end.text();
    }
    for (const storage::Key& end : tables_.EndKeys(claim)) transaction_.Delete(end);
    transaction_.Delete(tables_.EndingsKey(key));
    transaction_.Delete(tables_.VectorKey(claim.id()));
    RETURN_IF_ERROR(tables_.claims().Erase(transaction_, key));
    ASSIGN_OR_RETURN(const auto children, tables_.Follow(Link::kByOrigin, OriginUnder(claim)));
    for (const std::string& child : children) RETURN_IF_ERROR(Erase(child, depth + 1));
    return absl::OkStatus();
  }

  // The keys of the claims of relationships that have the entity as an end.
  absl::StatusOr<std::set<std::string>> RelationshipsOf(std::string_view id,
                                                        std::string_view name) const {
    ASSIGN_OR_RETURN(const Versions versions, tables_.Around(name));
    std::set<std::string> keys;
    for (const auto& [claim, valid, known] : versions) {
      if (claim.head().id() == id || claim.tail().id() == id) keys.insert(KeyOf(claim));
    }
    return keys;
  }

  absl::Status Finish() {
    RETURN_IF_ERROR(EraseUnneededEnds());
    std::set<std::string> gone;
    for (const std::string& id : ids_) {
      ASSIGN_OR_RETURN(const Versions left, tables_.All(id));
      if (!left.empty()) continue;
      gone.insert(id);
      transaction_.Delete(tables_.UseKey(id));
    }
    RETURN_IF_ERROR(EraseMerges(gone));
    // Ids are hashes of what was said. Readers of the list start afresh after an erasure.
    RETURN_IF_ERROR(transaction_.DeleteRange(tables_.Changes().range()));
    pb::Change change;
    change.set_erased(ids_.size());
    transaction_.Put(tables_.Changes().Number(now_), change.SerializeAsString());
    ASSIGN_OR_RETURN(pb::Summary summary, tables_.ReadSummary());
    summary.set_changed_at(now_);
    summary.set_erased_at(now_);
    if (summary.merged_at() != 0) summary.set_merged_at(now_);
    transaction_.Put(tables_.SummaryKey(), summary.SerializeAsString());
    transaction_.Put(storage::PurgeKey(), "");
    return absl::OkStatus();
  }

 private:
  // An entity that was stored only as the end of erased relationships goes with them.
  absl::Status EraseUnneededEnds() {
    for (const auto& [id, name] : ends_) {
      ASSIGN_OR_RETURN(const auto relationships, RelationshipsOf(id, name));
      if (!relationships.empty()) continue;
      ASSIGN_OR_RETURN(const Versions versions, tables_.All(id));
      for (const ClaimVersion& version : versions) {
        if (version.claim.implied() && version.claim.speaker().empty()) {
          RETURN_IF_ERROR(Erase(version.claim));
        }
      }
    }
    return absl::OkStatus();
  }

  absl::Status EraseMerges(const std::set<std::string>& gone) {
    const storage::BitemporalTable merges = tables_.merges();
    ASSIGN_OR_RETURN(auto rows, merges.Current(transaction_, ""));
    ASSIGN_OR_RETURN(const auto past, merges.Superseded(transaction_, ""));
    rows.insert(rows.end(), past.begin(), past.end());
    for (const storage::Version& row : rows) {
      ASSIGN_OR_RETURN(const pb::Merge merge, storage::Parse<pb::Merge>(row.value));
      if (!gone.contains(row.key) && !gone.contains(merge.kept().id())) continue;
      RETURN_IF_ERROR(merges.Erase(transaction_, row.key));
      transaction_.Delete(tables_.DistinctKey(row.key, merge.kept().id()));
    }
    return absl::OkStatus();
  }

  storage::Transaction& transaction_;
  const Tables& tables_;
  const Micros now_;
  std::set<std::string> keys_;
  std::set<std::string> ids_;
  // The names of the ends of erased relationships, by id.
  std::map<std::string, std::string> ends_;
};

}  // namespace

absl::Status EraseItem(Editor& editor, std::string_view id) {
  ASSIGN_OR_RETURN(const Versions versions, editor.tables().All(id));
  if (versions.empty()) return absl::NotFoundError(absl::StrCat("nothing has the id ", id));
  Eraser eraser(editor);
  RETURN_IF_ERROR(eraser.Erase(id));
  if (id.starts_with(kEntity)) {
    ASSIGN_OR_RETURN(const auto keys, eraser.RelationshipsOf(id, versions.front().claim.text()));
    for (const std::string& key : keys) RETURN_IF_ERROR(eraser.Erase(key));
  }
  return eraser.Finish();
}

absl::Status EraseSource(Editor& editor, std::string_view source) {
  ASSIGN_OR_RETURN(const auto keys, editor.tables().Follow(Link::kBySource, source));
  if (keys.empty()) {
    return absl::NotFoundError(absl::StrCat("nothing has the source \"", source, "\""));
  }
  Eraser eraser(editor);
  for (const std::string& key : keys) RETURN_IF_ERROR(eraser.Erase(key));
  return eraser.Finish();
}

absl::Status EraseAll(Editor& editor) {
  const Tables& tables = editor.tables();
  pb::Change change;
  for (const char kind : {kEntity, kPassage, kRelationship}) {
    RETURN_IF_ERROR(tables.ForEachItem(kind, [&](std::span<const ClaimVersion>) {
      change.set_erased(change.erased() + 1);
      return absl::OkStatus();
    }));
  }
  storage::Transaction& transaction = editor.transaction();
  RETURN_IF_ERROR(transaction.DeleteRange(tables.root().range()));
  // These tell whoever has cached something of it to start afresh.
  transaction.Put(tables.Changes().Number(editor.now()), change.SerializeAsString());
  pb::Summary summary;
  summary.set_changed_at(editor.now());
  summary.set_erased_at(editor.now());
  transaction.Put(tables.SummaryKey(), summary.SerializeAsString());
  transaction.Put(storage::PurgeKey(), "");
  return absl::OkStatus();
}

}  // namespace codelore::knowledge
