// Knowledge that belongs to the whole team, and not to one repository.
#ifndef CODELORE_LIB_PRIVACY_TEAM_H_
#define CODELORE_LIB_PRIVACY_TEAM_H_

#include <string_view>

namespace codelore::privacy {

// It stands where a repository's id or name would. No repository has it.
inline constexpr std::string_view kTeam = "team";

}  // namespace codelore::privacy

#endif  // CODELORE_LIB_PRIVACY_TEAM_H_
