// Runs a program that is given untrusted input, within limits.
#ifndef CODELORE_LIB_PROCESS_CHILD_PROCESS_H_
#define CODELORE_LIB_PROCESS_CHILD_PROCESS_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace codelore {

struct ChildOptions {
  absl::Time deadline;
  // With this limit it also has no right to write to files. Both hold before it gets any input.
  std::optional<size_t> memory_bytes;
  // Each NAME=VALUE, or a NAME that it inherits, as it always does PATH and LD_LIBRARY_PATH.
  std::vector<std::string> environment;
  // Asked about ten times a second. An error ends the program.
  std::function<absl::Status()> check_alive = absl::OkStatus;
};

struct ChildOutcome {
  int exit_code;       // Negative if a signal ended it.
  std::string errors;  // The start of its standard error.
};

// Finds `arguments[0]` on PATH and runs it with no shell, no terminal, and none of this process's
// secrets or open files. An error from `take_output` ends it, with all that it has started.
// NOT_FOUND if there is no such program, and DEADLINE_EXCEEDED.
absl::StatusOr<ChildOutcome> RunChild(
    std::vector<std::string> arguments, std::string_view input, const ChildOptions& options,
    absl::FunctionRef<absl::Status(std::string_view)> take_output);

}  // namespace codelore

#endif  // CODELORE_LIB_PROCESS_CHILD_PROCESS_H_
