// Makes seeded changes to a project of Python, TypeScript and Go. All files draw on a few names and
// modules, so that an edit often changes what an untouched file means.
#ifndef CODELORE_TESTS_FRESHNESS_RANDOM_PROJECT_H_
#define CODELORE_TESTS_FRESHNESS_RANDOM_PROJECT_H_

#include <initializer_list>
#include <random>
#include <string>

#include "services/ingest/sources/testing/test_project.h"

namespace codelore::ingest {

class RandomProject {
 public:
  // Starts with a commit of some files in each language.
  explicit RandomProject(unsigned seed);

  const TestProject& project() const { return project_; }

  // An edit, creation, deletion, rename, config change or git command. Returns what it did.
  std::string Change();

  // True once in `times`.
  bool OneIn(unsigned times) { return random_() % times == 0; }

 private:
  std::string Pick(std::initializer_list<std::string> choices);
  // Puts a random choice for each $x of a template.
  std::string Fill(std::string_view pattern);
  std::string SourcePath(std::string_view ending);
  std::string Statement(std::string_view path);
  std::string WriteSource(const std::string& path);
  std::string WriteConfig();
  std::string Try(const std::string& command);

  std::mt19937 random_;
  TestProject project_ = TestProject::InGit();
};

}  // namespace codelore::ingest

#endif  // CODELORE_TESTS_FRESHNESS_RANDOM_PROJECT_H_
