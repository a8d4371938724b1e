#include "services/graph/backend/graph_data.h"

#include <optional>
#include <string>
#include <utility>

#include "services/graph/backend/mending.h"
#include "services/graph/catalog/ref_records.h"
#include "services/graph/history/lineage.h"
#include "services/graph/store/collector.h"
#include "services/graph/store/turns.h"
#include "services/graph/usage/usage_records.h"

namespace codelore::graph {
namespace {

absl::Status ApplyRecord(std::string_view bytes, storage::Micros time,
                         storage::Transaction& transaction) {
  ASSIGN_OR_RETURN(const auto record, storage::Parse<stored::Record>(bytes));
  RETURN_IF_ERROR(TakeTurn(record, time, transaction));
  switch (record.change_case()) {
    case stored::Record::kPutObjects:
      return ApplyPutObjects(record, time, transaction);
    case stored::Record::kPutManifest:
      return ApplyPutManifest(record, time, transaction);
    case stored::Record::kCollect:
      return ApplyCollect(record, transaction);
    case stored::Record::kMoveRefs:
      return ApplyMoveRefs(record, time, transaction);
    case stored::Record::kDropRefs:
      return ApplyDropRefs(record, transaction);
    case stored::Record::kExpireRefs:
      return ApplyExpireRefs(record, transaction);
    case stored::Record::kUseCheckout:
      return ApplyUseCheckout(record, time, transaction);
    case stored::Record::kPutLineage:
      return ApplyPutLineage(record, transaction);
    case stored::Record::kAddUsage:
      return ApplyAddUsage(record, time, transaction);
    case stored::Record::kEraseRepository:
      return ApplyEraseRepository(record, transaction);
    case stored::Record::CHANGE_NOT_SET:
      break;
  }
  return absl::UnimplementedError("the journal has a record from a newer Codelore");
}

std::optional<std::string> RepositoryOfKey(std::string_view key) {
  std::string repository = storage::Key::FirstText(key);
  for (const Space cache : {Space::kSegments, Space::kUpkeep}) {
    if (key.starts_with(KeyOf(repository, cache).bytes())) return std::nullopt;
  }
  return repository;
}

}  // namespace

storage::Schema GraphSchema() {
  return {.format_version = kFormatVersion,
          .apply = ApplyRecord,
          .record = &stored::Record::default_instance(),
          .repository_of = RepositoryOfKey,
          .mend = MendIndex};
}

absl::StatusOr<std::unique_ptr<GraphData>> GraphData::Open(const std::filesystem::path& folder,
                                                           const GraphDataOptions& options) {
  std::shared_ptr<storage::Volumes> volumes = options.volumes;
  if (volumes == nullptr) {
    ASSIGN_OR_RETURN(volumes,
                     storage::OpenEmbedded(folder, GraphSchema(), {options.clock, options.env}));
  }
  return std::unique_ptr<GraphData>(new GraphData(std::move(volumes), options));
}

GraphData::GraphData(std::shared_ptr<storage::Volumes> volumes, const GraphDataOptions& options)
    : volumes_(std::move(volumes)), store_(volumes_.get(), options.clock, options.memory) {}

}  // namespace codelore::graph
