#include "cli/help.h"

#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace codelore::cli {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kHelpColumn = 30;
constexpr size_t kCommandsWithExample = 4;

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

std::string Synopsis(const Command& command) {
  std::string text = command.name;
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

}  // namespace

std::string ProgramHelp(const Program& program) {
  std::string text =
      "Codelore answers questions about a repository from a graph of its code.\n\n"
      "usage: codelore [OPTIONS] COMMAND [ARGUMENTS]\n\nCommands:\n";
  for (const Command& command : program.commands) AddRow(Synopsis(command), command.summary, text);
  text += "\nOptions, before or after the command:\n";
  AddOptions(program.common_options, text);
  AddRow("--version", "Print the version", text);
  AddRow("-h, --help", "Print this, or a command's own options and examples", text);
  text += "\nExamples:\n";
  for (size_t i = 0; i < kCommandsWithExample; ++i) {
    absl::StrAppend(&text, "  codelore ", program.commands[i].examples.front(), "\n");
  }
  return text + "\nExit status: 0 for success (an empty result too), 1 failure, 2 wrong usage.\n";
}

std::string CommandHelp(const Command& command) {
  std::string text =
      absl::StrCat(command.summary, "\n\nusage: codelore ", Synopsis(command), " [OPTIONS]\n\n");
  AddOptions(command.options, text);
  text += "  `codelore --help` lists the options that all commands take.\n\nExamples:\n";
  for (const std::string& example : command.examples) {
    absl::StrAppend(&text, "  codelore ", example, "\n");
  }
  return text;
}

}  // namespace codelore::cli
