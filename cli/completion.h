// What a shell offers for a word of a command line. The scripts of `codelore completion` ask the
// binary at each key press, so they know whatever commands and options it has.
#ifndef CODELORE_CLI_COMPLETION_H_
#define CODELORE_CLI_COMPLETION_H_

#include <string>
#include <string_view>

#include "absl/types/span.h"
#include "cli/command.h"

namespace codelore::cli {

// The first argument by which the scripts ask. Installed scripts outlive a release, so neither it
// nor the form of the answer may change.
inline constexpr std::string_view kCompleteCommand = "__complete";

// `words` are those after the program's name, and the last is the start of the one to complete. In
// "--name=start" the answer is for the part after "=".
//
// The answer's first line is "files", "folders" or "revisions", which the shell lists itself; or it
// is "words", and each further line has a word, and maybe a tab and its description. An option's
// placeholder decides: FILE and PATH, DIR, REV, FROM and TO, or "a|b" for words.
std::string Complete(const Program& program, absl::Span<const std::string> words);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMPLETION_H_
