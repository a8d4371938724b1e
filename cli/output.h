// Results go to stdout, and everything else to stderr.
#ifndef CODELORE_CLI_OUTPUT_H_
#define CODELORE_CLI_OUTPUT_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "services/mcp/json/json.h"

namespace codelore::cli {

// DATA_LOSS if the output cannot be written, as on a full disk.
absl::Status Print(std::string_view bytes);
absl::Status PrintLine(std::string_view line);
absl::Status PrintJson(const mcp::Json& value);

// A line "codelore: MESSAGE" on stderr.
void Complain(std::string message);

bool CanShowProgress();

// Replaces the last line of a terminal's stderr; "" clears it. Does nothing off a terminal.
void ShowProgress(std::string_view line);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_OUTPUT_H_
