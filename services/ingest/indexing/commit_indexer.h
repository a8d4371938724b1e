// Indexes commits from git's objects, with no checkout.
#ifndef CODELORE_SERVICES_INGEST_INDEXING_COMMIT_INDEXER_H_
#define CODELORE_SERVICES_INGEST_INDEXING_COMMIT_INDEXER_H_

#include <string>

#include "absl/status/statusor.h"
#include "proto/v1/common.pb.h"
#include "services/ingest/indexing/checkout_refs.h"
#include "services/ingest/indexing/indexer.h"
#include "services/ingest/sources/commit_reader.h"

namespace codelore::ingest {

// Reads the blobs of a commit's manifest. `git` must outlive it.
FileReader BlobReader(const GitRepository& git);

// The caller's settings over those of a .codelore.toml that HEAD lacks. Such a config belongs to
// the checkout, so it holds for every revision.
v1::Settings LocalSettings(const GitRepository& git, const std::string& root,
                           const v1::Settings& caller);

// Is quickest on commits that follow each other. Not thread-safe.
class CommitIndexer {
 public:
  // Both must outlive this. `line` and `keep_facts` are as in IndexRequest.
  CommitIndexer(Indexer& indexer, const CheckoutRefs& refs, std::string line,
                bool keep_facts = true)
      : indexer_(indexer), refs_(refs), line_(std::move(line)), keep_facts_(keep_facts) {}

  void set_line(std::string line) { line_ = std::move(line); }

  // Returns the snapshot. `local` goes over the commit's own .codelore.toml.
  absl::StatusOr<std::string> Index(const GitRepository& git, const std::string& commit,
                                    const v1::Settings& local, FactsCache cache,
                                    Progress& progress);

 private:
  Indexer& indexer_;
  const CheckoutRefs& refs_;
  std::string line_;
  const bool keep_facts_;
  CommitReader reader_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_INDEXING_COMMIT_INDEXER_H_
