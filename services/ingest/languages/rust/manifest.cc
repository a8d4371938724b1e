#include "services/ingest/languages/rust/manifest.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/ingest/languages/rust/vocabulary.h"

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include "toml++/toml.h"

namespace codelore::ingest::rust {
namespace {

using Entry = toml::node_view<const toml::node>;

std::string_view TextOf(Entry entry, std::string_view otherwise = {}) {
  return entry.value_or(otherwise);
}

const toml::table& TableOf(Entry entry) {
  static const toml::table& empty = *new toml::table;
  return entry.is_table() ? *entry.as_table() : empty;
}

std::string CrateName(std::string_view package) {
  return absl::StrReplaceAll(package, {{"-", "_"}});
}

void AddDependencies(FactsBuilder& builder, Entry table, std::string_view prefix = {}) {
  for (const auto& [key, node] : TableOf(table)) {
    const Entry entry(node);
    const std::string crate = CrateName(key.str());
    const std::string_view package = TextOf(entry["package"], key.str());
    const bool is_inherited = entry["workspace"].value_or(false);
    builder.AddProperty(absl::StrCat(prefix, kPackageOf, crate),
                        is_inherited ? kInherited : package);
    if (entry["path"]) {
      builder.AddProperty(absl::StrCat(prefix, kFolderOf, crate), TextOf(entry["path"]));
    } else if (!is_inherited) {
      builder.AddDependency(kEcosystem, package, TextOf(entry["version"], TextOf(entry)), "",
                            key.source().begin.line);
    }
  }
}

void AddEveryKindOfDependency(FactsBuilder& builder, Entry owner) {
  for (const char* kind : {"dependencies", "dev-dependencies", "build-dependencies"}) {
    AddDependencies(builder, owner[kind]);
  }
}

}  // namespace

absl::Status ExtractManifest(FactsBuilder& builder) {
  const toml::parse_result parsed = toml::parse(builder.text());
  if (!parsed) {
    builder.Warn(absl::StrCat("syntax error on line ", parsed.error().source().begin.line, ": ",
                              parsed.error().description()));
    return absl::OkStatus();
  }
  const Entry root(parsed.table());
  builder.AddProperty(kLibraryName,
                      CrateName(TextOf(root["lib"]["name"], TextOf(root["package"]["name"]))));
  if (root["lib"]["path"]) builder.AddProperty(kLibraryPath, TextOf(root["lib"]["path"]));
  if (root["workspace"]) builder.AddProperty(kIsWorkspace, "yes");
  AddDependencies(builder, root["workspace"]["dependencies"], kForMembers);
  AddEveryKindOfDependency(builder, root);
  for (const auto& [platform, tables] : TableOf(root["target"])) {
    AddEveryKindOfDependency(builder, Entry(tables));
  }
  for (const auto& [registry, patches] : TableOf(root["patch"])) {
    for (const auto& [package, patch] : TableOf(Entry(patches))) {
      builder.AddProperty(absl::StrCat(kPatchOf, package.str()), TextOf(Entry(patch)["path"]));
    }
  }
  return absl::OkStatus();
}

}  // namespace codelore::ingest::rust
