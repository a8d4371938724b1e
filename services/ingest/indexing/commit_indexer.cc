#include "services/ingest/indexing/commit_indexer.h"

#include <utility>

#include "lib/settings/config_file.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"
#include "services/ingest/sources/working_tree.h"

namespace codelore::ingest {

FileReader BlobReader(const GitRepository& git) {
  return [&git](const std::string&, const FileEntry& entry) -> absl::StatusOr<FileContent> {
    ASSIGN_OR_RETURN(std::string bytes, git.ReadBlob(entry.blob));
    return FileContent{entry, std::move(bytes)};
  };
}

v1::Settings LocalSettings(const GitRepository& git, const std::string& root,
                           const v1::Settings& caller) {
  if (ReadCommittedConfig(git, git.ReadHead().commit).ok()) return caller;
  return OverlaySettings(caller, ReadRepositoryConfig(root).settings);
}

absl::StatusOr<std::string> CommitIndexer::Index(const GitRepository& git,
                                                 const std::string& commit,
                                                 const v1::Settings& local, FactsCache cache,
                                                 Progress& progress) {
  const ParsedConfig config =
      ParseConfig(ReadCommittedConfig(git, commit).value_or(""), kRepositoryConfigName);
  const FilePolicy policy(
      OverlaySettings(local, OverlaySettings(config.settings, DefaultSettings())));
  ASSIGN_OR_RETURN(Manifest files, reader_.Read(git, commit, policy));
  return indexer_.Index({.files = std::move(files),
                         .read = BlobReader(git),
                         .line = line_,
                         .starting_points = [this] { return refs_.LatestSnapshots(); },
                         .cache = cache,
                         .keep_facts = keep_facts_},
                        progress);
}

}  // namespace codelore::ingest
