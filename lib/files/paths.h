// Paths inside a repository: relative, with "/" between folders. The root folder is "".
#ifndef CODELORE_LIB_FILES_PATHS_H_
#define CODELORE_LIB_FILES_PATHS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace codelore {

// For "a/b.test.ts" these give "a", "b.test.ts", "b.test" and ".ts".
std::string_view FolderOf(std::string_view path);
std::string_view FileNameOf(std::string_view path);
std::string_view StemOf(std::string_view path);
std::string_view EndingOf(std::string_view path);

// The folders around `path`, from its own to the root.
std::vector<std::string_view> FoldersAround(std::string_view path);

// Appends `name` as it is.
std::string JoinPath(std::string_view folder, std::string_view name);

// Follows "." and ".." from `folder`. Nothing if the result would leave the repository.
std::optional<std::string> ResolvePath(std::string_view folder, std::string_view relative);

// The same, but what would lead above the root is dropped, and so is a "/" in front.
std::string ResolveWithinRoot(std::string_view folder, std::string_view relative);

// Whether `path` is `folder` or lies below it.
bool IsWithin(std::string_view path, std::string_view folder);

// Whether one of the folders above `path` has exactly this name.
bool IsInFolderNamed(std::string_view path, std::string_view name);

// Whether the last parts of `path` are those of `tail`.
bool EndsWithParts(std::string_view path, std::string_view tail);

}  // namespace codelore

#endif  // CODELORE_LIB_FILES_PATHS_H_
