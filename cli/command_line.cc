#include "cli/command_line.h"

#include <getopt.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "lib/status/macros.h"
#include "lib/text/edit_distance.h"
#include "services/mcp/json/json.h"

namespace codelore::cli {
namespace {

using Kind = Option::Kind;
using Words = std::vector<std::string>;

// What getopt_long returns for a word that is no option, and for our first long option.
constexpr int kWordCode = 1;
constexpr int kFirstLongCode = 256;

constexpr size_t kFewestLettersToGuessFrom = 3;

// "; did you mean NAME?" for the one that `typed` is a slip for or the start of, or else "".
std::string Suggestion(std::string_view typed, const Words& names) {
  const auto suggest = [](const std::string& name) { return "; did you mean " + name + "?"; };
  const size_t letters = absl::StripPrefix(typed, "--").size();
  for (const std::string& name : names) {
    if (EditDistance(typed, name, 1).has_value()) return suggest(name);
  }
  if (letters < kFewestLettersToGuessFrom) return "";
  for (const std::string& name : names) {
    if (name.starts_with(typed)) return suggest(name);
  }
  for (const std::string& name : names) {
    if (EditDistance(typed, name, 2).has_value()) return suggest(name);
  }
  return "";
}

class OptionReader {
 public:
  // An option hides a later one of the same name. `parent` may be null; its subcommands' options
  // are named when they are misplaced.
  OptionReader(std::vector<Option> own, const std::vector<Option>& common, const Command* parent)
      : options_(std::move(own)), parent_(parent) {
    options_.insert(options_.end(), common.begin(), common.end());
    options_.insert(options_.end(), {{.name = "help"}, {.name = "version"}});
    for (const Option& option : options_) {
      if (!option.is_positional()) Add(option);
    }
    long_options_.push_back({});
  }

  // Moves the options into `invocation`, and gives the other words. With `stop_at_word`, all from
  // the first such word on are left as they are.
  absl::StatusOr<Words> Read(Words words, bool stop_at_word, Invocation& invocation) const {
    words.insert(words.begin(), "codelore");
    std::vector<char*> argv;
    argv.reserve(words.size());
    for (std::string& word : words) argv.push_back(word.data());
    const std::string letters = absl::StrCat(stop_at_word ? "+" : "-", ":h", letters_);
    Words rest;
    Words* list = &rest;
    optind = 0;  // Starts getopt afresh.
    while (true) {
      const int at = std::max(optind, 1);
      const int code =
          getopt_long(argv.size(), argv.data(), letters.c_str(), long_options_.data(), nullptr);
      if (code == -1) break;
      if (code == kWordCode) {
        list->push_back(optarg);
        continue;
      }
      const std::string typed = words[at].substr(0, words[at].find('='));
      const bool is_spelt_out = std::ranges::count(names_, absl::StripPrefix(typed, "--")) > 0;
      if (typed.starts_with("--") ? !is_spelt_out : code == '?') return Unknown(typed);
      if (code == ':') return absl::InvalidArgumentError(typed + " needs a value");
      if (code == '?') return absl::InvalidArgumentError(typed + " takes no value");
      const auto [option, flag] = MeaningOf(code);
      Words& values = invocation.values[option->name];
      values.push_back(option->kind == Kind::kFlag ? flag : optarg);
      list = option->kind == Kind::kList ? &values : &rest;
    }
    rest.insert(rest.end(), words.begin() + optind, words.end());
    return rest;
  }

 private:
  struct Meaning {
    const Option* option;
    const char* flag;
  };

  absl::Status Unknown(const std::string& typed) const {
    const std::string name(absl::StripPrefix(absl::StripPrefix(typed, "-"), "-"));
    Words owners;
    for (size_t i = 0; parent_ != nullptr && i < parent_->subcommands.size(); ++i) {
      const Command& other = parent_->subcommands[i];
      const auto is_it = [&](const Option& option) {
        return !option.is_positional() && "--" + option.name == typed;
      };
      if (std::ranges::any_of(other.options, is_it)) owners.push_back(other.name);
    }
    if (!owners.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat(typed, " goes after ", parent_->name, " ", absl::StrJoin(owners, ", ")));
    }
    Words known;
    for (const std::string& each : names_) known.push_back("--" + each);
    return absl::InvalidArgumentError(
        absl::StrCat("unknown option ", mcp::Quoted(typed), Suggestion("--" + name, known)));
  }

  void Add(const Option& option) {
    if (option.name.size() == 1) {
      absl::StrAppend(&letters_, option.name, option.kind == Kind::kFlag ? "" : ":");
      return;
    }
    AddLong(option.name, {&option, "true"});
    if (option.kind == Kind::kFlag) AddLong("no-" + option.name, {&option, "false"});
  }

