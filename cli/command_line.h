// Reads a command line: [COMMON OPTIONS] COMMAND [OPTIONS AND WORDS]. After "--" all are words.
#ifndef CODELORE_CLI_COMMAND_LINE_H_
#define CODELORE_CLI_COMMAND_LINE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"

namespace codelore::cli {

struct CommandLine {
  // Null only if the invocation has "help" or "version", which every program takes.
  const Command* command = nullptr;
  Invocation invocation;
};

// `words` leaves out the program's name. INVALID_ARGUMENT says what is wrong. Not thread-safe.
absl::StatusOr<CommandLine> ParseCommandLine(const Program& program,
                                             std::vector<std::string> words);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMAND_LINE_H_
