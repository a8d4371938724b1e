#include "lib/encoding/file_name.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "lib/encoding/utf8.h"

namespace codelore {
namespace {

bool StartsWithEscape(std::string_view text) {
  return text.size() >= 4 && text.starts_with("\\x") && absl::ascii_isxdigit(text[2]) &&
         absl::ascii_isxdigit(text[3]);
}

// How many bytes at the start of valid UTF-8 must be escaped.
size_t UnsafePrefix(std::string_view text) {
  if (absl::ascii_iscntrl(text[0]) || StartsWithEscape(text)) return 1;
  if (text[0] == '\xC2' && static_cast<uint8_t>(text[1]) < 0xA0) return 2;
  return text.starts_with("\u2028") || text.starts_with("\u2029") ? 3 : 0;
}

void AppendEscaped(std::string_view bytes, std::string& name) {
  for (const char byte : bytes) {
    absl::StrAppend(&name, "\\x", absl::Hex(static_cast<uint8_t>(byte), absl::kZeroPad2));
  }
}

}  // namespace

std::string EscapeFileName(std::string_view bytes) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '\\'; };
  if (std::ranges::all_of(bytes, is_plain)) return std::string(bytes);
  std::string name;
  while (!bytes.empty()) {
    std::string_view valid = bytes.substr(0, ValidUtf8Prefix(bytes));
    const std::string_view invalid = bytes.substr(valid.size(), 1);
    bytes.remove_prefix(valid.size() + invalid.size());
    while (!valid.empty()) {
      const size_t unsafe = UnsafePrefix(valid);
      if (unsafe == 0) name.push_back(valid[0]);
      AppendEscaped(valid.substr(0, unsafe), name);
      valid.remove_prefix(std::max<size_t>(unsafe, 1));
    }
    AppendEscaped(invalid, name);
  }
  return name;
}

std::string UnescapeFileName(std::string_view name) {
  std::string bytes;
  while (!name.empty()) {
    int byte = 0;
    const bool escaped = StartsWithEscape(name) && absl::SimpleHexAtoi(name.substr(2, 2), &byte);
    bytes.push_back(escaped ? static_cast<char>(byte) : name[0]);
    name.remove_prefix(escaped ? 4 : 1);
  }
  return bytes;
}

}  // namespace codelore
