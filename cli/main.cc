// The one binary: the command line, the MCP server on stdio, and the background process.
#include <csignal>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/strings/str_cat.h"
#include "cli/command_line.h"
#include "cli/commands/commands.h"
#include "cli/common_options.h"
#include "cli/completion.h"
#include "cli/help.h"
#include "cli/host/daemon.h"
#include "cli/output.h"
#include "lib/status/macros.h"
#include "services/mcp/version.h"

namespace codelore::cli {
namespace {

constexpr int kWrongUsage = 2;

absl::Status Run(std::vector<std::string> words) {
  const Program program = {.commands = AllCommands(), .common_options = CommonOptions()};
  if (!words.empty() && words.front() == kCompleteCommand) {
    return Print(Complete(program, absl::MakeSpan(words).subspan(1)));
  }
  ASSIGN_OR_RETURN(const CommandLine line, ParseCommandLine(program, std::move(words)));
  if (line.invocation.Flag("version")) return PrintLine(absl::StrCat("codelore ", mcp::kVersion));
  if (line.invocation.Flag("help")) {
    return Print(line.command == nullptr ? ProgramHelp(program) : CommandHelp(line));
  }
  return line.command->run(line.invocation);
}

int Main(std::vector<std::string> words) {
  std::signal(SIGPIPE, SIG_IGN);
  absl::InitializeLog();
  if (words.size() == 2 && words[0] == kDaemonCommand) {
    absl::SetStderrThreshold(absl::LogSeverity::kWarning);
    return RunDaemon(words[1]);
  }
  // What libraries log means nothing to a user; our own failures come as statuses.
  absl::SetStderrThreshold(absl::LogSeverity::kFatal);
  const absl::Status status = Run(std::move(words));
  if (status.ok()) return EXIT_SUCCESS;
  Complain(std::string(status.message()));
  return absl::IsInvalidArgument(status) ? kWrongUsage : EXIT_FAILURE;
}

}  // namespace
}  // namespace codelore::cli

int main(int argc, char** argv) {
  // All output is flushed and the store is closed. gRPC's threads still run, so static objects must
  // not be destroyed.
  std::quick_exit(codelore::cli::Main({argv + 1, argv + argc}));
}
