#include "lib/encoding/decode.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "lib/encoding/utf8.h"
#include "re2/re2.h"

namespace codelore {
namespace {

constexpr std::string_view kByteOrderMark = "\uFEFF";
// How much of a file's start decides what it is.
constexpr size_t kSampleBytes = 4096;

// UTF-16 or UTF-32.
struct WideEncoding {
  size_t width;
  bool big_endian;

  char32_t UnitAt(std::string_view bytes, size_t offset) const {
    char32_t unit = 0;
    for (size_t i = 0; i < width; ++i) {
      unit = unit << 8 | static_cast<uint8_t>(bytes[offset + (big_endian ? i : width - 1 - i)]);
    }
    return unit;
  }
};

constexpr WideEncoding kWideEncodings[] = {{4, false}, {4, true}, {2, false}, {2, true}};

// A control character that text has no use for.
bool IsStray(char32_t unit) { return unit < '\a' || (unit > '\r' && unit < ' ' && unit != '\x1B'); }

// Source code in any script is in good part ASCII, which has zero bytes in known places.
bool LooksWide(std::string_view bytes, const WideEncoding& encoding) {
  if (bytes.size() % encoding.width != 0) return false;
  const size_t units = std::min(bytes.size(), kSampleBytes) / encoding.width;
  size_t ascii = 0;
  for (size_t i = 0; i < units; ++i) {
    const char32_t unit = encoding.UnitAt(bytes, i * encoding.width);
    if (IsStray(unit) || unit > 0x10FFFF) return false;
    ascii += unit < 0x80;
  }
  return ascii >= 2 && ascii * 5 >= units;
}

const WideEncoding* FindWideEncoding(std::string_view bytes) {
  for (const WideEncoding& encoding : kWideEncodings) {
    if (bytes.size() >= encoding.width && encoding.UnitAt(bytes, 0) == 0xFEFF) return &encoding;
  }
  if (bytes.substr(0, kSampleBytes).find('\0') == std::string_view::npos) return nullptr;
  for (const WideEncoding& encoding : kWideEncodings) {
    if (LooksWide(bytes, encoding)) return &encoding;
  }
  return nullptr;
}

std::string FromWide(std::string_view bytes, const WideEncoding& encoding) {
  std::string text;
  for (size_t offset = 0; offset + encoding.width <= bytes.size(); offset += encoding.width) {
    char32_t unit = encoding.UnitAt(bytes, offset);
    if (encoding.width == 2 && (unit & 0xFC00) == 0xD800 && offset + 4 <= bytes.size()) {
      if (const char32_t low = encoding.UnitAt(bytes, offset + 2); (low & 0xFC00) == 0xDC00) {
        unit = 0x10000 + ((unit & 0x3FF) << 10 | (low & 0x3FF));
        offset += 2;
      }
    }
    AppendUtf8(unit, text);
  }
  return text;
}

// A rare NUL, as in a string literal, does not make valid UTF-8 binary.
bool IsBinary(std::string_view bytes, bool is_utf8) {
  const bool has_nul = bytes.find('\0') != std::string_view::npos;
  if (has_nul) return !is_utf8 || std::ranges::count(bytes, '\0') * 200 > std::ssize(bytes);
  const std::string_view sample = bytes.substr(0, is_utf8 ? 256 : kSampleBytes);
  const auto strays = std::ranges::count_if(sample, [](uint8_t byte) { return IsStray(byte); });
  return strays > 1 && strays * (is_utf8 ? 4 : 25) > std::ssize(sample);
}

std::optional<std::string> Convert(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string text(bytes.size() * 4, '\0');
  char* input = const_cast<char*>(bytes.data());
  char* output = text.data();
  size_t input_left = bytes.size();
  size_t output_left = text.size();
  iconv(converter, &input, &input_left, &output, &output_left);
  iconv(converter, nullptr, nullptr, &output, &output_left);
  iconv_close(converter);
  text.resize(text.size() - output_left);
  if (input_left != 0 || !IsValidUtf8(text)) return std::nullopt;
  return text;
}

std::optional<std::string> FromDeclaredEncoding(std::string_view bytes) {
  static const absl::NoDestructor<RE2> declaration(
      R"((?i)(?:coding\s*[:=]|charset\s*=?)\s*["']?([\w.-]+?)(?:-unix|-dos)?(?:[^\w.-]|$))",
      RE2::Latin1);
  std::string name;
  if (!RE2::PartialMatch(bytes.substr(0, 1024), *declaration, &name)) return std::nullopt;
  absl::AsciiStrToLower(&name);
  std::string joined = absl::StrReplaceAll(name, {{"_", ""}, {"-", ""}});
  // Windows-1252 adds letters to Latin-1; CP932 keeps the backslash that Shift JIS makes a yen.
  if (joined == "latin1" || joined == "iso88591") return std::nullopt;
  if (joined == "shiftjis" || joined == "sjis") name = "cp932";
  for (const std::string& spelling : {name, absl::StrReplaceAll(name, {{"_", "-"}}), joined}) {
    // The declaration was read as ASCII, so it cannot be true of any other kind of encoding.
    constexpr std::string_view kAscii = "Az09 \\+~\n.";
    if (Convert(kAscii, spelling) == kAscii) return Convert(bytes, spelling);
  }
  return std::nullopt;
}

std::string FromWindows1252(std::string_view bytes) {
  // The bytes 0x80 to 0x9F. All others are their own code points.
  constexpr std::u32string_view kHigh =
      U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  std::string text;
  while (true) {
    const size_t valid = ValidUtf8Prefix(bytes);
    text.append(bytes.substr(0, valid));
    if (valid == bytes.size()) return text;
    const uint8_t byte = bytes[valid];
    AppendUtf8(byte < 0xA0 ? kHigh[byte - 0x80] : byte, text);
    bytes.remove_prefix(valid + 1);
  }
}

void Normalize(std::string& text) {
  size_t start = 0;
  while (std::string_view(text).substr(start).starts_with(kByteOrderMark)) {
    start += kByteOrderMark.size();
  }
  text.erase(0, start);
  if (text.ends_with('\x1A')) text.pop_back();  // The end-of-file mark of DOS.
  if (text.find('\r') != std::string::npos) {
    absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
  }
  absl::StrReplaceAll({{std::string_view("\0", 1), "\uFFFD"}}, &text);
}

}  // namespace

std::optional<std::string> DecodeText(std::string bytes) {
  if (const WideEncoding* wide = FindWideEncoding(bytes)) bytes = FromWide(bytes, *wide);
  const bool is_utf8 = IsValidUtf8(bytes);
  if (IsBinary(bytes, is_utf8)) return std::nullopt;
  if (!is_utf8) {
    std::optional<std::string> declared = FromDeclaredEncoding(bytes);
    bytes = declared ? *std::move(declared) : FromWindows1252(bytes);
  }
  Normalize(bytes);
  return bytes;
}

}  // namespace codelore
