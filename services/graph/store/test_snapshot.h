// Builds snapshots in memory, for tests of code that reads them.
#ifndef CODELORE_SERVICES_GRAPH_STORE_TEST_SNAPSHOT_H_
#define CODELORE_SERVICES_GRAPH_STORE_TEST_SNAPSHOT_H_

#include <memory>
#include <string>
#include <vector>

#include "proto/v1/code.pb.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

struct TestFile {
  // A missing blob id is made up from the text.
  v1::FileGraph graph;
  std::string text;
};

// Aborts if a FileGraph is malformed.
std::shared_ptr<const Snapshot> MakeTestSnapshot(const std::vector<TestFile>& files);

// A layer over `parent`.
std::shared_ptr<const Snapshot> MakeTestSnapshot(const std::shared_ptr<const Snapshot>& parent,
                                                 const std::vector<TestFile>& changed,
                                                 const std::vector<std::string>& removed = {});

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_TEST_SNAPSHOT_H_
