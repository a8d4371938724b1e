// Compares two commits as git does, whether or not their files are indexed.
#ifndef CODELORE_SERVICES_INGEST_CHANGES_CHANGED_PATHS_H_
#define CODELORE_SERVICES_INGEST_CHANGES_CHANGED_PATHS_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/ingest/sources/git_repository.h"

namespace codelore::ingest {

// Escaped. A renamed file has both its paths. The first failure of `check_alive` ends the work.
absl::StatusOr<std::vector<std::string>> ChangedPaths(
    const GitRepository& git, const std::string& from, const std::string& to,
    absl::FunctionRef<absl::Status()> check_alive);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_CHANGES_CHANGED_PATHS_H_
