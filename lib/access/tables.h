// The catalog's tables that lead from what a repository is called to its id.
#ifndef CODELORE_LIB_ACCESS_TABLES_H_
#define CODELORE_LIB_ACCESS_TABLES_H_

#include <string_view>

namespace codelore::access {

inline constexpr std::string_view kNamesTable = "repository_names";
inline constexpr std::string_view kAliasesTable = "repository_aliases";

}  // namespace codelore::access

#endif  // CODELORE_LIB_ACCESS_TABLES_H_
