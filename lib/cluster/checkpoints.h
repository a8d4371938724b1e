// One partition's checkpoints in the bucket.
//
//   LOG/PARTITION/files/DIGEST                  a file of a database, shared among checkpoints
//   LOG/PARTITION/checkpoints/TIME-POSITION-ID  a stored.Checkpoint, written last
//
// So a checkpoint costs only the files that are new, and exists only once they have been read back.
//
// Several replicas may save and prune at once, so one that prunes may delete a file of a checkpoint
// that was not listed yet. It therefore stops soon after its listing, and a checkpoint is relied on
// only if it is found whole well after it appeared.
#ifndef CODELORE_LIB_CLUSTER_CHECKPOINTS_H_
#define CODELORE_LIB_CLUSTER_CHECKPOINTS_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/s3/bucket.h"
#include "lib/storage/journal.h"
#include "proto/stored/log.pb.h"

namespace codelore::cluster {

// A cheap handle; thread-safe.
class Checkpoints {
 public:
  struct Name {
    std::string key;
    storage::Receipt last_record;
    std::string log_id;
    absl::Time stored_at;
  };
  struct Listing {
    // Oldest first.
    std::vector<Name> checkpoints;
    // By digest.
    std::map<std::string, s3::Object> files;
  };

  // `bucket` must outlive it.
  Checkpoints(const s3::Bucket* bucket, std::string_view log_name, int partition);

  // FAILED_PRECONDITION if one is of another log than `log_id`, unless that is empty.
  absl::StatusOr<Listing> List(std::string_view log_id) const;

  // Stores the result of Database::Checkpoint, after checking every checksum in it.
  absl::Status Save(const std::filesystem::path& folder, int format_version,
                    std::string_view log_id, const Listing& listing) const;

  // Fills the new folder. DATA_LOSS if a file is missing or has changed.
  absl::Status Load(const Name& name, const std::filesystem::path& folder) const;

  // DATA_LOSS unless `listing` has all its files.
  absl::Status CheckWhole(const Name& name, const Listing& listing) const;
  absl::Status Delete(const Name& name) const;

  // Deletes the checkpoints before `kept` and their own files, and the files from before `cutoff`
  // that no checkpoint has. After `deadline` it deletes no more, and gives DEADLINE_EXCEEDED.
  absl::Status DeleteBefore(const Name& kept, const Listing& listing, absl::Time cutoff,
                            absl::Time deadline) const;

 private:
  absl::StatusOr<stored::Checkpoint> Read(const Name& name) const;
  absl::StatusOr<std::string> ReadFile(const stored::Checkpoint::File& file) const;

  const s3::Bucket& bucket_;
  const std::string root_;
};

// The last record that a database has applied; zeros if none.
absl::StatusOr<storage::Receipt> LastRecordOf(const storage::Reader& database);

}  // namespace codelore::cluster

#endif  // CODELORE_LIB_CLUSTER_CHECKPOINTS_H_
