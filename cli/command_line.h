// Reads a command line: [COMMON OPTIONS] COMMAND [SUBCOMMAND] [OPTIONS AND WORDS]. After "--" all
// are words. An option must be spelt out, so that a new one never changes what a script means.
#ifndef CODELORE_CLI_COMMAND_LINE_H_
#define CODELORE_CLI_COMMAND_LINE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"

namespace codelore::cli {

struct CommandLine {
  // Null only if the invocation has "help" or "version", which every program takes.
  const Command* command = nullptr;
  // Such as "repo add".
  std::string name;
  // The command's own, then those of the command that it is part of.
  std::vector<Option> options;
  Invocation invocation;
};

// By its name or an alias. Null if there is none.
const Command* FindCommand(const std::vector<Command>& commands, std::string_view name);

// `words` leaves out the program's name. INVALID_ARGUMENT says what is wrong, and in a second line
// where the help is. Not thread-safe.
absl::StatusOr<CommandLine> ParseCommandLine(const Program& program,
                                             std::vector<std::string> words);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMAND_LINE_H_
