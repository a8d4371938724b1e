// Memory for tree-sitter. A parse makes millions of small allocations that all die together, so
// they come from large blocks, and the tree is never taken apart node by node.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_PARSER_MEMORY_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_PARSER_MEMORY_H_

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace codelore::ingest {

// While one lives, all that tree-sitter allocates on its thread comes from it, and ends with it.
// Tree-sitter must not be used in this process without one.
class ParserMemory {
 public:
  ParserMemory();
  ParserMemory(const ParserMemory&) = delete;
  ParserMemory& operator=(const ParserMemory&) = delete;
  ~ParserMemory();

  // All that was asked for, whether or not it has been freed since.
  size_t requested_bytes() const { return requested_bytes_; }

 private:
  static void* Allocate(size_t size);
  static void* Reallocate(void* memory, size_t size);
  static void Free(void* memory);
  std::byte* Carve(size_t size);

  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  std::byte* next_ = nullptr;
  size_t left_ = 0;
  size_t requested_bytes_ = 0;
  // For each size class, a list of freed pieces, linked through their first word.
  std::array<void*, 128> freed_ = {};
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_PARSER_MEMORY_H_
