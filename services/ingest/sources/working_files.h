// The manifest of a working tree, kept up to date from walks of it. A file is read only if its
// stamp is new. Not thread-safe, but for Read.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_WORKING_FILES_H_
#define CODELORE_SERVICES_INGEST_SOURCES_WORKING_FILES_H_

#include <set>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "services/ingest/sources/file_reader.h"
#include "services/ingest/sources/git_repository.h"
#include "services/ingest/sources/path_map.h"
#include "services/ingest/sources/tree_walker.h"

namespace codelore::ingest {

// Is called now and then during long work, from any thread. A failure ends the work.
using CheckAlive = absl::FunctionRef<absl::Status()>;

class WorkingFiles {
 public:
  // `git` is null outside git, and must outlive this.
  WorkingFiles(std::string root, const GitRepository* git) : root_(std::move(root)), git_(git) {}

  // The files at `written` are read whatever their stamps say. After a failure, the next walk must
  // be of the whole tree.
  absl::Status Apply(TreeWalker::Result walk, const std::set<std::string>& written,
                     const FilePolicy& policy, CheckAlive check_alive);

  const Manifest& manifest() const { return manifest_; }

  // The files that have other names too. Paths here are not escaped.
  const std::set<std::string>& hard_linked() const { return hard_linked_; }

  absl::StatusOr<FileContent> Read(const std::string& path, const FilePolicy& policy) const;

  // The stat cache pairs stamps with blob ids. Each pair stays true for ever, so a saved cache that
  // is old costs only time, and it is saved again only once it has missed many files.
  void LoadStatCache(std::string_view bytes);
  // Adds one pair to the loaded cache.
  void Vouch(std::string_view path, Stamp stamp, const ObjectId& blob);
  bool StatCacheIsWorthSaving() const;
  std::string SaveStatCache();
  void DistrustStamps();

 private:
  struct Record {
    Stamp stamp = kUnsettled;
    ObjectId blob{};
  };

  // Null if the file must be read.
  const ObjectId* KnownBlob(const TreeWalker::File& file) const;

  const std::string root_;
  const GitRepository* const git_;
  PathMap<Record> records_;
  std::set<std::string> hard_linked_;
  Manifest manifest_;
  // The loaded stat cache, until the first walk has used it.
  absl::flat_hash_map<Stamp, ObjectId> loaded_;
  size_t reads_since_save_ = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_WORKING_FILES_H_
