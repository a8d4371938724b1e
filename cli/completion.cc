#include "cli/completion.h"

#include <set>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "cli/command_line.h"

namespace codelore::cli {
namespace {

using Kind = Option::Kind;

std::string Spelling(const Option& option) {
  return (option.name.size() == 1 ? "-" : "--") + option.name;
}

// The words that start with what is typed, each once.
class Offers {
 public:
  explicit Offers(std::string_view start) : start_(start) {}

  void Add(const std::string& word, std::string_view description = "") {
    if (!word.starts_with(start_) || !seen_.insert(word).second) return;
    absl::StrAppend(&text_, word, description.empty() ? "" : "\t", description, "\n");
  }

  const std::string& text() const { return text_; }

 private:
  const std::string_view start_;
  std::set<std::string> seen_;
  std::string text_ = "words\n";
};

std::string ValuesOf(const Option& option, std::string_view start) {
  const std::string_view what = absl::StripSuffix(option.placeholder, "...");
  if (what == "FILE" || what == "PATH") return "files\n";
  if (what == "DIR") return "folders\n";
  if (what == "REV" || what == "FROM" || what == "TO") return "revisions\n";
  std::vector<std::string> choices = option.choices;
  if (absl::StrContains(what, '|')) choices = absl::StrSplit(what, '|');
  const std::string_view listed = what.ends_with(',') ? start.substr(0, start.rfind(',') + 1) : "";
  Offers offers(start);
  for (const std::string& choice : choices) offers.Add(absl::StrCat(listed, choice));
  return offers.text();
}

// How far a command line has got. Unlike the parser, it passes over what is wrong.
class Position {
 public:
  explicit Position(const Program& program) : commands_(&program.commands) {
    for (const Option& option : program.common_options) options_.push_back(&option);
  }

  void Pass(const std::string& word) {
    if (awaited_ != nullptr) {
      awaited_ = nullptr;
    } else if (word == "--" && !only_words_) {
      only_words_ = true;
      list_ = nullptr;
    } else if (IsOption(word) && word != "-") {
      const Option* option = Find(word);
      if (option != nullptr && option->kind != Kind::kFlag) awaited_ = option;
      list_ = option != nullptr && option->kind == Kind::kList ? option : nullptr;
    } else if (const Command* command = FindCommand(*commands_, word)) {
      Enter(*command);
    } else if (list_ == nullptr && !positional_.empty() &&
               positional_.front()->kind == Kind::kWord) {
      positional_.erase(positional_.begin());
    }
  }

  std::string Complete(std::string_view start) const {
    if (awaited_ != nullptr) return ValuesOf(*awaited_, start);
    if (IsOption(start)) return CompleteOption(start);
    if (list_ != nullptr) return ValuesOf(*list_, start);
    if (!positional_.empty()) return ValuesOf(*positional_.front(), start);
    Offers offers(start);
    for (const Command& command : *commands_) offers.Add(command.name, command.summary);
    return offers.text();
  }

 private:
  bool IsOption(std::string_view word) const { return !only_words_ && word.starts_with('-'); }

  const Option* Find(std::string_view spelling) const {
    for (const Option* option : options_) {
      if (Spelling(*option) == spelling) return option;
    }
    return nullptr;
  }

  void Enter(const Command& command) {
    commands_ = &command.subcommands;
    auto next = options_.begin();
    for (const Option& option : command.options) {
      if (option.is_positional()) {
        positional_.push_back(&option);
      } else {
        next = options_.insert(next, &option) + 1;
      }
    }
  }

  std::string CompleteOption(std::string_view start) const {
    const size_t equals = start.find('=');
    if (const Option* option = Find(start.substr(0, equals)); option && equals != start.npos) {
      return ValuesOf(*option, start.substr(equals + 1));
    }
    Offers offers(start);
    for (const Option* option : options_) offers.Add(Spelling(*option), option->help);
    for (const Option* option : options_) {
      // Only those that are on by default are worth turning off, and their help says so.
      const std::string off = "--no-" + option->name;
      if (absl::StrContains(option->help, off)) offers.Add(off, option->help);
    }
    offers.Add("--help", "Print the options and examples");
    offers.Add("--version", "Print the version");
    return offers.text();
  }

  // Those that may come next.
  const std::vector<Command>* commands_;
  // The innermost command's first.
  std::vector<const Option*> options_;
  // Those that can still take a word.
  std::vector<const Option*> positional_;
  // The option that the next word is the value of, and the one that takes further words.
  const Option* awaited_ = nullptr;
  const Option* list_ = nullptr;
  bool only_words_ = false;
};

}  // namespace

std::string Complete(const Program& program, absl::Span<const std::string> words) {
  Position position(program);
  if (words.empty()) return position.Complete("");
  for (const std::string& word : words.first(words.size() - 1)) position.Pass(word);
  return position.Complete(words.back());
}

}  // namespace codelore::cli
