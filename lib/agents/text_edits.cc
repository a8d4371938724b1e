#include "lib/agents/text_edits.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace codelore::agents {

std::string_view LineEndingOf(std::string_view text) {
  const size_t first = text.find_first_of("\r\n");
  if (first == std::string_view::npos || text[first] == '\n') return "\n";
  return text.substr(first).starts_with("\r\n") ? "\r\n" : "\r";
}

std::string WithEnding(std::string_view lines, std::string_view ending) {
  return absl::StrReplaceAll(lines, {{"\n", ending}});
}

size_t LineStart(std::string_view text, size_t offset) {
  return text.substr(0, offset).find_last_of("\r\n") + 1;  // npos + 1 is 0.
}

size_t NextLineStart(std::string_view text, size_t offset) {
  const size_t end = text.find_first_of("\r\n", offset);
  if (end == std::string_view::npos) return text.size();
  return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

size_t EndingBefore(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  if (before.ends_with("\r\n")) return 2;
  return before.ends_with('\n') || before.ends_with('\r') ? 1 : 0;
}

void AppendBlock(std::string_view lines, std::string& text) {
  const std::string_view ending = LineEndingOf(text);
  // An LF would join the user's last CR, and be taken out with it.
  if (!text.empty()) text += ending == "\n" && text.ends_with('\r') ? "\r" : ending;
  text += WithEnding(lines, ending);
}

void EraseBlock(size_t begin, size_t end, std::string& text) {
  const size_t separator = begin - EndingBefore(text, begin);
  const bool is_blank_line = separator == 0 || EndingBefore(text, separator) > 0;
  if (is_blank_line || end == text.size()) begin = separator;
  text.erase(begin, end - begin);
}

std::string Literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte == 0x7F) {
      absl::StrAppend(&literal, "\\u", absl::Hex(byte, absl::kZeroPad4));
      continue;
    }
    if (byte == '"' || byte == '\\') literal += '\\';
    literal += static_cast<char>(byte);
  }
  return literal + '"';
}

std::string Literal(const std::vector<std::string>& texts) {
  const auto append = [](std::string* out, std::string_view text) { *out += Literal(text); };
  return absl::StrCat("[", absl::StrJoin(texts, ", ", append), "]");
}

absl::Status ProblemAt(std::string_view text, size_t offset, std::string_view problem) {
  size_t line = 1;
  const size_t start = LineStart(text, offset);
  for (size_t at = 0; at < start; at = NextLineStart(text, at)) ++line;
  return absl::FailedPreconditionError(absl::StrCat("line ", line, ": ", problem));
}

}  // namespace codelore::agents
