#include "services/ingest/overlays/allowance.h"

#include "absl/strings/str_cat.h"
#include "services/ingest/overlays/limits.h"

namespace codelore::ingest {

absl::Status Allowance::Spend(const std::string& principal, size_t bytes, absl::Time now) {
  constexpr absl::Duration kPeriod = absl::Hours(1);
  const absl::MutexLock lock(mutex_);
  absl::erase_if(whole_at_, [&](const auto& entry) { return entry.second <= now; });
  absl::Time& whole_at = whole_at_.try_emplace(principal, now).first->second;
  const absl::Time next = whole_at + kPeriod * (static_cast<double>(bytes) / kMostLayerBytesAnHour);
  if (next - now > kPeriod) {
    return absl::ResourceExhaustedError(
        absl::StrCat("you have sent ", kMostLayerBytesAnHour >> 20,
                     " MiB of private edits within an hour; try again in ",
                     absl::FormatDuration(absl::Ceil(next - now - kPeriod, absl::Seconds(1)))));
  }
  whole_at = next;
  return absl::OkStatus();
}

}  // namespace codelore::ingest
