// Encodings, file names, secrets, token counts and settings.
#include "lib/encoding/decode.h"
#include "lib/encoding/file_name.h"
#include "lib/encoding/utf8.h"
#include "lib/fuzzing/target.h"
#include "lib/secrets/secrets.h"
#include "lib/settings/config_file.h"
#include "lib/settings/settings.h"
#include "lib/text/lines.h"
#include "lib/text/tokens.h"
#include "lib/text/words.h"

namespace codelore::fuzzing {
namespace {

void ReadText(std::string_view bytes) {
  const std::string name = EscapeFileName(bytes);
  CheckText(name);
  CHECK(UnescapeFileName(name) == bytes);
  CheckText(ToValidUtf8(bytes));

  std::optional<std::string> text = DecodeText(std::string(bytes));
  if (!text) return;
  CheckText(*text);
  CHECK(text->find_first_of(std::string_view("\0\r", 2)) == std::string::npos);
  CHECK_LE(EstimateTokens(*text), text->size());
  const std::string_view prefix = PrefixWithinTokens(*text, 20);
  CheckText(prefix);
  CHECK_LE(EstimateTokens(prefix), 20U);
  CheckText(Excerpt(*text, 40, text->size() / 2));
  for (const std::string& word : SplitWords(*text)) CHECK(word.starts_with(Stem(word)));

  const size_t size = text->size();
  RedactPrivateKeys(*text);
  CheckText(*text);
  CHECK_EQ(text->size(), size);
}

// The first line is a setting as a flag gives it, NAME=VALUE, and the rest a config file.
void MergeSettings(std::string_view input) {
  const std::pair<std::string, std::string> flag =
      absl::StrSplit(TakeLine(input), absl::MaxSplits('=', 1));
  v1::Settings flags;
  if (!Accepted(SetSetting(flag.first, flag.second, flags))) CHECK_EQ(flags.ByteSizeLong(), 0U);

  const ParsedConfig config = ParseConfig(std::string(input), kRepositoryConfigName);
  for (const std::string& problem : config.problems) CheckText(problem);
  const v1::Settings merged =
      OverlaySettings(flags, OverlaySettings(config.settings, DefaultSettings()));
  CHECK(v1::Settings().ParseFromString(merged.SerializeAsString()));
  CHECK_LE(merged.max_file_size(), uint64_t{kLargestFileSize});
  if (flags.has_max_tokens()) CHECK_EQ(merged.max_tokens(), flags.max_tokens());
  for (const auto& [ending, language] : config.settings.extensions()) {
    CHECK(merged.extensions().contains(ending));
  }
  CHECK_GE(merged.excludes().values_size(), config.settings.excludes().values_size());
}

const Registration kText({.name = "text", .run = ReadText});
const Registration kSettings({.name = "settings", .run = MergeSettings});

}  // namespace
}  // namespace codelore::fuzzing
