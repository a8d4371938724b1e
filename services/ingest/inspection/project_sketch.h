// What can be told of a project without indexing it, and with no service running.
#ifndef CODELORE_SERVICES_INGEST_INSPECTION_PROJECT_SKETCH_H_
#define CODELORE_SERVICES_INGEST_INSPECTION_PROJECT_SKETCH_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"

namespace codelore::ingest {

struct ProjectSketch {
  // Not escaped.
  std::string root;
  // The ref that has the states of its working tree.
  std::string worktree_ref;
  bool in_git = false;
  // Why its .git cannot be read.
  absl::Status git_trouble;
  bool is_shallow = false;
  // Those with a tracked file in or below them. Watching the project takes about a watch for each.
  size_t folders = 1;
};

// Of the project that `folder` is in. It writes nothing.
absl::StatusOr<ProjectSketch> SketchProject(const std::string& folder);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INSPECTION_PROJECT_SKETCH_H_
