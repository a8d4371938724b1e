// File names are any bytes, but a path in a snapshot or an answer is one line of valid UTF-8.
#ifndef CODELORE_LIB_ENCODING_FILE_NAME_H_
#define CODELORE_LIB_ENCODING_FILE_NAME_H_

#include <string>
#include <string_view>

namespace codelore {

// Writes \xNN for each byte of a control character or line separator, for each byte that is not
// valid UTF-8, and for a backslash that would read as such an escape. Other names stay as they are.
std::string EscapeFileName(std::string_view bytes);

// The inverse: UnescapeFileName(EscapeFileName(bytes)) == bytes.
std::string UnescapeFileName(std::string_view name);

}  // namespace codelore

#endif  // CODELORE_LIB_ENCODING_FILE_NAME_H_
