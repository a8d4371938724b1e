// One allowance of memory for all that the process derives on first use and can derive again.
//
// A Derived belongs to an owner, such as a segment. It is kept until its owner is gone or others
// need its memory: the least recently used go first, and none goes while someone holds it.
// Everything here is thread-safe.
#ifndef CODELORE_LIB_MEMORY_DERIVED_H_
#define CODELORE_LIB_MEMORY_DERIVED_H_

#include <atomic>
#include <cstddef>
#include <memory>

#include "absl/functional/function_ref.h"

namespace codelore::memory {

// The allowance is 384 MiB until this is called. Returns what it was.
size_t SetDerivedBudget(size_t bytes);
// How much of it is taken.
size_t DerivedBytes();
// Frees at once what belonged to owners that are gone, which otherwise waits for the next new item.
void DropOrphans();

// It may outlive its owner, so its destructor must not use that.
class Derived {
 public:
  // The T of `owner`. If there is none it is made from `arguments`, perhaps by two threads at once.
  template <typename T, typename... Arguments>
  static std::shared_ptr<T> Of(const std::shared_ptr<const void>& owner,
                               const Arguments&... arguments) {
    static char type;
    return std::static_pointer_cast<T>(
        FindOrMake(owner, &type, [&] { return std::make_shared<T>(arguments...); }));
  }

  Derived() = default;
  Derived(const Derived&) = delete;
  Derived& operator=(const Derived&) = delete;
  virtual ~Derived();

  // Stops keeping it. Those who hold it may go on using it.
  void Drop() const;

 protected:
  // For memory that only saves time. It fails if more than `share` of the allowance would be taken.
  // Only what has been idle for a minute makes room, so that two items never evict each other in
  // turn.
  bool Reserve(size_t bytes, double share = 1) const;
  // For memory that is needed. False if the allowance is exceeded though all others have made room.
  bool Charge(size_t bytes) const;
  void Release(size_t bytes) const;

 private:
  static std::shared_ptr<Derived> FindOrMake(const std::shared_ptr<const void>& owner,
                                             const void* type,
                                             absl::FunctionRef<std::shared_ptr<Derived>()> make);

  mutable std::atomic<size_t> bytes_ = 0;
};

}  // namespace codelore::memory

#endif  // CODELORE_LIB_MEMORY_DERIVED_H_
