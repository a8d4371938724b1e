#include "lib/embedding/model_settings.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/settings/config_file.h"
#include "lib/status/macros.h"

namespace codelore::embedding {
namespace {

namespace fs = std::filesystem;

enum class Kind { kText, kModel, kFolder };

struct Field {
  std::string_view name;
  std::string ModelSettings::* value;
  Kind kind = Kind::kText;
};

constexpr Field kFields[] = {{"embedder", &ModelSettings::embedder, Kind::kModel},
                             {"prose_embedder", &ModelSettings::prose_embedder, Kind::kModel},
                             {"reranker", &ModelSettings::reranker, Kind::kModel},
                             {"embedder_url", &ModelSettings::embedder_url},
                             {"embedder_key", &ModelSettings::embedder_key},
                             {"reranker_url", &ModelSettings::reranker_url},
                             {"reranker_key", &ModelSettings::reranker_key},
                             {"models_dir", &ModelSettings::models_dir, Kind::kFolder}};

void Set(const Field& field, std::string_view text, const fs::path& base, ModelSettings& settings) {
  const std::string_view value = absl::StripAsciiWhitespace(text);
  if (value.empty()) return;
  const bool is_path =
      field.kind == Kind::kFolder ||
      (field.kind == Kind::kModel && (value.starts_with('.') || value.starts_with("~/")));
  if (!is_path) {
    settings.*field.value = value;
  } else if (value.starts_with("~/")) {
    settings.*field.value = absl::StrCat(Variable("HOME"), value.substr(1));
  } else {
    settings.*field.value = (base / value).lexically_normal();
  }
}

absl::Status ReadConfig(ModelSettings& settings) {
  const absl::StatusOr<std::vector<ConfigEntry>> entries = LoadUserTable("models");
  if (!entries.ok()) return absl::FailedPreconditionError(entries.status().message());
  for (const auto& [name, value, place] : *entries) {
    const Field* field = std::ranges::find(kFields, name, &Field::name);
    if (field == std::end(kFields)) {
      const auto name_of = [](std::string* out, const Field& known) { *out += known.name; };
      return absl::FailedPreconditionError(absl::StrCat(place, ": \"", name,
                                                        "\" is no setting of [models]; those are ",
                                                        absl::StrJoin(kFields, ", ", name_of)));
    }
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr) {
      return absl::FailedPreconditionError(
          absl::StrCat(place, ": ", name, R"( must be a string, such as "off")"));
    }
    Set(*field, *text, fs::path(UserConfigPath()).parent_path(), settings);
  }
  return absl::OkStatus();
}

// Never a project's own .codelore, which a repository may have brought along.
fs::path UsualModelsFolder(const fs::path& working_folder) {
  if (const std::string data = Variable("CODELORE_DATA_DIR"); !data.empty()) {
    return working_folder / data / "models";
  }
  const fs::path shared = Variable("XDG_DATA_HOME");
  return (shared.is_absolute() ? shared : "/" / fs::path(Variable("HOME")) / ".local/share") /
         "codelore/models";
}

}  // namespace

absl::StatusOr<ModelSettings> LoadModelSettings(const fs::path& working_folder) {
  ModelSettings settings = {.models_dir = UsualModelsFolder(working_folder)};
  RETURN_IF_ERROR(ReadConfig(settings));
  for (const Field& field : kFields) {
    const std::string variable = "CODELORE_" + absl::AsciiStrToUpper(field.name);
    Set(field, Variable(variable.c_str()), working_folder, settings);
  }
  return settings;
}

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace codelore::embedding
