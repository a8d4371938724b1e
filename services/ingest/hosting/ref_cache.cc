#include "services/ingest/hosting/ref_cache.h"

#include "absl/time/clock.h"
#include "lib/status/macros.h"

namespace codelore::ingest {

absl::StatusOr<v1::RefState> RefCache::Read(const std::string& id, const std::string& ref) {
  constexpr absl::Duration kLifetime = absl::Seconds(1);
  if (!owns_(id)) return store_.For(id).ReadRef(ref);
  const absl::Time now = absl::Now();
  uint64_t writes_before = 0;
  {
    const absl::MutexLock lock(mutex_);
    const auto& refs = entries_[id];
    const auto found = refs.find(ref);
    if (found != refs.end() && now < found->second.expires) return found->second.state;
    writes_before = writes_;
  }
  ASSIGN_OR_RETURN(v1::RefState state, store_.For(id).ReadRef(ref));
  const absl::MutexLock lock(mutex_);
  if (writes_ == writes_before) entries_[id][ref] = {state, now + kLifetime};
  return state;
}

void RefCache::Forget(const std::string& id) {
  const absl::MutexLock lock(mutex_);
  entries_.erase(id);
  ++writes_;
}

}  // namespace codelore::ingest
