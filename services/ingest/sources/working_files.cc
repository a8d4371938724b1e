#include "services/ingest/sources/working_files.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "lib/encoding/file_name.h"
#include "lib/files/paths.h"
#include "lib/hash/hash.h"
#include "lib/parallel/parallel_for.h"
#include "lib/status/macros.h"

namespace codelore::ingest {
namespace {

// Hashing the path in keeps equal stamps of different files, on different devices, apart.
Stamp CacheKey(std::string_view path, Stamp stamp) { return Hash64(path, stamp); }

}  // namespace

absl::StatusOr<FileContent> WorkingFiles::Read(const std::string& path,
                                               const FilePolicy& policy) const {
  absl::StatusOr<std::string> bytes =
      ReadRegularFile(JoinPath(root_, path), policy.max_file_size());
  if (absl::IsNotFound(bytes.status())) return FileContent();
  if (absl::IsResourceExhausted(bytes.status())) return bytes.status();
  if (!bytes.ok()) {
    const bool too_large = absl::IsOutOfRange(bytes.status());
    return FileContent{FileEntry::Refused(too_large ? Refusal::kTooLarge : Refusal::kUnreadable)};
  }
  std::string content = *std::move(bytes);
  if (git_ != nullptr) content = git_->AsCommitted(path, std::move(content));
  const FileEntry entry{.language = policy.LanguageOf(path), .blob = BlobIdOf(content)};
  return FileContent{entry, std::move(content)};
}

const ObjectId* WorkingFiles::KnownBlob(const TreeWalker::File& file) const {
  if (file.stamp == kUnsettled) return nullptr;
  const auto record = records_.find(file.path);
  if (record != records_.end() && record->second.stamp == file.stamp) return &record->second.blob;
  const auto loaded = loaded_.find(CacheKey(file.path, file.stamp));
  return loaded == loaded_.end() ? nullptr : &loaded->second;
}

absl::Status WorkingFiles::Apply(TreeWalker::Result walk, const std::set<std::string>& written,
                                 const FilePolicy& policy, CheckAlive check_alive) {
  std::vector<TreeWalker::File>& files = walk.files;
  std::ranges::sort(files, {}, &TreeWalker::File::path);
  std::vector<std::optional<FileEntry>> entries(files.size());
  std::vector<size_t> to_read;
  for (size_t i = 0; i < files.size(); ++i) {
    if (files[i].refusal != Refusal::kNone) {
      entries[i] = FileEntry::Refused(files[i].refusal);
    } else if (const ObjectId* blob = KnownBlob(files[i]);
               blob && !written.contains(files[i].path)) {
      entries[i] = FileEntry{.language = policy.LanguageOf(files[i].path), .blob = *blob};
    } else {
      to_read.push_back(i);
    }
  }
  RETURN_IF_ERROR(ParallelFor(to_read.size(), [&](size_t i) -> absl::Status {
    RETURN_IF_ERROR(check_alive());
    ASSIGN_OR_RETURN(const FileContent content, Read(files[to_read[i]].path, policy));
    entries[to_read[i]] = content.entry;
    return absl::OkStatus();
  }));
  reads_since_save_ += to_read.size();
  loaded_ = {};

  std::vector<FileChange> changes;
  const auto update = [&](const std::string& path, const std::optional<FileEntry>& entry) {
    std::string escaped = EscapeFileName(path);
    const FileEntry* old = manifest_.Find(escaped);
    if (!old || !entry || !old->HasInputOf(*entry)) changes.push_back({std::move(escaped), entry});
    if (!entry) records_.erase(path);
    hard_linked_.erase(path);
  };
  std::vector<std::string> gone;
  for (const std::string& scope : walk.scopes) {
    ForEachPathWithin(records_, scope, [&](const std::string& path) {
      if (!std::ranges::binary_search(files, path, {}, &TreeWalker::File::path))
        gone.push_back(path);
    });
  }
  for (const std::string& path : gone) update(path, std::nullopt);
  for (size_t i = 0; i < files.size(); ++i) {
    update(files[i].path, entries[i]);
    if (!entries[i]) continue;
    const bool was_read = entries[i]->refusal == Refusal::kNone;
    records_[files[i].path] = was_read ? Record{files[i].stamp, entries[i]->blob} : Record();
    if (files[i].hard_linked) hard_linked_.insert(files[i].path);
  }
  if (!changes.empty()) manifest_ = manifest_.With(std::move(changes));
  return absl::OkStatus();
}

void WorkingFiles::LoadStatCache(std::string_view bytes) {
  constexpr size_t kPairSize = sizeof(Stamp) + sizeof(ObjectId);
  loaded_.reserve(bytes.size() / kPairSize);
  for (; bytes.size() >= kPairSize; bytes.remove_prefix(kPairSize)) {
    Stamp key = 0;
    std::memcpy(&key, bytes.data(), sizeof key);
    loaded_.emplace(key, ObjectIdFrom(bytes.substr(sizeof key, sizeof(ObjectId))));
  }
}

void WorkingFiles::Vouch(std::string_view path, Stamp stamp, const ObjectId& blob) {
  loaded_.emplace(CacheKey(path, stamp), blob);
}

bool WorkingFiles::StatCacheIsWorthSaving() const {
  return reads_since_save_ > 32 + records_.size() / 32;
}

std::string WorkingFiles::SaveStatCache() {
  reads_since_save_ = 0;
  std::string bytes;
  for (const auto& [path, record] : records_) {
    if (record.stamp == kUnsettled) continue;
    const Stamp key = CacheKey(path, record.stamp);
    bytes.append(reinterpret_cast<const char*>(&key), sizeof key).append(BytesOf(record.blob));
  }
  return bytes;
}

void WorkingFiles::DistrustStamps() {
  loaded_ = {};
  for (auto& [path, record] : records_) record.stamp = kUnsettled;
}

}  // namespace codelore::ingest
