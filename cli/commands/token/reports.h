// What `codelore token` prints for people.
#ifndef CODELORE_CLI_COMMANDS_TOKEN_REPORTS_H_
#define CODELORE_CLI_COMMANDS_TOKEN_REPORTS_H_

#include <string>

#include "absl/time/time.h"
#include "proto/v1/access.pb.h"

namespace codelore::cli {

// Such as "expires 2026-06-01T12:00:00Z".
std::string StateOf(const v1::Token& token, absl::Time now);

std::string Report(const v1::ListTokensResponse& tokens, absl::Time now);
std::string Report(const v1::WhoAmIResponse& caller);
std::string Report(const v1::ListAuditEntriesResponse& log);

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_TOKEN_REPORTS_H_
