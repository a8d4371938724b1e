#include "lib/encoding/utf8.h"

#include <cstdint>
#include <cstring>

#include "utf8proc.h"

namespace codelore {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

bool StartsWithEightAscii(std::string_view bytes) {
  uint64_t word = 0;
  if (bytes.size() < sizeof word) return false;
  std::memcpy(&word, bytes.data(), sizeof word);
  return (word & 0x8080808080808080) == 0;
}

}  // namespace

size_t ValidUtf8Prefix(std::string_view bytes) {
  std::string_view rest = bytes;
  while (!rest.empty()) {
    if (static_cast<uint8_t>(rest.front()) < 0x80) {
      rest.remove_prefix(StartsWithEightAscii(rest) ? 8 : 1);
      continue;
    }
    utf8proc_int32_t code_point = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const uint8_t*>(rest.data()), rest.size(), &code_point);
    if (length <= 0) break;
    rest.remove_prefix(length);
  }
  return bytes.size() - rest.size();
}

std::string ToValidUtf8(std::string_view bytes) {
  std::string text;
  while (true) {
    const size_t valid = ValidUtf8Prefix(bytes);
    text.append(bytes.substr(0, valid));
    if (valid == bytes.size()) return text;
    AppendUtf8(kReplacement, text);
    bytes.remove_prefix(valid + 1);
  }
}

void AppendUtf8(char32_t code_point, std::string& text) {
  if (code_point > 0x10FFFF || !utf8proc_codepoint_valid(code_point)) code_point = kReplacement;
  uint8_t bytes[4];
  text.append(reinterpret_cast<const char*>(bytes), utf8proc_encode_char(code_point, bytes));
}

}  // namespace codelore
