#include "services/ingest/overlays/tree_listing.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/encoding/file_name.h"
#include "lib/files/paths.h"
#include "lib/settings/config_file.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"
#include "services/ingest/sources/commit_reader.h"
#include "services/ingest/sources/file_policy.h"

namespace codelore::ingest {
namespace {

absl::Status AddTree(const GitRepository& git, const std::string& folder, const ObjectId& tree,
                     size_t& seen, TreeListing& listing) {
  ASSIGN_OR_RETURN(const std::vector<GitTreeEntry> entries, git.ReadTree(tree));
  seen += entries.size();
  if (seen > kMostFiles) {
    return absl::FailedPreconditionError(
        absl::StrCat("the revision has over ", kMostFiles, " files and folders"));
  }
  for (const GitTreeEntry& entry : entries) {
    const std::string path = JoinPath(folder, entry.name);
    if (entry.kind == GitTreeEntry::Kind::kFolder && !FilePolicy::IsTooDeep(path)) {
      RETURN_IF_ERROR(AddTree(git, path, entry.id, seen, listing));
    } else {
      listing.emplace_hint(listing.end(), EscapeFileName(path), entry.id);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TreeListing> ListTree(const GitRepository& git, const std::string& commit) {
  ASSIGN_OR_RETURN(const ObjectId tree, git.TreeOf(commit));
  TreeListing listing;
  size_t seen = 0;
  RETURN_IF_ERROR(AddTree(git, "", tree, seen, listing));
  return listing;
}

v1::Settings SettingsOf(const GitRepository& git, const std::string& commit) {
  const ParsedConfig config =
      ParseConfig(ReadCommittedConfig(git, commit).value_or(""), kRepositoryConfigName);
  return OverlaySettings(config.settings, DefaultSettings());
}

}  // namespace codelore::ingest
