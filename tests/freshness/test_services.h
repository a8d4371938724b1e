// The ingest service over a real graph store in a folder, as one run of the background process has
// them. Destroying it and making another on the same folder is a restart.
#ifndef CODELORE_TESTS_FRESHNESS_TEST_SERVICES_H_
#define CODELORE_TESTS_FRESHNESS_TEST_SERVICES_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/v1/ingest.pb.h"
#include "services/ingest/indexing/ingestor.h"
#include "services/ingest/sources/testing/test_project.h"

namespace codelore::ingest {

// For the working tree, with the owner's rights.
v1::ResolveRequest RequestFor(const TestProject& project);

class TestServices {
 public:
  explicit TestServices(const std::string& data_folder = NewTestFolder(),
                        const CheckoutOptions& options = {});
  ~TestServices();

  Ingestor& ingestor() { return *ingestor_; }
  SnapshotStore StoreOf(const v1::ResolveResponse& resolved) const;

  // Fails the test if it fails.
  v1::ResolveResponse Resolve(const v1::ResolveRequest& request);
  v1::ResolveResponse Resolve(const TestProject& project) { return Resolve(RequestFor(project)); }

  // A line for each node and edge, with all that an export says of it, and for each skipped file.
  std::string Export(const v1::ResolveResponse& resolved) const;

 private:
  struct Graph;

  std::unique_ptr<Graph> graph_;
  std::unique_ptr<Ingestor> ingestor_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_TESTS_FRESHNESS_TEST_SERVICES_H_
