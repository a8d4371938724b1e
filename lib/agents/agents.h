// The coding agents that can be set up, and where each reads a project's MCP config and rules.
#ifndef CODELORE_LIB_AGENTS_AGENTS_H_
#define CODELORE_LIB_AGENTS_AGENTS_H_

#include <filesystem>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace codelore::agents {

struct Agent {
  // As the command line takes it.
  std::string_view name;
  std::string_view title;
  std::vector<std::string_view> aliases;

  // JSON with comments, or TOML if it ends in ".toml". Paths are relative to the project.
  std::string_view config_path;
  // The key of the object that holds the servers.
  std::string_view servers_key = "mcpServers";
  // Whether an entry has "type": "stdio" or "http".
  bool names_transport = false;
  // Whether it expands ${workspaceFolder}. The others start a server in the project.
  bool has_workspace_variable = false;
  // The key of a server's URL.
  std::string_view url_key = "url";
  // How its JSON refers to the variable CODELORE_TOKEN. Empty if it cannot.
  std::string_view token_reference;
  // Whether it keeps variables that look like secrets from a server, unless the entry names them.
  bool hides_secrets = false;

  std::string_view rules_path;
  // What a file of rules must start with for the agent to read it in every conversation.
  std::string_view front_matter;

  // Any of these shows that it is in use.
  std::vector<std::string_view> project_signs;
  std::vector<std::string_view> home_signs;
  // What the user still has to do in the agent, if anything.
  std::string_view last_step;
};

const std::vector<Agent>& AllAgents();

// Each once, in the order of AllAgents. A name may be an alias or "all", in any case.
// INVALID_ARGUMENT lists the names.
absl::StatusOr<std::vector<const Agent*>> AgentsNamed(const std::vector<std::string_view>& names);

// Those with a sign in the project or in the home folder. `home` may be empty.
std::vector<const Agent*> FindAgents(const std::filesystem::path& project,
                                     const std::filesystem::path& home);

}  // namespace codelore::agents

#endif  // CODELORE_LIB_AGENTS_AGENTS_H_
