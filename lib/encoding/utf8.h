// Checks and repairs UTF-8. Protocol Buffers and JSON both refuse strings that are not valid.
#ifndef CODELORE_LIB_ENCODING_UTF8_H_
#define CODELORE_LIB_ENCODING_UTF8_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace codelore {

// The length in bytes of the longest valid start. Surrogates and overlong forms are not valid.
size_t ValidUtf8Prefix(std::string_view bytes);

inline bool IsValidUtf8(std::string_view bytes) { return ValidUtf8Prefix(bytes) == bytes.size(); }

// Keeps what is valid, and puts U+FFFD for each other byte.
std::string ToValidUtf8(std::string_view bytes);

// Appends one character, or U+FFFD if `code_point` is none.
void AppendUtf8(char32_t code_point, std::string& text);

}  // namespace codelore

#endif  // CODELORE_LIB_ENCODING_UTF8_H_
