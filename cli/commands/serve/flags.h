// Reads a server's flags, each of which has a variable: --tls-cert has CODELORE_TLS_CERT.
#ifndef CODELORE_CLI_COMMANDS_SERVE_FLAGS_H_
#define CODELORE_CLI_COMMANDS_SERVE_FLAGS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "cli/command.h"

namespace codelore::cli {

// An empty value counts as none. A wrong one gives the fallback, and is kept in status().
class Flags {
 public:
  explicit Flags(const Invocation& invocation) : invocation_(invocation) {}

  std::string Text(std::string_view name, std::string_view fallback = "") const;
  // Split at commas.
  std::vector<std::string> List(std::string_view name) const;
  // The first choice is the fallback.
  std::string Choice(std::string_view name, const std::vector<std::string_view>& choices);
  int64_t Number(std::string_view name, int64_t fallback, int64_t lowest, int64_t highest);
  absl::Duration Time(std::string_view name, absl::Duration fallback);
  // http or https, with no slash at the end.
  std::string Url(std::string_view name);
  // The text of the file that the flag NAME-file names, or else of NAME's variable, without the
  // white space around it. A flag cannot hold it, since other users can see those.
  std::string Secret(std::string_view name);

  // Notes wrong usage: "--NAME (CODELORE_NAME) " and the complaint.
  void Refuse(std::string_view name, std::string_view complaint);
  // The first failure.
  const absl::Status& status() const { return status_; }

 private:
  const Invocation& invocation_;
  absl::Status status_;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_SERVE_FLAGS_H_
