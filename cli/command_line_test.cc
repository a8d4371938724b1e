#include "cli/command_line.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"

namespace codelore::cli {
namespace {

using Kind = Option::Kind;

// The command and its values, or the error.
std::string Read(std::string_view text) {
  const Program program = {
      .commands = {{.name = "search",
                    .options = {{"query", Kind::kText, "QUERY", "", /*required=*/true},
                                {"files", Kind::kList},
                                {"depth", Kind::kValue}}},
                   {.name = "diff", .options = {{"from", Kind::kWord}, {"to", Kind::kWord}}},
                   {.name = "repo",
                    .options = {{"team", Kind::kFlag}},
                    .subcommands = {{.name = "add",
                                     .options = {{"url", Kind::kWord, "URL", "", /*required=*/true},
                                                 {"wait", Kind::kFlag}}},
                                    {.name = "list", .aliases = {"ls"}}}}},
      .common_options = {{"C", Kind::kValue}, {"watch", Kind::kFlag}, {"depth", Kind::kValue}}};
  const auto line = ParseCommandLine(program, absl::StrSplit(text, ' ', absl::SkipEmpty()));
  if (!line.ok()) {
    return std::string(line.status().message().substr(0, line.status().message().find('\n')));
  }
  std::string result = line->command != nullptr ? line->name : "none";
  for (const auto& [name, values] : line->invocation.values) {
    absl::StrAppend(&result, " ", name, "=", absl::StrJoin(values, "|"));
  }
  return result;
}

TEST(CommandLineTest, CommonOptionsGoBeforeOrAfterTheCommand) {
  EXPECT_EQ(Read("-C diff --no-watch diff a"), "diff C=diff from=a watch=false");
  EXPECT_EQ(Read("diff a -Cdir b --watch"), "diff C=dir from=a to=b watch=true");
  EXPECT_EQ(Read("--depth=1 search x --depth -2"), "search depth=1|-2 query=x");
}

TEST(CommandLineTest, WordsStayAsTyped) {
  EXPECT_EQ(Read("search diff [a,b] -"), "search query=diff [a,b] -");
  EXPECT_EQ(Read("search -- --watch -x"), "search query=--watch -x");
}

TEST(CommandLineTest, AListTakesWordsUntilTheNextOption) {
  EXPECT_EQ(Read("search --files a b --watch q --files c"),
            "search files=a|b|c query=q watch=true");
}

TEST(CommandLineTest, HelpAndVersionNeedNothingElse) {
  EXPECT_EQ(Read("--version"), "none version=true");
  EXPECT_EQ(Read("search -h"), "search help=true");
  EXPECT_EQ(Read("help search"), "search help=true");
}

TEST(CommandLineTest, ASubcommandHasItsOwnOptionsAndItsCommands) {
  EXPECT_EQ(Read("repo --team -C dir add x --wait"), "repo add C=dir team=true url=x wait=true");
  EXPECT_EQ(Read("repo ls --team"), "repo list team=true");
  EXPECT_EQ(Read("help repo add"), "repo add help=true");
  EXPECT_EQ(Read("repo -h"), "repo help=true");
  EXPECT_EQ(Read("repo"), "repo takes add, list");
  EXPECT_EQ(Read("repo add"), "repo add needs URL");
  EXPECT_EQ(Read("repo list --wait"), "--wait goes after repo add");
  EXPECT_EQ(Read("repo drop"), R"(unknown command "drop"; repo takes add, list)");
}

TEST(CommandLineTest, SuggestsTheNearName) {
  EXPECT_EQ(Read("repo lsit"), R"(unknown command "lsit"; did you mean list?)");
  EXPECT_EQ(Read("diff --dpeth=2"), R"(unknown option "--dpeth"; did you mean --depth?)");
  EXPECT_EQ(Read("diff --dep 2"), R"(unknown option "--dep"; did you mean --depth?)");
  EXPECT_EQ(Read("diff -watch"), R"(unknown option "-watch"; did you mean --watch?)");
}

TEST(CommandLineTest, SaysWhatIsWrong) {
  EXPECT_EQ(Read("diff --watch=no"), "--watch takes no value");
  EXPECT_EQ(Read("--watch"), "no command given");
  EXPECT_EQ(Read("dif"), R"(unknown command "dif"; did you mean diff?)");
  EXPECT_EQ(Read("diff a --colour"), R"(unknown option "--colour")");
  EXPECT_EQ(Read("diff -xy"), R"(unknown option "-xy")");
  EXPECT_EQ(Read("diff --depth"), "--depth needs a value");
  EXPECT_EQ(Read("diff a b c"), R"(diff does not take the argument "c")");
  EXPECT_EQ(Read("search"), "search needs QUERY");
}

}  // namespace
}  // namespace codelore::cli