  void AddLong(std::string name, Meaning meaning) {
    long_options_.push_back(
        {.name = names_.emplace_back(std::move(name)).c_str(),
         .has_arg = meaning.option->kind == Kind::kFlag ? no_argument : required_argument,
         .val = kFirstLongCode + static_cast<int>(meanings_.size())});
    meanings_.push_back(meaning);
  }

  Meaning MeaningOf(int code) const {
    if (code >= kFirstLongCode) return meanings_[code - kFirstLongCode];
    const std::string name = code == 'h' ? "help" : std::string(1, static_cast<char>(code));
    return {&*std::ranges::find(options_, name, &Option::name), "true"};
  }

  std::vector<Option> options_;
  const Command* parent_;
  std::string letters_;
  std::deque<std::string> names_;
  std::vector<option> long_options_;
  std::vector<Meaning> meanings_;
};

Words NamesOf(const std::vector<Command>& commands) {
  Words names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.push_back(command.name);
  return names;
}

std::string Takes(const Command& command) {
  return absl::StrCat(command.name, " takes ", absl::StrJoin(NamesOf(command.subcommands), ", "));
}

absl::Status AssignWords(absl::Span<const std::string> words, CommandLine& line) {
  Invocation& invocation = line.invocation;
  for (const Option& option : line.options) {
    if (!option.is_positional()) continue;
    if (words.empty()) {
      if (!option.required) continue;
      return absl::InvalidArgumentError(absl::StrCat(line.name, " needs ", option.placeholder));
    }
    if (option.kind == Kind::kWords) {
      invocation.values[option.name].assign(words.begin(), words.end());
      return absl::OkStatus();
    }
    const size_t count = option.kind == Kind::kText ? words.size() : 1;
    invocation.values[option.name] = {absl::StrJoin(words.first(count), " ")};
    words.remove_prefix(count);
  }
  if (words.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(line.name, " does not take the argument ", mcp::Quoted(words.front())));
}

// Makes the command or subcommand of that name the line's.
absl::Status Enter(const std::vector<Command>& commands, const std::string& name,
                   CommandLine& line) {
  const Command* command = FindCommand(commands, name);
  if (command == nullptr) {
    std::string hint = Suggestion(name, NamesOf(commands));
    if (hint.empty() && line.command != nullptr) hint = "; " + Takes(*line.command);
    return absl::InvalidArgumentError(absl::StrCat("unknown command ", mcp::Quoted(name), hint));
  }
  line.command = command;
  absl::StrAppend(&line.name, line.name.empty() ? "" : " ", command->name);
  line.options.insert(line.options.begin(), command->options.begin(), command->options.end());
  return absl::OkStatus();
}

absl::Status Parse(const Program& program, Words words, CommandLine& line) {
  Invocation& invocation = line.invocation;
  const auto only_asks = [&] { return invocation.Flag("help") || invocation.Flag("version"); };
  const Command* parent = nullptr;
  for (const std::vector<Command>* commands = &program.commands; !commands->empty();) {
    parent = line.command;
    ASSIGN_OR_RETURN(words, OptionReader(line.options, program.common_options, parent)
                                .Read(std::move(words), /*stop_at_word=*/true, invocation));
    if (!words.empty() && words.front() == "help") {
      invocation.values["help"] = {"true"};
      words.erase(words.begin());
      continue;
    }
    if (words.empty()) {
      if (only_asks() || (parent != nullptr && parent->run)) return absl::OkStatus();
      return absl::InvalidArgumentError(parent == nullptr ? "no command given" : Takes(*parent));
    }
    RETURN_IF_ERROR(Enter(*commands, words.front(), line));
    words.erase(words.begin());
    commands = &line.command->subcommands;
  }
  ASSIGN_OR_RETURN(words, OptionReader(line.options, program.common_options, parent)
                              .Read(std::move(words), /*stop_at_word=*/false, invocation));
  return only_asks() ? absl::OkStatus() : AssignWords(words, line);
}

}  // namespace

const Command* FindCommand(const std::vector<Command>& commands, std::string_view name) {
  for (const Command& command : commands) {
    if (command.name == name || std::ranges::count(command.aliases, name) > 0) return &command;
  }
  return nullptr;
}

absl::StatusOr<CommandLine> ParseCommandLine(const Program& program, Words words) {
  CommandLine line;
  const absl::Status status = Parse(program, std::move(words), line);
  if (status.ok()) return line;
  return absl::InvalidArgumentError(absl::StrCat(status.message(), "\nRun `codelore ", line.name,
                                                 line.name.empty() ? "" : " ",
                                                 "--help` for usage."));
}

}  // namespace codelore::cli
