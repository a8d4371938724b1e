#include "services/ingest/sources/source_text.h"

#include "gtest/gtest.h"
#include "services/ingest/languages/registry.h"

namespace codelore::ingest {
namespace {

std::string Repeat(std::string_view text, int times) {
  std::string repeated;
  while (times-- > 0) repeated += text;
  return repeated;
}

// The text, or else the reason to skip it.
std::string Read(std::string_view path, const std::string& bytes) {
  const auto text = SourceText(bytes, path, LanguageOfPath(path));
  return text.ok() ? *text : std::string(text.status().message());
}

TEST(SourceText, SkipsMinifiedCodeButNotLongLinesOfData) {
  EXPECT_EQ(Read("a.js", "/* licence */\n" + Repeat("var a=b(c);", 900)), "minified");
  EXPECT_EQ(Read("a.js", Repeat("function a(){return 1}", 900)), "minified");
  EXPECT_EQ(Read("a.min.js", "a()"), "minified");
  for (const std::string& text :
       {"LOGO = '" + Repeat("iVBORw0K", 5000) + "'\n", "TABLE = [" + Repeat("1, ", 5000) + "]\n",
        Repeat(Repeat("Some words, ", 90) + "\n", 20)}) {
    EXPECT_EQ(Read("a.py", text), text);
  }
}

TEST(SourceText, KeepsPrivateKeysOut) {
  const auto key = [](const std::string& line) {
    return "-----BEGIN RSA PRIVATE KEY-----\n" + line + "\n" + line +
           "\n-----END RSA PRIVATE KEY-----";
  };
  const std::string secret = key(Repeat("Ab3/", 16));
  EXPECT_EQ(Read("deploy.txt", "key: " + secret), "holds a private key");
  EXPECT_EQ(Read("server.pem", key("short")), "holds a private key");
  EXPECT_EQ(Read("a.py", "K = '''" + secret + "'''"), "K = '''" + key(Repeat("*", 64)) + "'''");
  const std::string mention =
      "if '-----BEGIN PRIVATE KEY-----' in text:\n  loadPrivateKeyFromDisk()\n";
  EXPECT_EQ(Read("a.py", mention), mention);
}

}  // namespace
}  // namespace codelore::ingest
