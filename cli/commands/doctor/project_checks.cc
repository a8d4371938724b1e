// The project, and what the user has set up for it: settings, a model and agents.
#include <cstdlib>
#include <fstream>
#include <optional>
#include <set>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/commands/doctor/checks.h"
#include "cli/common_options.h"
#include "cli/remote/server.h"
#include "cli/search_path.h"
#include "lib/agents/setup.h"
#include "lib/embedding/choice.h"
#include "lib/settings/config_file.h"
#include "services/knowledge/settings/knowledge_settings.h"

namespace codelore::cli::doctor {
namespace {

namespace fs = std::filesystem;

// A real path, or empty.
fs::path Home() {
  const char* home = std::getenv("HOME");
  std::error_code ignored;
  return home == nullptr ? "" : fs::canonical(home, ignored);
}

absl::StatusOr<embedding::ModelSettings> ModelSettings() {
  std::error_code ignored;
  return embedding::LoadModelSettings(fs::current_path(ignored));
}

std::vector<std::string> ProblemsOfRepositoryConfig(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (!fs::exists(status)) return {};
  if (!fs::is_regular_file(status))
    return {path.native() + " is no regular file, so it is ignored"};
  std::string bytes(kLargestConfigSize + 1, '\0');
  bytes.resize(std::ifstream(path, std::ios::binary).read(bytes.data(), bytes.size()).gcount());
  return ParseConfig(std::move(bytes), path.native()).problems;
}

// A variable in it is for the agent to expand.
bool CanStart(const std::string& program, const fs::path& root) {
  if (program.empty() || absl::StrContains(program, '$')) return true;
  return absl::StrContains(program, '/') ? IsProgram(root / program)
                                         : FindOnPath(program).has_value();
}

}  // namespace

bool CheckSettings(const Invocation& invocation, const fs::path& root, Findings& findings) {
  // Each reads the user's config, so a mistake in its syntax comes from all.
  std::set<std::string> mistakes;
  for (const absl::Status& status :
       {CallerSettings(invocation).status(), ModelSettings().status(),
        knowledge::LoadKnowledgeSettings().status(), ServerOf(invocation).status()}) {
    if (status.ok()) continue;
    mistakes.emplace(status.message());
    if (!LoadUserTable("models").ok()) break;
  }
  for (const std::string& mistake : mistakes) {
    findings.Add("settings", Level::kError, mistake,
                 "correct it: in " + UserConfigPath() + ", a CODELORE_ variable or a flag");
  }
  const std::vector<std::string> problems =
      ProblemsOfRepositoryConfig(root / kRepositoryConfigName);
  if (!problems.empty()) {
    findings.Add("settings", Level::kWarning, absl::StrJoin(problems, "\n"),
                 "correct it; until then indexing goes on without those settings");
  }
  if (mistakes.empty() && problems.empty()) findings.Add("settings", Level::kOk, "no mistakes");
  return mistakes.empty();
}

void CheckProject(const ingest::ProjectSketch& project, Findings& findings) {
  if (!project.git_trouble.ok()) {
    findings.Add("project", Level::kWarning,
                 absl::StrCat(project.root, ": ", project.git_trouble.message()),
                 "see what `git status` and `git fsck` say there, or clone it again");
  } else if (project.root == Home() || project.root == "/") {
    findings.Add("project", Level::kNote, "a question here would index all of " + project.root,
                 "run codelore in a project, or name one with -C DIR");
  } else if (!project.in_git) {
    findings.Add("project", Level::kNote,
                 project.root + " is no git checkout, so --rev, --base and log have no commits",
                 "run `git init` there, or name another project with -C DIR");
  } else if (project.is_shallow) {
    findings.Add("project", Level::kNote,
                 project.root + " is a shallow clone, so --base may find no merge base",
                 "run `git fetch --unshallow`");
  } else {
    findings.Add("project", Level::kOk, project.root);
  }
}

void CheckModel(Findings& findings) {
  using embedding::Purpose;
  const absl::StatusOr<embedding::ModelSettings> settings = ModelSettings();
  if (!settings.ok()) return;
  std::set<std::string> seen;
  for (const Purpose purpose : {Purpose::kCode, Purpose::kProse, Purpose::kReranking}) {
    const std::string name = ChosenName(*settings, purpose);
    const bool is_wanted = !name.empty() && !absl::EqualsIgnoreCase(name, "off");
    if (!seen.insert(name).second || (!is_wanted && purpose != Purpose::kCode)) continue;
    const absl::StatusOr<embedding::Choice> choice = Choose(*settings, purpose);
    if (choice.ok()) {
      findings.Add("model", Level::kOk,
                   name + (choice->is_remote() ? " (remote, not called)" : ""));
    } else if (is_wanted) {
      findings.Add("model", Level::kWarning, choice.status().message(),
                   "run `codelore models pull`, or correct [models] in " + UserConfigPath());
    } else {
      findings.Add("model", Level::kNote, "none is in use, so search knows words, not meaning",
                   name.empty() ? "run `codelore models pull`" : "");
    }
  }
}

void CheckAgents(const fs::path& root, Findings& findings) {
  std::vector<std::string_view> connected;
  const size_t before = findings.all().size();
  // Some agents also read a config of the same name in the home folder.
  for (const fs::path& folder : std::set{root, Home()}) {
    for (const agents::Agent& agent : agents::AllAgents()) {
      if (folder.empty()) break;
      const auto program = agents::ConfiguredProgram(folder, agent);
      const std::string config = folder / agent.config_path;
      if (!program.ok()) {
        findings.Add("agents", Level::kError,
                     absl::StrCat(config, ": ", program.status().message()),
                     absl::StrCat("correct it, since ", agent.title, " cannot read it either"));
      } else if (program->has_value() && !CanStart(**program, root)) {
        findings.Add("agents", Level::kError,
                     absl::StrCat(config, " starts ", **program, ", which is not there"),
                     folder == root ? absl::StrCat("run `codelore setup ", agent.name,
                                                   "`, or correct its command by hand")
                                    : "correct its command");
      } else if (program->has_value()) {
        connected.push_back(agent.title);
      }
    }
  }
  if (!connected.empty()) findings.Add("agents", Level::kOk, absl::StrJoin(connected, ", "));
  if (findings.all().size() > before) return;
  findings.Add("agents", Level::kNote, "none is set up in this project", "run `codelore setup`");
}

}  // namespace codelore::cli::doctor
