#include "lib/storage/set_aside.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "lib/files/folder_entries.h"

namespace codelore::storage {
namespace {

namespace fs = std::filesystem;

constexpr int kMostAnHour = 5;
constexpr char kDamagedName[] = "damaged";
constexpr char kReportName[] = "REPORT";
constexpr char kUnreportedName[] = "unreported";

// These sort by time.
fs::path PlaceFor(const fs::path& database, absl::Time time) {
  return database.parent_path() / kDamagedName /
         absl::StrCat(database.filename().native(),
                      absl::FormatTime("-%Y%m%dT%H%M%E6SZ", time, absl::UTCTimeZone()));
}

std::string ReadAll(std::ifstream& file) { return {std::istreambuf_iterator<char>(file), {}}; }

}  // namespace

absl::Status CheckMaySetAside(const fs::path& database) {
  const fs::path first = PlaceFor(database, absl::Now() - absl::Hours(1));
  const fs::path last = PlaceFor(database, absl::Now());
  const auto is_recent = [&](const SetAside& each) {
    return first <= each.folder && each.folder <= last;
  };
  if (std::ranges::count_if(ListSetAside(database.parent_path()), is_recent) < kMostAnHour) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat("it has been rebuilt ", kMostAnHour,
                                                    " times within an hour; check the disk, ",
                                                    "then delete ", last.parent_path().native()));
}

absl::StatusOr<fs::path> MoveAside(const fs::path& database) {
  fs::path place = PlaceFor(database, absl::Now());
  std::error_code error;
  fs::create_directories(place.parent_path(), error);
  if (!error) fs::rename(database, place, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot move it to " + place.native());
  return place;
}

void WriteReport(const SetAside& set_aside) {
  const fs::path& folder = set_aside.folder;
  for (const fs::path& file : {folder / kReportName, folder.parent_path() / kUnreportedName}) {
    std::ofstream(file, std::ios::app) << set_aside.report << '\n';
  }
}

std::vector<SetAside> ListSetAside(const fs::path& data_folder) {
  std::vector<SetAside> all;
  for (const fs::directory_entry& entry : EntriesOf(data_folder / kDamagedName)) {
    if (std::error_code ignored; !entry.is_directory(ignored)) continue;
    std::ifstream report(entry.path() / kReportName);
    std::getline(report, all.emplace_back(SetAside{.folder = entry.path()}).report);
  }
  std::ranges::sort(all, {}, &SetAside::folder);
  return all;
}

std::string TakeNewReports(const fs::path& data_folder) {
  const fs::path path = data_folder / kDamagedName / kUnreportedName;
  std::ifstream file(path);
  // Of several callers, the one that removes the file tells the user.
  return file && unlink(path.c_str()) == 0 ? ReadAll(file) : "";
}

}  // namespace codelore::storage
