#include "lib/settings/config_file.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/encoding/decode.h"
#include "lib/encoding/utf8.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include "toml++/toml.h"

namespace codelore {
namespace {

// The parser bounds nested values but not dotted keys, whose tables it frees by recursion.
constexpr int kMostDots = 4000;
constexpr size_t kMostProblems = 10;
// Read and checked by the features that they configure.
constexpr std::string_view kTablesOfOthers[] = {"affected", "knowledge", "memory", "models",
                                                "server"};

SettingValue ValueOf(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return number->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* array = node.as_array()) {
    SettingList list;
    for (const toml::node& item : *array) {
      if (!item.is_string()) return std::monostate();
      list.push_back(item.as_string()->get());
    }
    return list;
  }
  if (const auto* entries = node.as_table()) {
    SettingTable table;
    for (const auto& [key, item] : *entries) {
      if (!item.is_string()) return std::monostate();
      table.emplace_back(key.str(), item.as_string()->get());
    }
    return table;
  }
  return std::monostate();
}

absl::StatusOr<ParsedConfig> LoadUserConfig() {
  const std::string path = UserConfigPath();
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    if (errno == ENOENT || errno == ENOTDIR) return ParsedConfig();
    return absl::ErrnoToStatus(errno, absl::StrCat("cannot read ", ToValidUtf8(path)));
  }
  std::string bytes(kLargestConfigSize + 1, '\0');
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  ParsedConfig config = ParseConfig(std::move(bytes), path);
  if (config.problems.empty()) return config;
  return absl::InvalidArgumentError(absl::StrJoin(config.problems, "\n"));
}

}  // namespace

ParsedConfig ParseConfig(std::string bytes, std::string_view file_name) {
  ParsedConfig config;
  const auto report = [&](size_t line, std::string_view problem) {
    if (config.problems.size() == kMostProblems) return;
    config.problems.push_back(ToValidUtf8(absl::StrCat(file_name, ":", line, ": ", problem)));
  };
  if (bytes.size() > kLargestConfigSize || std::ranges::count(bytes, '.') > kMostDots) {
    report(1, absl::StrCat("the file has over ", kLargestConfigSize, " bytes or over ", kMostDots,
                           " dots"));
    return config;
  }
  const std::optional<std::string> text = DecodeText(std::move(bytes));
  if (!text) {
    report(1, "the file is not text");
    return config;
  }
  const toml::parse_result parsed = toml::parse(*text);
  if (!parsed) {
    report(parsed.error().source().begin.line, parsed.error().description());
    return config;
  }
  for (const auto& [key, node] : parsed.table()) {
    if (node.is_table() && std::ranges::count(kTablesOfOthers, key.str()) > 0) {
      std::vector<ConfigEntry>& entries = config.tables[std::string(key.str())];
      for (const auto& [name, value] : *node.as_table()) {
        entries.push_back({std::string(name.str()), ValueOf(value),
                           ToValidUtf8(absl::StrCat(file_name, ":", name.source().begin.line))});
      }
      continue;
    }
    const absl::Status status = SetSetting(key.str(), ValueOf(node), config.settings);
    if (!status.ok()) report(key.source().begin.line, status.message());
  }
  return config;
}

std::string UserConfigPath() {
  const char* folder = std::getenv("XDG_CONFIG_HOME");
  if (folder != nullptr && *folder == '/') return absl::StrCat(folder, "/codelore/config.toml");
  const char* home = std::getenv("HOME");
  return home == nullptr ? "" : absl::StrCat(home, "/.config/codelore/config.toml");
}

absl::StatusOr<std::vector<ConfigEntry>> LoadUserTable(const std::string& name) {
  ASSIGN_OR_RETURN(ParsedConfig config, LoadUserConfig());
  return std::move(config.tables[name]);
}

absl::StatusOr<v1::Settings> LoadUserSettings() {
  ASSIGN_OR_RETURN(ParsedConfig config, LoadUserConfig());
  ASSIGN_OR_RETURN(const v1::Settings variables, SettingsFromEnvironment());
  return OverlaySettings(variables, std::move(config.settings));
}

}  // namespace codelore
