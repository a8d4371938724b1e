// Moments as people and agents write them.
#ifndef CODELORE_SERVICES_MCP_TOOLS_MOMENT_H_
#define CODELORE_SERVICES_MCP_TOOLS_MOMENT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace codelore::mcp {

// Reads one of these, and refuses what could mean two things, such as "01/02/2026" or "3m":
//
//   2026-03-01                  the start of that day
//   2026-03-01T14:30[:05[.25]]  also with a space for the T, and with Z, +01, +0100 or +01:00
//   now, yesterday, 90 seconds ago, 2h, 3 days ago, 1 month ago
//   @1772375405                 seconds since 1970
//
// Without a zone a time is in UTC, so that it means the same to every caller.
absl::StatusOr<absl::Time> ParseMoment(std::string_view text, absl::Time now);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_MOMENT_H_
