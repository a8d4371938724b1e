#include <random>
#include <string>

#include "gtest/gtest.h"
#include "lib/encoding/decode.h"
#include "lib/encoding/file_name.h"
#include "lib/encoding/utf8.h"

namespace codelore {
namespace {

using std::string_literals::operator""s;

template <typename Unit>
std::string Wide(std::basic_string_view<Unit> text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (size_t i = 0; i < sizeof unit; ++i) {
      bytes.push_back(static_cast<char>(unit >> 8 * (big_endian ? sizeof unit - 1 - i : i)));
    }
  }
  return bytes;
}

TEST(DecodeText, EndsAllLinesAlike) {
  EXPECT_EQ(DecodeText("a\r\nb\rc\n\r\nd\x1A"), "a\nb\nc\n\nd");
  EXPECT_EQ(DecodeText("\uFEFF\uFEFFé\r\n"), "é\n");
  EXPECT_EQ(DecodeText(""), "");
}

TEST(DecodeText, ReadsWideEncodingsWithAndWithoutAMark) {
  for (const bool big_endian : {false, true}) {
    for (const int start : {0, 1}) {
      EXPECT_EQ(DecodeText(Wide<char16_t>(&u"\uFEFF名 = '😀'\r\n"[start], big_endian)),
                "名 = '😀'\n");
      EXPECT_EQ(DecodeText(Wide<char32_t>(&U"\uFEFF名 = '😀'\r\n"[start], big_endian)),
                "名 = '😀'\n");
    }
  }
  EXPECT_EQ(DecodeText("\xFF\xFEx\0\x00\xD8y\0"s), "x\uFFFDy");
}

TEST(DecodeText, FollowsADeclaredEncoding) {
  EXPECT_EQ(DecodeText("# -*- coding: koi8_r -*-\n\xC4\xC1"), "# -*- coding: koi8_r -*-\nда");
  EXPECT_EQ(DecodeText("# coding=shift_jis\n\x95\x5C\\n"), "# coding=shift_jis\n表\\n");
  EXPECT_EQ(DecodeText("<?xml encoding='ISO-8859-2'?>\xB3"), "<?xml encoding='ISO-8859-2'?>ł");
}

TEST(DecodeText, IgnoresADeclarationThatCannotBeTrue) {
  EXPECT_EQ(DecodeText("# coding: cp1251\né"), "# coding: cp1251\né");
  EXPECT_EQ(DecodeText("# coding: utf-16\n\xE9"), "# coding: utf-16\né");
  EXPECT_EQ(DecodeText("# coding: unheard\n\xE9"), "# coding: unheard\né");
}

TEST(DecodeText, FallsBackToWindows1252) {
  EXPECT_EQ(DecodeText("\x93na\xEFve\x94 \x80\x9F and é"), "“naïve” €Ÿ and é");
}

TEST(DecodeText, TellsBinaryFromText) {
  EXPECT_EQ(DecodeText("\x89PNG\r\n\x1A\n\0\0\0\rIHDR"s), std::nullopt);
  EXPECT_EQ(DecodeText(std::string(64, '\0')), std::nullopt);
  EXPECT_EQ(DecodeText("\1\2\3\4\5"), std::nullopt);
  const std::string code(300, 'x');
  EXPECT_EQ(DecodeText(code + '\0'), code + "\uFFFD");
}

TEST(Utf8, ReplacesWhatIsNotValid) {
  EXPECT_EQ(ToValidUtf8("plain ASCII, é\xC3"), "plain ASCII, é\uFFFD");
  EXPECT_FALSE(IsValidUtf8("\xED\xA0\x80"));
  EXPECT_FALSE(IsValidUtf8("\xC0\x80"));
}

TEST(FileName, EscapesOnlyWhatItMust) {
  EXPECT_EQ(EscapeFileName("src/naïve \\file.py"), "src/naïve \\file.py");
  EXPECT_EQ(EscapeFileName("a\nb\xFF\\x41\u0085"), "a\\x0ab\\xff\\x5cx41\\xc2\\x85");
}

TEST(Encoding, AnyBytesGiveValidTextAndReversibleNames) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const std::string alphabet = "\\x5c0a\r\n\0\xC2\x85\xE2\x80\xA8\xFF\xFE\xD8"s;
  for (int round = 0; round < 5000; ++round) {
    std::string bytes(random() % 12, ' ');
    for (char& byte : bytes) byte = alphabet[random() % alphabet.size()];
    EXPECT_TRUE(IsValidUtf8(DecodeText(bytes).value_or("")));
    EXPECT_TRUE(IsValidUtf8(EscapeFileName(bytes)));
    EXPECT_EQ(UnescapeFileName(EscapeFileName(bytes)), bytes);
  }
}

}  // namespace
}  // namespace codelore
