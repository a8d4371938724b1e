// What the reading of temporal values shares with their arithmetic.
#ifndef CODELORE_SERVICES_GRAPH_CYPHER_MODEL_TEMPORAL_UNITS_H_
#define CODELORE_SERVICES_GRAPH_CYPHER_MODEL_TEMPORAL_UNITS_H_

#include <cstdint>

#include "absl/time/civil_time.h"
#include "services/graph/cypher/model/temporal.h"

namespace codelore::cypher {

inline constexpr int64_t kDay = 86'400;
inline constexpr int64_t kBillion = 1'000'000'000;
// Over 30,000 years of seconds. No sum or product of fields below it overflows.
inline constexpr int64_t kMaxField = 1'000'000'000'000;
inline constexpr absl::CivilSecond kEpoch(1970);

// Carries nanoseconds into seconds, and drops what the kind does not have.
Temporal Normalized(Temporal value);

}  // namespace codelore::cypher

#endif  // CODELORE_SERVICES_GRAPH_CYPHER_MODEL_TEMPORAL_UNITS_H_
