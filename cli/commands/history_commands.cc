#include <string>
#include <utility>

#include "cli/commands/ask.h"
#include "cli/commands/commands.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"

namespace codelore::cli {
namespace {

using Kind = Option::Kind;

// Runs the `codebase` action of the command's name. Options are named after its arguments.
Command ActionCommand(Command command) {
  command.run = [action = command.name,
                 options = command.options](const Invocation& invocation) -> absl::Status {
    ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
    mcp::Json arguments = CodebaseArguments(action, invocation);
    for (const Option& option : options) {
      if (invocation.Has(option.name)) arguments[option.name] = invocation.Value(option.name);
    }
    return AskAndPrint(*client, invocation, "codebase", arguments);
  };
  return command;
}

}  // namespace

std::vector<Command> HistoryCommands() {
  return {
      ActionCommand({
          .name = "diff",
          .summary = "Show the symbols and edges that changed, and calls left dangling",
          .examples = {"diff", "diff v1.0 v2.0", "diff before-refactoring", "diff --at yesterday"},
          .options = {{"from", Kind::kWord, "FROM", "A git revision or a mark. Default: HEAD"},
                      {"to", Kind::kWord, "TO", "Likewise. Default: the working tree"},
                      CursorOption()},
      }),
      ActionCommand({
          .name = "mark",
          .summary = "Name the present state, for diff and --rev",
          .examples = {"mark before-refactoring"},
          .options = {{"name", Kind::kWord, "NAME", "An existing mark of that name is moved",
                       /*required=*/true}},
      }),
      ActionCommand({
          .name = "log",
          .summary = "Show a symbol's history, through renames and moves",
          .examples = {"log Session.send", "index --history 200 && codelore log src/app.py:main"},
          .options = {{"symbol", Kind::kWord, "SYMBOL",
                       "A name, a qualified name, path:name or path:line", /*required=*/true},
                      CursorOption()},
      }),
  };
}

}  // namespace codelore::cli
