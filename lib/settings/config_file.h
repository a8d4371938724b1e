// Settings in TOML: the user's config.toml and a repository's .codelore.toml.
#ifndef CODELORE_LIB_SETTINGS_CONFIG_FILE_H_
#define CODELORE_LIB_SETTINGS_CONFIG_FILE_H_

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/settings/settings.h"
#include "proto/v1/common.pb.h"

namespace codelore {

inline constexpr std::string_view kRepositoryConfigName = ".codelore.toml";
inline constexpr size_t kLargestConfigSize = 256'000;

// A key of a table such as [models], which the feature that it configures checks itself.
struct ConfigEntry {
  std::string name;
  SettingValue value;
  // "FILE:LINE", for messages.
  std::string place;
};

struct ParsedConfig {
  // The keys that are sound. None after a syntax error.
  v1::Settings settings;
  std::map<std::string, std::vector<ConfigEntry>> tables;
  // Each as "FILE:LINE: what is wrong".
  std::vector<std::string> problems;
};

// `bytes` may be in any encoding that DecodeText reads. `file_name` is only for messages.
ParsedConfig ParseConfig(std::string bytes, std::string_view file_name);

// $XDG_CONFIG_HOME/codelore/config.toml, by default under ~/.config. Empty if there is no home.
std::string UserConfigPath();

// One table of the user's config. Either may be missing; any problem in the config's syntax or
// settings is an INVALID_ARGUMENT.
absl::StatusOr<std::vector<ConfigEntry>> LoadUserTable(const std::string& name);

// The CODELORE_* variables over the user's config, without defaults. The config may be missing;
// any problem in it is an INVALID_ARGUMENT.
absl::StatusOr<v1::Settings> LoadUserSettings();

}  // namespace codelore

#endif  // CODELORE_LIB_SETTINGS_CONFIG_FILE_H_
