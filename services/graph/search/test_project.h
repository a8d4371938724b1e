// Small projects for tests of queries, written in a toy language that looks like Python.
//
// In a file ending in ".py", "def name" and "class Name" declare symbols that nest by indent, and a
// quoted line right after one is its docstring. Names link to the first symbol so called:
//
//   name(...)   a resolved call       class A(B)      EXTENDS, and overrides of B's methods
//   ~name(...)  a possible call       import a/b.py   IMPORTS
//   ?name(...)  an unresolved call    &name           a reference
//
// Files under "tests/" are tests. A file whose text is kSkipped is skipped.
#ifndef CODELORE_SERVICES_GRAPH_SEARCH_TEST_PROJECT_H_
#define CODELORE_SERVICES_GRAPH_SEARCH_TEST_PROJECT_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "proto/v1/graph.pb.h"
#include "services/graph/store/test_snapshot.h"

namespace codelore::graph {

inline constexpr char kSkipped[] = "\x01";

// Texts by path.
using Project = std::map<std::string, std::string>;

std::vector<TestFile> LinkProject(const Project& project);
std::shared_ptr<const Snapshot> SnapshotOf(const Project& project);

// The rows of `subject`'s group of that kind, each as "path:line name".
std::vector<std::string> RowsOf(const v1::Subject& subject, v1::GroupKind kind);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_SEARCH_TEST_PROJECT_H_
