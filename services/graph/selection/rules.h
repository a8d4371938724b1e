// The table [affected] of a repository's .codelore.toml.
#ifndef CODELORE_SERVICES_GRAPH_SELECTION_RULES_H_
#define CODELORE_SERVICES_GRAPH_SELECTION_RULES_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "services/graph/selection/globs.h"

namespace codelore::graph::selection {

struct Rules {
  struct Dependency {
    Globs dependents;
    Globs on;
  };

  // Tests that every change selects.
  Globs always;
  // Files whose change selects nothing, and files whose change selects everything.
  Globs ignore;
  Globs everything;
  // Test files besides those that conventions name.
  Globs tests;
  std::vector<Dependency> depends;
};

// FAILED_PRECONDITION names the line that is wrong. A rule that was passed over could lose tests.
absl::StatusOr<Rules> ParseRules(std::string_view toml);

}  // namespace codelore::graph::selection

#endif  // CODELORE_SERVICES_GRAPH_SELECTION_RULES_H_
