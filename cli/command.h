// What a command is, and what it is given.
#ifndef CODELORE_CLI_COMMAND_H_
#define CODELORE_CLI_COMMAND_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"

namespace codelore::cli {

struct Option {
  enum class Kind {
    // --name gives "true", and --no-name gives "false".
    kFlag,
    // --name VALUE. The last one counts.
    kValue,
    // --name VALUE..., which may be repeated.
    kList,
    // A word that is no option.
    kWord,
    // All further such words, joined by spaces, so that a question needs no quotes.
    kText,
    // All further such words, each a value of its own.
    kWords,
  };

  // One letter is a short option.
  std::string name;
  Kind kind = Kind::kFlag;
  // Stands for the value in help, such as "REV".
  std::string placeholder;
  std::string help;
  // Only a positional one can be.
  bool required = false;
  // What a shell offers as the value. Without any it goes by the placeholder: cli/completion.h.
  std::vector<std::string> choices;

  bool is_positional() const { return kind >= Kind::kWord; }
};

inline Option Offering(std::vector<std::string> choices, Option option) {
  option.choices = std::move(choices);
  return option;
}

// The values of the options given, by name.
struct Invocation {
  bool Has(std::string_view name) const { return values.contains(name); }
  std::string Value(std::string_view name) const {
    const auto found = values.find(name);
    return found == values.end() ? "" : found->second.back();
  }
  bool Flag(std::string_view name) const { return Value(name) == "true"; }

  std::map<std::string, std::vector<std::string>, std::less<>> values;
};

struct Command {
  std::string name;
  // One line.
  std::string summary;
  // Each is the arguments after "codelore".
  std::vector<std::string> examples;
  std::vector<Option> options;
  // Prints results to stdout, and nothing else. INVALID_ARGUMENT is wrong usage.
  // With subcommands it may be empty, and otherwise runs when none is named.
  std::function<absl::Status(const Invocation&)> run;
  // Each also takes this command's options.
  std::vector<Command> subcommands;
  // Further names, which help and shells do not offer.
  std::vector<std::string> aliases;
  // The heading that the program's help lists it under.
  std::string group;
};

struct Program {
  std::vector<Command> commands;
  // Accepted before and after the command.
  std::vector<Option> common_options;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMAND_H_
