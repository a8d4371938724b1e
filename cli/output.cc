#include "cli/output.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/mcp/render/printable.h"

namespace codelore::cli {

absl::Status Print(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() &&
      std::fflush(stdout) == 0) {
    return absl::OkStatus();
  }
  if (errno == EPIPE) {  // As after `| head`: end quietly, as other tools do.
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
  }
  return absl::DataLossError(absl::StrCat("cannot write the output: ", std::strerror(errno)));
}

absl::Status PrintLine(std::string_view line) { return Print(absl::StrCat(line, "\n")); }

absl::Status PrintJson(const mcp::Json& value) {
  return PrintLine(mcp::DumpJson(value, isatty(STDOUT_FILENO) != 0 ? 2 : -1));
}

void Complain(std::string message) {
  std::fprintf(stderr, "codelore: %s\n", mcp::Printable(std::move(message)).c_str());
}

bool CanShowProgress() { return isatty(STDERR_FILENO) != 0; }

void ShowProgress(std::string_view line) {
  if (CanShowProgress()) std::fputs(absl::StrCat("\r\x1b[K", line).c_str(), stderr);
}

}  // namespace codelore::cli
