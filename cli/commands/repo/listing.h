// Repositories in words, for a terminal.
#ifndef CODELORE_CLI_COMMANDS_REPO_LISTING_H_
#define CODELORE_CLI_COMMANDS_REPO_LISTING_H_

#include <string>

#include "proto/v1/repositories.pb.h"

namespace codelore::cli {

// Such as "ready", or "indexing main: parsing 120 of 3400 files, for 4 s".
std::string StateInWords(const v1::Repository& repository);

// A line for each, and below it its branches, warnings and error.
std::string Listing(const v1::ListRepositoriesResponse& list);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_REPO_LISTING_H_
