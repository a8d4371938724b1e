#include "lib/memory/derived.h"

#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"

namespace codelore::memory {
namespace {

constexpr absl::Duration kLongIdle = absl::Minutes(1);

std::atomic<size_t> budget = size_t{384} << 20;
std::atomic<size_t> taken = 0;

// Freeing an item may be slow, so it comes after the lock is released.
class Shelf {
 public:
  // An owner and a type.
  using Key = std::pair<const void*, const void*>;

  struct Entry {
    std::weak_ptr<const void> owner;
    std::shared_ptr<Derived> item;
    absl::Time last_used;
  };

  static Shelf& Get() {
    static absl::NoDestructor<Shelf> shelf;
    return *shelf;
  }

  std::shared_ptr<Derived> Find(const Key& key) {
    const absl::MutexLock lock(mutex_);
    const auto found = entries_.find(key);
    if (found == entries_.end() || found->second.owner.expired()) return nullptr;
    found->second.last_used = absl::Now();
    return found->second.item;
  }

  // Returns the item that is kept, which is an earlier one if there is any.
  std::shared_ptr<Derived> Put(const Key& key, const Entry& entry) {
    const absl::MutexLock lock(mutex_);
    return entries_.try_emplace(key, entry).first->second.item;
  }

  void DropIf(absl::FunctionRef<bool(const Entry&)> unwanted) {
    std::vector<std::shared_ptr<Derived>> dropped;
    const absl::MutexLock lock(mutex_);
    absl::erase_if(entries_, [&](const auto& keyed) {
      if (!unwanted(keyed.second)) return false;
      dropped.push_back(keyed.second.item);
      return true;
    });
  }

  // Drops items that were last used before `cutoff` until at most `limit` bytes are taken.
  bool ShrinkTo(size_t limit, absl::Time cutoff) {
    if (taken > limit) DropOrphans();
    while (taken > limit) {
      if (TakeOldest(cutoff) == nullptr) return false;
    }
    return true;
  }

 private:
  std::shared_ptr<Derived> TakeOldest(absl::Time cutoff) {
    const absl::MutexLock lock(mutex_);
    auto oldest = entries_.end();
    for (auto keyed = entries_.begin(); keyed != entries_.end(); ++keyed) {
      if (keyed->second.item.use_count() > 1 || keyed->second.last_used >= cutoff) continue;
      oldest = keyed;
      cutoff = keyed->second.last_used;
    }
    return oldest == entries_.end() ? nullptr : std::move(entries_.extract(oldest).mapped().item);
  }

  absl::Mutex mutex_;
  absl::flat_hash_map<Key, Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

size_t SetDerivedBudget(size_t bytes) {
  Shelf::Get().ShrinkTo(bytes, absl::InfiniteFuture());
  return budget.exchange(bytes);
}

size_t DerivedBytes() { return taken; }

void DropOrphans() {
  Shelf::Get().DropIf([](const Shelf::Entry& entry) { return entry.owner.expired(); });
}

Derived::~Derived() { taken -= bytes_; }

void Derived::Drop() const {
  Shelf::Get().DropIf([this](const Shelf::Entry& entry) { return entry.item.get() == this; });
}

bool Derived::Reserve(size_t bytes, double share) const {
  const auto limit = static_cast<size_t>(share * static_cast<double>(budget));
  if (bytes_ + bytes > limit) return false;
  bytes_ += bytes;
  taken += bytes;
  if (Shelf::Get().ShrinkTo(limit, absl::Now() - kLongIdle)) return true;
  Release(bytes);
  return false;
}

bool Derived::Charge(size_t bytes) const {
  bytes_ += bytes;
  return (taken += bytes) <= budget || Shelf::Get().ShrinkTo(budget, absl::InfiniteFuture());
}

void Derived::Release(size_t bytes) const {
  bytes_ -= bytes;
  taken -= bytes;
}

std::shared_ptr<Derived> Derived::FindOrMake(const std::shared_ptr<const void>& owner,
                                             const void* type,
                                             absl::FunctionRef<std::shared_ptr<Derived>()> make) {
  const Shelf::Key key(owner.get(), type);
  if (std::shared_ptr<Derived> kept = Shelf::Get().Find(key)) return kept;
  // An owner that is gone may have had the same address.
  DropOrphans();
  return Shelf::Get().Put(key, {owner, make(), absl::Now()});
}

}  // namespace codelore::memory
