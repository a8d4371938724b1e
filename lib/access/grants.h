// Grants as people write them: "acme/*:write" gives write access to every repository whose name
// starts with "acme/".
#ifndef CODELORE_LIB_ACCESS_GRANTS_H_
#define CODELORE_LIB_ACCESS_GRANTS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "proto/v1/access.pb.h"

namespace codelore::access {

// The pattern that stands for the whole server, and not only for its repositories.
inline constexpr std::string_view kEverywhere = "*";

// "PATTERN:LEVEL", or a level alone for everywhere. INVALID_ARGUMENT says what is wrong.
absl::StatusOr<v1::Grant> ParseGrant(std::string_view text);
absl::Status CheckGrant(const v1::Grant& grant);
std::string FormatGrant(const v1::Grant& grant);

// "read", "write", "admin" or "none".
std::string_view LevelName(v1::Access access);

// In `pattern`, "*" stands for any text, slashes included. Case matters.
bool MatchesPattern(std::string_view pattern, std::string_view name);

}  // namespace codelore::access

#endif  // CODELORE_LIB_ACCESS_GRANTS_H_
