#include "services/graph/inspection/last_state.h"

#include <vector>

#include "lib/status/macros.h"
#include "lib/storage/database.h"
#include "services/graph/catalog/ref_records.h"

namespace codelore::graph {
namespace {

absl::StatusOr<std::vector<std::string>> RepositoriesIn(const storage::Reader& store) {
  std::vector<std::string> ids;
  for (storage::KeyRange rest = {.end = {storage::kOwnKeys}};;) {
    const size_t known = ids.size();
    RETURN_IF_ERROR(store.Scan(rest, [&](std::string_view key, std::string_view /*value*/) {
      ids.push_back(storage::Key::FirstText(key));
      return false;
    }));
    if (ids.size() == known) return ids;
    std::string next = storage::Key().Text(ids.back()).range().end;
    if (next <= rest.begin) return absl::DataLossError("a key names no repository");
    rest.begin = std::move(next);
  }
}

}  // namespace

absl::StatusOr<std::optional<LastState>> FindLastState(const storage::Reader& store,
                                                       std::string_view ref) {
  ASSIGN_OR_RETURN(const std::vector<std::string> repositories, RepositoriesIn(store));
  std::optional<LastState> last;
  for (const std::string& repository : repositories) {
    ASSIGN_OR_RETURN(const auto versions, RefTable(repository).Current(store, ref));
    if (versions.empty() || (last && last->since > versions.back().valid.from)) continue;
    ASSIGN_OR_RETURN(const auto target, storage::Parse<stored::RefTarget>(versions.back().value));
    last = {.revision = target.revision(), .since = versions.back().valid.from};
  }
  return last;
}

}  // namespace codelore::graph
