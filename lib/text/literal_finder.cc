#include "lib/text/literal_finder.h"

#include <bit>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace codelore {
namespace {

using Bytes = uint8_t __attribute__((vector_size(32)));

constexpr uint64_t kLowBitOfEachByte = 0x0101'0101'0101'0101;
static_assert(std::endian::native == std::endian::little, "a word's low byte must come first");

}  // namespace

LiteralFinder::LiteralFinder(std::string_view needle, Case letters)
    : needle_(needle), letters_(letters) {
  // Code is full of spaces, so those at the ends say little.
  const std::string_view trimmed = absl::StripAsciiWhitespace(needle);
  const std::string_view telling = trimmed.empty() ? needle : trimmed;
  for (size_t i = 0; i < probes_.size(); ++i) {
    const size_t offset = telling.data() - needle.data() + i * (telling.size() - 1) / 2;
    const uint8_t fold = letters == Case::kAnyAscii && absl::ascii_isalpha(needle[offset]) ? 32 : 0;
    probes_[i] = {offset, fold, static_cast<uint8_t>(needle[offset] | fold)};
  }
}

bool LiteralFinder::IsAt(const char* place) const {
  const std::string_view there(place, needle_.size());
  return there == needle_ ||
         (letters_ == Case::kAnyAscii && absl::EqualsIgnoreCase(there, needle_));
}

[[gnu::target_clones("avx2", "default")]] size_t LiteralFinder::Find(std::string_view text,
                                                                     size_t from) const {
  if (text.size() < needle_.size()) return std::string_view::npos;
  const size_t places = text.size() - needle_.size() + 1;
  const std::array<Probe, 3> probes = probes_;
  for (; from + sizeof(Bytes) <= places; from += sizeof(Bytes)) {
    Bytes fits = ~Bytes{};
    for (const Probe& probe : probes) {
      Bytes bytes;
      std::memcpy(&bytes, text.data() + from + probe.offset, sizeof bytes);
      fits &= (bytes | probe.fold) == probe.value;
    }
    std::array<uint64_t, sizeof(Bytes) / 8> words;
    std::memcpy(words.data(), &fits, sizeof fits);
    if ((words[0] | words[1] | words[2] | words[3]) == 0) continue;
    for (size_t word = 0; word < words.size(); ++word) {
      for (uint64_t bits = words[word] & kLowBitOfEachByte; bits != 0; bits &= bits - 1) {
        const size_t place = from + 8 * word + std::countr_zero(bits) / 8;
        if (IsAt(text.data() + place)) return place;
      }
    }
  }
  for (const Probe& first = probes[0]; from < places; ++from) {
    const auto byte = static_cast<uint8_t>(text[from + first.offset]);
    if ((byte | first.fold) == first.value && IsAt(text.data() + from)) return from;
  }
  return std::string_view::npos;
}

}  // namespace codelore
