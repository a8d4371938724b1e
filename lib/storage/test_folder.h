// Gives each test a folder of its own.
#ifndef CODELORE_LIB_STORAGE_TEST_FOLDER_H_
#define CODELORE_LIB_STORAGE_TEST_FOLDER_H_

#include <filesystem>

#include "gtest/gtest.h"

namespace codelore::storage {

// A path that is named after the running test, and at which nothing exists.
inline std::filesystem::path NewTestFolder() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  auto folder = std::filesystem::path(testing::TempDir()) / test.test_suite_name() / test.name();
  std::filesystem::remove_all(folder);
  return folder;
}

}  // namespace codelore::storage

#endif  // CODELORE_LIB_STORAGE_TEST_FOLDER_H_
