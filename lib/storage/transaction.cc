#include "lib/storage/transaction.h"

#include <vector>

namespace codelore::storage {

absl::Status Transaction::DeleteRange(const KeyRange& range) {
  std::vector<std::string> keys;
  RETURN_IF_ERROR(Scan(range, [&](std::string_view key, std::string_view) {
    keys.emplace_back(key);
    return true;
  }));
  for (std::string& key : keys) changes_[std::move(key)] = std::nullopt;
  return absl::OkStatus();
}

void Transaction::Absorb(Transaction&& inner) {
  inner.changes_.merge(changes_);
  changes_ = std::move(inner.changes_);
}

absl::StatusOr<std::optional<std::string>> Transaction::Get(std::string_view key) const {
  const auto change = changes_.find(key);
  if (change != changes_.end()) return change->second;
  return base_->Get(key);
}

absl::Status Transaction::Scan(const KeyRange& range, Visitor visit) const {
  auto change = changes_.lower_bound(range.begin);
  bool going_on = true;
  const auto visit_changes_before = [&](std::string_view end) {
    for (; going_on && change != changes_.end() && (end.empty() || change->first < end); ++change) {
      if (change->second) going_on = visit(change->first, *change->second);
    }
  };
  RETURN_IF_ERROR(base_->Scan(range, [&](std::string_view key, std::string_view value) {
    visit_changes_before(key);
    const bool changed = change != changes_.end() && change->first == key;
    if (going_on && !changed) going_on = visit(key, value);
    return going_on;
  }));
  visit_changes_before(range.end);
  return absl::OkStatus();
}

}  // namespace codelore::storage
