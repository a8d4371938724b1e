// What a client needs of its git repository beyond GitRepository, which must have been opened
// first. Each gives what it can, and nothing where git's data cannot be read.
#ifndef CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_GIT_DETAILS_H_
#define CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_GIT_DETAILS_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "services/ingest/sources/git_repository.h"
#include "services/ingest/sources/working_files.h"

namespace codelore::ingest {

// "origin" first.
std::vector<std::string> RemoteUrls(const GitRepository& git);

// `tip` and its ancestors, newest first. A shallow clone's missing parents are among them.
std::vector<std::string> Ancestors(const GitRepository& git, const std::string& tip, size_t limit);

// Tells `files` the blob ids that git's index vouches for, so that they need not be read.
void VouchFromIndex(const GitRepository& git, WorkingFiles& files);

// The escaped paths that a sparse checkout leaves off the disk.
absl::flat_hash_set<std::string> SparsePaths(const GitRepository& git);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_OVERLAYS_CLONE_GIT_DETAILS_H_
