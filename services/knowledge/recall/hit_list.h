// The hits of one recall, as they are read from the tables. Each item is added once, and only as
// far as the filter lets it through.
#ifndef CODELORE_SERVICES_KNOWLEDGE_RECALL_HIT_LIST_H_
#define CODELORE_SERVICES_KNOWLEDGE_RECALL_HIT_LIST_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "services/knowledge/recall/filter.h"
#include "services/knowledge/recall/ranking.h"
#include "services/knowledge/store/view.h"

namespace codelore::knowledge {

// The rank of what an id or a name leads to.
inline constexpr Ranked kCertain = {.score = 1, .coverage = 1};

inline Micros StartOf(const v1::KnowledgeHit& hit) { return ValidTime(hit.item()).from; }

class HitList {
 public:
  // `view` and `filter` must outlive it.
  HitList(const View& view, const Filter& filter, size_t limit)
      : view_(view), filter_(filter), limit_(limit) {}

  // It may grow past the limit, which tells that there are more.
  std::vector<v1::KnowledgeHit>& hits() { return hits_; }
  bool IsFull() const { return hits_.size() > limit_; }

  // One item, from its versions or by its id. `is_end` is as in Filter::Hits.
  absl::Status AddVersions(std::span<const ClaimVersion> versions, Ranked ranked,
                           bool is_end = false);
  absl::Status AddItem(std::string_view id, Ranked ranked);

  // What was taken from a document or passage, in its order there.
  absl::Status AddChildren(const Versions& parent);

  // Those of some entities, and of the ones that were merged with them.
  absl::Status AddRelationships(const std::vector<pb::Name>& names);

 private:
  const View& view_;
  const Filter& filter_;
  const size_t limit_;
  absl::flat_hash_set<std::string> seen_;
  std::vector<v1::KnowledgeHit> hits_;
};

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_RECALL_HIT_LIST_H_
