#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "lib/status/testing.h"
#include "lib/text/moments.h"
#include "services/mcp/tools/arguments.h"
#include "services/mcp/tools/cursor.h"
#include "services/mcp/tools/mark_name.h"
#include "services/mcp/tools/moment.h"
#include "services/mcp/tools/projects.h"
#include "services/mcp/tools/tool.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::mcp {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

Tool SampleTool() {
  return {.name = "sample",
          .parameters = {
              {.name = "task", .required = true, .aliases = {"query"}},
              {.name = "mode", .choices = {"short", "deep"}},
              {.name = "depth", .type = ParameterType::kInteger, .minimum = 1, .maximum = 5},
              {.name = "files", .type = ParameterType::kStrings},
              {.name = "quiet", .type = ParameterType::kBoolean, .hidden = true},
          }};
}

absl::StatusOr<Arguments> Parse(std::string_view json) {
  return Arguments::Parse(json, AllParameters(SampleTool()));
}

TEST(ArgumentsTest, TakesAliasesLoneStringsAndBlanks) {
  ASSERT_OK_AND_ASSIGN(
      const Arguments arguments,
      Parse(R"({"query": "a", "depth": 2.0, "files": "x.py", "mode": "", "rev": null})"));
  EXPECT_EQ(arguments.String("task"), "a");
  EXPECT_EQ(arguments.Integer("depth", 1), 2);
  EXPECT_THAT(arguments.Strings("files"), ElementsAre("x.py"));
  EXPECT_EQ(arguments.String("mode", "short"), "short");
  EXPECT_FALSE(arguments.Has("rev"));
}

TEST(ArgumentsTest, SaysWhatIsWrong) {
  for (const auto& [json, message] : Cases{
           {"", "the argument `task` is missing"},
           {"[]", "must be an object, not an array"},
           {"{\"task\"", "parse error at line 1, column 8"},
           {R"({"task": " "})", "`task` is blank"},
           {R"({"task": "a", "query": "b"})", "`task` is given twice"},
           {R"({"mode": "wide"})", R"(`mode` must be one of short, deep, not "wide")"},
           {R"({"depth": 2.5})", "`depth` must be an integer from 1 to 5, not 2.5"},
           {R"({"depth": 1e300})", "`depth` must be an integer from 1 to 5"},
           {R"({"files": ["a", 1]})", "`files` must be an array of strings, not one with 1"},
           {R"({"quiet": "yes"})", R"(`quiet` must be true or false, not "yes")"},
           {R"({"MaxToken": 1})", "did you mean `max_tokens`?"},
           {R"({"colour": 1})", "this tool takes task, mode, depth, files, repo"},
           {R"({"task": ")" + std::string(kMaxStringBytes + 1, 'x') + "\"}",
            "at most 1000000 bytes"},
       }) {
    const absl::Status status = Parse(json).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status));
    EXPECT_THAT(status.message(), HasSubstr(message));
  }
}

TEST(ArgumentsTest, TheFingerprintDependsOnValuesOnly) {
  const auto fingerprint = [](const char* json) { return Parse(json)->Fingerprint({"cursor"}); };
  EXPECT_EQ(fingerprint(R"({"task": "a", "depth": 2})"),
            fingerprint(R"({"depth": 2, "cursor": "c", "query": "a"})"));
  EXPECT_NE(fingerprint(R"({"task": "a", "depth": 2})"),
            fingerprint(R"({"task": "a", "depth": 3})"));
}

TEST(CursorTest, DecodesOnlyWholeAndForItsQuestion) {
  const std::string text =
      EncodeCursor({.position = 12, .first_max_tokens = 300, .pins = {"ab", "cd"}}, 1);
  ASSERT_OK_AND_ASSIGN(const Cursor cursor, DecodeCursor(text, 1));
  EXPECT_EQ(cursor.position, 12);
  EXPECT_EQ(cursor.first_max_tokens, 300);
  EXPECT_THAT(cursor.pins, ElementsAre("ab", "cd"));
  EXPECT_FALSE(DecodeCursor(text, 2).ok());
  for (size_t size = 0; size < text.size(); ++size) {
    EXPECT_FALSE(DecodeCursor(text.substr(0, size), 1).ok());
  }
}

