#include "cli/commands/setup/setup_commands.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "cli/commands/models/models_command.h"
#include "cli/commands/setup/team_server.h"
#include "cli/common_options.h"
#include "cli/host/data_folder.h"
#include "cli/host/platform.h"
#include "cli/output.h"
#include "cli/search_path.h"
#include "lib/agents/setup.h"
#include "lib/encoding/file_name.h"
#include "lib/encoding/utf8.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/render/printable.h"
#include "services/mcp/tools/tool_sets.h"

namespace codelore::cli {
namespace {

namespace fs = std::filesystem;
using agents::Agent;
using agents::Change;
using Agents = std::vector<const Agent*>;
using Kind = Option::Kind;

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool CanAsk(const Invocation& invocation) {
  return isatty(STDIN_FILENO) == 1 && isatty(STDERR_FILENO) == 1 && !invocation.Flag("json");
}

// Nothing once the input has ended.
std::optional<std::string> AskUser(std::string_view question) {
  std::cerr << question << ' ' << std::flush;
  std::string reply;
  if (!std::getline(std::cin, reply)) return std::nullopt;
  return std::string(absl::StripAsciiWhitespace(reply));
}

absl::StatusOr<Agents> AgentsIn(std::string_view names) {
  return agents::AgentsNamed(absl::StrSplit(names, absl::ByAnyChar(", "), absl::SkipEmpty()));
}

std::string NamesOf(const Agents& list) {
  return absl::StrJoin(list, " ",
                       [](std::string* out, const Agent* agent) { *out += agent->name; });
}

Agents Everyone() { return *AgentsIn("all"); }

absl::StatusOr<fs::path> ProjectRoot(const Invocation& invocation) {
  if (invocation.Has("repo") && !NamesServer(invocation)) {
    return absl::InvalidArgumentError("name the project with -C DIR, not with --repo");
  }
  ASSIGN_OR_RETURN(const fs::path folder, WorkingFolder(invocation));
  return FindCheckout(folder).value_or(folder);
}

absl::StatusOr<Agents> ChooseAgents(const Invocation& invocation, const fs::path& root) {
  ASSIGN_OR_RETURN(Agents named, AgentsIn(invocation.Value("agents")));
  if (!named.empty()) return named;
  const fs::path home = Variable("HOME");
  if (std::error_code ignored; fs::equivalent(root, home, ignored)) {
    return absl::InvalidArgumentError(
        "this is the home folder, where the files would apply to every project; run setup in a "
        "project, or name the agents");
  }
  Agents found = agents::FindAgents(root, home);
  if (!CanAsk(invocation)) {
    if (!found.empty()) return found;
    return absl::InvalidArgumentError("no agent was found; name some of: " + NamesOf(Everyone()));
  }
  std::cerr << "Agents: " << NamesOf(Everyone()) << '\n';
  while (const auto reply = AskUser(absl::StrCat("Set up which? [", NamesOf(found), "]"))) {
    absl::StatusOr<Agents> chosen = reply->empty() ? found : AgentsIn(*reply);
    if (chosen.ok() && !chosen->empty()) return chosen;
    if (!chosen.ok()) Complain(std::string(chosen.status().message()));
  }
  return absl::CancelledError("no agent was chosen");
}

// The bare name works in a teammate's clone too, but only if the PATH leads to it.
std::string ServerCommand() { return FindOnPath("codelore") ? "codelore" : OwnBinaryPath(); }

absl::StatusOr<agents::ServerOptions> OptionsOf(const Invocation& invocation) {
  agents::ServerOptions options = {
      .command = ServerCommand(),
      .tool_sets = absl::StrSplit(invocation.Value("tools"), ',', absl::SkipEmpty()),
      .local = invocation.Flag("local"),
      .no_daemon = invocation.Flag("no-daemon")};
  RETURN_IF_ERROR(mcp::ToolsOfSets(options.tool_sets).status());
  if (NamesServer(invocation)) RETURN_IF_ERROR(AddTeamServer(invocation, options));
  if (!IsValidUtf8(options.command)) {
    return absl::FailedPreconditionError(
        "the path of this binary is not UTF-8, so no config can name it; put it on the PATH");
  }
  return options;
}

// For one agent stdout has nothing but the config, so that it can be piped into a file.
absl::Status PrintToPaste(const Invocation& invocation, const agents::ServerOptions& options) {
  ASSIGN_OR_RETURN(const Agents named, AgentsIn(invocation.Value("agents")));
  const bool wants_rules = invocation.Flag("rules");
  const Agents chosen = named.empty() ? Everyone() : named;
  ASSIGN_OR_RETURN(const fs::path root, ProjectRoot(invocation));
  const Agents found = agents::FindAgents(root, Variable("HOME"));
  mcp::Json data;
  std::vector<std::string> parts;
  for (const Agent* agent : chosen) {
    const absl::StatusOr<std::string> config = agents::ConfigToPaste(*agent, options);
    if (!config.ok() && !named.empty()) return config.status();
    if (!config.ok()) continue;
    const std::string rules = agents::RulesToPaste(*agent, options);
    data["agents"].push_back({{"agent", agent->name},
                              {"title", agent->title},
                              {"found", std::ranges::count(found, agent) > 0},
                              {"isSetUp", agents::IsSetUp(root, *agent)},
                              {"configPath", agent->config_path},
                              {"config", *config},
                              {"rulesPath", agent->rules_path},
                              {"rules", rules}});
    const std::string heading = absl::StrCat("# ", agent->title, ": ",
                                             wants_rules ? agent->rules_path : agent->config_path);
    if (chosen.size() == 1 && !invocation.Flag("json")) std::cerr << heading << '\n';
    parts.push_back((chosen.size() == 1 ? "" : heading + "\n") + (wants_rules ? rules : *config));
  }
  return invocation.Flag("json") ? PrintJson(data) : Print(absl::StrJoin(parts, "\n"));
}

// Fails if any file was skipped.
absl::Status Report(const Invocation& invocation, const fs::path& root,
                    const std::vector<Change>& changes, std::string_view remedy) {
  mcp::Json data = {{"root", EscapeFileName(root.native())}, {"files", mcp::Json::array()}};
  std::string text;
  std::string failures;
  for (const Change& change : changes) {
    data["files"].push_back({{"agent", change.agent->name},
                             {"path", change.path},
                             {"change", NameOf(change.kind)},
                             {"reason", change.reason}});
    absl::StrAppend(change.kind == Change::Kind::kFailed ? &failures : &text, change.agent->title,
                    ": ", Describe(change), "\n");
  }
  if (changes.empty()) text = "nothing to remove\n";
  RETURN_IF_ERROR(invocation.Flag("json") ? PrintJson(data) : Print(mcp::Printable(text)));
  if (failures.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(failures, remedy));
}

void SayWhatIsLeft(const std::vector<Change>& changes, const agents::ServerOptions& options) {
  bool is_new = false;
  for (const Change& change : changes) {
    const Agent& agent = *change.agent;
    const bool is_written =
        change.kind == Change::Kind::kCreated || change.kind == Change::Kind::kUpdated;
    if (!is_written || change.path != agent.config_path) continue;
    is_new = true;
    std::cerr << "Next, restart " << agent.title << (agent.last_step.empty() ? "" : "; ")
              << agent.last_step << ".\n";
  }
  if (is_new && !options.server.empty() && options.transport != agents::Transport::kOAuth) {
    std::cerr << "No file holds your token: put it in CODELORE_TOKEN where the agent starts.\n";
  }
  if (is_new && options.transport == agents::Transport::kCommand && options.command != "codelore") {
    Complain("not on the PATH, so the config names this binary and suits only this machine");
  }
}

// Search works without a model, so a failed download does not fail the set-up.
void OfferModels(const Invocation& invocation) {
  if (!CanAsk(invocation) || !LacksModels()) return;
  const std::string reply = absl::AsciiStrToLower(
      AskUser("Download a model from Hugging Face, to search by meaning too? [y/N]").value_or(""));
  if (reply == "y" || reply == "yes") {
    const absl::Status pulled = PullModels(invocation);
    if (pulled.ok()) return;
    Complain(std::string(pulled.message()));
  }
  std::cerr << "`codelore models pull` downloads it later.\n";
}

absl::Status RunSetup(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const agents::ServerOptions options, OptionsOf(invocation));
  if (invocation.Flag("print")) return PrintToPaste(invocation, options);
  if (invocation.Flag("rules")) return absl::InvalidArgumentError("--rules goes with --print");
  ASSIGN_OR_RETURN(const fs::path root, ProjectRoot(invocation));
  ASSIGN_OR_RETURN(const Agents chosen, ChooseAgents(invocation, root));
  const std::vector<Change> changes = agents::SetUp(root, chosen, options);
  absl::Status status = Report(invocation, root, changes,
                               "Mend what was skipped, or paste from `codelore setup --print`.");
  if (!invocation.Flag("json")) SayWhatIsLeft(changes, options);
  if (status.ok() && options.server.empty()) OfferModels(invocation);
  return status;
}

absl::Status RunClear(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const Agents named, AgentsIn(invocation.Value("agents")));
  ASSIGN_OR_RETURN(const fs::path root, ProjectRoot(invocation));
  return Report(invocation, root, agents::Clear(root, named.empty() ? Everyone() : named),
                "Mend what was skipped, and run `codelore clear` again.");
}

}  // namespace

