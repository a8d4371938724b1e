// Broken code that tree-sitter would take quadratic time over.
#include "gtest/gtest.h"
#include "services/ingest/extract/extract.h"
#include "services/ingest/languages/registry.h"

namespace codelore::ingest {
namespace {

absl::Status ExtractRepeated(std::string_view language, std::string_view piece, int times) {
  std::string text;
  while (times-- > 0) text += piece;
  return Extract(*LanguageNamed(language), text).status();
}

TEST(Recovery, GivesUpOnAnErrorThatKeepsGrowing) {
  EXPECT_EQ(ExtractRepeated("typescript", "export const", 20'000).message(), "too hard to parse");
}

TEST(Recovery, ReadsAShortOneAndManySeparateOnes) {
  EXPECT_TRUE(ExtractRepeated("typescript", "export const", 1000).ok());
  EXPECT_TRUE(ExtractRepeated("typescript", "function f() { let = ; }\n", 5000).ok());
}

}  // namespace
}  // namespace codelore::ingest
