#include "cli/commands/serve/flags.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "lib/encoding/decode.h"

namespace codelore::cli {
namespace {

constexpr size_t kMaxFileBytes = 1 << 20;
constexpr absl::Duration kLongestTime = absl::Hours(24 * 366);

std::string VariableOf(std::string_view name) {
  return "CODELORE_" + absl::AsciiStrToUpper(absl::StrReplaceAll(name, {{"-", "_"}}));
}

}  // namespace

std::string Flags::Text(std::string_view name, std::string_view fallback) const {
  const char* variable = std::getenv(VariableOf(name).c_str());
  const std::string text =
      invocation_.Has(name) ? invocation_.Value(name) : (variable != nullptr ? variable : "");
  return text.empty() ? std::string(fallback) : text;
}

std::vector<std::string> Flags::List(std::string_view name) const {
  const auto given = invocation_.values.find(name);
  const std::string all =
      given != invocation_.values.end() ? absl::StrJoin(given->second, ",") : Text(name);
  std::vector<std::string> items = absl::StrSplit(all, ',', absl::SkipWhitespace());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

std::string Flags::Choice(std::string_view name, const std::vector<std::string_view>& choices) {
  std::string text = Text(name, choices.front());
  if (std::ranges::find(choices, text) != choices.end()) return text;
  Refuse(name, "must be one of " + absl::StrJoin(choices, ", "));
  return std::string(choices.front());
}

int64_t Flags::Number(std::string_view name, int64_t fallback, int64_t lowest, int64_t highest) {
  const std::string text = Text(name);
  if (text.empty()) return fallback;
  if (int64_t number = 0;
      absl::SimpleAtoi(text, &number) && number >= lowest && number <= highest) {
    return number;
  }
  Refuse(name, absl::StrCat("must be a number from ", lowest, " to ", highest));
  return fallback;
}

absl::Duration Flags::Time(std::string_view name, absl::Duration fallback) {
  const std::string text = Text(name);
  if (text.empty()) return fallback;
  if (absl::Duration time;
      absl::ParseDuration(text, &time) && time >= absl::ZeroDuration() && time <= kLongestTime) {
    return time;
  }
  Refuse(name, "must be a time of up to a year with its unit, such as 30s, 5m or 2h");
  return fallback;
}

std::string Flags::Url(std::string_view name) {
  std::string url = Text(name);
  if (url.empty()) return url;
  while (url.ends_with('/')) url.pop_back();
  if ((url.starts_with("http://") || url.starts_with("https://")) &&
      std::ranges::all_of(url, absl::ascii_isgraph) && url.find_first_of("\"\\@?#") == url.npos) {
    return url;
  }
  Refuse(name, "must be a URL such as https://codelore.example.com");
  return "";
}

std::string Flags::Secret(std::string_view name) {
  const std::string flag = absl::StrCat(name, "-file");
  const std::string path = Text(flag);
  if (path.empty()) return std::string(absl::StripAsciiWhitespace(Text(name)));
  std::string bytes(kMaxFileBytes + 1, '\0');
  FILE* file = std::fopen(path.c_str(), "re");
  bytes.resize(file != nullptr ? std::fread(bytes.data(), 1, bytes.size(), file) : 0);
  const int error = file == nullptr || std::ferror(file) != 0 ? errno : 0;
  if (file != nullptr) std::fclose(file);
  const std::optional<std::string> decoded = DecodeText(bytes);
  std::string text(absl::StripAsciiWhitespace(decoded.value_or("")));
  if (error == 0 && !text.empty() && bytes.size() <= kMaxFileBytes) return text;
  const char* cause = !decoded       ? "it is not text"
                      : text.empty() ? "it is empty"
                                     : "it is larger than 1 MiB";
  status_.Update(absl::FailedPreconditionError(absl::StrCat(
      "cannot use --", flag, " ", path, ": ", error != 0 ? std::strerror(error) : cause)));
  return "";
}

void Flags::Refuse(std::string_view name, std::string_view complaint) {
  status_.Update(absl::InvalidArgumentError(
      absl::StrCat("--", name, " (", VariableOf(name), ") ", complaint)));
}

}  // namespace codelore::cli
