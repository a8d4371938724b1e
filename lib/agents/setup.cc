#include "lib/agents/setup.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/agents/merge.h"
#include "lib/agents/project_file.h"
#include "lib/agents/rules.h"
#include "lib/status/macros.h"

namespace codelore::agents {
namespace {

namespace fs = std::filesystem;
using Kind = Change::Kind;
// Deepest first.
using Folders = std::set<fs::path, std::greater<>>;

bool UsesToml(const Agent& agent) { return agent.config_path.ends_with(".toml"); }

std::string McpUrl(const ServerOptions& options) {
  std::vector<std::string> query;
  if (!options.repository.empty()) query.push_back("repo=" + options.repository);
  if (!options.tool_sets.empty()) query.push_back("tools=" + absl::StrJoin(options.tool_sets, ","));
  return absl::StrCat(options.server, "/mcp", query.empty() ? "" : "?", absl::StrJoin(query, "&"));
}

absl::StatusOr<Launch> LaunchOf(const Agent& agent, const ServerOptions& options) {
  if (options.transport == Transport::kHttp && agent.token_reference.empty() && !UsesToml(agent)) {
    return absl::FailedPreconditionError(absl::StrCat(
        agent.title, " cannot take a header from a variable; set it up without --http"));
  }
  if (options.transport != Transport::kCommand) {
    return Launch{.url = McpUrl(options), .names_token = options.transport == Transport::kHttp};
  }
  Launch launch = {.command = options.command};
  std::vector<std::string>& words = launch.arguments;
  if (agent.has_workspace_variable) words = {"-C", "${workspaceFolder}"};
  words.emplace_back("mcp");
  if (!options.tool_sets.empty()) {
    words.insert(words.end(), {"--tools", absl::StrJoin(options.tool_sets, ",")});
  }
  if (options.local) words.emplace_back("--local");
  if (options.no_daemon) words.emplace_back("--no-daemon");
  if (options.server.empty()) return launch;
  words.insert(words.end(), {"--server", options.server});
  if (!options.repository.empty()) words.insert(words.end(), {"--repo", options.repository});
  words.insert(words.end(), options.server_flags.begin(), options.server_flags.end());
  launch.names_token = agent.hides_secrets;
  return launch;
}

Added MadeFor(const ProjectFile& file) {
  if (file.exists()) return Added::kEntry;
  if (file.missing_folders() == 0) return Added::kFile;
  return file.missing_folders() == 1 ? Added::kFolder : Added::kFolders;
}

absl::StatusOr<Kind> AddTo(const fs::path& root, const Agent& agent, std::string_view path,
                           const ServerOptions& options) {
  ASSIGN_OR_RETURN(const ProjectFile file, ProjectFile::Read(root, path));
  const Added made = MadeFor(file);
  ASSIGN_OR_RETURN(const Launch launch, LaunchOf(agent, options));
  ASSIGN_OR_RETURN(const Edited edited,
                   path == agent.rules_path
                       ? AddToMarkdown(file.text(), agent, RulesFor(options.tool_sets), made)
                   : UsesToml(agent) ? AddToToml(file.text(), launch, made)
                                     : AddToJson(file.text(), agent, launch, made));
  if (edited.has_users_entry) return Kind::kKept;
  if (edited.text == file.text()) return Kind::kUnchanged;
  RETURN_IF_ERROR(file.Write(edited.text));
  return file.exists() ? Kind::kUpdated : Kind::kCreated;
}

absl::StatusOr<Kind> RemoveFrom(const fs::path& root, const Agent& agent, std::string_view path,
                                Folders& made_folders) {
  const absl::StatusOr<ProjectFile> file = ProjectFile::Read(root, path);
  // SetUp has not written what is no text file of the project.
  if (absl::IsFailedPrecondition(file.status()) || absl::IsNotFound(file.status())) {
    return Kind::kUnchanged;
  }
  RETURN_IF_ERROR(file.status());
  if (file->text().find(kServerName) == std::string::npos) return Kind::kUnchanged;
  ASSIGN_OR_RETURN(const Edited edited, path == agent.rules_path
                                            ? RemoveFromMarkdown(file->text(), agent)
                                        : UsesToml(agent) ? RemoveFromToml(file->text())
                                                          : RemoveFromJson(file->text(), agent));
  if (edited.has_users_entry) return Kind::kKept;
  if (edited.text == file->text()) return Kind::kUnchanged;
  if (edited.added < Added::kFile || !edited.text.empty() || file->is_link()) {
    RETURN_IF_ERROR(file->Write(edited.text));
    return Kind::kRestored;
  }
  RETURN_IF_ERROR(file->Delete());
  const fs::path folder = fs::path(path).parent_path();
  if (edited.added >= Added::kFolder) made_folders.insert(folder);
  if (edited.added >= Added::kFolders) made_folders.insert(folder.parent_path());
  return Kind::kRemoved;
}

std::vector<Change> ForEachFile(
    const std::vector<const Agent*>& agents,
    absl::FunctionRef<absl::StatusOr<Kind>(const Agent&, std::string_view path)> edit) {
  std::vector<Change> changes;
  for (const Agent* agent : agents) {
    for (const std::string_view path : {agent->config_path, agent->rules_path}) {
      const absl::StatusOr<Kind> kind = edit(*agent, path);
      Change& change = changes.emplace_back(agent, path, kind.value_or(Kind::kFailed));
      change.reason = change.kind == Kind::kKept ? "its codelore server was set up by hand"
                                                 : kind.status().message();
    }
  }
  return changes;
}

}  // namespace

std::string_view NameOf(Kind kind) {
  constexpr std::array<std::string_view, 7> kNames = {"created", "updated", "unchanged", "restored",
                                                      "removed", "kept",    "skipped"};
  return kNames[static_cast<size_t>(kind)];
}

std::string Describe(const Change& change) {
  return absl::StrCat(NameOf(change.kind), " ", change.path, change.reason.empty() ? "" : ": ",
                      change.reason);
}

std::vector<Change> SetUp(const fs::path& root, const std::vector<const Agent*>& agents,
                          const ServerOptions& options) {
  return ForEachFile(agents, [&](const Agent& agent, std::string_view path) {
    return AddTo(root, agent, path, options);
  });
}

std::vector<Change> Clear(const fs::path& root, const std::vector<const Agent*>& agents) {
  Folders made_folders;
  std::vector<Change> changes = ForEachFile(agents, [&](const Agent& agent, std::string_view path) {
    return RemoveFrom(root, agent, path, made_folders);
  });
  made_folders.erase("");
  for (const fs::path& folder : made_folders) rmdir((root / folder).c_str());  // Only if empty.
  std::erase_if(changes, [](const Change& change) { return change.kind == Kind::kUnchanged; });
  return changes;
}

bool IsSetUp(const fs::path& root, const Agent& agent) {
  const absl::StatusOr<ProjectFile> file = ProjectFile::Read(root, agent.config_path);
  if (!file.ok()) return false;
  const absl::StatusOr<Edited> without =
      UsesToml(agent) ? RemoveFromToml(file->text()) : RemoveFromJson(file->text(), agent);
  return without.ok() && without->text != file->text();
}

absl::StatusOr<std::optional<std::string>> ConfiguredProgram(const fs::path& root,
                                                             const Agent& agent) {
  const absl::StatusOr<ProjectFile> file = ProjectFile::Read(root, agent.config_path);
  if (!file.ok() || file->text().find(kServerName) == std::string::npos) return std::nullopt;
  ASSIGN_OR_RETURN(const std::optional<Launch> launch,
                   UsesToml(agent) ? FindInToml(file->text()) : FindInJson(file->text(), agent));
  if (!launch) return std::nullopt;
  return launch->command;
}

absl::StatusOr<std::string> ConfigToPaste(const Agent& agent, const ServerOptions& options) {
  ASSIGN_OR_RETURN(const Launch launch, LaunchOf(agent, options));
  return UsesToml(agent) ? TomlConfig(launch, std::nullopt)
                         : JsonConfig(agent, launch, std::nullopt);
}

std::string RulesToPaste(const Agent& agent, const ServerOptions& options) {
  return absl::StrCat(agent.front_matter, RulesFor(options.tool_sets));
}

}  // namespace codelore::agents
