#include "lib/storage/key.h"

namespace codelore::storage {
namespace {

// In a text, a zero byte is followed by one of these. The end sorts before any continuation.
constexpr char kTextEnds = '\x01';
constexpr char kTextGoesOn = '\x02';

}  // namespace

KeyRange KeyRange::WithPrefix(std::string_view prefix) {
  std::string end(prefix);
  while (!end.empty() && end.back() == '\xff') end.pop_back();
  if (!end.empty()) ++end.back();
  return {std::string(prefix), std::move(end)};
}

Key Key::TextStart(std::string_view start) const {
  std::string bytes = bytes_;
  for (const char byte : start) {
    bytes += byte;
    if (byte == '\0') bytes += kTextGoesOn;
  }
  return Key(std::move(bytes));
}

Key Key::Text(std::string_view text) const {
  Key key = TextStart(text);
  key.bytes_ += {'\0', kTextEnds};
  return key;
}

Key Key::Number(int64_t number) const {
  // With the sign bit flipped, negative numbers sort first.
  const uint64_t ordered = static_cast<uint64_t>(number) ^ (uint64_t{1} << 63);
  std::string bytes = bytes_;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(ordered >> shift);
  return Key(std::move(bytes));
}

std::string Key::FirstText(std::string_view key) {
  std::string text;
  for (size_t i = 0; i < key.size(); ++i) {
    const bool is_zero = key[i] == '\0';
    if (is_zero && !key.substr(i + 1).starts_with(kTextGoesOn)) break;
    text += key[i];
    if (is_zero) ++i;
  }
  return text;
}

}  // namespace codelore::storage
