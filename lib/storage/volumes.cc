#include "lib/storage/volumes.h"

#include <utility>

namespace codelore::storage {
namespace {

class EmbeddedVolumes final : public Volumes {
 public:
  EmbeddedVolumes(std::unique_ptr<Database> database, Replica replica, EmbeddedJournal::Clock clock)
      : database_(std::move(database)), journal_(std::move(replica), std::move(clock)) {}

  absl::StatusOr<Volume> Of(std::string_view /*repository*/) override { return Only(); }
  std::vector<Volume> All() override { return {Only()}; }
  void Watch(const CommitHook& hook) override { journal_.Watch(hook); }

 private:
  Volume Only() { return {database_.get(), &journal_}; }

  const std::unique_ptr<Database> database_;
  EmbeddedJournal journal_;
};

absl::StatusOr<Replica> Resume(Database& database, const Schema& schema) {
  RETURN_IF_ERROR(database.PurgeIfAsked());
  return Replica::Open(&database, schema.apply);
}

}  // namespace

absl::StatusOr<std::shared_ptr<Volumes>> OpenEmbedded(const std::filesystem::path& folder,
                                                      const Schema& schema,
                                                      const EmbeddedOptions& options) {
  ASSIGN_OR_RETURN(auto database, Database::Open(folder, {.format_version = schema.format_version,
                                                          .env = options.env,
                                                          .irreplaceable = !schema.mend,
                                                          .mend = schema.mend}));
  absl::StatusOr<Replica> replica = Resume(*database, schema);
  if (database->rebuilds() > 0) replica = Resume(*database, schema);
  RETURN_IF_ERROR(replica.status());
  return std::make_shared<EmbeddedVolumes>(std::move(database), *std::move(replica), options.clock);
}

}  // namespace codelore::storage
