#include "services/ingest/sources/working_tree.h"

#include <map>
#include <random>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "services/ingest/sources/commit_reader.h"
#include "services/ingest/sources/testing/test_project.h"

namespace codelore::ingest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Files = std::map<std::string, Refusal>;

constexpr Refusal kIn = Refusal::kNone;

std::unique_ptr<WorkingTree> Open(const TestProject& project, WatcherFactory watcher = nullptr) {
  return std::make_unique<WorkingTree>(project.root(),
                                       GitRepository::Open(project.root()).value_or(nullptr),
                                       WorkingTree::Options{std::move(watcher), [] {}});
}

const Manifest& Refreshed(WorkingTree& tree) {
  EXPECT_OK(tree.Refresh({}, /*rescan=*/false, absl::OkStatus));
  return tree.files().manifest();
}

Files FilesOf(const Manifest& manifest) {
  Files files;
  for (const auto& [path, entry] : Manifest().ChangesTo(manifest)) files[path] = entry->refusal;
  return files;
}

Files Scan(const TestProject& project) { return FilesOf(Refreshed(*Open(project))); }

void WriteAll(const TestProject& project, std::initializer_list<const char*> paths) {
  for (const char* path : paths) project.Write(path, "x\n");
}

TEST(WorkingTree, HonoursEverySourceOfIgnoresButKeepsTrackedFiles) {
  const TestProject project = TestProject::InGit();
  project.Write(".gitignore", "*.log\nout/\n");
  project.Write("src/.gitignore", "!keep.log\n/local.py\n");
  project.Write(".git/info/exclude", "mine.py\n");
  project.Write(".git/everywhere", "*.swp\n");
  project.Run("git config core.excludesFile \"$PWD/.git/everywhere\"");
  WriteAll(project, {"a.log", "a.swp", "mine.py", "out/forced.py", "out/other.py", "src/keep.log",
                     "src/local.py", "src/deep/local.py"});
  project.Run("git add -f out/forced.py");
  EXPECT_EQ(Scan(project), (Files{{".gitignore", kIn},
                                  {"out/forced.py", kIn},
                                  {"src/.gitignore", kIn},
                                  {"src/deep/local.py", kIn},
                                  {"src/keep.log", kIn}}));
}

TEST(WorkingTree, DropsATrackedFolderOnlyOnEvidence) {
  const TestProject project = TestProject::InGit();
  WriteAll(project,
           {"lib/venv/a.py", "vendor/a.py", "go/vendor/modules.txt", "go/vendor/a.go",
            "web/package.json", "web/node_modules/a.js", "tools/pyvenv.cfg", "tools/a.py"});
  project.Commit();
  WriteAll(project, {"vendor/new.py", "venv/a.py", "node_modules/a.js", "lib/__pycache__/a.pyc"});
  EXPECT_EQ(Scan(project), (Files{{"lib/venv/a.py", kIn},
                                  {"vendor/a.py", kIn},
                                  {"vendor/new.py", kIn},
                                  {"web/package.json", kIn}}));
}

TEST(WorkingTree, AppliesTheSoundPartOfABrokenConfig) {
  const TestProject project;
  project.Write(".codelore.toml", "excludes = ['*.toml', 'gen/', '!vendor/']\nwatch = 3\n");
  WriteAll(project, {"gen/a.py", "vendor/a.py"});
  const auto tree = Open(project);
  EXPECT_EQ(FilesOf(Refreshed(*tree)), (Files{{"vendor/a.py", kIn}}));
  EXPECT_THAT(tree->Warnings(), ElementsAre(".codelore.toml:2: watch must be true or false"));
}

TEST(WorkingTree, ListsWhatItWillNotRead) {
  const TestProject project = TestProject::InGit();
  WriteAll(project, {".env", ".env.example", "id_rsa", "inner/a.py", "odd\n\xFF.py"});
  project.Write("huge.py", std::string(1'000'001, 'x'));
  project.Run("mkfifo pipe.py && ln -s loop loop && ln -s .. up && git init -q inner");
  std::string deep = "d";
  for (int level = 0; level < 100; ++level) deep += "/d";
  project.Write(deep + "/a.py", "");
  EXPECT_EQ(Scan(project), (Files{{".env", Refusal::kSecret},
                                  {".env.example", kIn},
                                  {deep, Refusal::kTooDeep},
                                  {"huge.py", Refusal::kTooLarge},
                                  {"id_rsa", Refusal::kSecret},
                                  {"inner", Refusal::kNestedRepository},
                                  {"loop", Refusal::kSymbolicLink},
                                  {"odd\\x0a\\xff.py", kIn},
                                  {"pipe.py", Refusal::kSpecialFile},
                                  {"up", Refusal::kSymbolicLink}}));
}

TEST(WorkingTree, HasTheIdOfItsCommitWhenClean) {
  const TestProject library = TestProject::InGit();
  WriteAll(library, {"a.py"});
  library.Commit();
  const TestProject project = TestProject::InGit();
  WriteAll(project, {".env", "src/a.py", "env/pyvenv.cfg", "odd\t.py"});
  project.Write(".gitattributes", "*.bat text eol=crlf\n");
  project.Write("run.bat", "a\r\nb\r\n");
  project.Write("huge.py", std::string(1'000'001, 'x'));
  project.Run("ln -s src link && git submodule -q add " + library.root() + " library");
  const std::string commit = project.Commit();
  const auto tree = Open(project);
  const std::string id = Refreshed(*tree).SnapshotId();
  EXPECT_EQ(CommitReader().Read(*tree->git(), commit, tree->policy())->SnapshotId(), id);
}

