#include "services/ingest/sources/ignore_rules.h"

#include <random>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "services/ingest/sources/testing/test_project.h"

namespace codelore::ingest {
namespace {

bool IsIgnored(const IgnoreRules& rules, std::string_view file) {
  for (size_t slash = file.find('/'); slash != file.npos; slash = file.find('/', slash + 1)) {
    if (rules.Judge(file.substr(0, slash), true) == Verdict::kIgnored) return true;
  }
  return rules.Judge(file, false) == Verdict::kIgnored;
}

std::string RandomPatterns(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  std::string text;
  for (int line = 0; line < 3; ++line) {
    text += pick({"", "", "", "", "/", "!", "!/", "#"});
    for (int parts = 1 + random() % 3; parts > 0; --parts) {
      absl::StrAppend(&text,
                      pick({"a", "ab", "*", "**", "**", "?", "a*", "*.c", "*b*", "[a-b]", "[!a]*",
                            "[[:alpha:]].c", "\\#x", "b\\ ", "\\[", "[]a]"}),
                      parts > 1 ? "/" : "");
    }
    text += pick({"\n", "\n", "/\n", "  \n", "\r\n"});
  }
  return text;
}

TEST(IgnoreRules, AgreeWithGit) {
  const TestProject project = TestProject::InGit();
  std::set<std::string> files;
  for (const char* folder : {"", "a/", "ab/", "a/a/", "a/ab/", "ab/a/ab/"}) {
    for (const char* name : {"b", "b.c", "#x", "b ", "["}) files.insert(absl::StrCat(folder, name));
  }
  for (const std::string& file : files) project.Write(file, "");
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int round = 0; round < 300; ++round) {
    const std::string patterns = RandomPatterns(random);
    project.Write(".git/info/exclude", patterns);
    const std::set<std::string> kept =
        absl::StrSplit(project.Run("git ls-files -zo --exclude-standard"), '\0');
    for (const std::string& file : files) {
      ASSERT_EQ(IsIgnored(IgnoreRules(patterns), file), !kept.contains(file)) << patterns << file;
    }
  }
}

TEST(IgnoreRules, DoNotBacktrackWithoutEnd) {
  std::string stars;
  std::string folders;
  std::string path;
  for (int i = 0; i < 60; ++i) {
    stars += "*a";
    folders += "**/a/";
    path += "a/a/";
  }
  EXPECT_FALSE(IsIgnored(IgnoreRules(stars + "b\n" + folders + "b"), path + std::string(200, 'a')));
}

}  // namespace
}  // namespace codelore::ingest
