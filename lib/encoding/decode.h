// Turns a file's bytes into text. The result depends on the bytes alone.
#ifndef CODELORE_LIB_ENCODING_DECODE_H_
#define CODELORE_LIB_ENCODING_DECODE_H_

#include <optional>
#include <string>

namespace codelore {

// Returns valid UTF-8 with no byte-order mark and no NUL, in which each CRLF and lone CR has become
// LF; or nothing if the bytes are not text. The first of these that fits is the encoding:
//   1. UTF-32 or UTF-16, by a byte-order mark or by where the zero bytes fall;
//   2. UTF-8;
//   3. what the first lines declare, as in "# coding: koi8-r" or <?xml encoding="EUC-JP"?>;
//   4. UTF-8 where it is valid, and Windows-1252 for the other bytes.
std::optional<std::string> DecodeText(std::string bytes);

}  // namespace codelore

#endif  // CODELORE_LIB_ENCODING_DECODE_H_
