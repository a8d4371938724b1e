#include "services/ingest/sources/testing/test_project.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace codelore::ingest {
namespace {

namespace fs = std::filesystem;

// Holds all folders, and stands in for the home so that no test sees its user's git settings.
class Scratch {
 public:
  Scratch() : path_(fs::canonical(testing::TempDir()) / "projects-XXXXXX") {
    EXPECT_NE(mkdtemp(path_.data()), nullptr);
    setenv("HOME", path_.c_str(), 1);
    unsetenv("XDG_CONFIG_HOME");
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
    std::ofstream(path_ + "/.gitconfig")
        << "[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n"
           "[advice]\ndetachedHead = false\n[gc]\nauto = 0\n[protocol \"file\"]\nallow = always\n";
  }

  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  std::string NewFolder() {
    std::string folder = absl::StrCat(path_, "/", ++count_);
    fs::create_directory(folder);
    return folder;
  }

 private:
  std::string path_;
  int count_ = 0;
};

}  // namespace

std::string NewTestFolder() {
  static Scratch scratch;
  return scratch.NewFolder();
}

TestProject::TestProject(std::string root) : root_(std::move(root)) {
  fs::create_directories(root_);
}

TestProject TestProject::InGit() {
  TestProject project;
  project.Run("git init -q");
  return project;
}

std::string TestProject::PathOf(std::string_view path) const {
  return absl::StrCat(root_, "/", path);
}

void TestProject::Write(std::string_view path, std::string_view bytes) const {
  fs::create_directories(fs::path(PathOf(path)).parent_path());
  EXPECT_TRUE(std::ofstream(PathOf(path), std::ios::binary) << bytes) << path;
}

std::string TestProject::Run(std::string_view command) const {
  // NOLINTNEXTLINE(bugprone-command-processor): the commands are the tests' own.
  FILE* pipe = popen(absl::StrCat("cd '", root_, "' && ", command).c_str(), "r");
  std::string output;
  for (int byte = 0; (byte = fgetc(pipe)) != EOF;) output.push_back(static_cast<char>(byte));
  EXPECT_EQ(pclose(pipe), 0) << command << "\n" << output;
  absl::StripTrailingAsciiWhitespace(&output);
  return output;
}

std::string TestProject::Commit(std::string_view date) const {
  const std::string dated = date.empty() ? "" : absl::StrCat("GIT_COMMITTER_DATE=", date, " ");
  return Run(absl::StrCat("git add -A && ", dated,
                          "git commit -q --allow-empty -m Change && git rev-parse HEAD"));
}

}  // namespace codelore::ingest
