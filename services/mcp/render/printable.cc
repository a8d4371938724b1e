#include "services/mcp/render/printable.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "lib/encoding/utf8.h"

namespace codelore::mcp {
namespace {

constexpr char32_t kControlPictures = 0x2400;
constexpr char32_t kDeletePicture = 0x2421;
constexpr char32_t kReplacement = 0xFFFD;

bool IsPlain(char byte) { return absl::ascii_isprint(byte) || byte == '\n' || byte == '\t'; }

}  // namespace

std::string Printable(std::string text) {
  if (std::ranges::all_of(text, IsPlain)) return text;
  const std::string valid = ToValidUtf8(text);
  text.clear();
  for (size_t i = 0; i < valid.size(); ++i) {
    const auto byte = static_cast<unsigned char>(valid[i]);
    if (byte == 0xC2 && static_cast<unsigned char>(valid[i + 1]) < 0xA0) {  // U+0080 to U+009F.
      AppendUtf8(kReplacement, text);
      ++i;
    } else if (byte >= 0x80 || IsPlain(valid[i])) {
      text += valid[i];
    } else {
      AppendUtf8(byte == 0x7F ? kDeletePicture : kControlPictures + byte, text);
    }
  }
  return text;
}

}  // namespace codelore::mcp
