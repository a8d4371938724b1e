// A set of files, indexed by path and by what each publishes.
#ifndef CODELORE_SERVICES_INGEST_LINK_FILE_TABLE_H_
#define CODELORE_SERVICES_INGEST_LINK_FILE_TABLE_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "services/ingest/link/dependencies.h"
#include "services/ingest/link/file.h"
#include "services/ingest/link/reader_index.h"

namespace codelore::ingest {

// Reads may run at once; a write needs the table to itself. Copies share their entries.
class FileTable {
 public:
  struct Entry {
    std::shared_ptr<const File> file;
    std::shared_ptr<const LinkState> state;
  };

  // The folders above the file, and the namespaces that it adds to.
  static std::vector<uint64_t> MarksOf(const Entry& entry);

  // Replaces any file of the same path.
  void Put(Entry entry);
  void Remove(uint64_t file_id);
  // `state` must offer what the file's present state does.
  void SetState(const File& file, std::shared_ptr<const LinkState> state);

  // These replace a File, or each, by one that has not loaded its facts.
  void Unload(uint64_t file_id);
  void UnloadAll();
  // What was loaded through this table since UnloadAll.
  size_t loaded_bytes() const { return loaded_bytes_; }
  void AddLoadedBytes(size_t bytes) { loaded_bytes_ += bytes; }

  // The ids of files among which are all that recorded one of `keys`.
  std::vector<uint64_t> MayHaveLookedUp(const absl::flat_hash_set<uint32_t>& keys) {
    return readers_.Candidates(*this, keys);
  }

  // Null if there is none.
  const Entry* Find(uint64_t file_id) const;
  // Sorted by path.
  std::span<const File* const> Publishers(uint64_t key) const;
  bool HasMark(uint64_t mark) const { return marks_.contains(mark); }
  // By file id.
  const absl::flat_hash_map<uint64_t, Entry>& entries() const { return entries_; }

 private:
  absl::flat_hash_map<uint64_t, Entry> entries_;
  absl::flat_hash_map<uint64_t, absl::InlinedVector<const File*, 1>> publishers_;
  // How many files have each mark.
  absl::flat_hash_map<uint64_t, uint32_t> marks_;
  ReaderIndex readers_;
  size_t loaded_bytes_ = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_FILE_TABLE_H_
