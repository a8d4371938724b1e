// Turns the files of a PutLayerRequest, which nobody vouches for, into changes to a manifest.
//
// A sent text is stored under a hash of its owner and its git blob id, which the server computes.
// So no upload, not even one with a colliding blob id, can stand in for another caller's text or
// facts, and nobody learns what others have sent from what the server already has.
#ifndef CODELORE_SERVICES_INGEST_OVERLAYS_LAYER_FILES_H_
#define CODELORE_SERVICES_INGEST_OVERLAYS_LAYER_FILES_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "proto/v1/overlays.pb.h"
#include "services/ingest/indexing/snapshot_store.h"
#include "services/ingest/sources/file_policy.h"
#include "services/ingest/sources/file_reader.h"
#include "services/ingest/sources/git_repository.h"

namespace codelore::ingest {

// INVALID_ARGUMENT for a bad path or id, and FAILED_PRECONDITION past the limits.
absl::Status CheckLayer(const v1::PutLayerRequest& request);

class LayerFiles {
 public:
  // `request` has passed CheckLayer, and `settings` are those of its base. `mirror` must outlive
  // the result.
  static absl::StatusOr<LayerFiles> Read(const v1::PutLayerRequest& request,
                                         const v1::Settings& settings, const GitRepository& mirror,
                                         const SnapshotStore& store);

  // The paths whose text is neither in the request nor stored. If there are any, the rest is void.
  const std::vector<std::string>& missing() const { return missing_; }
  const std::vector<FileChange>& changes() const { return changes_; }
  // Of the texts in the request that the server did not have.
  size_t sent_bytes() const { return sent_bytes_; }

  // A FileReader for the changed files.
  absl::StatusOr<FileContent> Content(const std::string& path, const FileEntry& entry) const;

 private:
  struct File {
    ObjectId blob{};
    // The mirror has that blob, so it is shared, and its bytes come from there.
    bool is_shared = false;
    uint64_t size = 0;
    std::string text;
    std::string skip_reason;
  };

  explicit LayerFiles(const GitRepository& mirror) : mirror_(&mirror) {}

  absl::Status Gather(const v1::PutLayerRequest& request, const SnapshotStore& store);
  absl::Status CountNewTexts(const v1::PutLayerRequest& request, const SnapshotStore& store);
  absl::StatusOr<v1::Settings> SettingsOver(const v1::PutLayerRequest& request,
                                            const v1::Settings& base) const;

  const GitRepository* mirror_;
  // Those that have a content, by path.
  absl::flat_hash_map<std::string, File> files_;
  std::vector<std::string> missing_;
  std::vector<FileChange> changes_;
  size_t sent_bytes_ = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_OVERLAYS_LAYER_FILES_H_
