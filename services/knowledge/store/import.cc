#include "services/knowledge/store/import.h"

#include "lib/status/macros.h"
#include "services/knowledge/store/editor.h"

namespace codelore::knowledge {
namespace {

storage::Key MarkKey(const Tables& tables, const pb::Step& step) {
  return tables.root().Tag('I').Number(step.first_time()).Rest(step.claim_key());
}

}  // namespace

absl::StatusOr<bool> IsDue(const Tables& tables, const pb::Step& step) {
  ASSIGN_OR_RETURN(const auto last, tables.reader().GetMessage<pb::Step>(MarkKey(tables, step)));
  ASSIGN_OR_RETURN(const bool is_known, tables.Has(step.claim_key()));
  if (last.has_value()) return is_known && step.time() > last->time();
  return !is_known && step.time() == step.first_time();
}

absl::Status ApplyImport(Editor& editor, const pb::Record::Import& record) {
  for (const pb::Step& step : record.steps()) {
    ASSIGN_OR_RETURN(const bool is_due, IsDue(editor.tables(), step));
    if (!is_due) continue;
    RETURN_IF_ERROR(editor.Replay(step));
    pb::Step last;
    last.set_time(step.time());
    editor.transaction().Put(MarkKey(editor.tables(), step), last.SerializeAsString());
  }
  return absl::OkStatus();
}

}  // namespace codelore::knowledge
