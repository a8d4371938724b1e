// A stored snapshot together with what it takes to make the next one from it.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_LINKED_SNAPSHOT_H_
#define CODELORE_SERVICES_INGEST_INDEXING_LINKED_SNAPSHOT_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/ingest/indexing/file_loader.h"
#include "services/ingest/indexing/progress.h"
#include "services/ingest/indexing/snapshot_store.h"
#include "services/ingest/link/program.h"
#include "services/ingest/sources/manifest.h"

namespace codelore::ingest {

// Starts with no files and no id. Copies share nearly all of their memory. Not thread-safe.
class LinkedSnapshot {
 public:
  // Loads no facts. Fails for a snapshot that another version of the indexer made.
  static absl::StatusOr<std::unique_ptr<LinkedSnapshot>> Restore(const SnapshotStore& store,
                                                                 const std::string& snapshot);

  // Links changes that `loader` has prepared, and publishes the result as a layer over this
  // snapshot, or as a base if it has no id. Becomes the result, and returns how many files it
  // linked. After a failure it must be discarded. If `store` is someone's own, so is the result.
  absl::StatusOr<size_t> Advance(const std::vector<FileChange>& changes, FileLoader& loader,
                                 const SnapshotStore& store, Progress& progress);

  void UnloadFacts() { program_.UnloadFacts(); }

  const std::string& id() const { return id_; }
  const Manifest& manifest() const { return manifest_; }

 private:
  std::string id_;
  // The program has exactly the files that have a measure.
  Manifest manifest_;
  Program program_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_LINKED_SNAPSHOT_H_
