#include "lib/settings/settings.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "lib/encoding/utf8.h"
#include "lib/status/macros.h"

namespace codelore {
namespace {

constexpr std::string_view kNames[] = {
    "languages", "extensions", "excludes",   "max_file_size",
    "watch",     "max_depth",  "max_tokens", "index_dependency_symbols"};

absl::StatusOr<int64_t> AsNumber(const SettingValue& value, int64_t least, int64_t most) {
  int64_t number = least - 1;
  if (const auto* given = std::get_if<int64_t>(&value)) number = *given;
  const auto* text = std::get_if<std::string>(&value);
  const bool parsed = !text || absl::SimpleAtoi(absl::StrReplaceAll(*text, {{"_", ""}}), &number);
  if (parsed && number >= least && number <= most) return number;
  return absl::InvalidArgumentError(
      absl::StrCat("must be a whole number from ", least, " to ", most));
}

absl::StatusOr<bool> AsFlag(const SettingValue& value) {
  if (const auto* given = std::get_if<bool>(&value)) return *given;
  if (const auto* text = std::get_if<std::string>(&value)) {
    const std::string word = absl::AsciiStrToLower(absl::StripAsciiWhitespace(*text));
    if (word == "on" || word == "off") return word == "on";
    if (bool flag = false; absl::SimpleAtob(word, &flag)) return flag;
  }
  return absl::InvalidArgumentError("must be true or false");
}

absl::StatusOr<SettingList> AsList(const SettingValue& value) {
  if (const auto* given = std::get_if<SettingList>(&value)) return *given;
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return absl::InvalidArgumentError("must be a list of strings");
  SettingList list;
  for (const std::string_view item : absl::StrSplit(*text, ',', absl::SkipWhitespace())) {
    list.push_back(ToValidUtf8(absl::StripAsciiWhitespace(item)));
  }
  return list;
}

absl::Status SetExtensions(const SettingValue& value, v1::Settings& settings) {
  SettingTable table;
  if (const auto* given = std::get_if<SettingTable>(&value)) {
    table = *given;
  } else {
    for (const std::string& item : AsList(value).value_or(SettingList{""})) {
      table.push_back(absl::StrSplit(item, absl::MaxSplits('=', 1)));
    }
  }
  for (auto& [ending, language] : table) {
    absl::StripAsciiWhitespace(&ending);
    absl::StripAsciiWhitespace(&language);
    if (ending.starts_with('*')) ending.erase(0, 1);
    if (!ending.starts_with('.')) ending.insert(0, ".");
    if (ending.size() < 2 || ending.find('/') != std::string::npos || language.empty()) {
      return absl::InvalidArgumentError(
          R"(must map file endings to languages, such as ".pyw" = "python")");
    }
  }
  for (const auto& [ending, language] : table) {
    (*settings.mutable_extensions())[ending] = absl::AsciiStrToLower(language);
  }
  return absl::OkStatus();
}

absl::Status SetKnown(std::string_view name, const SettingValue& value, v1::Settings& settings) {
  if (name == "extensions") return SetExtensions(value, settings);
  if (name == "languages") {
    ASSIGN_OR_RETURN(SettingList list, AsList(value));
    for (std::string& language : list) absl::AsciiStrToLower(&language);
    settings.mutable_languages()->mutable_values()->Assign(list.begin(), list.end());
  } else if (name == "excludes") {
    ASSIGN_OR_RETURN(const SettingList list, AsList(value));
    settings.mutable_excludes()->mutable_values()->Assign(list.begin(), list.end());
  } else if (name == "max_file_size") {
    ASSIGN_OR_RETURN(const int64_t bytes, AsNumber(value, 1, kLargestFileSize));
    settings.set_max_file_size(bytes);
  } else if (name == "max_depth") {
    ASSIGN_OR_RETURN(const int64_t depth, AsNumber(value, 1, 10));
    settings.set_max_depth(depth);
  } else if (name == "max_tokens") {
    ASSIGN_OR_RETURN(const int64_t tokens, AsNumber(value, 50, 1'000'000));
    settings.set_max_tokens(tokens);
  } else {
    ASSIGN_OR_RETURN(const bool flag, AsFlag(value));
    name == "watch" ? settings.set_watch(flag) : settings.set_index_dependency_symbols(flag);
  }
  return absl::OkStatus();
}

}  // namespace

v1::Settings DefaultSettings() {
  v1::Settings settings;
  settings.set_max_file_size(1'000'000);
  settings.set_watch(true);
  settings.set_max_depth(2);
  settings.set_max_tokens(2000);
  settings.set_index_dependency_symbols(false);
  return settings;
}

v1::Settings OverlaySettings(const v1::Settings& upper, v1::Settings lower) {
  if (upper.has_languages()) lower.clear_languages();
  lower.MergeFrom(upper);
  return lower;
}

absl::Status SetSetting(std::string_view name, const SettingValue& value, v1::Settings& settings) {
  if (std::ranges::find(kNames, name) == std::end(kNames)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "\"", name, "\" is no setting; the settings are ", absl::StrJoin(kNames, ", ")));
  }
  const absl::Status status = SetKnown(name, value, settings);
  return status.ok() ? status
                     : absl::InvalidArgumentError(absl::StrCat(name, " ", status.message()));
}

absl::StatusOr<v1::Settings> SettingsFromEnvironment() {
  v1::Settings settings;
  for (const std::string_view name : kNames) {
    const std::string variable = absl::StrCat("CODELORE_", absl::AsciiStrToUpper(name));
    const char* text = std::getenv(variable.c_str());
    if (text == nullptr || *text == '\0') continue;
    if (const absl::Status status = SetSetting(name, std::string(text), settings); !status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(variable, "=", ToValidUtf8(text), ": ", status.message()));
    }
  }
  return settings;
}

}  // namespace codelore
