#include "services/graph/history/lineage.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "lib/hash/hash.h"
#include "lib/storage/bitemporal_table.h"
#include "services/graph/history/comparison.h"

namespace codelore::graph {
namespace {

uint64_t SubjectOf(const v1::NodeSummary& version) {
  return MixHashes(version.id(), version.content_hash());
}

storage::Key SubjectKey(std::string_view repository, uint64_t subject) {
  return KeyOf(repository, Space::kLineage).Number(static_cast<int64_t>(subject));
}

// Oldest first.
absl::StatusOr<std::vector<v1::LogEntry>> EntriesOf(const Partition& partition, uint64_t subject,
                                                    storage::Micros before) {
  const storage::Key key = SubjectKey(partition.repository, subject);
  std::vector<v1::LogEntry> entries;
  RETURN_IF_ERROR(partition.database->ScanMessages<v1::LogEntry>(
      {key.bytes(), key.Number(before).bytes()}, [&](std::string_view, v1::LogEntry& entry) {
        entries.push_back(std::move(entry));
        return true;
      }));
  return entries;
}

}  // namespace

absl::Status RecordLineage(Repository& repository, const RefCatalog::Step& step) {
  ASSIGN_OR_RETURN(const auto before, repository.manifests.Chain(step.before.snapshot()));
  ASSIGN_OR_RETURN(const auto after, repository.manifests.Chain(step.after.snapshot()));
  ASSIGN_OR_RETURN(const auto comparison, Comparison::Of(repository, EditedFiles(before, after)));
  v1::LogEntry entry;
  entry.mutable_state()->set_revision(step.after.revision());
  entry.mutable_state()->set_commit(step.after.commit());
  entry.mutable_state()->set_time(step.after.valid_from());
  stored::Record record;
  for (const Match& match : comparison.matches()) {
    std::optional<v1::SymbolChange> change = comparison.Describe(match);
    if (!change) continue;
    stored::LineageStep& kept = *record.mutable_put_lineage()->add_steps();
    kept.set_subject(match.after ? SubjectOf(change->after()) : Hash64(change->before().name()));
    kept.set_symbol((match.after ? match.after : match.before).symbol->id());
    kept.set_time(entry.state().time());
    *entry.mutable_change() = *std::move(change);
    kept.set_entry(entry.SerializeAsString());
  }
  if (!record.has_put_lineage()) return absl::OkStatus();
  return repository.partition.Append(std::move(record), storage::Durability::kBuffered).status();
}

absl::Status ApplyPutLineage(const stored::Record& record, storage::Transaction& transaction) {
  for (const stored::LineageStep& step : record.put_lineage().steps()) {
    transaction.Put(SubjectKey(record.repository(), step.subject())
                        .Number(step.time())
                        .Number(static_cast<int64_t>(step.symbol())),
                    step.entry());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::LogEntry>> LineageOf(const Partition& partition,
                                                    const v1::NodeSummary& version) {
  std::vector<v1::LogEntry> lineage;
  uint64_t subject = SubjectOf(version);
  storage::Micros before = storage::kNever;
  while (true) {
    ASSIGN_OR_RETURN(std::vector<v1::LogEntry> entries, EntriesOf(partition, subject, before));
    if (entries.empty()) return lineage;
    // Several refs may have seen one commit. The first sighting dates it best.
    const auto first = std::ranges::find(entries, entries.back().state().commit(),
                                         [](const auto& entry) { return entry.state().commit(); });
    const bool is_commit = !first->state().commit().empty();
    const v1::LogEntry& entry =
        lineage.emplace_back(std::move(is_commit ? *first : entries.back()));
    if (!entry.change().has_before()) return lineage;
    subject = SubjectOf(entry.change().before());
    before = entry.state().time();
  }
}

absl::StatusOr<std::vector<v1::LogEntry>> RemovalsOf(const Partition& partition,
                                                     std::string_view name) {
  return EntriesOf(partition, Hash64(name), storage::kNever);
}

}  // namespace codelore::graph
