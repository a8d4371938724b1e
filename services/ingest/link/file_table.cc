#include "services/ingest/link/file_table.h"

#include <algorithm>
#include <utility>

#include "services/ingest/link/paths.h"

namespace codelore::ingest {

std::vector<uint64_t> FileTable::MarksOf(const Entry& entry) {
  std::vector<uint64_t> marks = entry.state->namespace_marks;
  for (std::string_view folder = FolderOf(entry.file->path()); !folder.empty();
       folder = FolderOf(folder)) {
    marks.push_back(FolderMark(folder));
  }
  return marks;
}

void FileTable::Put(Entry entry) {
  const File* file = entry.file.get();
  Remove(file->id());
  for (const uint64_t key : entry.state->published) {
    auto& files = publishers_[key];
    files.insert(std::ranges::lower_bound(files, file->path(), {}, &File::path), file);
  }
  for (const uint64_t mark : MarksOf(entry)) ++marks_[mark];
  entries_[file->id()] = std::move(entry);
}

void FileTable::Remove(uint64_t file_id) {
  const auto removed = entries_.extract(file_id);
  if (!removed) return;
  const Entry& entry = removed.mapped();
  for (const uint64_t key : entry.state->published) {
    auto& files = publishers_[key];
    files.erase(std::ranges::find(files, entry.file.get()));
    if (files.empty()) publishers_.erase(key);
  }
  for (const uint64_t mark : MarksOf(entry)) {
    if (--marks_[mark] == 0) marks_.erase(mark);
  }
}

void FileTable::SetState(const File& file, std::shared_ptr<const LinkState> state) {
  entries_[file.id()].state = std::move(state);
}

const FileTable::Entry* FileTable::Find(uint64_t file_id) const {
  const auto found = entries_.find(file_id);
  return found == entries_.end() ? nullptr : &found->second;
}

std::span<const File* const> FileTable::Publishers(uint64_t key) const {
  const auto found = publishers_.find(key);
  if (found == publishers_.end()) return {};
  return found->second;
}

}  // namespace codelore::ingest
