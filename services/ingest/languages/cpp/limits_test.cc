// Source that is extreme, cut off or made to be slow, which fixtures cannot spell out.
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "lib/status/testing.h"
#include "services/ingest/fixtures/fixture.h"
#include "services/ingest/languages/cpp/preprocess.h"

namespace codelore::ingest::cpp {
namespace {

void ExpectMarksHold(const Files& files) {
  LinkedFiles linked;
  ASSERT_OK(linked.Set(files));
  EXPECT_EQ(FindFaults(files, linked), std::vector<std::string>());
}

TEST(CppLimits, AnyMixOfTokensKeepsItsLengthAndLinks) {
  constexpr std::string_view kPieces[] = {
      "#if 0\n", "#if A\n", "#else\n", "#endif\n", "#define M(", "#include <", "\n",       "\\",
      "API ",    "ASSIGN(", "TEST(",   "class ",   "enum ",      "template ",  "auto ",    "a ",
      "f(",      "(",       ")",       "{",        "}",          "[",          "]",        "<",
      ">",       ",",       ";",       "::",       ":",          "= ",         "* ",       "->",
      "\"",      "R\"",     "/*",      "using ",   "namespace ", "operator",   "typedef ", "~"};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int round = 0; round < 1500; ++round) {
    std::string text;
    for (int i = 0; i < round % 40; ++i) text += kPieces[random() % std::size(kPieces)];
    ASSERT_EQ(Preprocess(text).copy.size(), text.size()) << text;
    LinkedFiles linked;
    ASSERT_OK(linked.Set({{"mix.c", text}, {"mix.cc", text}})) << text;
  }
}

TEST(CppLimits, ADeclarationOfTooManyNamesIsLeftOutWithAWarning) {
  std::string text = "// @warns(more than 500 names)\nint v";
  for (int i = 0; i < 20'000; ++i) absl::StrAppend(&text, ", v", i);
  ExpectMarksHold({{"many.c", text + ";\nint f(void) { return f(); } // @def(f) @calls(f)\n"}});
}

TEST(CppLimits, CirclesOfIncludesTypesAndArrowsEnd) {
  ExpectMarksHold({{"a.h", "#include \"b.h\"\nusing A = B;\nstruct C : D { C operator->(); };\n"},
                   {"b.h",
                    "#include \"a.h\"\nusing B = A;\nstruct D : C {};\nusing namespace A;\n"
                    "void f(A a, C c) { a.g(); c->g(); f(a, c); } // @def(f) @calls(f)\n"}});
}

TEST(CppLimits, WindowsLineEndingsAndAByteOrderMarkChangeNothing) {
  ExpectMarksHold({{"f.h", "int f() { return 1; } // @def(f)\r\n"},
                   {"g.cc",
                    "\xEF\xBB\xBF#include \"f.h\"\r\n#define TWICE(x) \\\r\n  x x\r\n"
                    "int g() { return f(); } // @calls(f)\r\n"}});
}

}  // namespace
}  // namespace codelore::ingest::cpp
