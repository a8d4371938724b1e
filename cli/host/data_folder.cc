#include "cli/host/data_folder.h"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "absl/strings/str_cat.h"

namespace codelore::cli {
namespace {

namespace fs = std::filesystem;

fs::path FromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path Home() {
  if (fs::path home = FromEnvironment("HOME"); home.is_absolute()) return home;
  const passwd* user = getpwuid(geteuid());
  return user != nullptr ? user->pw_dir : "";
}

bool HasSymbolicLink(const fs::path& folder) {
  std::error_code error;
  if (fs::is_symlink(folder, error)) return true;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (std::error_code ignored; entry->is_symlink(ignored)) return true;
  }
  return false;
}

}  // namespace

std::optional<fs::path> FindCheckout(const fs::path& folder) {
  for (fs::path root = folder; root.has_relative_path(); root = root.parent_path()) {
    if (std::error_code ignored; fs::exists(root / ".git", ignored)) return root;
  }
  return std::nullopt;
}

absl::StatusOr<fs::path> UserDataFolder() {
  if (const fs::path chosen = FromEnvironment("CODELORE_DATA_DIR"); !chosen.empty()) {
    std::error_code error;
    fs::path folder = fs::absolute(chosen, error);
    if (error) return absl::ErrnoToStatus(error.value(), "cannot use CODELORE_DATA_DIR");
    return folder;
  }
  if (const fs::path data = FromEnvironment("XDG_DATA_HOME"); data.is_absolute()) {
    return data / "codelore";
  }
  if (const fs::path home = Home(); home.is_absolute()) return home / ".local/share/codelore";
  return absl::FailedPreconditionError(
      "there is no home folder for the data; set CODELORE_DATA_DIR or use --local");
}

absl::StatusOr<fs::path> LocalDataFolder(const fs::path& folder) {
  fs::path local = FindCheckout(folder).value_or(folder) / ".codelore";
  if (!HasSymbolicLink(local)) return local;
  return absl::FailedPreconditionError(
      absl::StrCat(local.native(), " is or holds a symbolic link; remove it to use --local"));
}

absl::Status CreateDataFolder(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error)) chmod(folder.c_str(), S_IRWXU);
  if (error) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot create the data folder ", folder.native(), ": ", error.message(),
                     "; set CODELORE_DATA_DIR to a writable folder, or use --local"));
  }
  // The folder may lie in a project, which must then neither commit nor index it.
  if (fs::is_empty(folder, error)) std::ofstream(folder / ".gitignore") << "*\n";
  return absl::OkStatus();
}

absl::Status CheckNoRestoreIsUnfinished(const fs::path& folder) {
  if (access((folder / kRestoringName).c_str(), F_OK) != 0) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "a restore into ", folder.native(), " was cut short; run `codelore restore --force` again"));
}

}  // namespace codelore::cli
