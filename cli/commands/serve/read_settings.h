// What the flags and variables of `codelore serve` come to.
#ifndef CODELORE_CLI_COMMANDS_SERVE_READ_SETTINGS_H_
#define CODELORE_CLI_COMMANDS_SERVE_READ_SETTINGS_H_

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "cli/server/settings.h"

namespace codelore::cli {

// It reads only what the chosen service needs. INVALID_ARGUMENT for settings that are wrong, or
// would leave a port open to strangers.
absl::StatusOr<ServerSettings> ReadServerSettings(const Invocation& invocation);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_SERVE_READ_SETTINGS_H_
