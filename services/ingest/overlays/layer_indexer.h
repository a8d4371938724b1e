// Links private layers. It is apart from the indexer of the shared snapshots, so that none of those
// is ever made from a private one, and neither waits for the other.
#ifndef CODELORE_SERVICES_INGEST_OVERLAYS_LAYER_INDEXER_H_
#define CODELORE_SERVICES_INGEST_OVERLAYS_LAYER_INDEXER_H_

#include <list>
#include <memory>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "services/ingest/indexing/linked_snapshot.h"
#include "services/ingest/overlays/layer_files.h"
#include "services/ingest/overlays/overlay_service.h"

namespace codelore::ingest {

// Thread-safe. What it holds in memory is only a cache.
class LayerIndexer {
 public:
  struct Layer {
    std::string repository;
    std::string principal;
    // The shared snapshot that it lies over.
    std::string base;
  };

  // `options` must outlive this.
  explicit LayerIndexer(const OverlayOptions& options) : options_(options), store_(options.graph) {}

  SnapshotStore StoreOf(const Layer& layer) const {
    return store_.For(layer.repository).As(layer.principal);
  }

  // Gives the id of a stored snapshot. UNAVAILABLE if too many layers wait for their turn.
  absl::StatusOr<std::string> Index(const Layer& layer, const LayerFiles& files,
                                    Progress& progress);

 private:
  struct Kept {
    std::string key;
    std::shared_ptr<const LinkedSnapshot> snapshot;
    absl::Time used;
  };

  absl::StatusOr<std::shared_ptr<const LinkedSnapshot>> BaseOf(const Layer& layer);
  absl::StatusOr<std::string> Build(const Layer& layer, const LayerFiles& files,
                                    Progress& progress);
  std::shared_ptr<const LinkedSnapshot> Find(const std::string& key) ABSL_LOCKS_EXCLUDED(mutex_);
  void Keep(std::string key, std::shared_ptr<const LinkedSnapshot> snapshot)
      ABSL_LOCKS_EXCLUDED(mutex_);
  absl::Status TakeTurn(const Progress& progress) ABSL_LOCKS_EXCLUDED(mutex_);

  const OverlayOptions& options_;
  const SnapshotStore store_;
  absl::Mutex mutex_;
  // Bases, and each person's last layer over one. Most recently used first.
  std::list<Kept> kept_ ABSL_GUARDED_BY(mutex_);
  int running_ ABSL_GUARDED_BY(mutex_) = 0;
  int waiting_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_OVERLAYS_LAYER_INDEXER_H_
