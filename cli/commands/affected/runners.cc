#include "cli/commands/affected/runners.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"

namespace codelore::cli {
namespace {

using Test = v1::SelectedTest;

// Keeps the first of equal words.
Words Distinct(Words words) {
  absl::flat_hash_set<std::string> seen;
  std::erase_if(words, [&](const std::string& word) { return !seen.insert(word).second; });
  return words;
}

// A runner would take "-x" for an option, and "@x" for a file of options.
std::string AsOperand(std::string_view path) {
  return absl::StrCat(path.empty() || absl::StrContains("-@+", path.front()) ? "./" : "", path);
}

bool AllNameFunctions(RunnerTests tests) {
  return std::ranges::none_of(tests, [](const Test& test) { return test.functions().empty(); });
}

Words ClassesOf(RunnerTests tests) {
  Words classes;
  for (const Test& test : tests) {
    classes.insert(classes.end(), test.classes().begin(), test.classes().end());
  }
  return Distinct(std::move(classes));
}

Words Paths(RunnerTests tests) {
  Words words;
  for (const Test& test : tests) words.push_back(AsOperand(test.path()));
  return words;
}

Words Pytest(RunnerTests tests) {
  Words words;
  for (const Test& test : tests) {
    // pytest refuses a path that looks like a test's id.
    const size_t special = std::min(test.path().find('['), test.path().find("::"));
    if (special != std::string::npos) {
      words.push_back(AsOperand(FolderOf(test.path().substr(0, special))));
      continue;
    }
    // It also refuses the id of a method that only subclasses run.
    const bool names_functions =
        !test.functions().empty() && std::ranges::all_of(test.functions(), [](std::string_view id) {
          const std::string_view owner = id.substr(0, id.find('.'));
          return owner == id ||
                 (!absl::StrContains(owner, "Mixin") && !absl::StrContains(owner, "Base") &&
                  (owner.starts_with("Test") || owner.ends_with("Test") ||
                   owner.ends_with("Tests") || owner.ends_with("TestCase")));
        });
    if (!names_functions) words.push_back(AsOperand(test.path()));
    for (int i = 0; names_functions && i < test.functions_size(); ++i) {
      words.push_back(absl::StrCat(AsOperand(test.path()),
                                   "::", absl::StrReplaceAll(test.functions(i), {{".", "::"}})));
    }
  }
  return Distinct(std::move(words));
}

// The runner's config may leave a file to another runner, as it does with browser tests.
Words Vitest(RunnerTests tests) {
  Words words = Paths(tests);
  words.emplace_back("--passWithNoTests");
  return words;
}

Words Jest(RunnerTests tests) {
  Words words = Vitest(tests);
  words.insert(words.begin(), "--runTestsByPath");
  return words;
}

Words Go(RunnerTests tests) {
  Words words;
  Words functions;
  for (const Test& test : tests) {
    words.push_back(absl::StrCat("./", FolderOf(test.path())));
    functions.insert(functions.end(), test.functions().begin(), test.functions().end());
  }
  words = Distinct(std::move(words));
  if (AllNameFunctions(tests)) {
    words.push_back(absl::StrCat("-run=^(", absl::StrJoin(Distinct(functions), "|"), ")$"));
  }
  return words;
}

Words Cargo(RunnerTests tests) {
  Words words;
  for (const Test& test : tests) {
    if (test.package_name().empty()) return {"--workspace"};
    words.push_back("--package=" + test.package_name());
  }
  return Distinct(std::move(words));
}

Words Maven(RunnerTests tests) {
  Words unit;
  Words integration;
  for (const std::string& name : ClassesOf(tests)) {
    // "$*" takes in the nested classes.
    Words& list = name.ends_with("IT") || name.ends_with("ITCase") ? integration : unit;
    list.insert(list.end(), {name, name + "$*"});
  }
  // An empty list would run them all. No class has a "-" in its name.
  const auto joined = [](const Words& list) {
    return list.empty() ? "no-test" : absl::StrJoin(list, ",");
  };
  return {"-Dtest=" + joined(unit), "-Dsurefire.failIfNoSpecifiedTests=false",
          "-DfailIfNoTests=false", "-Dit.test=" + joined(integration),
          "-Dfailsafe.failIfNoSpecifiedTests=false"};
}

// A source set, such as src/integrationTest, has a task of its name.
std::string GradleTaskOf(const Test& test) {
  std::string_view inside = absl::StripPrefix(test.path(), test.package_path());
  absl::ConsumePrefix(&inside, "/");
  std::string_view task = "test";
  if (absl::ConsumePrefix(&inside, "src/")) {
    const std::string_view set = inside.substr(0, inside.find('/'));
    if (set.ends_with("Test")) task = set == "commonTest" ? "allTests" : set;
  }
  const std::string project = absl::StrReplaceAll(test.package_path(), {{"/", ":"}});
  return absl::StrCat(project.empty() ? "" : ":", project, ":", task);
}

Words Gradle(RunnerTests tests) {
  std::map<std::string, std::vector<Test>> by_task;
  for (const Test& test : tests) by_task[GradleTaskOf(test)].push_back(test);
  Words words;
  for (const auto& [task, members] : by_task) {
    words.push_back(task);
    if (task.ends_with(":allTests")) continue;
    for (const std::string& name : ClassesOf(members)) words.insert(words.end(), {"--tests", name});
  }
  return words;
}

Words Bazel(RunnerTests tests) {
  Words words;
  for (const Test& test : tests) {
    if (test.bazel_package().empty()) return {"//..."};
    words.push_back(test.bazel_package() + ":all");
  }
  return Distinct(std::move(words));
}

Words Dotnet(RunnerTests tests) {
  return {"--filter",
          "FullyQualifiedName~" + absl::StrJoin(ClassesOf(tests), "|FullyQualifiedName~")};
}

// Before its version 10 PHPUnit takes only one path. "." matches the "\" of a namespace.
Words PhpUnit(RunnerTests tests) {
  return {"--filter", absl::StrCat("/^(?:", absl::StrJoin(ClassesOf(tests), "|"), ")::/")};
}

}  // namespace

std::span<const Runner> Runners() {
  // Where no path means "as configured", an option that repeats a default stands for everything.
  static const absl::NoDestructor<std::vector<Runner>> kRunners({
      {"pytest", {"python"}, {"--color=auto"}, Pytest},
      {"jest", {"javascript", "typescript", "tsx"}, {"."}, Jest},
      {"vitest", {"javascript", "typescript", "tsx"}, {"."}, Vitest},
      {"go", {"go"}, {"./..."}, Go},
      {"cargo", {"rust"}, {"--workspace"}, Cargo},
      {"maven", {"java", "kotlin"}, {"-DskipTests=false"}, Maven},
      {"gradle", {"java", "kotlin"}, {"check"}, Gradle},
      {"bazel", {}, {"//..."}, Bazel},
      {"dotnet", {"csharp"}, {"--nologo"}, Dotnet},
      {"rspec", {"ruby"}, {"spec"}, Paths},
      {"phpunit", {"php"}, {"--filter", "/./"}, PhpUnit},
  });
  return *kRunners;
}

std::string QuoteForShell(const Words& words) {
  return absl::StrJoin(words, " ", [](std::string* out, const std::string& word) {
    const bool is_plain = !word.empty() && std::ranges::all_of(word, [](char c) {
      return absl::ascii_isalnum(c) || absl::StrContains("-_./:=,+@", c);
    });
    *out += is_plain ? word : absl::StrCat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
  });
}

}  // namespace codelore::cli