TEST(WorkingTree, SeesAnEditThatKeepsSizeAndTime) {
  const TestProject project;
  project.Run("echo one > a.py && touch -d 2020-01-01 a.py && sleep 0.1");
  const auto tree = Open(project);
  const std::string before = Refreshed(*tree).SnapshotId();
  const auto restarted = Open(project);
  restarted->files().LoadStatCache(tree->files().SaveStatCache());
  project.Run("echo two > a.py && touch -d 2020-01-01 a.py && sleep 0.1");
  EXPECT_NE(Refreshed(*tree).SnapshotId(), before);
  EXPECT_NE(Refreshed(*restarted).SnapshotId(), before);
}

TEST(WorkingTree, SurvivesAnOverflowOfEvents) {
  const TestProject project;
  const auto tree = Open(project, [](const std::string& root, const auto&) {
    // While the callback blocks, nothing empties the kernel's queue.
    return StartSystemWatcher(root, [root] {
      if (!Exists(root + "/go") || Exists(root + "/last")) return;
      const TestProject same(root);
      for (int i = 0; i < 20'000; ++i) same.Write(i % 2 == 0 ? "even" : "odd", "");
      same.Write("last", "");
    });
  });
  Refreshed(*tree);
  project.Run("touch go && until [ -e last ]; do sleep 0.05; done");
  EXPECT_NE(Refreshed(*tree).Find("last"), nullptr);
}

class FullWatcher final : public Watcher {
 public:
  absl::Status Watch(const std::string& folder) override {
    return folder.empty() ? absl::OkStatus() : absl::ResourceExhaustedError("of the limit");
  }
  void Forget(const std::string&) override {}
  void WakeOn(const std::string&) override {}
  bool HasChanges() override { return false; }
  std::set<std::string> TakeChanges() override { return {}; }
};

TEST(WorkingTree, ScansWhenNoMoreFoldersCanBeWatched) {
  const TestProject project;
  WriteAll(project, {"src/a.py"});
  const auto tree = Open(project, [](auto&&...) { return std::make_unique<FullWatcher>(); });
  Refreshed(*tree);
  WriteAll(project, {"src/b.py"});
  EXPECT_FALSE(tree->IsFresh());
  EXPECT_EQ(Refreshed(*tree).size(), 2);
  EXPECT_THAT(tree->Warnings(),
              ElementsAre(HasSubstr("scans the working tree, because of the limit")));
}

// A shell command that may well fail, as when it names a folder that is a file.
std::string RandomCommand(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<std::string> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const auto folder = [&] {
    return pick({"a", "b", "a/b", "b/a", "a/b/c", "vendor", "a/node_modules", "out"});
  };
  const std::string where = pick({".", folder(), folder(), folder()});
  const std::string file = absl::StrCat(where, "/", pick({"x.py", "y.py", "z.log", "b"}));
  const std::string write = absl::StrCat("mkdir -p ", where, "; echo ", random() % 100, " > ");
  const std::string special =
      absl::StrCat(where, "/", pick({".gitignore", "package.json", "pyvenv.cfg", "modules.txt"}));
  return pick({write + file, write + file, write + file, write + "tmp; mv tmp " + file,
               write + special, "rm " + special, "rm " + file, "rm -r " + folder(),
               absl::StrCat("mv ", folder(), " ", folder()),
               absl::StrCat("mv a tmp.d; mv b a; mv tmp.d b; ", write, file),
               absl::StrCat("ln -s ", folder(), " ", folder()),
               absl::StrCat("ln ", file, " ", folder(), "/y.py"),
               absl::StrCat("echo '", pick({"*.log", "out/", "b", "!z.log", "/a"}), "' > ",
                            pick({where + "/.gitignore", ".git/info/exclude"})),
               absl::StrCat("echo 'excludes = [\"", pick({"y.py", "a/b", "!vendor"}),
                            "\"]' > .codelore.toml"),
               "git add -f " + file, "git rm -r --cached " + folder(),
               "git add -A; git commit -m x",
               "git reset --hard " + pick({"HEAD", "HEAD~", "ORIG_HEAD"}), "git clean -fdx"});
}

TEST(WorkingTree, WatchingAndComparingTreesEqualScanningAfresh) {
  for (int seed = 1; seed <= 3; ++seed) {
    std::mt19937 random(seed);
    const TestProject project = TestProject::InGit();
    project.Commit();
    const auto watched = Open(project, StartSystemWatcher);
    CommitReader commits;
    std::string script;
    for (int step = 0; step < 150; ++step) {
      for (int count = 1 + random() % 3; count > 0; --count) {
        const std::string command = RandomCommand(random);
        project.Run(absl::StrCat("(", command, ") > /dev/null 2>&1; true"));
        script += command + "\n";
      }
      const Manifest fresh = Refreshed(*Open(project));
      ASSERT_EQ(FilesOf(Refreshed(*watched)), FilesOf(fresh)) << script;
      ASSERT_EQ(watched->files().manifest().SnapshotId(), fresh.SnapshotId()) << script;
      const auto read = [&](CommitReader& reader) {
        return reader.Read(*watched->git(), watched->head().commit, watched->policy())
            ->SnapshotId();
      };
      ASSERT_EQ(watched->head(), watched->git()->ReadHead());
      CommitReader afresh;
      ASSERT_EQ(read(commits), read(afresh)) << script;
      script += "# compared\n";
    }
  }
}

}  // namespace
}  // namespace codelore::ingest