std::vector<Command> SetupCommands() {
  const std::string names = NamesOf(Everyone());
  const std::vector<std::string> choices = absl::StrSplit(names, ' ');
  return {
      {.name = "setup",
       .summary = "Connect coding agents: write their MCP config and rules into the project",
       .examples = {"setup", "setup claude cursor", "setup codex --print",
                    "setup --server https://codelore.example.com"},
       .options = {Offering(choices,
                            {"agents", Kind::kText, "AGENT...", names + " (default: those found)"}),
                   {"print", Kind::kFlag, "", "Print the config to paste, and write nothing"},
                   {"rules", Kind::kFlag, "", "With --print: the rules instead"},
                   Offering(mcp::ToolSetNames(),
                            {"tools", Kind::kValue, "SET,...", "The tool sets to list (default)"}),
                   {"http", Kind::kFlag, "", "With --server: agents call it themselves, by token"},
                   {"oauth", Kind::kFlag, "", "The same, but agents sign the user in"}},
       .run = RunSetup},
      {.name = "clear",
       .summary = "Remove the config and rules that setup wrote; the index and knowledge stay",
       .examples = {"clear", "clear cursor"},
       .options = {Offering(choices,
                            {"agents", Kind::kText, "AGENT...", names + " (default: all)"})},
       .run = RunClear},
  };
}

}  // namespace codelore::cli
