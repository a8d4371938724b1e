// The texts of one segment in memory, and which of their passages may match a pattern.
//
// Files are taken in the order of an answer, by role and path, and divided into shards. A shard is
// read and indexed when it is first searched. With too little memory for all, the last shards leave
// their texts on disk. With even less they have no index, and fall back on the trigram filters of
// their files, which rule out less.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_TEXT_INDEX_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_TEXT_INDEX_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "lib/memory/derived.h"
#include "services/graph/search/trigram_blocks.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// Whole lines of one file. It is valid as long as its index.
struct Passage {
  File file;
  // The file's whole text, or null if it must be read.
  const std::string* text = nullptr;
  // As for substr.
  size_t start = 0;
  size_t size = std::string::npos;
};

// Thread-safe.
class TextIndex : public memory::Derived {
 public:
  static std::shared_ptr<TextIndex> Of(const Layer& layer) {
    return Derived::Of<TextIndex>(layer.segment, *layer.segment);
  }

  explicit TextIndex(const Segment& segment);
  ~TextIndex() override;

  size_t shard_count() const { return shards_.size(); }
  // The files that cannot be searched, but for binary ones.
  std::span<const uint32_t> skipped_files() const { return skipped_files_; }

  // The passages that may have the needles, in those files of a shard that `layer` shows and that
  // are `wanted`. They come in order. `layer` is a layer of `snapshot` with this index's segment.
  absl::StatusOr<std::vector<Passage>> Find(size_t shard, const Needles& needles,
                                            const Snapshot& snapshot, const Layer& layer,
                                            absl::FunctionRef<bool(File)> wanted);

 private:
  struct Contents;
  struct Shard;

  // Null if no file of the shard is wanted, or if there is no room.
  absl::StatusOr<const Contents*> Load(Shard& shard, const Snapshot& snapshot, const Layer& layer,
                                       absl::FunctionRef<bool(File)> wanted);

  // Texts get only the room that the indexes of the other shards will not need.
  bool ReserveTexts(const Shard& shard);

  const Segment& segment_;
  std::vector<uint32_t> skipped_files_;
  std::vector<std::unique_ptr<Shard>> shards_;
  absl::Mutex reserving_;
  std::atomic<size_t> index_bytes_to_come_ = 0;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_TEXT_INDEX_H_
