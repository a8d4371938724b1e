#include "services/ingest/hosting/directory.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "lib/rpc/rights.h"
#include "services/ingest/sources/location.h"

namespace codelore::ingest {
namespace {

constexpr absl::Duration kLongestUnchecked = absl::Seconds(1);
constexpr size_t kMostNamed = 10;

absl::Status AskToChoose(const std::vector<RecordPointer>& candidates) {
  std::vector<std::string_view> names;
  names.reserve(candidates.size());
  for (const RecordPointer& record : candidates) names.push_back(record->name());
  std::ranges::sort(names);
  names.resize(std::min(names.size(), kMostNamed));
  return absl::InvalidArgumentError(
      absl::StrCat("name a repository with `repo`: ", absl::StrJoin(names, ", "),
                   candidates.size() > kMostNamed
                       ? absl::StrCat(" or one of ", candidates.size() - kMostNamed, " more")
                       : ""));
}

absl::StatusOr<RecordPointer> FindIn(const Directory::Records& records,
                                     const v1::RequestContext& context) {
  const auto is_visible = [&](const RepositoryRecord& record) {
    return !record.removing() &&
           rpc::CheckAccess(context.rights(), record.id(), v1::ACCESS_READ).ok();
  };
  const std::string& name = context.repository();
  if (const auto found = records.find(name); found != records.end() && is_visible(*found->second)) {
    return found->second;
  }
  const std::string id_of_url = IdOfOrigin(name);
  const std::string ending = "/" + name;
  std::vector<RecordPointer> candidates;
  for (const auto& [id, record] : records) {
    const bool is_it = record->name() == name || id == id_of_url;
    if (!(is_it || name.empty() || record->name().ends_with(ending)) || !is_visible(*record)) {
      continue;
    }
    if (is_it) return record;
    candidates.push_back(record);
  }
  if (candidates.size() == 1) return candidates.front();
  if (!candidates.empty()) return AskToChoose(candidates);
  return absl::NotFoundError(
      name.empty() ? "the server has no repository that you may read; `codelore repo add` adds one"
                   : "the server has no such repository that you may read; `codelore repo list` "
                     "shows them");
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Directory::Records>> Directory::Latest() {
  ASSIGN_OR_RETURN(const int64_t version, tables_.RepositoriesVersion());
  {
    const absl::MutexLock lock(mutex_);
    checked_ = absl::Now();
    if (version == version_) return records_;
  }
  ASSIGN_OR_RETURN(auto rows, tables_.All<RepositoryRecord>());
  auto records = std::make_shared<Records>();
  for (auto& [id, row] : rows) {
    records->emplace(id, std::make_shared<const RepositoryRecord>(std::move(row.record)));
  }
  // If a slower reader puts an older copy here, its version makes the next check read again.
  const absl::MutexLock lock(mutex_);
  version_ = version;
  return records_ = std::move(records);
}

absl::StatusOr<std::shared_ptr<const Directory::Records>> Directory::Recent() {
  std::shared_ptr<const Records> known;
  {
    const absl::MutexLock lock(mutex_);
    known = records_;
    const absl::Time now = absl::Now();
    if (known != nullptr && now < checked_ + kLongestUnchecked) return known;
    // One caller checks, and the others go on meanwhile.
    checked_ = now;
  }
  auto latest = Latest();
  return latest.ok() || known == nullptr ? latest : known;
}

absl::StatusOr<RecordPointer> Directory::Find(const v1::RequestContext& context,
                                              v1::Access needed) {
  ASSIGN_OR_RETURN(auto records, Recent());
  absl::StatusOr<RecordPointer> found = FindIn(*records, context);
  if (!found.ok() || needed != v1::ACCESS_READ) {
    ASSIGN_OR_RETURN(records, Latest());
    found = FindIn(*records, context);
  }
  RETURN_IF_ERROR(found.status());
  RETURN_IF_ERROR(rpc::CheckAccess(context.rights(), (*found)->id(), needed));
  return found;
}

}  // namespace codelore::ingest
