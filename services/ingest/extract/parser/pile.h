// An array that grows at its end, for the parser's inner loops. Unlike a vector's, its Add is small
// enough to inline, so an item is built in its place.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_PARSER_PILE_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_PARSER_PILE_H_

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

namespace codelore::ingest {

template <typename Item>
class Pile {
 public:
  static_assert(std::is_trivially_copyable_v<Item>);

  explicit Pile(size_t expected = 0) { Reserve(expected + 64); }
  Pile(const Pile&) = delete;
  Pile& operator=(const Pile&) = delete;
  ~Pile() { std::allocator<Item>().deallocate(items_, capacity_); }

  // Valid until the next Add.
  Item& operator[](size_t index) { return items_[index]; }
  const Item& operator[](size_t index) const { return items_[index]; }
  std::span<Item> items() { return {items_, size_}; }
  size_t size() const { return size_; }

  // Returns the item's index.
  [[gnu::always_inline]] uint32_t Add(Item item) {
    if (size_ == capacity_) [[unlikely]]
      Reserve(2 * capacity_);
    std::construct_at(items_ + size_, item);
    return size_++;
  }

  // To at most the present size.
  void Cut(size_t size) { size_ = size; }

 private:
  [[gnu::noinline]] void Reserve(size_t capacity) {
    Item* larger = std::allocator<Item>().allocate(capacity);
    if (items_ != nullptr) {
      std::uninitialized_copy_n(items_, size_, larger);
      std::allocator<Item>().deallocate(items_, capacity_);
    }
    items_ = larger;
    capacity_ = capacity;
  }

  Item* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_PARSER_PILE_H_
