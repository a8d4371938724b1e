// Finds programs as a shell would.
#ifndef CODELORE_CLI_SEARCH_PATH_H_
#define CODELORE_CLI_SEARCH_PATH_H_

#include <filesystem>
#include <optional>
#include <string_view>

namespace codelore::cli {

bool IsProgram(const std::filesystem::path& file);

// The first program of that name in the absolute folders of $PATH.
std::optional<std::filesystem::path> FindOnPath(std::string_view name);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SEARCH_PATH_H_
