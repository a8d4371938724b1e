// What a recall's filters let through.
#ifndef CODELORE_SERVICES_KNOWLEDGE_RECALL_FILTER_H_
#define CODELORE_SERVICES_KNOWLEDGE_RECALL_FILTER_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "services/knowledge/recall/ranking.h"
#include "services/knowledge/store/view.h"

namespace codelore::knowledge {

class Filter {
 public:
  // Both must outlive it.
  static absl::StatusOr<Filter> Create(const View& view, const v1::RecallRequest& request);

  bool Wants(char kind) const;
  // Whether it says more than when.
  bool IsNarrow() const;

  // Passes all rows that could give a hit, and few others. It is valid while `index` is unchanged.
  RowFilter ForRows(const WordIndex& index, bool with_derived) const;

  // The hits that an item gives: one if it holds, or one for each period of its history.
  // `is_end` says that the request's type was that of one of the item's ends.
  absl::StatusOr<std::vector<v1::KnowledgeHit>> Hits(std::span<const ClaimVersion> versions,
                                                     bool is_end = false) const;

 private:
  Filter(const View& view, const v1::RecallRequest& request);

  absl::Status FindSpeakers();
  absl::Status FindContaining();
  bool IsSpeaker(std::string_view normal_name) const;
  bool InSpan(Interval valid) const;

  const View& view_;
  const v1::RecallRequest& request_;
  // Whether what no longer holds is wanted too.
  bool wants_history_;
  std::optional<Interval> span_;
  // Normal names.
  std::string type_;
  std::string relation_type_;
  std::vector<std::string> speakers_;
  // The ids that text_contains lets through.
  absl::flat_hash_set<std::string> containing_;
};

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_RECALL_FILTER_H_
