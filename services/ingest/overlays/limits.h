// How large a layer may be. The client checks before it sends, and the server again.
#ifndef CODELORE_SERVICES_INGEST_OVERLAYS_LIMITS_H_
#define CODELORE_SERVICES_INGEST_OVERLAYS_LIMITS_H_

#include <cstddef>

namespace codelore::ingest {

inline constexpr size_t kMostLayerFiles = 20'000;
// Of all its texts, whether they are sent or named.
inline constexpr size_t kMostLayerBytes = 32 << 20;
// What one principal may send to one ingest process in an hour. It bounds the disk that layers
// take.
inline constexpr size_t kMostLayerBytesAnHour = 512 << 20;
inline constexpr size_t kLongestLayerPath = 4096;
// The commits that one FindBase may ask for.
inline constexpr size_t kMostBaseCandidates = 5000;

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_OVERLAYS_LIMITS_H_
