// Tells paths from URLs and text, and reads the files that a caller may read.
#ifndef CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_INPUT_H_
#define CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_INPUT_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace codelore::knowledge {

enum class InputType { kFile, kUrl, kText };

// `stated` is the caller's inputType: "file", "url", "text", or "auto" or empty to go by the look
// of `input`. What looks like a path is a file even if there is none, so that a mistyped path is an
// error and not a note. A relative path starts at `folder`; with none, no file is looked for.
absl::StatusOr<InputType> ClassifyInput(std::string_view input, std::string_view stated,
                                        const std::string& folder);

struct InputFile {
  // With links resolved: relative to the first root if it is inside that, and else absolute.
  std::string path;
  std::string bytes;
};

// Reads a regular file of at most kLargestDocumentSize bytes. A relative path starts at the first
// root. PERMISSION_DENIED if the path or a link in it leads outside all roots, whether or not the
// file exists, and for files that hold secrets, such as .env and .git/config.
absl::StatusOr<InputFile> ReadFileInside(std::string_view path, std::span<const std::string> roots);

// Likewise for a path that a person gave, which may be anywhere.
absl::StatusOr<InputFile> ReadAnyFile(std::string_view path, const std::string& root);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_INPUT_H_
