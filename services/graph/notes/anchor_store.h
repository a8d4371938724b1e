// Remembers what each mention meant in the snapshot in which it was written, its origin. So reading
// a note never loads that snapshot, and the nodes can be followed from there.
#ifndef CODELORE_SERVICES_GRAPH_NOTES_ANCHOR_STORE_H_
#define CODELORE_SERVICES_GRAPH_NOTES_ANCHOR_STORE_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "lib/storage/lru_cache.h"
#include "services/graph/notes/anchors.pb.h"
#include "services/graph/store/store.h"

namespace codelore::graph {

// Thread-safe.
class AnchorStore {
 public:
  using Anchors = std::shared_ptr<const stored::Anchors>;

  // One that only reads gives the same anchors, but leaves nothing in the store.
  enum class Mode { kSave, kOnlyRead };

  AnchorStore(Store& store, Mode mode) : store_(store), mode_(mode) {}

  // Works them out on first use. There are none if the mention fitted nothing, or the origin had
  // expired by then. Where they are in another snapshot than the origin, they were adopted.
  absl::StatusOr<Anchors> Find(std::string_view repository, std::string_view origin,
                               std::string_view mention);

  // For a mention without anchors: takes those that it has in a later snapshot.
  absl::Status Adopt(std::string_view repository, std::string_view origin, std::string_view mention,
                     std::string_view snapshot, std::span<const Node> nodes);

 private:
  absl::StatusOr<Anchors> Save(Repository& repository, const std::string& key,
                               std::string_view snapshot, std::span<const Node> nodes);
  Anchors Remember(std::string_view key, stored::Anchors anchors);

  Store& store_;
  const Mode mode_;
  storage::LruCache<stored::Anchors> cache_{32 << 20};
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_NOTES_ANCHOR_STORE_H_
