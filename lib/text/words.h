// Splits code and prose into words, and reduces a word to a stem that its other forms share.
// Case is understood for ASCII only; every other character counts as a small letter.
#ifndef CODELORE_LIB_TEXT_WORDS_H_
#define CODELORE_LIB_TEXT_WORDS_H_

#include <string>
#include <string_view>
#include <vector>

namespace codelore {

// Removes the next run of letters, digits and underscores from the front of `text`, with whatever
// precedes it, and returns the run. A Chinese, Japanese or Korean character is a run by itself.
// Empty when there is none left.
std::string_view TakeIdentifier(std::string_view& text);

// Likewise for the words of an identifier: "parseHTTPResponse_v2" gives "parse", "HTTP",
// "Response", "v" and "2", and "URLsOf" gives "URLs" and "Of".
std::string_view TakeWord(std::string_view& identifier);

// All words of `text`, in small letters.
std::vector<std::string> SplitWords(std::string_view text);

// `name` in small letters, without underscores, hyphens and spaces. "get_user" and "GetUser" fold
// alike.
std::string FoldName(std::string_view name);

// Cuts English endings off a word in small letters, so that "validated", "validation" and
// "validators" all become "valid". The stem is a prefix of the word, and need not be a word.
std::string_view Stem(std::string_view word);

}  // namespace codelore

#endif  // CODELORE_LIB_TEXT_WORDS_H_
