// Lines and excerpts of UTF-8 text. A line ends at "\n", and lines count from 1.
#ifndef CODELORE_LIB_TEXT_LINES_H_
#define CODELORE_LIB_TEXT_LINES_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace codelore {

// Finds lines by number. It is quickest when asked in rising order. `text` must outlive it.
class LineReader {
 public:
  explicit LineReader(std::string_view text) : text_(text) {}

  // The line without its ending; empty if the text has no such line.
  std::string_view Line(uint32_t number);

 private:
  std::string_view text_;
  uint32_t number_ = 1;
  size_t offset_ = 0;  // Where line `number_` starts.
};

// The longest start of `text` that has at most `max_bytes` and ends between two characters.
std::string_view Utf8Prefix(std::string_view text, size_t max_bytes);

// `text` on one line: trimmed, with one space for each run of white space and control characters.
// If it is longer than `max_bytes`, the part around the offset `focus` is kept and "..." marks
// each cut.
std::string Excerpt(std::string_view text, size_t max_bytes, size_t focus = 0);

}  // namespace codelore

#endif  // CODELORE_LIB_TEXT_LINES_H_
