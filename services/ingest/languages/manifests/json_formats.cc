// Manifests and lock files in JSON.
#include <algorithm>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "nlohmann/json.hpp"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/manifests/packages.h"

namespace codelore::ingest::manifests {
namespace {

using Json = nlohmann::json;

template <void (*read)(FactsBuilder&, const Json&)>
absl::Status ReadJson(FactsBuilder& builder) {
  const Json file =
      Json::parse(builder.text(), nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  if (file.is_object()) {
    read(builder, file);
  } else {
    builder.Warn("not a valid JSON object");
  }
  return absl::OkStatus();
}

// Null if `object` is none, or has no such member.
const Json& At(const Json& object, const char* key) {
  static const Json& none = *new Json;
  const auto found = object.find(key);
  return found != object.end() ? *found : none;
}

std::string_view Text(const Json& value) {
  return value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : "";
}

// Lock file version 1 has "dependencies" by name; later ones have "packages" by folder.
void ReadNpmLock(FactsBuilder& builder, const Json& file) {
  const bool has_folders = file.contains("packages");
  for (const auto& [key, package] : At(file, has_folders ? "packages" : "dependencies").items()) {
    std::string_view name = key;
    if (has_folders && !absl::ConsumePrefix(&name, "node_modules/")) continue;
    if (!absl::StrContains(name, "node_modules/"))
      Lock(builder, "npm", name, Text(At(package, "version")));
  }
}

void ReadComposer(FactsBuilder& builder, const Json& file) {
  for (const char* section : {"require", "require-dev"}) {
    const std::string_view before =
        builder.text().substr(0, builder.text().find(absl::StrCat("\"", section, "\"")));
    const uint32_t line = 1 + std::ranges::count(before, '\n');
    for (const auto& [name, version] : At(file, section).items()) {
      // Without a vendor it is PHP itself, or one of its extensions.
      if (absl::StrContains(name, '/')) Declare(builder, "composer", name, Text(version), line);
    }
  }
}

void ReadComposerLock(FactsBuilder& builder, const Json& file) {
  for (const char* section : {"packages", "packages-dev"}) {
    for (const Json& package : At(file, section)) {
      Lock(builder, "composer", Text(At(package, "name")), Text(At(package, "version")));
    }
  }
}

const LanguageRegistration kLanguages[] = {
    LanguageRegistration({.name = "npm-lock",
                          .file_names = {"package-lock.json", "npm-shrinkwrap.json"},
                          .extract = ReadJson<ReadNpmLock>}),
    LanguageRegistration(
        {.name = "composer", .file_names = {"composer.json"}, .extract = ReadJson<ReadComposer>}),
    LanguageRegistration({.name = "composer-lock",
                          .file_names = {"composer.lock"},
                          .extract = ReadJson<ReadComposerLock>}),
};

}  // namespace
}  // namespace codelore::ingest::manifests
