#include "cli/help.h"

#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace codelore::cli {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kHelpColumn = 30;

void AddRow(std::string_view term, std::string_view help, std::string& text) {
  std::string line = absl::StrCat("  ", term);
  bool has_help = false;
  for (const std::string_view word : absl::StrSplit(help, ' ', absl::SkipEmpty())) {
    if (has_help ? line.size() + word.size() >= kWidth : line.size() >= kHelpColumn) {
      absl::StrAppend(&text, line, "\n");
      line.clear();
    }
    if (line.size() < kHelpColumn) line.resize(kHelpColumn, ' ');
    absl::StrAppend(&line, " ", word);
    has_help = true;
  }
  absl::StrAppend(&text, line, "\n");
}

std::string Synopsis(std::string text, const Command& command) {
  if (!command.subcommands.empty()) text += command.run ? " [COMMAND]" : " COMMAND";
  for (const Option& option : command.options) {
    if (!option.is_positional()) continue;
    absl::StrAppend(&text, option.required ? " " : " [", option.placeholder,
                    option.required ? "" : "]");
  }
  return text;
}

void AddOptions(const std::vector<Option>& options, std::string& text) {
  for (const Option& option : options) {
    AddRow(option.is_positional()
               ? option.placeholder
               : absl::StrCat(option.name.size() == 1 ? "-" : "--", option.name,
                              option.placeholder.empty() ? "" : " ", option.placeholder,
                              option.kind == Option::Kind::kList ? "..." : ""),
           option.help, text);
  }
}

void AddExample(const std::string& example, std::string& text) {
  absl::StrAppend(&text, "  codelore ", example, "\n");
}

}  // namespace

std::string ProgramHelp(const Program& program) {
  std::string text =
      "Codelore answers questions about a repository from a graph of its code.\n\n"
      "usage: codelore [OPTIONS] COMMAND [ARGUMENTS]\n";
  std::string examples;
  std::string_view group;
  for (const Command& command : program.commands) {
    if (std::exchange(group, command.group) != command.group) {
      absl::StrAppend(&text, "\n", group, ":\n");
      if (!command.examples.empty()) AddExample(command.examples.front(), examples);
    }
    AddRow(Synopsis(command.name, command), command.summary, text);
  }
  text += "\nOptions, before or after the command:\n";
  AddOptions(program.common_options, text);
  AddRow("--version", "Print the version", text);
  AddRow("-h, --help", "Print this, or a command's own options and examples", text);
  return absl::StrCat(
      text, "\nExamples:\n", examples,
      "\nExit status: 0 for success (an empty result too), 1 failure, 2 wrong usage.\n");
}

std::string CommandHelp(const CommandLine& line) {
  const Command& command = *line.command;
  std::string text = absl::StrCat(command.summary, "\n\nusage: codelore ",
                                  Synopsis(line.name, command), " [OPTIONS]\n");
  if (!command.subcommands.empty()) text += "\nCommands, each with a --help of its own:\n";
  for (const Command& each : command.subcommands) {
    AddRow(Synopsis(each.name, each), each.summary, text);
  }
  text += "\nOptions:\n";
  AddOptions(line.options, text);
  text += "  `codelore --help` lists the options that all commands take.\n\nExamples:\n";
  for (const std::string& example : command.examples) AddExample(example, text);
  for (const Command& each : command.subcommands) AddExample(each.examples.front(), text);
  return text;
}

}  // namespace codelore::cli
