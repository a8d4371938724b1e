// Keeps the most recently used values within a budget of bytes. Thread-safe.
#ifndef CODELORE_LIB_STORAGE_LRU_CACHE_H_
#define CODELORE_LIB_STORAGE_LRU_CACHE_H_

#include <cstddef>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"

namespace codelore::storage {

// A value that is dropped lives on for whoever holds it. The newest stays even if it is too large.
template <typename Value>
class LruCache {
 public:
  explicit LruCache(size_t budget) : budget_(budget) {}

  // Null if it is not there.
  std::shared_ptr<const Value> Find(std::string_view key) {
    const absl::MutexLock lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  void Put(std::string_view key, std::shared_ptr<const Value> value, size_t bytes) {
    const absl::MutexLock lock(mutex_);
    Drop(key);
    entries_.push_front({std::string(key), std::move(value), bytes + key.size() + sizeof(Entry)});
    index_[entries_.front().key] = entries_.begin();
    bytes_ += entries_.front().bytes;
    while (bytes_ > budget_ && entries_.size() > 1) Drop(entries_.back().key);
  }

  void Erase(std::string_view key) {
    const absl::MutexLock lock(mutex_);
    Drop(key);
  }

  void Clear() {
    const absl::MutexLock lock(mutex_);
    while (!entries_.empty()) Drop(entries_.back().key);
  }

  size_t bytes() const {
    const absl::MutexLock lock(mutex_);
    return bytes_;
  }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const Value> value;
    size_t bytes;
  };
  using Position = typename std::list<Entry>::iterator;

  void Drop(std::string_view key) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const auto found = index_.find(key);
    if (found == index_.end()) return;
    const Position entry = found->second;
    index_.erase(found);
    bytes_ -= entry->bytes;
    entries_.erase(entry);
  }

  const size_t budget_;
  mutable absl::Mutex mutex_;
  // Newest first.
  std::list<Entry> entries_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<std::string_view, Position> index_ ABSL_GUARDED_BY(mutex_);
  size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_LRU_CACHE_H_
