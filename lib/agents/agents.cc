#include "lib/agents/agents.h"

#include <algorithm>
#include <string>
#include <system_error>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace codelore::agents {
namespace {

namespace fs = std::filesystem;

std::vector<Agent> MakeAgents() {
  return {
      {.name = "claude",
       .title = "Claude Code",
       .aliases = {"claude-code"},
       .config_path = ".mcp.json",
       .names_transport = true,
       .token_reference = "${CODELORE_TOKEN}",
       .rules_path = "CLAUDE.md",
       .project_signs = {".mcp.json", "CLAUDE.md", ".claude"},
       .home_signs = {".claude", ".claude.json"},
       .last_step = "approve the server when it asks"},
      {.name = "cursor",
       .title = "Cursor",
       .config_path = ".cursor/mcp.json",
       .names_transport = true,
       .has_workspace_variable = true,
       .token_reference = "${env:CODELORE_TOKEN}",
       .rules_path = ".cursor/rules/codelore.mdc",
       .front_matter = "---\ndescription: When to use the Codelore tools\nalwaysApply: true\n---\n",
       .project_signs = {".cursor", ".cursorrules"},
       .home_signs = {".cursor"},
       .last_step = "switch the server on in its MCP settings"},
      {.name = "vscode",
       .title = "VS Code",
       .aliases = {"vs-code", "copilot"},
       .config_path = ".vscode/mcp.json",
       .servers_key = "servers",
       .names_transport = true,
       .has_workspace_variable = true,
       .token_reference = "${env:CODELORE_TOKEN}",
       .rules_path = ".github/instructions/codelore.instructions.md",
       .front_matter = "---\napplyTo: \"**\"\n---\n",
       .project_signs = {".vscode", ".github/copilot-instructions.md", ".github/instructions"},
       .home_signs = {".vscode", ".vscode-server"},
       .last_step = "trust the server when it asks"},
      {.name = "trae",
       .title = "Trae",
       .config_path = ".trae/mcp.json",
       .rules_path = ".trae/rules/codelore.md",
       .front_matter = "---\nalwaysApply: true\n---\n",
       .project_signs = {".trae"},
       .home_signs = {".trae"},
       .last_step = "enable project MCP in its settings"},
      {.name = "windsurf",
       .title = "Windsurf",
       .aliases = {"devin"},
       .config_path = ".devin/mcp_config.json",
       .url_key = "serverUrl",
       .token_reference = "${env:CODELORE_TOKEN}",
       .rules_path = ".windsurfrules",
       .project_signs = {".devin", ".windsurf", ".windsurfrules"},
       .home_signs = {".codeium/windsurf", ".config/devin"},
       .last_step = "older versions read only ~/.codeium/windsurf/mcp_config.json; "
                    "`codelore setup windsurf --print` gives the entry"},
      {.name = "antigravity",
       .title = "Antigravity",
       .config_path = ".agents/mcp_config.json",
       .url_key = "serverUrl",
       .rules_path = ".agents/AGENTS.md",
       .project_signs = {".agents", ".agent"},
       .home_signs = {".gemini/antigravity", ".gemini/antigravity-cli"}},
      {.name = "codex",
       .title = "Codex",
       .config_path = ".codex/config.toml",
       .hides_secrets = true,
       .rules_path = "AGENTS.md",
       .project_signs = {".codex", "AGENTS.md"},
       .home_signs = {".codex"},
       .last_step = "trust the project, or its config is not read"},
      {.name = "gemini",
       .title = "Gemini CLI",
       .aliases = {"gemini-cli"},
       .config_path = ".gemini/settings.json",
       .url_key = "httpUrl",
       .token_reference = "${CODELORE_TOKEN}",
       .hides_secrets = true,
       .rules_path = "GEMINI.md",
       .project_signs = {".gemini", "GEMINI.md"},
       .home_signs = {".gemini/settings.json"}},
  };
}

bool HasAny(const fs::path& folder, const std::vector<std::string_view>& signs) {
  return !folder.empty() && std::ranges::any_of(signs, [&](std::string_view sign) {
    std::error_code ignored;
    return fs::exists(folder / sign, ignored);
  });
}

bool GoesBy(const Agent& agent, std::string_view name) {
  const std::string small = absl::AsciiStrToLower(name);
  return small == "all" || small == agent.name || std::ranges::count(agent.aliases, small) > 0;
}

}  // namespace

const std::vector<Agent>& AllAgents() {
  static const absl::NoDestructor<std::vector<Agent>> agents(MakeAgents());
  return *agents;
}

absl::StatusOr<std::vector<const Agent*>> AgentsNamed(const std::vector<std::string_view>& names) {
  std::vector<const Agent*> named;
  std::string known;
  for (const Agent& agent : AllAgents()) {
    absl::StrAppend(&known, agent.name, ", ");
    if (std::ranges::any_of(names, [&](std::string_view name) { return GoesBy(agent, name); })) {
      named.push_back(&agent);
    }
  }
  for (const std::string_view name : names) {
    if (std::ranges::none_of(named, [&](const Agent* agent) { return GoesBy(*agent, name); })) {
      return absl::InvalidArgumentError(
          absl::StrCat("unknown agent \"", name, "\"; the agents are ", known, "or all"));
    }
  }
  return named;
}

std::vector<const Agent*> FindAgents(const fs::path& project, const fs::path& home) {
  std::vector<const Agent*> found;
  for (const Agent& agent : AllAgents()) {
    if (HasAny(project, agent.project_signs) || HasAny(home, agent.home_signs)) {
      found.push_back(&agent);
    }
  }
  return found;
}

}  // namespace codelore::agents
