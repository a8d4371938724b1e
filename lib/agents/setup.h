// Connects agents to Codelore by writing their MCP config and rules into a project, and undoes it.
// Each file is handled by itself: one that cannot be edited stays as it is, and the rest go on.
#ifndef CODELORE_LIB_AGENTS_SETUP_H_
#define CODELORE_LIB_AGENTS_SETUP_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/agents/agents.h"

namespace codelore::agents {

// How agents reach a team server. No config ever holds a token.
enum class Transport {
  // Through `codelore mcp --server`, which also sends the user's own edits.
  kCommand,
  // By themselves, with the token in CODELORE_TOKEN.
  kHttp,
  // By themselves, after signing the user in.
  kOAuth,
};

struct ServerOptions {
  // "codelore", or the path of the binary.
  std::string command;
  // None means "default".
  std::vector<std::string> tool_sets;
  bool local = false;
  bool no_daemon = false;

  // A team server's URL. The rest is read only if it is set.
  std::string server;
  Transport transport = Transport::kCommand;
  // Default: what the working tree or the token implies.
  std::string repository;
  // Further words for the command.
  std::vector<std::string> server_flags;
};

struct Change {
  enum class Kind {
    kCreated,
    kUpdated,
    kUnchanged,
    kRestored,
    kRemoved,
    // It has a codelore server that the user wrote or changed.
    kKept,
    kFailed,
  };

  const Agent* agent;
  // Relative to the project.
  std::string_view path;
  Kind kind;
  // For kKept and kFailed.
  std::string reason;
};

// "created"
std::string_view NameOf(Change::Kind kind);
// "created .mcp.json", with the reason if there is one.
std::string Describe(const Change& change);

// Gives two changes for each agent. `root` is a real path.
std::vector<Change> SetUp(const std::filesystem::path& root,
                          const std::vector<const Agent*>& agents, const ServerOptions& options);

// Also removes the files and folders that SetUp made, unless they hold something else by now. Files
// with nothing of Codelore's are not listed.
std::vector<Change> Clear(const std::filesystem::path& root,
                          const std::vector<const Agent*>& agents);

// Whether the agent's config has an entry that SetUp wrote.
bool IsSetUp(const std::filesystem::path& root, const Agent& agent);

// The program that the agent's config starts as Codelore, whoever wrote the entry; empty if it
// names a URL instead. Nothing without such an entry. It fails if the config does not parse.
absl::StatusOr<std::optional<std::string>> ConfiguredProgram(const std::filesystem::path& root,
                                                             const Agent& agent);

// Whole files, for the user to paste from. FAILED_PRECONDITION if the agent lacks the transport.
absl::StatusOr<std::string> ConfigToPaste(const Agent& agent, const ServerOptions& options);
std::string RulesToPaste(const Agent& agent, const ServerOptions& options);

}  // namespace codelore::agents

#endif  // CODELORE_LIB_AGENTS_SETUP_H_
