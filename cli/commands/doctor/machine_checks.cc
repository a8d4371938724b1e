// The binary, the programs that it runs, and the system's limits.
#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "cli/commands/doctor/checks.h"
#include "cli/host/platform.h"
#include "cli/search_path.h"
#include "lib/files/folder_entries.h"
#include "lib/process/child_process.h"
#include "services/mcp/version.h"

namespace codelore::cli::doctor {
namespace {

namespace fs = std::filesystem;

constexpr std::pair<int, int> kOldestGit = {2, 32};
constexpr const char* kLoadedOnFirstUse[] = {"libcurl.so.4", "libonnxruntime.so.1",
                                             "librdkafka.so.1"};

// Empty if it does not run.
std::string GitVersion() {
  std::string output;
  const auto take = [&](std::string_view piece) {
    output += piece;
    return absl::OkStatus();
  };
  const absl::StatusOr<ChildOutcome> outcome =
      RunChild({"git", "--version"}, "", {.deadline = absl::Now() + absl::Seconds(30)}, take);
  if (!outcome.ok() || outcome->exit_code != 0) return "";
  return std::string(absl::StripPrefix(absl::StripAsciiWhitespace(output), "git version "));
}

// The lower of the system's and the user namespace's. `what` is "watches" or "instances".
int64_t InotifyLimit(std::string_view what) {
  int64_t lowest = INT64_MAX;
  for (const char* start : {"/proc/sys/fs/inotify/max_user_", "/proc/sys/user/max_inotify_"}) {
    if (int64_t limit = 0; std::ifstream(absl::StrCat(start, what)) >> limit) {
      lowest = std::min(lowest, limit);
    }
  }
  return lowest;
}

struct InotifyUse {
  int64_t instances = 0;
  int64_t watches = 0;
};

// By this user's processes, other than `left_out`.
InotifyUse CountInotifyUse(pid_t left_out) {
  InotifyUse use;
  for (const fs::path& process : EntriesOf("/proc")) {
    struct stat status = {};
    if (pid_t pid = 0; !absl::SimpleAtoi(process.filename().native(), &pid) || pid == left_out ||
                       stat(process.c_str(), &status) != 0 || status.st_uid != geteuid()) {
      continue;
    }
    for (const fs::path& descriptor : EntriesOf(process / "fd")) {
      std::error_code ignored;
      if (fs::read_symlink(descriptor, ignored) != "anon_inode:inotify") continue;
      ++use.instances;
      std::ifstream details(process / "fdinfo" / descriptor.filename());
      for (std::string line; std::getline(details, line);) {
        if (line.starts_with("inotify ")) ++use.watches;
      }
    }
  }
  return use;
}

}  // namespace

void CheckInstallation(Findings& findings) {
  const fs::path binary = OwnBinaryPath();
  const std::string self = absl::StrCat("codelore ", mcp::kVersion, " at ", binary.native());
  const std::optional<fs::path> found = FindOnPath("codelore");
  if (std::error_code ignored; found && fs::equivalent(*found, binary, ignored)) {
    findings.Add("install", Level::kOk, self);
  } else {
    findings.Add(
        "install", Level::kWarning,
        self + (found ? ", but the PATH leads to " + found->native() : " is not on the PATH"),
        absl::StrCat("put ", binary.parent_path().native(), " first on the PATH"));
  }
  for (const char* library : kLoadedOnFirstUse) {
    if (dlopen(library, RTLD_LAZY | RTLD_LOCAL) != nullptr) continue;
    findings.Add("install", Level::kError, dlerror(),
                 "install Codelore again; the binary needs the lib/codelore that came with it");
  }
}

void CheckGit(Findings& findings) {
  const std::string version = GitVersion();
  const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(version, '.');
  std::pair<int, int> number;
  if (absl::SimpleAtoi(parts.first, &number.first) &&
      absl::SimpleAtoi(parts.second, &number.second) && number >= kOldestGit) {
    findings.Add("git", Level::kOk, version);
    return;
  }
  findings.Add("git", Level::kNote,
               (version.empty() ? "no git runs from the PATH" : version + " is too old") +
                   "; only a team server needs it, to fetch repositories",
               absl::StrCat("install git ", kOldestGit.first, ".", kOldestGit.second, " or later"));
}

void CheckPdftotext(Findings& findings) {
  if (const std::optional<fs::path> program = FindOnPath("pdftotext")) {
    findings.Add("pdftotext", Level::kOk, program->native());
    return;
  }
  findings.Add("pdftotext", Level::kNote, "not on the PATH, so PDF files cannot be added",
               "install Poppler (Debian: poppler-utils)");
}

void CheckWatching(size_t folders, pid_t host, Findings& findings) {
  const InotifyUse use = CountInotifyUse(host);
  const auto has_room = [&](std::string_view what, int64_t used, int64_t needed) {
    const int64_t limit = InotifyLimit(what);
    if (used + needed <= limit) return true;
    findings.Add("watching", Level::kWarning,
                 absl::StrCat("the project needs about ", needed, " inotify ", what, ", and other ",
                              "programs use ", used, " of the ", limit,
                              " allowed; so each question scans the project, which is slower"),
                 absl::StrCat("sudo sysctl fs.inotify.max_user_", what, "=",
                              std::max<int64_t>(1024, 4 * (used + needed)),
                              ", and put that into /etc/sysctl.conf"));
    return false;
  };
  // One for the project, and one for the data folder.
  if (has_room("instances", use.instances, 2) && has_room("watches", use.watches, folders)) {
    findings.Add("watching", Level::kOk,
                 absl::StrCat("the project needs about ", folders, " of ",
                              InotifyLimit("watches") - use.watches, " free inotify watches"));
  }
}

}  // namespace codelore::cli::doctor
