// Code that would take quadratic time without its limit.
#include "gtest/gtest.h"
#include "services/ingest/extract/extract.h"
#include "services/ingest/fixtures/linked_files.h"
#include "services/ingest/languages/registry.h"

namespace codelore::ingest {
namespace {

absl::Status ExtractRepeated(std::string_view language, std::string_view piece, int times) {
  std::string text;
  while (times-- > 0) text += piece;
  return Extract(*LanguageNamed(language), text).status();
}

TEST(Recovery, GivesUpOnAnErrorThatKeepsGrowing) {
  EXPECT_EQ(ExtractRepeated("typescript", "export const", 12'000).message(), "too hard to parse");
}

TEST(Recovery, ReadsAShortOneAndManySeparateOnes) {
  EXPECT_TRUE(ExtractRepeated("typescript", "export const", 1000).ok());
  EXPECT_TRUE(ExtractRepeated("typescript", "function f() { let = ; }\n", 5000).ok());
}

TEST(LookingAhead, EndsWhenEachTokenReadsTheRestOfTheFile) {
  // At each of these, Kotlin's scanner reads on to the end of them all.
  const auto divided = [](int count) {
    std::string text = "fun f() {\n  g() ";
    while (count-- > 0) text += "/ @a(b)\n";
    return Extract(*LanguageNamed("kotlin"), text + "  close()\n}\n").status();
  };
  EXPECT_TRUE(divided(100).ok());
  EXPECT_EQ(divided(10'000).message(), "too hard to parse");
}

TEST(Recovery, ReadsWideCharactersWhereverThePiecesOfTheTextEnd) {
  std::string text = "def broken(:\n  pass\n";
  for (int i = 0; i < 500; ++i) text += "def 日本語" + std::to_string(i) + "(): pass\n";
  LinkedFiles linked;
  ASSERT_TRUE(linked.Set({{"a.py", text}}).ok());
  const auto is_whole = [](const v1::Symbol& symbol) {
    return symbol.name().starts_with("日本語");
  };
  EXPECT_EQ(std::ranges::count_if(linked.graphs().at("a.py").symbols(), is_whole), 500);
}

TEST(Declarations, OfThousandsOnlyTheirOwnCallsAreUnresolved) {
  for (const int count : {50, 5000}) {
    std::string text;
    for (int i = 1; i < count; ++i) text += "void f();\n";
    text += "void f() {}\nvoid g() {}\nvoid use() { f(); g(); }\n";
    LinkedFiles linked;
    ASSERT_TRUE(linked.Set({{"a.cc", text}}).ok());
    EXPECT_EQ(std::ranges::count(linked.graphs().at("a.cc").links(), v1::EDGE_KIND_CALLS,
                                 &v1::Link::kind),
              count > 1000 ? 1 : 2);
  }
}

}  // namespace
}  // namespace codelore::ingest
