// The calls that a client makes to OverlayService.
#ifndef CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_LAYER_SENDER_H_
#define CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_LAYER_SENDER_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "proto/v1/overlays.pb.h"
#include "services/ingest/overlays/clone/remote.h"
#include "services/ingest/sources/file_reader.h"
#include "services/ingest/sources/git_repository.h"

namespace codelore::ingest {

// The nearest of `commit` and its ancestors that the server has, or "".
absl::StatusOr<std::string> FindServerCommit(const Remote& remote, const GitRepository& git,
                                             const std::string& commit);

absl::StatusOr<v1::ListTreeResponse> ListServerTree(const Remote& remote,
                                                    const std::string& commit);

// Remembers which texts the server has, and sends each only once. Not thread-safe.
class LayerSender {
 public:
  struct Sent {
    // Empty if nothing had to be sent.
    std::string snapshot;
    // A file had changed again by the time it was read.
    bool is_newer = false;
  };

  // `changes` are those from `base`, which has the files of `commit`. Files that hold secrets are
  // left out, and private keys in source code are redacted. FAILED_PRECONDITION past the limits.
  absl::StatusOr<Sent> Send(const Remote& remote, const std::string& commit, const Manifest& base,
                            const std::vector<FileChange>& changes, const FileReader& read);

 private:
  absl::flat_hash_set<ObjectId> known_texts_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_LAYER_SENDER_H_
