#include "services/ingest/link/file_table.h"

#include <algorithm>
#include <utility>

#include "lib/files/paths.h"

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
  readers_.NoteChange(file->id());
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
  readers_.NoteChange(file.id());
  entries_[file.id()].state = std::move(state);
}

void FileTable::Unload(uint64_t file_id) {
  Entry& entry = entries_.at(file_id);
  if (entry.file->source().language == nullptr) return;
  auto unloaded = std::make_shared<const File>(entry.file->source(), entry.file->is_prelude());
  for (const uint64_t key : entry.state->published) {
    *std::ranges::lower_bound(publishers_[key], unloaded->path(), {}, &File::path) = unloaded.get();
  }
  entry.file = std::move(unloaded);
}

void FileTable::UnloadAll() {
  for (const auto& [id, entry] : entries_) Unload(id);
  loaded_bytes_ = 0;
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
