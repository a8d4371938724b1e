// The indexes that are derived on first use only save time: whatever they rule out, a plain search
// rules out too.
#include <random>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "gmock/gmock.h"
#include "lib/memory/derived.h"
#include "lib/text/words.h"
#include "re2/re2.h"
#include "services/graph/search/names.h"
#include "services/graph/search/ranking.h"
#include "services/graph/search/test_project.h"
#include "services/graph/search/text_search.h"

namespace codelore::graph {
namespace {

class PruningTest : public testing::Test {
 protected:
  // The first words are by far the commonest.
  std::string_view Word() {
    constexpr std::string_view kWords[] = {"get",   "user", "load", "Token", "cache", "parse", "db",
                                           "fetch", "42",   "Über", "密码",  "check", "quota"};
    return kWords[random_() % (1 + random_() % std::size(kWords))];
  }

  std::string MakeText(size_t functions) {
    const std::string_view ending = random_() % 8 == 0 ? "\r\n" : "\n";
    std::string text;
    for (size_t i = 0; i < functions; ++i) {
      absl::StrAppend(&text, "def f", random_() % 900, "_", Word(), "():\n ");
      for (size_t k = random_() % 12; k > 0; --k) absl::StrAppend(&text, " ", Word());
      absl::StrAppend(&text, ending, random_() % 5 == 0 ? ending : "");
    }
    return text;
  }

  Project MakeProject(int files, size_t most_functions) {
    Project project;
    for (int i = 0; i < files; ++i) {
      const std::string path =
          absl::StrCat(i % 4 == 0 ? "tests/" : "", Word(), "/", Word(), i, ".py");
      project[path] = MakeText(1 + random_() % most_functions);
    }
    return project;
  }

  std::mt19937 random_{5};  // NOLINT(bugprone-random-generator-seed): the test must repeat.
};

TEST_F(PruningTest, TheBestHitsAreThoseOfScoringEveryFile) {
  const auto snapshot = SnapshotOf(MakeProject(600, 8));
  const auto no_nearest = [] { return std::vector<Node>(); };
  const auto any = [](Node) { return true; };
  for (int i = 0; i < 24; ++i) {
    const std::string text = absl::StrCat(i % 4 == 0 ? "function that " : "", Word(),
                                          i % 2 ? "_" : " ", Word(), i % 3 == 0 ? " test" : "");
    const Query query = ParseQuery(text).value();
    const Ranking whole(*snapshot, query, no_nearest);
    size_t strong = 0;
    for (const File file : snapshot->Files()) {
      for (const Node node : file.nodes()) strong += whole.ScoreOf(node) >= 0.5F ? 1 : 0;
    }
    const std::vector<Hit> all = whole.Best(SIZE_MAX, any);
    const Ranking pruned(*snapshot, query, no_nearest);
    const std::vector<Hit> best = pruned.Best(10, any);
    ASSERT_EQ(best.size(), 10) << text;
    for (size_t rank = 0; rank < best.size(); ++rank)
      EXPECT_EQ(best[rank].node, all[rank].node) << text;
    EXPECT_EQ(pruned.Count(SIZE_MAX, any, 0.5F), strong) << text;
  }
}

TEST_F(PruningTest, FindsEveryNameWithAPart) {
  const auto snapshot = SnapshotOf(MakeProject(100, 150));
  for (const std::string_view part : {"1get", "user", "f77", "etf", "ken1", "absent"}) {
    size_t expected = 0;
    for (const File file : snapshot->Files()) {
      for (const Node node : file.nodes()) {
        const std::string name = FoldName(node.name().substr(0, node.name().find(".py")));
        expected += name != part && absl::StrContains(name, part) ? 1 : 0;
      }
    }
    EXPECT_EQ(NamesContaining(*snapshot, part).size(), expected) << part;
  }
}

std::vector<std::string> LinesMatching(const Project& project, const std::string& pattern) {
  const RE2 regex("(?i)" + pattern);
  std::vector<std::string> places;
  for (const bool in_tests : {false, true}) {
    for (const auto& [path, text] : project) {
      if (path.starts_with("tests/") != in_tests) continue;
      int number = 0;
      for (const std::string_view line : absl::StrSplit(absl::StripSuffix(text, "\n"), '\n')) {
        ++number;
        if (RE2::PartialMatch(absl::StripSuffix(line, "\r"), regex))
          places.push_back(absl::StrCat(path, ":", number));
      }
    }
  }
  return places;
}

void ExpectEveryLine(const Snapshot& snapshot, const Project& project) {
  for (const std::string pattern :
       {"f123_", "quota quota", "über 密码", "ÜBER", "^$", "db$", R"(\d{3}_\d)", "f1[23]4_(get|db)",
        "(token cache|parse db) .*42", "f77.?_|check check", "(quota )?f99", R"(\A  42\z)"}) {
    v1::SearchTextRequest request;
    request.set_query(pattern);
    request.set_case_sensitive(false);
    if (pattern.find_first_of("^$\\[(|") != std::string::npos)
      request.set_mode(v1::TEXT_MODE_REGEX);
    const v1::SearchTextResponse response = SearchText(snapshot, request, {}).value();
    std::vector<std::string> places;
    for (const auto& match : response.matches())
      places.push_back(absl::StrCat(match.path(), ":", match.line()));
    EXPECT_EQ(places, LinesMatching(project, pattern)) << pattern;
  }
}

std::vector<TestFile> WithSizes(std::vector<TestFile> files) {
  for (TestFile& file : files) file.graph.set_size(file.text.size());
  return files;
}

TEST_F(PruningTest, TextSearchFindsEveryLineWhateverTheLayersAndTheMemory) {
  const Project before = MakeProject(40, 300);
  Project after = before;
  const Project edit = {{before.begin()->first, MakeText(200)}, {"new.py", MakeText(200)}};
  const std::string removed = before.rbegin()->first;
  after.erase(removed);
  for (const auto& [path, text] : edit) after[path] = text;
  const auto base = MakeTestSnapshot(WithSizes(LinkProject(before)));
  const auto layered = MakeTestSnapshot(base, WithSizes(LinkProject(edit)), {removed});

  // The index of the base is thus made while some of its files are hidden.
  ExpectEveryLine(*layered, after);
  ExpectEveryLine(*base, before);
  EXPECT_GT(memory::DerivedBytes(), 200'000);

  // With room for the trigrams but not the texts, and for neither.
  for (const size_t little : {100'000, 10'000}) {
    const size_t budget = memory::SetDerivedBudget(little);
    ExpectEveryLine(*layered, after);
    EXPECT_LE(memory::DerivedBytes(), little);
    memory::SetDerivedBudget(budget);
  }
}

}  // namespace
}  // namespace codelore::graph
