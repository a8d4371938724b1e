// Makes one repository's snapshots, each from the nearest one that it knows. What it holds in
// memory is only a cache: it can carry on from any stored snapshot.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_INDEXER_H_
#define CODELORE_SERVICES_INGEST_INDEXING_INDEXER_H_

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "services/ingest/indexing/linked_snapshot.h"

namespace codelore::ingest {

struct IndexRequest {
  Manifest files;
  FileReader read;
  // Names a line of snapshots, such as one working tree's. Only the latest of each line stays in
  // memory, and none if this is empty.
  std::string line;
  // Lists stored snapshots to start from if none in memory is near, likeliest first.
  std::function<std::vector<std::string>()> starting_points;
  // kReplace also makes a base, even of a snapshot that is stored.
  FactsCache cache = FactsCache::kUse;
  // For files that have nothing in common with the repository's own.
  bool start_empty = false;
  // Whether the facts that linking has loaded stay with the line. They make its next snapshot
  // quicker, but add up until the budget is reached.
  bool keep_facts = true;
};

// Thread-safe. Each snapshot is made on all cores.
class Indexer {
 public:
  // Taking turns saves work and memory. Without, no request waits for another.
  enum class Turns { kTake, kNone };

  explicit Indexer(SnapshotStore store, Turns turns = Turns::kTake)
      : store_(std::move(store)), turns_(turns) {}

  // Returns the id of a stored snapshot. That is the manifest's id, unless files changed before
  // they were read: the snapshot then has their newer content.
  absl::StatusOr<std::string> Index(const IndexRequest& request, Progress& progress);

  // A copy of a snapshot that is linked in memory, or null. Only with Turns::kNone.
  std::unique_ptr<LinkedSnapshot> CopyOf(const std::string& snapshot);

  // Frees what it holds in memory.
  void Forget();

  const SnapshotStore& store() const { return store_; }

 private:
  struct Line {
    std::string name;
    // It does not change while anything else shares it.
    std::shared_ptr<LinkedSnapshot> latest;
  };

  std::shared_ptr<LinkedSnapshot> ChooseBase(const IndexRequest& request);
  std::unique_ptr<LinkedSnapshot> RestoreStartingPoint(const IndexRequest& request,
                                                       const std::list<Line>& lines) const;
  absl::StatusOr<std::string> Build(std::shared_ptr<LinkedSnapshot> base,
                                    const IndexRequest& request, Progress& progress);
  std::list<Line> CopyLines();
  // Null ends the line.
  void SetLine(const std::string& name, std::shared_ptr<LinkedSnapshot> latest);

  const SnapshotStore store_;
  const Turns turns_;
  absl::Mutex turn_;
  absl::Mutex mutex_;
  // Most recent first.
  std::list<Line> lines_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_INDEXER_H_
