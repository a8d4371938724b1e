#include "services/ingest/extract/parser_memory.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

#include "tree_sitter/api.h"

namespace codelore::ingest {
namespace {

constexpr size_t kBlockSize = 64 << 10;

// Each piece follows a word that holds its size class. Classes are multiples of a word up to
// kSmallWords words, and powers of two above.
constexpr size_t kWord = sizeof(size_t);
constexpr size_t kSmallWords = 64;

thread_local ParserMemory* current = nullptr;

size_t ClassOf(size_t size) {
  const size_t words = std::max<size_t>((size + kWord - 1) / kWord, 1);
  return words <= kSmallWords ? words : kSmallWords + std::bit_width(size - 1);
}

size_t CapacityOf(size_t size_class) {
  return size_class <= kSmallWords ? size_class * kWord : size_t{1} << (size_class - kSmallWords);
}

size_t& ClassBefore(void* memory) { return static_cast<size_t*>(memory)[-1]; }

}  // namespace

ParserMemory::ParserMemory() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    const auto allocate_zeroed = [](size_t count, size_t size) {
      return std::memset(Allocate(count * size), 0, count * size);
    };
    ts_set_allocator(Allocate, allocate_zeroed, Reallocate, Free);
  });
  current = this;
}

ParserMemory::~ParserMemory() { current = nullptr; }

void* ParserMemory::Allocate(size_t size) {
  current->requested_bytes_ += size;
  const size_t size_class = ClassOf(size);
  void*& freed = current->freed_[size_class];
  void* memory = freed;
  if (memory != nullptr) {
    freed = *static_cast<void**>(memory);
  } else {
    memory = current->Carve(kWord + CapacityOf(size_class)) + kWord;
    ClassBefore(memory) = size_class;
  }
  return memory;
}

void* ParserMemory::Reallocate(void* memory, size_t size) {
  if (memory == nullptr) return Allocate(size);
  const size_t capacity = CapacityOf(ClassBefore(memory));
  if (size <= capacity) return memory;
  void* larger = std::memcpy(Allocate(size), memory, capacity);
  Free(memory);
  return larger;
}

void ParserMemory::Free(void* memory) {
  if (memory == nullptr) return;
  void*& freed = current->freed_[ClassBefore(memory)];
  *static_cast<void**>(memory) = freed;
  freed = memory;
}

std::byte* ParserMemory::Carve(size_t size) {
  if (size > left_) {
    left_ = std::max(size, kBlockSize);
    next_ = blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(left_)).get();
  }
  left_ -= size;
  return std::exchange(next_, next_ + size);
}

}  // namespace codelore::ingest
