// Manifests and lock files in TOML.
#include <string>

#include "absl/strings/str_cat.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/manifests/packages.h"

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include "toml++/toml.h"

namespace codelore::ingest::manifests {
namespace {

using View = toml::node_view<const toml::node>;

template <void (*read)(FactsBuilder&, const toml::table&)>
absl::Status ReadToml(FactsBuilder& builder) {
  if (const toml::parse_result parsed = toml::parse(builder.text())) {
    read(builder, parsed.table());
  } else {
    builder.Warn(absl::StrCat("not valid TOML at line ", parsed.error().source().begin.line));
  }
  return absl::OkStatus();
}

std::string_view Text(View value) { return value.value_or(std::string_view()); }

template <typename Visit>
void ForEachElement(View array, Visit visit) {
  if (!array.is_array()) return;
  for (const toml::node& element : *array.as_array()) visit(View(element));
}

template <typename Visit>
void ForEachEntry(View table, Visit visit) {
  if (!table.is_table()) return;
  for (const auto& [key, value] : *table.as_table()) visit(key, View(value));
}

void DeclareRequirements(FactsBuilder& builder, View list) {
  ForEachElement(list, [&](View requirement) {
    DeclareRequirement(builder, Text(requirement), requirement.node()->source().begin.line);
  });
}

// Poetry's and Pipenv's form: name = "version", or name = { version = "..." }.
void DeclareTable(FactsBuilder& builder, View table) {
  ForEachEntry(table, [&](const toml::key& name, View value) {
    if (name.str() == "python") return;
    Declare(builder, "pypi", name.str(), Text(value.is_table() ? value["version"] : value),
            name.source().begin.line);
  });
}

void ReadPythonProject(FactsBuilder& builder, const toml::table& file) {
  DeclareRequirements(builder, file["project"]["dependencies"]);
  for (const View groups : {file["project"]["optional-dependencies"], file["dependency-groups"]}) {
    ForEachEntry(groups, [&](const toml::key&, View list) { DeclareRequirements(builder, list); });
  }
  const View poetry = file["tool"]["poetry"];
  for (const View table : {poetry["dependencies"], poetry["dev-dependencies"], file["packages"],
                           file["dev-packages"]}) {
    DeclareTable(builder, table);
  }
  ForEachEntry(poetry["group"],
               [&](const toml::key&, View group) { DeclareTable(builder, group["dependencies"]); });
}

void ReadPythonLock(FactsBuilder& builder, const toml::table& file) {
  ForEachElement(file["package"], [&](View package) {
    const bool is_own = package["source"]["editable"] || package["source"]["virtual"];
    if (!is_own) Lock(builder, "pypi", Text(package["name"]), Text(package["version"]));
  });
}

// A package without a source is one of the workspace's own.
void ReadCargoLock(FactsBuilder& builder, const toml::table& file) {
  ForEachElement(file["package"], [&](View package) {
    if (package["source"]) Lock(builder, "cargo", Text(package["name"]), Text(package["version"]));
  });
}

void ReadVersionCatalog(FactsBuilder& builder, const toml::table& file) {
  ForEachEntry(file["libraries"], [&](const toml::key& alias, View library) {
    std::string name(Text(library.is_table() ? library["module"] : library));
    if (name.empty()) name = absl::StrCat(Text(library["group"]), ":", Text(library["name"]));
    const View reference = library["version"]["ref"];
    std::string version(Text(reference ? file["versions"][Text(reference)] : library["version"]));
    if (const size_t last = name.rfind(':'); last != name.find(':')) {
      version = name.substr(last + 1);
      name.resize(last);
    }
    Declare(builder, "maven", name, version, alias.source().begin.line);
  });
}

const LanguageRegistration kLanguages[] = {
    LanguageRegistration({.name = "pyproject",
                          .file_names = {"pyproject.toml", "Pipfile"},
                          .extract = ReadToml<ReadPythonProject>}),
    LanguageRegistration({.name = "python-lock",
                          .file_names = {"poetry.lock", "uv.lock", "pdm.lock"},
                          .extract = ReadToml<ReadPythonLock>}),
    LanguageRegistration(
        {.name = "cargo-lock", .file_names = {"Cargo.lock"}, .extract = ReadToml<ReadCargoLock>}),
    LanguageRegistration({.name = "gradle-catalog",
                          .file_names = {"*.versions.toml"},
                          .extract = ReadToml<ReadVersionCatalog>}),
};

}  // namespace
}  // namespace codelore::ingest::manifests
