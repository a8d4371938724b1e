// The options that every command takes, and what they come to.
#ifndef CODELORE_CLI_COMMON_OPTIONS_H_
#define CODELORE_CLI_COMMON_OPTIONS_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "proto/v1/common.pb.h"
#include "services/mcp/json/json.h"

namespace codelore::cli {

std::vector<Option> CommonOptions();

// The real path of -C, or else of the current folder.
absl::StatusOr<std::filesystem::path> WorkingFolder(const Invocation& invocation);

absl::StatusOr<std::filesystem::path> DataFolder(const Invocation& invocation);

// Flags over CODELORE_* over the user's config. They go with each request, since the background
// process serves callers with different ones.
absl::StatusOr<v1::Settings> CallerSettings(const Invocation& invocation);

// An object with the tool arguments that --repo, --rev, --at and --known-at stand for.
mcp::Json SnapshotArguments(const Invocation& invocation);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMON_OPTIONS_H_
