// The settings: their names, bounds and defaults, and how sources of them combine. No setting names
// a server, a command or a file to read, so an untrusted repository may give any of them.
#ifndef CODELORE_LIB_SETTINGS_SETTINGS_H_
#define CODELORE_LIB_SETTINGS_SETTINGS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "proto/v1/common.pb.h"

namespace codelore {

// The most that max_file_size may be.
inline constexpr int64_t kLargestFileSize = 16'000'000;

// Every number and flag is set.
v1::Settings DefaultSettings();

// What `upper` sets wins. Extensions merge, and the excludes of `upper` follow those of `lower`, so
// that "!pattern" can take one back.
v1::Settings OverlaySettings(const v1::Settings& upper, v1::Settings lower);

using SettingList = std::vector<std::string>;
using SettingTable = std::vector<std::pair<std::string, std::string>>;
// A string is read as in a flag or variable: "2000", "off", "go,python",
// ".pyw=python,.es=javascript". The monostate is a value of a kind that no setting takes.
using SettingValue =
    std::variant<std::monostate, std::string, int64_t, bool, SettingList, SettingTable>;

// Sets one setting by its name, such as "max_file_size". On failure it changes nothing, and says
// what the setting takes.
absl::Status SetSetting(std::string_view name, const SettingValue& value, v1::Settings& settings);

// Reads CODELORE_MAX_FILE_SIZE and its like. An empty variable counts as unset.
absl::StatusOr<v1::Settings> SettingsFromEnvironment();

}  // namespace codelore

#endif  // CODELORE_LIB_SETTINGS_SETTINGS_H_
