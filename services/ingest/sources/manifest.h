// The files of a working tree or commit: everything that decides a snapshot's graph.
//
// A manifest is immutable. It is split into shards by the hash of the path, and each shard carries
// the sum of its files' digests. So a changed copy shares all other shards, a comparison skips the
// equal ones, and the snapshot id does not depend on the order or the way in which files came.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_MANIFEST_H_
#define CODELORE_SERVICES_INGEST_SOURCES_MANIFEST_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/ingest/sources/digest.h"

namespace codelore::ingest {

class Language;

// Why a file is skipped without being read. The numbers are part of snapshot ids.
enum class Refusal : uint8_t {
  kNone,
  kTooLarge,
  kUnreadable,
  kSymbolicLink,
  kSpecialFile,
  kSecret,
  kNestedRepository,
  kTooDeep,
};

// Converts to FileGraph.skip_reason and back. Any other reason gives kNone.
std::string_view ReasonFor(Refusal refusal);
Refusal RefusalFor(std::string_view reason);

struct FileEntry {
  struct Measure {
    uint32_t lines = 0;
    uint32_t bytes = 0;
  };

  static FileEntry Refused(Refusal refusal) { return {.refusal = refusal}; }

  bool HasInputOf(const FileEntry& other) const {
    return blob == other.blob && language == other.language && refusal == other.refusal;
  }

  // Unset for a refused file.
  const Language* language = nullptr;
  ObjectId blob{};
  Refusal refusal = Refusal::kNone;
  // Set by the indexer on each file that it did not skip. It follows from the rest, so neither ids
  // nor comparisons look at it.
  std::optional<Measure> measure;
};

struct FileChange {
  // Escaped by EscapeFileName.
  std::string path;
  // Unset if the file is removed.
  std::optional<FileEntry> entry;
};

// The most files and folders that one working tree or commit may have.
inline constexpr size_t kMostFiles = 1'000'000;

class Manifest {
 public:
  // Each path may occur once.
  Manifest With(std::vector<FileChange> changes) const;

  // What turns this manifest into `target`, ordered by path.
  std::vector<FileChange> ChangesTo(const Manifest& target) const;

  // How many changes that is.
  size_t DistanceTo(const Manifest& target) const;

  // Null if there is no such file.
  const FileEntry* Find(std::string_view path) const;

  size_t size() const { return size_; }

  // Covers each path, content, language and refusal, and the indexer's version.
  std::string SnapshotId() const;

 private:
  struct Shard;
  static constexpr size_t kShards = 256;

  const Shard& ShardAt(size_t index) const;
  template <typename Visit>
  void Compare(const Manifest& target, Visit visit) const;

  // Null stands for an empty shard.
  std::array<std::shared_ptr<const Shard>, kShards> shards_;
  size_t size_ = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_MANIFEST_H_
