#include "cli/commands/doctor/doctor_command.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "cli/commands/doctor/checks.h"
#include "cli/common_options.h"
#include "cli/output.h"
#include "cli/remote/server.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/render/printable.h"
#include "services/mcp/version.h"

namespace codelore::cli {
namespace doctor {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNextLine = "\n                    ";

std::string_view NameOf(Level level) {
  constexpr std::array<std::string_view, 4> kNames = {"ok", "note", "warning", "error"};
  return kNames[static_cast<size_t>(level)];
}

absl::StatusOr<Findings> Examine(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const fs::path folder, WorkingFolder(invocation));
  ASSIGN_OR_RETURN(const ingest::ProjectSketch project, ingest::SketchProject(folder));
  const absl::StatusOr<std::optional<Server>> server = ServerOf(invocation);
  const bool uses_server = !server.ok() || server->has_value();

  Findings findings;
  CheckInstallation(findings);
  const bool has_sound_settings = CheckSettings(invocation, project.root, findings);
  CheckProject(project, findings);
  pid_t host = 0;
  if (const absl::StatusOr<fs::path> data = DataFolder(invocation); !data.ok()) {
    findings.Add("data", Level::kError, data.status().message(), "set CODELORE_DATA_DIR");
  } else if (CheckDataFolder(*data, findings)) {
    host = CheckHost(*data, findings);
    CheckDatabases(*data, uses_server ? nullptr : &project, findings);
  }
  if (has_sound_settings) {
    if (uses_server) CheckServer(invocation, findings);
    if (!uses_server) CheckModel(findings);
  }
  CheckWatching(project.folders, host, findings);
  CheckAgents(project.root, findings);
  CheckGit(findings);
  CheckPdftotext(findings);
  return findings;
}

std::string AsText(const Findings& findings) {
  std::string text;
  for (const Finding& finding : findings.all()) {
    absl::StrAppendFormat(&text, "%-8s %-10s %s", NameOf(finding.level), finding.check,
                          absl::StrReplaceAll(finding.detail, {{"\n", kNextLine}}));
    if (!finding.remedy.empty()) absl::StrAppend(&text, kNextLine, "-> ", finding.remedy);
    text += '\n';
  }
  return mcp::Printable(text);
}

mcp::Json AsJson(const Findings& findings, bool is_healthy) {
  mcp::Json data;
  data["version"] = mcp::kVersion;
  data["healthy"] = is_healthy;
  for (const Finding& finding : findings.all()) {
    mcp::Json& entry = data["checks"].emplace_back();
    entry["name"] = finding.check;
    entry["status"] = NameOf(finding.level);
    entry["detail"] = mcp::Printable(finding.detail);
    entry["remedy"] = mcp::Printable(finding.remedy);
  }
  return data;
}

absl::Status Run(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const Findings findings, Examine(invocation));
  const int64_t errors = std::ranges::count(findings.all(), Level::kError, &Finding::level);
  RETURN_IF_ERROR(invocation.Flag("json") ? PrintJson(AsJson(findings, errors == 0))
                                          : Print(AsText(findings)));
  if (errors == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("doctor found ", errors, errors == 1 ? " error" : " errors"));
}

}  // namespace
}  // namespace doctor

Command DoctorCommand() {
  return {.name = "doctor",
          .summary = "Check the installation, data, settings and agents, and say what to mend",
          .examples = {"doctor", "doctor --json", "doctor --server https://codelore.example.com"},
          .run = doctor::Run};
}

}  // namespace codelore::cli
