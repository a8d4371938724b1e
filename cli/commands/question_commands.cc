#include <algorithm>
#include <filesystem>
#include <iostream>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/commands/ask.h"
#include "cli/commands/commands.h"
#include "lib/encoding/file_name.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/json_scanner.h"
#include "services/mcp/tools/tool_sets.h"

namespace codelore::cli {
namespace {

using Kind = Option::Kind;
using mcp::ParameterType;

// "searchScope" and "search_scope" give "search-scope".
std::string OptionName(std::string_view parameter) {
  std::string name;
  for (const char letter : parameter) {
    if (absl::ascii_isupper(letter)) name += '-';
    name += letter == '_' ? '-' : absl::ascii_tolower(letter);
  }
  return name;
}

bool NamesPaths(const mcp::Parameter& parameter) {
  return parameter.name == "file" || parameter.name == "files" || parameter.name == "scope";
}

Option OptionFor(const mcp::Parameter& parameter) {
  Option option = {OptionName(parameter.name), Kind::kValue, absl::AsciiStrToUpper(parameter.name),
                   std::string(parameter.description)};
  if (!parameter.choices.empty()) option.placeholder = absl::StrJoin(parameter.choices, "|");
  if (parameter.type == ParameterType::kInteger) option.placeholder = "N";
  if (NamesPaths(parameter)) option.placeholder = "PATH";
  if (parameter.name == "base") option.placeholder = "REV";
  if (parameter.type == ParameterType::kStrings) option.kind = Kind::kList;
  if (parameter.type == ParameterType::kBoolean) {
    option.kind = Kind::kFlag;
    option.placeholder.clear();
  }
  return option;
}

// Tools take paths from the repository's root, but a shell completes them from where it is.
std::string FromWorkingFolder(const std::string& path, const Client& client) {
  const std::filesystem::path full = client.working_folder() / path;
  std::error_code ignored;
  return EscapeFileName(!path.empty() && std::filesystem::exists(full, ignored) ? full.native()
                                                                                : path);
}

// A value of the wrong type is passed on as text, for the tool to refuse.
mcp::Json ArgumentFor(const mcp::Parameter& parameter, std::vector<std::string> values,
                      const Client& client) {
  if (NamesPaths(parameter)) {
    for (std::string& value : values) value = FromWorkingFolder(value, client);
  }
  if (parameter.type == ParameterType::kStrings) return values;
  if (parameter.type == ParameterType::kBoolean) return values.back() == "true";
  if (int64_t number = 0;
      parameter.type == ParameterType::kInteger && absl::SimpleAtoi(values.back(), &number)) {
    return number;
  }
  return values.back();
}

absl::Status RunToolCommand(const mcp::Tool& tool, const Invocation& invocation) {
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
  mcp::Json arguments = mcp::Json::object();
  for (const mcp::Parameter& parameter : tool.parameters) {
    const auto given = invocation.values.find(OptionName(parameter.name));
    if (given == invocation.values.end()) continue;
    arguments[std::string(parameter.name)] = ArgumentFor(parameter, given->second, *client);
  }
  return AskAndPrint(*client, invocation, tool.name, arguments);
}

// The tool's parameters become options, and the one named `subject` takes the other words.
Command ToolCommand(std::string_view name, std::string_view subject, std::string summary,
                    std::vector<std::string> examples) {
  const mcp::Tool* tool = *mcp::FindTool(name);
  Command command = {std::string(name), std::move(summary), std::move(examples)};
  for (const mcp::Parameter& parameter : tool->parameters) {
    if (parameter.hidden) continue;
    Option& option = command.options.emplace_back(OptionFor(parameter));
    if (parameter.name != subject) continue;
    option.kind = Kind::kText;
    option.required = parameter.required;
  }
  command.options.push_back(CursorOption());
  command.run = [tool](const Invocation& invocation) { return RunToolCommand(*tool, invocation); };
  return command;
}

absl::StatusOr<mcp::Json> GivenArguments(const Invocation& invocation) {
  std::string text = invocation.Has("arguments") ? invocation.Value("arguments") : "{}";
  if (text == "-") {
    text.resize(mcp::kMaxJsonBytes + 1);
    text.resize(std::cin.read(text.data(), text.size()).gcount());
  }
  absl::StatusOr<mcp::Json> arguments = mcp::ParseJson(text);
  if (arguments.ok() && arguments->is_object()) return arguments;
  return absl::InvalidArgumentError(absl::StrCat(
      "the arguments must be a JSON object: ",
      arguments.ok() ? "got " + mcp::Sketch(*arguments) : arguments.status().message()));
}

std::vector<std::string> ToolNames() {
  const absl::StatusOr<std::vector<const mcp::Tool*>> tools = mcp::ToolsOfSets(mcp::ToolSetNames());
  std::vector<std::string> names;
  for (const mcp::Tool* tool : *tools) names.emplace_back(tool->name);
  return names;
}

absl::Status RunCall(const Invocation& invocation) {
  const absl::StatusOr<const mcp::Tool*> tool = mcp::FindTool(invocation.Value("tool"));
  if (!tool.ok()) return absl::InvalidArgumentError(tool.status().message());
  ASSIGN_OR_RETURN(const mcp::Json arguments, GivenArguments(invocation));
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
  return AskAndPrint(*client, invocation, (*tool)->name, arguments);
}

}  // namespace

std::vector<Command> QuestionCommands() {
  return {
      ToolCommand("explore", "task", "Find the code that matters for a task, and how it connects",
                  {R"(explore "how are redirects followed")",
                   R"(explore "retry on timeout" --mode deep --max-tokens 4000)"}),
      ToolCommand("search", "query", "Find symbols by name or meaning, or find text",
                  {"search parseCookie --scope src/", "search --action text max_redirects",
                   "search --action context --file src/app.py"}),
      ToolCommand("relations", "symbol", "Show a symbol's callers, callees, uses or hierarchy",
                  {"relations Session.send --direction callers --rev v2.0",
                   "relations main --direction path --target save"}),
      ToolCommand("impact", "symbol", "Show what depends on a symbol, on files or on a branch",
                  {"impact src/app.py:create_app", "impact --files src/app.py src/db.py",
                   "impact --base main"}),
      {.name = "call",
       .summary = "Call any tool, and print what an agent would get",
       .examples = {R"(call relations '{"symbol": "main", "direction": "callees"}')",
                    R"(call codebase '{"action": "configure", "projectAction": "add"}')"},
       .options = {{"tool", Kind::kWord, "TOOL", "The tool's name", /*required=*/true, ToolNames()},
                   {"arguments", Kind::kWord, "JSON", "An object; - reads it from stdin"},
                   CursorOption()},
       .run = RunCall},
  };
}

}  // namespace codelore::cli
