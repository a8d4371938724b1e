#include "services/knowledge/settings/knowledge_settings.h"

#include <cstdlib>
#include <optional>
#include <string_view>
#include <variant>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "lib/encoding/utf8.h"
#include "lib/settings/config_file.h"
#include "lib/status/macros.h"
#include "re2/re2.h"
#include "services/knowledge/settings/address_range.h"

namespace codelore::knowledge {
namespace {

constexpr std::string_view kNames[] = {"llm_url",     "llm_model",  "llm_key",
                                       "llm_timeout", "date_order", "allow_private_addresses"};

absl::Status SetAllowed(std::string_view value, std::vector<std::string>& allowed) {
  static constexpr LazyRE2 kHostName = {R"((?:\*\.)?(?:[\w-]+\.)*[a-z][\w-]*)"};
  allowed.clear();
  for (const std::string_view item : absl::StrSplit(value, ',', absl::SkipWhitespace())) {
    allowed.push_back(absl::AsciiStrToLower(absl::StripAsciiWhitespace(item)));
    const std::string& entry = allowed.back();
    if (entry == "true" || entry == "false" ||
        !(AddressRange::Parse(entry) || RE2::FullMatch(entry, *kHostName))) {
      return absl::InvalidArgumentError(absl::StrCat(
          "must list host names, addresses or ranges such as 10.0.0.0/8, without a port, and \"",
          ToValidUtf8(entry), "\" is none"));
    }
  }
  return absl::OkStatus();
}

// Messages leave out the value, which may be a secret.
absl::Status Set(std::string_view name, std::string_view value, KnowledgeSettings& settings) {
  value = absl::StripAsciiWhitespace(value);
  if (name == "llm_url") {
    if (!value.empty() && !value.starts_with("http://") && !value.starts_with("https://")) {
      return absl::InvalidArgumentError("must start with http:// or https://");
    }
    settings.llm.url = value.substr(0, value.find_last_not_of('/') + 1);
  } else if (name == "llm_model") {
    settings.llm.model = value;
  } else if (name == "llm_key") {
    settings.llm.api_key = value;
  } else if (name == "llm_timeout") {
    int seconds = 0;
    if (!absl::SimpleAtoi(value, &seconds) || seconds < 1 || seconds > 600) {
      return absl::InvalidArgumentError("must be a whole number of seconds from 1 to 600");
    }
    settings.llm.timeout = absl::Seconds(seconds);
  } else if (name == "date_order") {
    if (value != "day-first" && value != "month-first") {
      return absl::InvalidArgumentError(R"(must be "day-first" or "month-first")");
    }
    settings.date_order = value == "day-first" ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  } else if (name == "allow_private_addresses") {
    return SetAllowed(value, settings.allowed_private_addresses);
  } else {
    return absl::InvalidArgumentError(
        absl::StrCat("is no setting of [knowledge], which has ", absl::StrJoin(kNames, ", ")));
  }
  return absl::OkStatus();
}

// As a variable would give it.
std::optional<std::string> TextOf(const SettingValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* number = std::get_if<int64_t>(&value)) return absl::StrCat(*number);
  if (const auto* list = std::get_if<SettingList>(&value)) return absl::StrJoin(*list, ",");
  return std::nullopt;
}

absl::Status Set(const ConfigEntry& entry, KnowledgeSettings& settings) {
  const std::optional<std::string> value = TextOf(entry.value);
  const absl::Status status =
      value ? Set(entry.name, *value, settings)
            : absl::InvalidArgumentError("must be a string, a number or a list of strings");
  if (status.ok()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(entry.place, ": ", entry.name, " ", status.message()));
}

}  // namespace

absl::StatusOr<KnowledgeSettings> LoadKnowledgeSettings() {
  KnowledgeSettings settings;
  ASSIGN_OR_RETURN(const std::vector<ConfigEntry> entries, LoadUserTable("knowledge"));
  for (const ConfigEntry& entry : entries) RETURN_IF_ERROR(Set(entry, settings));
  for (const std::string_view name : kNames) {
    const std::string variable = absl::StrCat("CODELORE_", absl::AsciiStrToUpper(name));
    const char* value = std::getenv(variable.c_str());
    if (value == nullptr || *value == '\0') continue;
    if (const absl::Status status = Set(name, value, settings); !status.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(variable, " ", status.message()));
    }
  }
  if (!settings.llm.url.empty() && settings.llm.model.empty()) {
    return absl::InvalidArgumentError("llm_url is set, so llm_model must name a model");
  }
  return settings;
}

}  // namespace codelore::knowledge
