// Which files Go compiles together, by their names (_windows.go) and their //go:build lines.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_GO_BUILD_CONSTRAINTS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_GO_BUILD_CONSTRAINTS_H_

#include <string_view>
#include <vector>

namespace codelore::ingest::go {

struct Constraint {
  std::string_view file_name;
  // What follows "//go:build", or "".
  std::string_view expression;
};

struct Build {
  std::string_view system = "linux";
  std::string_view architecture = "amd64";
  std::vector<std::string_view> tags;
};

bool IsBuilt(const Constraint& file, const Build& build);

// The default build if it has the file; else one close to it that does, if there is one.
Build BuildWith(const Constraint& file);

}  // namespace codelore::ingest::go

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_GO_BUILD_CONSTRAINTS_H_
