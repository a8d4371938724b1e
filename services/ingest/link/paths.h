// Paths inside a repository: relative, with "/" between folders. The root folder is "".
#ifndef CODELORE_SERVICES_INGEST_LINK_PATHS_H_
#define CODELORE_SERVICES_INGEST_LINK_PATHS_H_

#include <optional>
#include <string>
#include <string_view>

namespace codelore::ingest {

std::string_view FolderOf(std::string_view path);
std::string_view FileNameOf(std::string_view path);

// Appends `name` as it is.
std::string JoinPath(std::string_view folder, std::string_view name);

// Follows "." and ".." from `folder`. Nothing if the result would leave the repository.
std::optional<std::string> ResolvePath(std::string_view folder, std::string_view relative);

// Whether one of the folders above `path` has exactly this name.
bool IsInFolderNamed(std::string_view path, std::string_view name);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_PATHS_H_
