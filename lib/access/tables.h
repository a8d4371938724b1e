// The catalog's tables that access control reads.
#ifndef CODELORE_LIB_ACCESS_TABLES_H_
#define CODELORE_LIB_ACCESS_TABLES_H_

#include <string_view>

namespace codelore::access {

// These lead from what a repository is called to its id.
inline constexpr std::string_view kNamesTable = "repository_names";
inline constexpr std::string_view kAliasesTable = "repository_aliases";

// Under its id, a token is the digest of its secret and then the Token.
inline constexpr std::string_view kTokensTable = "tokens";
// Each write to the tokens also puts the row under their table's name here, so that row's version
// tells whether any has changed.
inline constexpr std::string_view kVersionsTable = "table_versions";

}  // namespace codelore::access

#endif  // CODELORE_LIB_ACCESS_TABLES_H_
