#include "services/ingest/sources/location.h"

#include "lib/status/testing.h"
#include "services/ingest/sources/testing/test_project.h"

namespace codelore::ingest {
namespace {

std::string IdOf(const std::string& root) {
  return NameRepository(root, GitRepository::Open(root).value().get()).id;
}

TEST(NormalizeOrigin, GivesOneSpellingWithoutCredentials) {
  for (const char* url : {"git@Example.com:a/b.git", "https://user:p@ss@example.com/a/b/",
                          "ssh://git@example.com:22/a/b.git", "https://example.com/A/b?token=x",
                          "example.com:/a/b"}) {
    EXPECT_EQ(NormalizeOrigin(url), "example.com/a/b") << url;
  }
  EXPECT_EQ(NormalizeOrigin("file:///srv/A@b/.git"), "/srv/A@b");
}

TEST(NameRepository, IsSharedByClonesAndWorktrees) {
  const TestProject project = TestProject::InGit();
  project.Commit();
  const std::string clone = NewTestFolder();
  const std::string worktree = NewTestFolder();
  project.Run("git clone -q . " + clone + " && git worktree add -q -b other " + worktree);
  EXPECT_EQ(IdOf(clone), IdOf(project.root()));
  EXPECT_EQ(IdOf(worktree), IdOf(project.root()));
  EXPECT_NE(IdOf(TestProject::InGit().root()), IdOf(project.root()));
}

TEST(Locator, FindsTheRootUnlessAFolderIsAProjectOfItsOwn) {
  const TestProject project = TestProject::InGit();
  project.Write(".gitignore", "scratch/\n");
  project.Write("tracked/go.mod", "");
  project.Commit();
  for (const char* file : {"new/a.py", "scratch/x/a.py", "own/go.mod", "node_modules/x/a.js"}) {
    project.Write(file, "");
  }
  Locator locator;
  for (const char* folder : {"", "tracked", "new", "new/../tracked/"}) {
    EXPECT_EQ(locator.Locate(project.PathOf(folder))->root, project.root()) << folder;
  }
  for (const char* folder : {"scratch/x", "own", "node_modules/x"}) {
    EXPECT_EQ(locator.Locate(project.PathOf(folder))->root, project.PathOf(folder));
  }
  EXPECT_TRUE(absl::IsNotFound(locator.Locate(project.PathOf("missing")).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(locator.Locate(project.PathOf("new/a.py")).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(locator.Locate("relative").status()));
}

}  // namespace
}  // namespace codelore::ingest
