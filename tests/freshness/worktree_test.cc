// What indexing a working tree costs, shares and survives.
#include <filesystem>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "services/ingest/languages/registry.h"
#include "tests/freshness/test_services.h"

namespace codelore::ingest {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class WorktreeTest : public testing::Test {
 protected:
  WorktreeTest() {
    project_.Write("a.py", "def first():\n    pass\n");
    project_.Write("b.py", "from a import first\ndef second():\n    first()\n");
    project_.Write("c.py", "def third():\n    pass\n");
    commit_ = project_.Commit();
  }

  const TestProject project_ = TestProject::InGit();
  const std::string data_ = NewTestFolder();
  std::string commit_;
};

TEST_F(WorktreeTest, AnEditInABodyCostsOneFileAndUndoingItCostsNone) {
  TestServices scanning(data_, {.start_watcher = nullptr});
  const v1::ResolveResponse clean = scanning.Resolve(project_);
  EXPECT_EQ(clean.revision(), "main@" + commit_.substr(0, 7));
  EXPECT_EQ(clean.work().files_parsed(), 3);

  project_.Write("a.py", "def first():\n    print(1)\n");
  const v1::ResolveResponse edited = scanning.Resolve(project_);
  EXPECT_EQ(edited.revision(), clean.revision() + "+edits");
  EXPECT_EQ(edited.work().files_parsed(), 1);
  EXPECT_EQ(edited.work().files_linked(), 1);

  project_.Run("git checkout -q a.py");
  const v1::ResolveResponse undone = scanning.Resolve(project_);
  EXPECT_EQ(undone.revision(), clean.revision());
  EXPECT_EQ(undone.work().files_changed(), 0);
}

TEST_F(WorktreeTest, ARestartAndAMoveOfBothFoldersParseOnlyWhatChanged) {
  const v1::ResolveResponse before = TestServices(data_).Resolve(project_);
  std::filesystem::rename(data_, data_ + "-moved");
  std::filesystem::rename(project_.root(), project_.root() + "-moved");
  const TestProject moved(project_.root() + "-moved");
  moved.Write("c.py", "def other():\n    pass\n");
  const v1::ResolveResponse after = TestServices(data_ + "-moved").Resolve(moved);
  // Where the file system does not know a folder after a move, it is a new repository.
  const bool known = !FolderIdentity(moved.root()).empty();
  EXPECT_EQ(after.repository() == before.repository(), known);
  EXPECT_EQ(after.work().files_parsed(), known ? 1 : 3);
}

TEST_F(WorktreeTest, EachWorktreeSeesItsOwnFilesOverSharedData) {
  TestServices services;
  const v1::ResolveResponse main = services.Resolve(project_);
  const TestProject other;
  project_.Run("git worktree add -q -b feature " + other.root());
  other.Write("c.py", "def only_here():\n    pass\n");
  const v1::ResolveResponse feature = services.Resolve(other);
  EXPECT_EQ(feature.repository(), main.repository());
  EXPECT_EQ(feature.work().files_changed(), 1);
  EXPECT_THAT(services.Export(feature), HasSubstr("only_here"));
  EXPECT_EQ(services.Resolve(project_).snapshot(), main.snapshot());
}

TEST_F(WorktreeTest, ConcurrentCallersEachSeeTheirOwnSave) {
  TestServices services;
  std::vector<std::jthread> agents;
  agents.reserve(8);
  for (int agent = 0; agent < 8; ++agent) {
    agents.emplace_back([&, agent] {
      for (int save = 0; save < 5; ++save) {
        const std::string name = absl::StrCat("agent", agent, "_save", save);
        project_.Write(absl::StrCat("agents/", agent, ".py"),
                       absl::StrCat("def ", name, "(): pass"));
        EXPECT_THAT(services.Export(services.Resolve(project_)), HasSubstr(name));
      }
    });
  }
}

TEST_F(WorktreeTest, ASaveIsIndexedWithoutAQuestion) {
  TestServices services;
  const v1::ResolveResponse before = services.Resolve(project_);
  ASSERT_TRUE(before.watching());
  const SnapshotStore store = services.StoreOf(before);
  const std::string ref = CheckoutRefs(store, project_.root()).worktree();
  project_.Write("d.py", "");
  while (store.ReadRef(ref)->snapshot() == before.snapshot())
    absl::SleepFor(absl::Milliseconds(10));
  EXPECT_THAT(store.ReadRef(ref)->revision(), EndsWith("+edits"));
}

TEST_F(WorktreeTest, DamagedFactsAreParsedAgain) {
  const std::string text = "def first():\n    pass\n";
  {
    TestServices services(data_);
    v1::PutObjectsRequest damage;
    v1::Object& facts = *damage.add_objects();
    facts.set_kind(v1::OBJECT_KIND_FACTS);
    facts.set_key(FactsKey(BytesOf(BlobIdOf(text)), *LanguageNamed("python")));
    facts.set_data("not facts");
    ASSERT_OK(services.StoreOf(services.Resolve(project_)).PutObjects(damage));
  }
  project_.Write("c.py", "import a\na.first()\n");
  TestServices restarted(data_);
  TestServices fresh;
  EXPECT_EQ(restarted.Export(restarted.Resolve(project_)), fresh.Export(fresh.Resolve(project_)));
}

TEST_F(WorktreeTest, AFullIndexParsesEverythingAgain) {
  TestServices services;
  const v1::ResolveResponse first = services.Resolve(project_);
  const std::string graph = services.Export(first);
  v1::ResolveRequest request = RequestFor(project_);
  request.set_full(true);
  const v1::ResolveResponse full = services.Resolve(request);
  EXPECT_EQ(full.work().files_parsed(), 3);
  EXPECT_EQ(services.Export(full), graph);
}

TEST_F(WorktreeTest, EndingsInCapitalsAndFromSettingsAreParsed) {
  project_.Write("OLD.PY", "def shouted(): pass");
  project_.Write("tool.snake", "def configured(): pass");
  project_.Write(".codelore.toml", "extensions = { snake = 'python' }");
  TestServices services;
  const std::string graph = services.Export(services.Resolve(project_));
  EXPECT_THAT(graph, HasSubstr("shouted"));
  EXPECT_THAT(graph, HasSubstr("configured"));
}

TEST_F(WorktreeTest, BadFilesAreSkippedWithTheirReasons) {
  project_.Write("binary.py", std::string(9, '\0'));
  project_.Write("nested.py", "x = " + std::string(50'000, '[') + std::string(50'000, ']'));
  project_.Write(".env", "TOKEN=hunter2\n");
  project_.Write(".codelore/data", "");
  project_.Write("cache/db/CURRENT", "");
  TestServices services(data_, {.data_folder = project_.PathOf("cache/db")});
  const std::string graph = services.Export(services.Resolve(project_));
  EXPECT_THAT(graph, HasSubstr("skipped binary.py: binary"));
  EXPECT_THAT(graph, testing::ContainsRegex("skipped nested.py: .*deep"));
  EXPECT_THAT(graph, HasSubstr("skipped .env: may hold secrets"));
  EXPECT_THAT(graph, Not(HasSubstr(".codelore")));
  EXPECT_THAT(graph, Not(HasSubstr("CURRENT")));
}

TEST_F(WorktreeTest, AFolderThatIsReplacedOrPutInGitIsOpenedAnew) {
  TestServices services;
  const TestProject plain;
  plain.Write("a.py", "def old(): pass");
  EXPECT_EQ(services.Resolve(plain).commit(), "");
  std::filesystem::remove_all(plain.root());
  plain.Write("a.py", "def reborn(): pass");
  EXPECT_THAT(services.Export(services.Resolve(plain)), HasSubstr("reborn"));
  plain.Run("git init -q");
  EXPECT_EQ(services.Resolve(plain).revision(), "main@no-commit");
  const std::string commit = plain.Commit();
  plain.Run("git checkout -q --detach");
  EXPECT_EQ(services.Resolve(plain).revision(), "HEAD@" + commit.substr(0, 7));
}

TEST_F(WorktreeTest, ACheckoutThatIsGoneLosesItsRefs) {
  const TestProject other;
  project_.Run("git worktree add -q -b feature " + other.root());
  TestServices(data_).Resolve(other);
  std::filesystem::remove_all(other.root());
  TestServices services(data_, {.grace_when_gone = absl::ZeroDuration()});
  const SnapshotStore store = services.StoreOf(services.Resolve(project_));
  EXPECT_TRUE(
      absl::IsNotFound(store.ReadRef(CheckoutRefs(store, other.root()).worktree()).status()));
  EXPECT_OK(store.ReadRef(CheckoutRefs(store, project_.root()).worktree()));
}

TEST_F(WorktreeTest, MoreCheckoutsThanStayOpenAllStayFresh) {
  TestServices services;
  const std::vector<TestProject> projects(20);
  for (const char* name : {"before", "after"}) {
    for (const TestProject& project : projects) {
      project.Write("a.py", absl::StrCat("def ", name, "(): pass"));
      EXPECT_THAT(services.Export(services.Resolve(project)), HasSubstr(name));
    }
  }
}

TEST_F(WorktreeTest, RefusesCallersWithoutRightsAndCallsAfterStop) {
  TestServices services;
  v1::ResolveRequest request = RequestFor(project_);
  request.clear_context();
  EXPECT_TRUE(absl::IsPermissionDenied(services.ingestor().Resolve(request).status()));
  services.ingestor().Stop();
  EXPECT_TRUE(absl::IsUnavailable(services.ingestor().Resolve(RequestFor(project_)).status()));
}

}  // namespace
}  // namespace codelore::ingest
