#include "lib/text/lines.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace codelore {
namespace {

size_t CharacterStart(std::string_view text, size_t offset) {
  while (offset > 0 && offset < text.size() && (text[offset] & 0xc0) == 0x80) --offset;
  return offset;
}

}  // namespace

std::string_view LineReader::Line(uint32_t number) {
  if (number == 0) return {};
  if (number < number_) {
    number_ = 1;
    offset_ = 0;
  }
  for (; number_ < number; ++number_) {
    const size_t end = text_.find('\n', offset_);
    if (end == std::string_view::npos) return {};
    offset_ = end + 1;
  }
  std::string_view line = text_.substr(offset_);
  line = line.substr(0, line.find('\n'));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string_view Utf8Prefix(std::string_view text, size_t max_bytes) {
  return text.substr(0, CharacterStart(text, max_bytes));
}

std::string Excerpt(std::string_view text, size_t max_bytes, size_t focus) {
  const std::string_view unindented = absl::StripLeadingAsciiWhitespace(text);
  focus -= std::min(focus, text.size() - unindented.size());
  text = absl::StripTrailingAsciiWhitespace(unindented);

  size_t start = 0;
  if (text.size() > max_bytes && focus > max_bytes * 2 / 3) {
    start = CharacterStart(text, std::min(focus - max_bytes / 3, text.size() - max_bytes));
  }
  const std::string_view kept = Utf8Prefix(text.substr(start), max_bytes);
  std::string excerpt = start > 0 ? "..." : "";
  excerpt.reserve(kept.size() + 6);
  for (const char c : kept) {
    if (c != ' ' && !absl::ascii_iscntrl(c)) {
      excerpt += c;
    } else if (!excerpt.ends_with(' ')) {
      excerpt += ' ';
    }
  }
  if (start + kept.size() < text.size()) excerpt += "...";
  return excerpt;
}

}  // namespace codelore
