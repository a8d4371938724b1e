// GoogleTest assertions on absl::Status and absl::StatusOr.
#ifndef CODELORE_LIB_STATUS_TESTING_H_
#define CODELORE_LIB_STATUS_TESTING_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gtest/gtest.h"
#include "lib/status/macros.h"

namespace codelore {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

}  // namespace codelore

#define EXPECT_OK(expression) EXPECT_EQ(::codelore::StatusOf(expression), absl::OkStatus())
#define ASSERT_OK(expression) ASSERT_EQ(::codelore::StatusOf(expression), absl::OkStatus())

// ASSERT_OK_AND_ASSIGN(auto value, MakeValue());
#define ASSERT_OK_AND_ASSIGN(target, ...) \
  CODELORE_ASSERT_OK_AND_ASSIGN(CODELORE_JOIN(result_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are declarations.
#define CODELORE_ASSERT_OK_AND_ASSIGN(result, target, ...) \
  auto result = (__VA_ARGS__);                             \
  ASSERT_OK(result);                                       \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#endif  // CODELORE_LIB_STATUS_TESTING_H_
