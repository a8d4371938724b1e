// Everything in a commit's tree, whether or not it is indexed.
#ifndef CODELORE_SERVICES_INGEST_OVERLAYS_TREE_LISTING_H_
#define CODELORE_SERVICES_INGEST_OVERLAYS_TREE_LISTING_H_

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "proto/v1/common.pb.h"
#include "services/ingest/sources/git_repository.h"

namespace codelore::ingest {

// The id of each file, link and submodule, by escaped path.
using TreeListing = std::map<std::string, ObjectId>;

absl::StatusOr<TreeListing> ListTree(const GitRepository& git, const std::string& commit);

// A commit's own .codelore.toml over the defaults.
v1::Settings SettingsOf(const GitRepository& git, const std::string& commit);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_OVERLAYS_TREE_LISTING_H_
