#include "services/ingest/sources/manifest.h"

#include <algorithm>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "lib/hash/hash.h"
#include "services/ingest/extract/extract.h"
#include "services/ingest/languages/registry.h"

namespace codelore::ingest {
namespace {

constexpr std::string_view kReasons[] = {
    "",
    "too large: over max_file_size",
    "unreadable: no permission, or an I/O error",
    "symbolic link: not followed, as it may loop or leave the repository",
    "not a regular file",
    "may hold secrets",
    "a repository of its own: index it separately",
    "folder nested too deeply",
};

struct File {
  std::string path;
  FileEntry entry;
};

// Adds a file's digest to a sum `times` times, which may be -1.
void Add(const File& file, uint64_t times, Digest& sum) {
  const FileEntry& entry = file.entry;
  const char refusal = static_cast<char>(entry.refusal);
  const Digest digest = DigestOf({file.path, BytesOf(entry.blob), std::string_view(&refusal, 1),
                                  entry.language ? NameOf(*entry.language) : ""});
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += times * digest[i];
}

}  // namespace

std::string_view ReasonFor(Refusal refusal) { return kReasons[static_cast<size_t>(refusal)]; }

Refusal RefusalFor(std::string_view reason) {
  const auto* found = std::ranges::find(kReasons, reason);
  return found == std::end(kReasons) ? Refusal::kNone : static_cast<Refusal>(found - kReasons);
}

struct Manifest::Shard {
  Shard With(std::vector<FileChange>& changes) const {
    std::ranges::sort(changes, {}, &FileChange::path);
    Shard next{.sum = sum};
    next.files.reserve(files.size() + changes.size());
    auto old = files.begin();
    for (FileChange& change : changes) {
      while (old != files.end() && old->path < change.path) next.files.push_back(*old++);
      if (old != files.end() && old->path == change.path) Add(*old++, -1, next.sum);
      if (!change.entry) continue;
      next.files.push_back({std::move(change.path), *change.entry});
      Add(next.files.back(), 1, next.sum);
    }
    next.files.insert(next.files.end(), old, files.end());
    return next;
  }

  // Ordered by path.
  std::vector<File> files;
  Digest sum{};
};

const Manifest::Shard& Manifest::ShardAt(size_t index) const {
  static const absl::NoDestructor<Shard> empty;
  return shards_[index] ? *shards_[index] : *empty;
}

Manifest Manifest::With(std::vector<FileChange> changes) const {
  std::array<std::vector<FileChange>, kShards> by_shard;
  for (FileChange& change : changes) {
    by_shard[Hash64(change.path) % kShards].push_back(std::move(change));
  }
  Manifest next = *this;
  for (size_t i = 0; i < kShards; ++i) {
    if (by_shard[i].empty()) continue;
    next.shards_[i] = std::make_shared<const Shard>(ShardAt(i).With(by_shard[i]));
    next.size_ += next.ShardAt(i).files.size() - ShardAt(i).files.size();
  }
  return next;
}

// Calls `visit(path, entry)` for each difference, with a null entry for a removal.
template <typename Visit>
void Manifest::Compare(const Manifest& target, Visit visit) const {
  for (size_t i = 0; i < kShards; ++i) {
    if (ShardAt(i).sum == target.ShardAt(i).sum) continue;
    auto old = ShardAt(i).files.begin();
    const auto end = ShardAt(i).files.end();
    for (const File& file : target.ShardAt(i).files) {
      for (; old != end && old->path < file.path; ++old) visit(old->path, nullptr);
      const bool existed = old != end && old->path == file.path;
      if (!existed || !old->entry.HasInputOf(file.entry)) visit(file.path, &file.entry);
      if (existed) ++old;
    }
    for (; old != end; ++old) visit(old->path, nullptr);
  }
}

std::vector<FileChange> Manifest::ChangesTo(const Manifest& target) const {
  std::vector<FileChange> changes;
  Compare(target, [&](const std::string& path, const FileEntry* entry) {
    changes.push_back({path, entry ? std::optional(*entry) : std::nullopt});
  });
  std::ranges::sort(changes, {}, &FileChange::path);
  return changes;
}

size_t Manifest::DistanceTo(const Manifest& target) const {
  size_t distance = 0;
  Compare(target, [&](const std::string&, const FileEntry*) { ++distance; });
  return distance;
}

const FileEntry* Manifest::Find(std::string_view path) const {
  const std::vector<File>& files = ShardAt(Hash64(path) % kShards).files;
  const auto found = std::ranges::lower_bound(files, path, std::less<>(), &File::path);
  return found != files.end() && found->path == path ? &found->entry : nullptr;
}

std::string Manifest::SnapshotId() const {
  Digest sum{};
  for (size_t shard = 0; shard < kShards; ++shard) {
    for (size_t i = 0; i < sum.size(); ++i) sum[i] += ShardAt(shard).sum[i];
  }
  return HexOf(DigestOf({HexOf(sum, 64), absl::StrCat(kIndexerVersion)}), 32);
}

}  // namespace codelore::ingest