TEST(MomentTest, ReadsClearTimesAndRefusesOthers) {
  const absl::Time now = absl::FromCivil(absl::CivilHour(2024, 3, 31, 12), absl::UTCTimeZone());
  for (const auto& [text, expected] : Cases{
           {"2024-02-29", "2024-02-29T00:00:00Z"},
           {"2024-02-29 14:30", "2024-02-29T14:30:00Z"},
           {"2024-02-29T14:30:05.25Z", "2024-02-29T14:30:05Z"},
           {"2024-02-29T14:30+01", "2024-02-29T13:30:00Z"},
           {"2024-02-29 14:30:05 -0530", "2024-02-29T20:00:05Z"},
           {"@86400", "1970-01-02T00:00:00Z"},
           {"Yesterday", "2024-03-30T12:00:00Z"},
           {"90 minutes ago", "2024-03-31T10:30:00Z"},
           {"2w", "2024-03-17T12:00:00Z"},
           {"1 month ago", "2024-02-29T12:00:00Z"},
           {"1.year.ago", "2023-03-31T12:00:00Z"},
           {"0262-03-01", "0262-03-01T00:00:00Z"},
       }) {
    ASSERT_OK_AND_ASSIGN(const absl::Time time, ParseMoment(text, now));
    EXPECT_EQ(FormatMoment(absl::ToUnixMicros(time)), expected) << text;
  }
  for (const char* text :
       {"01/02/2024", "3m", "1700000000", "2023-02-29", "2024-01-01T25:00", "2024-01-01 12:00 CST",
        "monday", "2024", "-3 days", "999999 years ago", "9999-12-31T23:00-02:00"}) {
    EXPECT_FALSE(ParseMoment(text, now).ok()) << text;
  }
}

TEST(MarkNameTest, RefusesWhatGitWouldReadOtherwise) {
  for (const char* name : {"a", "before/run-2.1", "vor Änderung"}) EXPECT_OK(CheckMarkName(name));
  for (const char* name : {"", "HEAD", "main~1", "-x", "a ", "a\nb", "a\xff", "@"}) {
    EXPECT_FALSE(CheckMarkName(name).ok()) << name;
  }
}

TEST(SnapshotTest, PathsBecomeRelativeAndStayInside) {
  Snapshot snapshot;
  snapshot.resolved.set_root("/src/shop");
  for (const auto& [given, relative] : Cases{{"./a//b.py", "a/b.py"},
                                             {"/src/shop/a/../c.py", "c.py"},
                                             {".", ""},
                                             {"/src/shop/", ""}}) {
    EXPECT_EQ(snapshot.RelativePath(given), absl::StatusOr<std::string>(relative));
  }
  for (const char* outside : {"../x", "a/../../x", "/src/shop2/x"}) {
    EXPECT_FALSE(snapshot.RelativePath(outside).ok()) << outside;
  }
}

TEST(ProjectsTest, NamesakesAreListedAndAFailedChangeChangesNothing) {
  const fs::path root = fs::canonical(testing::TempDir());
  fs::create_directories(root / "here/sub");
  Projects projects(root / "projects");
  const std::string here = root / "here";
  ASSERT_OK(projects.Update([](std::vector<std::string>& paths) {
    paths = {"/b/api", "/a/web", "/a/api", "/a/web"};
    return absl::OkStatus();
  }));
  EXPECT_FALSE(projects
                   .Update([](std::vector<std::string>& paths) {
                     paths.clear();
                     return absl::NotFoundError("");
                   })
                   .ok());
  EXPECT_THAT(*Projects(root / "projects").List(), ElementsAre("/a/api", "/a/web", "/b/api"));
  EXPECT_EQ(*projects.Locate("web", here), "/a/web");
  EXPECT_EQ(*projects.Locate("here", here), here);
  EXPECT_EQ(*projects.Locate("./sub/", here), here + "/sub");
  EXPECT_THAT(projects.Locate("api", here).status().message(), HasSubstr("/a/api, /b/api"));
  EXPECT_TRUE(absl::IsNotFound(projects.Locate("shop", here).status()));
}

}  // namespace
}  // namespace codelore::mcp
