// Early returns for functions that return absl::Status or absl::StatusOr.
#ifndef CODELORE_LIB_STATUS_MACROS_H_
#define CODELORE_LIB_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define RETURN_IF_ERROR(expression)                                         \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// ASSIGN_OR_RETURN(auto value, MakeValue());
#define ASSIGN_OR_RETURN(target, ...) \
  CODELORE_ASSIGN_OR_RETURN(CODELORE_JOIN(result_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are declarations.
#define CODELORE_ASSIGN_OR_RETURN(result, target, ...) \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define CODELORE_JOIN(left, right) CODELORE_JOIN_EXPANDED(left, right)
#define CODELORE_JOIN_EXPANDED(left, right) left##right

#endif  // CODELORE_LIB_STATUS_MACROS_H_
