#include "lib/access/grants.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"

namespace codelore::access {
namespace {

constexpr size_t kMaxPatternBytes = 256;

bool IsPatternByte(char byte) {
  return absl::ascii_isgraph(byte) && byte != ':' && byte != '=' && byte != ',';
}

}  // namespace

absl::StatusOr<v1::Grant> ParseGrant(std::string_view text) {
  const size_t colon = text.rfind(':');
  v1::Grant grant;
  grant.set_repositories(colon == std::string_view::npos ? kEverywhere : text.substr(0, colon));
  for (const v1::Access level : {v1::ACCESS_READ, v1::ACCESS_WRITE, v1::ACCESS_ADMIN}) {
    if (text.substr(colon + 1) == LevelName(level)) grant.set_access(level);
  }
  if (grant.access() == v1::ACCESS_UNSPECIFIED) {
    return absl::InvalidArgumentError(
        absl::StrCat("a grant is REPOSITORY:read, REPOSITORY:write or REPOSITORY:admin, not \"",
                     absl::CHexEscape(text.substr(0, kMaxPatternBytes)), "\""));
  }
  RETURN_IF_ERROR(CheckGrant(grant));
  return grant;
}

absl::Status CheckGrant(const v1::Grant& grant) {
  if (grant.access() < v1::ACCESS_READ || grant.access() > v1::ACCESS_ADMIN) {
    return absl::InvalidArgumentError("a grant gives read, write or admin access");
  }
  const std::string& pattern = grant.repositories();
  if (pattern.empty() || pattern.size() > kMaxPatternBytes ||
      !std::ranges::all_of(pattern, IsPatternByte)) {
    return absl::InvalidArgumentError(
        absl::StrCat("a grant names one repository, or several with \"*\", not \"",
                     absl::CHexEscape(pattern.substr(0, kMaxPatternBytes)), "\""));
  }
  return absl::OkStatus();
}

std::string FormatGrant(const v1::Grant& grant) {
  return absl::StrCat(grant.repositories(), ":", LevelName(grant.access()));
}

std::string_view LevelName(v1::Access access) {
  switch (access) {
    case v1::ACCESS_READ:
      return "read";
    case v1::ACCESS_WRITE:
      return "write";
    case v1::ACCESS_ADMIN:
      return "admin";
    default:
      return "none";
  }
}

bool MatchesPattern(std::string_view pattern, std::string_view name) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  name.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  // The earliest place of each middle part leaves the most for the rest.
  while ((star = pattern.find('*')) != std::string_view::npos) {
    const size_t found = name.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    name.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return name.ends_with(pattern);
}

}  // namespace codelore::access
