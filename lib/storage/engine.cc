#include "lib/storage/engine.h"

#include <system_error>
#include <utility>

#include "absl/log/log.h"
#include "absl/memory/memory.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/metrics/metrics.h"
#include "lib/status/rebuilt.h"
#include "lib/storage/rocks.h"
#include "lib/storage/salvage.h"
#include "lib/storage/set_aside.h"
#include "rocksdb/convenience.h"

namespace codelore::storage {
namespace {

namespace fs = std::filesystem;

// A user of the old instance may be waiting for a lock that the rebuilding thread holds.
constexpr absl::Duration kPatienceWithUsers = absl::Seconds(30);
// A call that began before a rebuild may miss an object after it, which is no new damage.
constexpr absl::Duration kAftermath = absl::Seconds(5);
constexpr size_t kLongestCause = 300;
constexpr std::string_view kExplained = "the database in ";

// The calls of Run that this thread is inside of. It cannot wait for a rebuild until it has left.
thread_local int depth = 0;

absl::Status Rebuilt() {
  return absl::UnavailableError(absl::StrCat(kIndexRebuilt, "; ask again"));
}

// It may quote the damaged bytes.
std::string CauseOf(const absl::Status& damage) {
  return absl::CHexEscape(damage.message().substr(0, kLongestCause));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Engine>> Engine::Open(const fs::path& folder,
                                                     const DatabaseOptions& options) {
  auto engine = absl::WrapUnique(new Engine(folder, options));
  absl::StatusOr<Opened> opened = OpenChecked(folder, options);
  if (opened.ok()) {
    engine->opened_ = *std::move(opened);
    return engine;
  }
  if (!absl::IsDataLoss(opened.status())) return opened.status();
  if (!options.mend || options.read_only) return engine->Explain(opened.status());
  absl::Status replaced = CheckMaySetAside(folder);
  if (replaced.ok()) replaced = engine->Replace(opened.status());
  if (!replaced.ok()) return engine->Explain(opened.status(), replaced.message());
  return engine;
}

Engine::Engine(fs::path folder, DatabaseOptions options)
    : folder_(std::move(folder)), options_(std::move(options)) {}

Engine::~Engine() {
  if (opened_.db == nullptr || options_.read_only || !frozen_.ok()) return;
  // A flush that was cut short would have to be redone by the next Open.
  rocksdb::WaitForCompactOptions wait;
  wait.timeout = std::chrono::seconds(1);
  opened_.db->WaitForCompact(wait).PermitUncheckedError();
}

absl::Status Engine::Run(Use use, Work work) {
  {
    const absl::MutexLock lock(mutex_);
    if (use == Use::kChange) RETURN_IF_ERROR(frozen_);
    if (!unmended_.ok()) return use == Use::kGlance ? Rebuilt() : AwaitRebuild();
    ++users_;
  }
  ++depth;
  absl::Status status = Convert(work(*opened_.db), folder_);
  --depth;
  const absl::MutexLock lock(mutex_);
  --users_;
  if (use == Use::kGlance) return status;
  if (absl::IsDataLoss(status)) return Respond(status);
  // A call within `work` may have met damage, and left the rebuild to this one.
  if (!unmended_.ok() && use == Use::kRead) return AwaitRebuild();
  return status;
}

absl::Status Engine::NoteDamage(const absl::Status& damage) {
  if (!absl::IsDataLoss(damage) || damage.message().starts_with(kExplained)) return damage;
  const absl::MutexLock lock(mutex_);
  return absl::Now() < rebuilt_at_ + kAftermath ? Rebuilt() : Respond(damage);
}

void Engine::WatchRebuilds(std::function<void()> forget) {
  const absl::MutexLock lock(mutex_);
  forget_ = std::move(forget);
}

absl::Status Engine::Explain(const absl::Status& damage, std::string_view consequence) const {
  if (options_.irreplaceable) {
    consequence =
        "it is left as it is. Restore a backup with `codelore restore PATH --force`, or stop "
        "Codelore and move that folder away to start empty";
  }
  return absl::DataLossError(absl::StrCat(kExplained, folder_.native(), " is damaged",
                                          consequence.empty() ? "" : ", and ", consequence, " (",
                                          CauseOf(damage), ")"));
}

absl::Status Engine::Freeze(const absl::Status& damage) {
  if (!frozen_.ok()) return frozen_;
  frozen_ = Explain(damage);
  LOG(ERROR) << frozen_.message();
  opened_.db->DisableFileDeletions().PermitUncheckedError();
  rocksdb::CancelAllBackgroundWork(opened_.db.get());
  return frozen_;
}

absl::Status Engine::Respond(const absl::Status& damage) {
  if (options_.irreplaceable && !options_.read_only) return Freeze(damage);
  if (!options_.mend || options_.read_only) return Explain(damage);
  if (unmended_.ok()) {
    const absl::Status allowed = CheckMaySetAside(folder_);
    if (!allowed.ok()) return Explain(damage, allowed.message());
    unmended_ = damage;
  }
  return AwaitRebuild();
}

absl::Status Engine::AwaitRebuild() {
  if (depth > 0) return Rebuilt();
  mutex_.Await(absl::Condition(+[](bool* rebuilding) { return !*rebuilding; }, &rebuilding_));
  return unmended_.ok() ? Rebuilt() : Rebuild();
}

absl::Status Engine::Rebuild() {
  rebuilding_ = true;
  const absl::Status damage = unmended_;
  const absl::Condition is_unused(+[](int* users) { return *users == 0; }, &users_);
  absl::Status replaced = absl::DeadlineExceededError("it is too busy to be rebuilt");
  if (mutex_.AwaitWithTimeout(is_unused, kPatienceWithUsers)) {
    mutex_.unlock();
    replaced = Replace(damage);
    mutex_.lock();
  }
  rebuilding_ = false;
  if (opened_.db != nullptr) unmended_ = absl::OkStatus();
  if (!replaced.ok()) return Explain(damage, replaced.message());
  if (forget_) forget_();
  rebuilt_at_ = absl::Now();
  ++rebuilds_;
  return Rebuilt();
}

absl::Status Engine::Replace(const absl::Status& damage) {
  opened_ = Opened();
  // Whatever cuts this short leaves the damaged folder in place, to be found again.
  const fs::path draft = folder_.native() + ".salvaged";
  std::error_code error;
  fs::remove_all(draft, error);
  absl::StatusOr<std::string> losses = SalvageInto(draft);
  if (!losses.ok()) {
    fs::remove_all(draft, error);
    losses = absl::StrCat("Nothing could be salvaged: ", losses.status().message(), ".");
  }
  ASSIGN_OR_RETURN(const fs::path aside, MoveAside(folder_));
  fs::rename(draft, folder_, error);
  const std::string report =
      absl::StrCat("The index in ", folder_.native(), " was damaged (", CauseOf(damage),
                   ") and has been rebuilt. ", *losses, losses->empty() ? "" : " ",
                   "The damaged one is kept in ", aside.native(), " until you delete it.");
  LOG(WARNING) << report;
  WriteReport({aside, report});
  metrics::Counter("codelore_index_rebuilds_total", "Damaged databases that were rebuilt.",
                   {{"database", folder_.filename()}})
      .Add();
  ASSIGN_OR_RETURN(opened_, OpenChecked(folder_, options_));
  return absl::OkStatus();
}

absl::StatusOr<std::string> Engine::SalvageInto(const fs::path& draft) const {
  ASSIGN_OR_RETURN(auto engine, Open(draft, {.format_version = options_.format_version}));
  Database copy(std::move(engine));
  RETURN_IF_ERROR(Salvage(folder_, draft / "logs", copy));
  ASSIGN_OR_RETURN(std::string losses, options_.mend(copy));
  RETURN_IF_ERROR(copy.Compact({}));
  return losses;
}

}  // namespace codelore::storage
