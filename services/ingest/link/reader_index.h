// Tells which files may have looked up a key, so that an edit need not check every file.
//
// The look-ups of all files are frozen into one table, which copies share. A file whose look-ups
// have changed since is always named. When those are many, the table is made again.
#ifndef CODELORE_SERVICES_INGEST_LINK_READER_INDEX_H_
#define CODELORE_SERVICES_INGEST_LINK_READER_INDEX_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_set.h"

namespace codelore::ingest {

class FileTable;

// Not thread-safe.
class ReaderIndex {
 public:
  ReaderIndex() = default;
  ReaderIndex(const ReaderIndex& other) : frozen_(other.frozen_), changed_(other.changed_) {}
  ReaderIndex& operator=(const ReaderIndex& other) = default;

  // Must be called whenever a file of the table gets look-ups.
  void NoteChange(uint64_t file_id) {
    if (frozen_ != nullptr) changed_.insert(file_id);
  }

  // The ids of files in `files`, each once, among which are all that recorded one of `keys`.
  std::vector<uint64_t> Candidates(const FileTable& files,
                                   const absl::flat_hash_set<uint32_t>& keys);

 private:
  class Frozen;

  std::shared_ptr<const Frozen> frozen_;
  absl::flat_hash_set<uint64_t> changed_;
  // How often a new table would have helped. Most copies serve one update, so theirs starts at 0.
  int times_missed_ = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_READER_INDEX_H_
