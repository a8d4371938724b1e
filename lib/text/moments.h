// Writes microseconds since 1970 as RFC 3339 does, in UTC. A year always has four digits.
#ifndef CODELORE_LIB_TEXT_MOMENTS_H_
#define CODELORE_LIB_TEXT_MOMENTS_H_

#include <cstdint>
#include <string>

#include "absl/time/time.h"

namespace codelore {

// To the second: "2026-03-01T14:30:05Z". Such texts sort as their times do.
inline std::string FormatMoment(int64_t micros) {
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%SZ", absl::FromUnixMicros(micros),
                          absl::UTCTimeZone());
}

// With the part of a second too, if there is one: "2026-03-01T14:30:05.25Z".
inline std::string FormatPreciseMoment(int64_t micros) {
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ", absl::FromUnixMicros(micros),
                          absl::UTCTimeZone());
}

}  // namespace codelore

#endif  // CODELORE_LIB_TEXT_MOMENTS_H_
