#include "lib/settings/settings.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "gmock/gmock.h"
#include "lib/settings/config_file.h"
#include "lib/status/testing.h"

namespace codelore {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

TEST(ParseConfig, ReadsEverySetting) {
  const ParsedConfig config = ParseConfig(
      "\uFEFFlanguages = ['Go']\r\nexcludes = ['gen/', '!gen/a,b.go']\r\nmax_file_size = 2_000\r\n"
      "watch = 'off'\nmax_depth = 3\nmax_tokens = 500\nindex_dependency_symbols = true\n"
      "[extensions]\npyw = 'python'\n",
      "f");
  EXPECT_THAT(config.problems, IsEmpty());
  EXPECT_THAT(config.settings.languages().values(), ElementsAre("go"));
  EXPECT_THAT(config.settings.excludes().values(), ElementsAre("gen/", "!gen/a,b.go"));
  EXPECT_EQ(config.settings.extensions().at(".pyw"), "python");
  EXPECT_EQ(config.settings.max_file_size(), 2000);
  EXPECT_TRUE(config.settings.has_watch() && !config.settings.watch());
  EXPECT_EQ(config.settings.max_depth(), 3);
  EXPECT_EQ(config.settings.max_tokens(), 500);
  EXPECT_TRUE(config.settings.index_dependency_symbols());
}

TEST(ParseConfig, NamesEachBadKeyAndKeepsTheRest) {
  const ParsedConfig config =
      ParseConfig("max_depth = 4\nmax_file_size = -1\nserver = 'elsewhere'\nwatch = [1]\n", "f");
  EXPECT_THAT(
      config.problems,
      ElementsAre("f:2: max_file_size must be a whole number from 1 to 16000000",
                  StartsWith("f:3: \"server\" is no setting"), "f:4: watch must be true or false"));
  EXPECT_EQ(config.settings.max_depth(), 4);
  EXPECT_FALSE(config.settings.has_max_file_size());
}

TEST(ParseConfig, RefusesBrokenAndEndlessFiles) {
  EXPECT_THAT(ParseConfig("watch = true\nexcludes = [,", "f").problems,
              ElementsAre(StartsWith("f:2: ")));
  EXPECT_THAT(ParseConfig("a = " + std::string(100'000, '['), "f").problems,
              ElementsAre(StartsWith("f:1: ")));
  std::string dotted;
  for (int i = 0; i < 100'000; ++i) dotted += "a.";
  EXPECT_THAT(ParseConfig(dotted + "a = 1", "f").problems, ElementsAre(StartsWith("f:1: the")));
}

TEST(LoadUserSettings, PutsVariablesOverTheConfigOverDefaults) {
  const std::string home = testing::TempDir() + "/config";
  std::filesystem::create_directories(home + "/codelore");
  std::ofstream(home + "/codelore/config.toml")
      << "max_depth = 5\nmax_tokens = 900\nlanguages = ['go']\nexcludes = ['a']\n";
  setenv("XDG_CONFIG_HOME", home.c_str(), 1);
  setenv("CODELORE_MAX_DEPTH", "1", 1);
  setenv("CODELORE_LANGUAGES", "python, typescript", 1);
  setenv("CODELORE_EXCLUDES", "!a", 1);
  ASSERT_OK_AND_ASSIGN(const v1::Settings user, LoadUserSettings());
  const v1::Settings settings = OverlaySettings(user, DefaultSettings());
  EXPECT_EQ(settings.max_depth(), 1);
  EXPECT_EQ(settings.max_tokens(), 900);
  EXPECT_EQ(settings.max_file_size(), 1'000'000);
  EXPECT_THAT(settings.languages().values(), ElementsAre("python", "typescript"));
  EXPECT_THAT(settings.excludes().values(), ElementsAre("a", "!a"));

  setenv("CODELORE_WATCH", "maybe", 1);
  EXPECT_EQ(LoadUserSettings().status().message(),
            "CODELORE_WATCH=maybe: watch must be true or false");
}

}  // namespace
}  // namespace codelore
