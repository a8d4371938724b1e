// The folder damaged/ of a data folder, where a damaged index goes when it is rebuilt:
//
//   store-20260102T030405.123456Z/  the database as it was found, and a line on it in REPORT
//   unreported                      those lines, until a user has been shown them
//
// Nothing reads or deletes such a database.
#ifndef CODELORE_LIB_STORAGE_SET_ASIDE_H_
#define CODELORE_LIB_STORAGE_SET_ASIDE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace codelore::storage {

struct SetAside {
  std::filesystem::path folder;
  std::string report;
};

// FAILED_PRECONDITION if `database` has been set aside so often of late that it cannot be helping.
absl::Status CheckMaySetAside(const std::filesystem::path& database);

// Moves the closed database, and gives its new folder.
absl::StatusOr<std::filesystem::path> MoveAside(const std::filesystem::path& database);
void WriteReport(const SetAside& set_aside);

std::vector<SetAside> ListSetAside(const std::filesystem::path& data_folder);

// The reports that nobody has taken yet, a line each. It costs one system call if there are none.
std::string TakeNewReports(const std::filesystem::path& data_folder);

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_SET_ASIDE_H_
