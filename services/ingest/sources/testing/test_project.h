// A folder for one test, in which the real git runs. Any failure fails the test.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_TESTING_TEST_PROJECT_H_
#define CODELORE_SERVICES_INGEST_SOURCES_TESTING_TEST_PROJECT_H_

#include <string>
#include <string_view>

namespace codelore::ingest {

// A new, empty folder that is removed with the test's others.
std::string NewTestFolder();

class TestProject {
 public:
  // The folder is made if need be.
  explicit TestProject(std::string root = NewTestFolder());

  // With `git init` done, on the branch main.
  static TestProject InGit();

  const std::string& root() const { return root_; }
  std::string PathOf(std::string_view path) const;

  // Makes the folders above the file too.
  void Write(std::string_view path, std::string_view bytes) const;

  // Runs a shell command in the root, and returns its output without white space at the end.
  std::string Run(std::string_view command) const;

  // Commits everything, at `date` if there is one, and returns the commit's id.
  std::string Commit(std::string_view date = "") const;

 private:
  std::string root_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_TESTING_TEST_PROJECT_H_
