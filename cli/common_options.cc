#include "cli/common_options.h"

#include <cstring>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "cli/host/data_folder.h"
#include "cli/remote/server.h"
#include "lib/settings/config_file.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"

namespace codelore::cli {
namespace {

namespace fs = std::filesystem;
using Kind = Option::Kind;

// Each is named after its setting.
std::vector<Option> SettingOptions() {
  return {
      {"max-tokens", Kind::kValue, "N", "An answer's token budget (2000)"},
      {"max-depth", Kind::kValue, "N", "How many edges a traversal follows (2)"},
      {"languages", Kind::kValue, "NAME,...", "Parse only these languages"},
      {"extensions", Kind::kValue, ".EXT=LANGUAGE,...", "More file endings to parse"},
      {"excludes", Kind::kValue, "PATTERN,...", "More paths to leave out, as in .gitignore"},
      {"max-file-size", Kind::kValue, "BYTES", "Skip larger files (1000000)"},
      {"watch", Kind::kFlag, "", "Watch for changes (on); --no-watch scans before each answer"},
  };
}

}  // namespace

std::vector<Option> CommonOptions() {
  std::vector<Option> options = {
      {"C", Kind::kValue, "DIR", "Work on the project that DIR is in"},
      {"repo", Kind::kValue, "NAME", "Ask about a configured project, or a server's repository"},
      {"rev", Kind::kValue, "REV", "Ask about a git revision or a mark"},
      {"at", Kind::kValue, "TIME",
       "Ask about the branch as it stood then: 2026-03-01, 2026-03-01T14:30+01:00 (UTC without a "
       "zone) or \"3 days ago\""},
      {"known-at", Kind::kValue, "TIME", "Give the answer that Codelore would have given then"},
      {"json", Kind::kFlag, "", "Print JSON"},
      {"local", Kind::kFlag, "", "Keep the data in the project's .codelore/"},
      {"no-daemon", Kind::kFlag, "", "Start no background process"},
  };
  for (Option& option : ServerOptions()) options.push_back(std::move(option));
  for (Option& option : SettingOptions()) options.push_back(std::move(option));
  return options;
}

absl::StatusOr<fs::path> WorkingFolder(const Invocation& invocation) {
  const std::string given = invocation.Has("C") ? invocation.Value("C") : ".";
  std::error_code error;
  fs::path folder = fs::canonical(given, error);
  if (!error && fs::is_directory(folder, error)) return folder;
  return absl::NotFoundError(
      absl::StrCat("cannot work in ", given, ": ", error ? error.message() : "it is no folder"));
}

absl::StatusOr<fs::path> DataFolder(const Invocation& invocation) {
  if (!invocation.Flag("local")) return UserDataFolder();
  ASSIGN_OR_RETURN(const fs::path folder, WorkingFolder(invocation));
  return LocalDataFolder(folder);
}

absl::StatusOr<v1::Settings> CallerSettings(const Invocation& invocation) {
  v1::Settings flags;
  for (const Option& option : SettingOptions()) {
    if (!invocation.Has(option.name)) continue;
    RETURN_IF_ERROR(SetSetting(absl::StrReplaceAll(option.name, {{"-", "_"}}),
                               invocation.Value(option.name), flags));
  }
  absl::StatusOr<v1::Settings> user = LoadUserSettings();
  if (!user.ok()) return absl::FailedPreconditionError(user.status().message());
  return OverlaySettings(flags, *std::move(user));
}

mcp::Json SnapshotArguments(const Invocation& invocation) {
  mcp::Json arguments = mcp::Json::object();
  for (const auto& [option, argument] :
       {std::pair{"repo", "repo"}, {"rev", "rev"}, {"at", "at"}, {"known-at", "knownAt"}}) {
    if (invocation.Has(option)) arguments[argument] = invocation.Value(option);
  }
  return arguments;
}

}  // namespace codelore::cli
