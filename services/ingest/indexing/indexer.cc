#include "services/ingest/indexing/indexer.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/time/clock.h"
#include "lib/metrics/metrics.h"
#include "lib/status/macros.h"

namespace codelore::ingest {
namespace {

constexpr size_t kMostLines = 10;

// Linking this many changed files costs about as much as restoring a snapshot that may be nearer.
constexpr size_t kNear = 100;

void Count(size_t changed, size_t parsed, size_t linked, absl::Duration elapsed,
           Progress& progress) {
  static const metrics::Counter parsed_total("codelore_files_parsed_total", "Files parsed.");
  static const metrics::Counter linked_total("codelore_files_linked_total", "Files linked.");
  static const metrics::Timer timer("codelore_indexing_seconds", "Time to make one snapshot.");
  parsed_total.Add(parsed);
  linked_total.Add(linked);
  timer.Observe(elapsed);
  progress.files_changed += changed;
  progress.files_parsed += parsed;
  progress.files_linked += linked;
  progress.milliseconds += absl::ToInt64Milliseconds(elapsed);
}

}  // namespace

absl::StatusOr<std::string> Indexer::Index(const IndexRequest& request, Progress& progress) {
  std::string id = request.files.SnapshotId();
  const bool anew = request.cache == FactsCache::kReplace;
  const auto is_stored = [&] { return !anew && store_.PinSnapshot(id).value_or(false); };
  if (is_stored()) return id;
  progress.Begin(Phase::kParsing);
  const absl::MutexLockMaybe turn(turns_ == Turns::kTake ? &turn_ : nullptr);
  // Whoever had the last turn may have made the same snapshot.
  if (turns_ == Turns::kTake && is_stored()) return id;
  if (anew) Forget();
  if (auto base = anew || request.start_empty ? nullptr : ChooseBase(request)) {
    absl::StatusOr<std::string> built = Build(std::move(base), request, progress);
    // These mean that something of the base has expired or is damaged.
    if (!absl::IsNotFound(built.status()) && !absl::IsDataLoss(built.status())) return built;
  }
  return Build(std::make_shared<LinkedSnapshot>(), request, progress);
}

std::shared_ptr<LinkedSnapshot> Indexer::ChooseBase(const IndexRequest& request) {
  std::list<Line> lines = CopyLines();
  auto nearest = lines.end();
  size_t distance = std::numeric_limits<size_t>::max();
  for (auto line = lines.begin(); line != lines.end() && distance > 1; ++line) {
    const size_t to_line = line->latest->manifest().DistanceTo(request.files);
    if (to_line >= distance) continue;
    nearest = line;
    distance = to_line;
  }
  if (distance > kNear) {
    auto restored = RestoreStartingPoint(request, lines);
    if (restored && restored->manifest().DistanceTo(request.files) < distance) return restored;
  }
  if (nearest == lines.end()) return nullptr;
  if (!store_.PinSnapshot(nearest->latest->id()).value_or(false)) {
    SetLine(nearest->name, nullptr);
    return ChooseBase(request);
  }
  if (nearest->name != request.line || turns_ == Turns::kNone) {
    return std::make_shared<LinkedSnapshot>(*nearest->latest);
  }
  SetLine(nearest->name, nullptr);
  return std::move(nearest->latest);
}

std::unique_ptr<LinkedSnapshot> Indexer::RestoreStartingPoint(const IndexRequest& request,
                                                              const std::list<Line>& lines) const {
  for (const std::string& snapshot : request.starting_points()) {
    const auto is_it = [&](const Line& line) { return line.latest->id() == snapshot; };
    if (std::ranges::any_of(lines, is_it)) return nullptr;
    if (!store_.PinSnapshot(snapshot).value_or(false)) continue;
    if (auto restored = LinkedSnapshot::Restore(store_, snapshot); restored.ok()) {
      return *std::move(restored);
    }
  }
  return nullptr;
}

absl::StatusOr<std::string> Indexer::Build(std::shared_ptr<LinkedSnapshot> base,
                                           const IndexRequest& request, Progress& progress) {
  const absl::Time start = absl::Now();
  std::vector<FileChange> changes = base->manifest().ChangesTo(request.files);
  FileLoader loader(store_, request.read, base->manifest(), request.cache, progress);
  RETURN_IF_ERROR(loader.Prepare(changes));
  ASSIGN_OR_RETURN(const size_t linked, base->Advance(changes, loader, store_, progress));
  Count(changes.size(), loader.files_parsed(), linked, absl::Now() - start, progress);
  std::string id = base->id();
  if (!request.keep_facts) base->UnloadFacts();
  if (!request.line.empty()) SetLine(request.line, std::move(base));
  return id;
}

std::unique_ptr<LinkedSnapshot> Indexer::CopyOf(const std::string& snapshot) {
  for (const Line& line : CopyLines()) {
    if (line.latest->id() == snapshot) return std::make_unique<LinkedSnapshot>(*line.latest);
  }
  return nullptr;
}

void Indexer::Forget() {
  // Freeing is slow, so here and below it comes after the lock is released.
  std::list<Line> forgotten;
  const absl::MutexLock lock(mutex_);
  forgotten.swap(lines_);
}

std::list<Indexer::Line> Indexer::CopyLines() {
  const absl::MutexLock lock(mutex_);
  return lines_;
}

void Indexer::SetLine(const std::string& name, std::shared_ptr<LinkedSnapshot> latest) {
  std::list<Line> ended;
  const absl::MutexLock lock(mutex_);
  const auto old = std::ranges::find(lines_, name, &Line::name);
  if (old != lines_.end()) ended.splice(ended.end(), lines_, old);
  if (latest != nullptr) lines_.push_front({name, std::move(latest)});
  if (lines_.size() > kMostLines) ended.splice(ended.end(), lines_, std::prev(lines_.end()));
}

}  // namespace codelore::ingest
