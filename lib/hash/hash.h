// Fast hashes that are the same in every process and release, so they may be stored. They are not
// cryptographic.
#ifndef CODELORE_LIB_HASH_HASH_H_
#define CODELORE_LIB_HASH_HASH_H_

#include <cstdint>
#include <string_view>

namespace codelore {

uint64_t Hash64(std::string_view bytes, uint64_t seed = 0);

// Combines two hashes or small numbers. The order matters.
constexpr uint64_t MixHashes(uint64_t left, uint64_t right) {
  uint64_t mixed = (left ^ (left >> 32)) * 0x9e3779b97f4a7c15 + right + 0x632be59bd9b4e019;
  mixed = (mixed ^ (mixed >> 29)) * 0xbf58476d1ce4e5b9;
  return mixed ^ (mixed >> 32);
}

}  // namespace codelore

#endif  // CODELORE_LIB_HASH_HASH_H_
