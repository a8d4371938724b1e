#include "services/ingest/languages/typescript/manifests.h"

#include <algorithm>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/status/macros.h"
#include "services/ingest/languages/typescript/shapes.h"

extern "C" const TSLanguage* tree_sitter_javascript();

namespace codelore::ingest::typescript {
namespace {

constexpr std::string_view kDependencyTables[] = {"dependencies", "devDependencies",
                                                  "peerDependencies", "optionalDependencies"};
// Conditions that hold only on some platforms. Their targets are tried last.
constexpr std::string_view kPlatforms[] = {"browser", "bun",          "deno",    "edge-light",
                                           "worker",  "react-native", "workerd", "react-server"};

// JSON with comments and trailing commas is a JavaScript expression. Gives none unless it is an
// object.
absl::StatusOr<Node> ParseJson(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node program, builder.Parse(tree_sitter_javascript()));
  const Node first = program.Child(0);
  const Node value = first.Is("expression_statement") ? first.Child(0) : first;
  const bool is_empty = !value || (value.Is("statement_block") && !value.Child(0));
  if (!value.Is("object") && !is_empty) builder.Warn("not a JSON object");
  return value;
}

std::string_view KeyOf(Node pair) { return Unquoted(pair.Field("key")); }

Node Get(Node object, std::string_view key) {
  for (const Node pair : object.children()) {
    if (pair.Is("pair") && KeyOf(pair) == key) return pair.Field("value");
  }
  return object.Field("none");
}

// A string, or each string of an array.
void AddStrings(FactsBuilder& builder, std::string_view key, Node value) {
  if (value.Is("string")) return builder.AddProperty(key, Unquoted(value));
  if (!value.Is("array")) return;
  for (const Node item : value.children()) AddStrings(builder, key, item);
}

void AddTargets(FactsBuilder& builder, std::string_view key, Node value, std::string_view unmet) {
  if (value.Is("string")) return builder.AddProperty(key, Unquoted(value));
  if (value.Is("null")) return builder.AddProperty(key, "");
  for (const bool platforms : {false, true}) {
    for (const Node item : value.children()) {
      const std::string_view condition = KeyOf(item);
      if (condition != unmet && absl::c_linear_search(kPlatforms, condition) == platforms) {
        AddTargets(builder, key, item.Is("pair") ? item.Field("value") : item, unmet);
      }
    }
  }
}

void AddSubpath(FactsBuilder& builder, std::string_view subpath, Node targets) {
  AddTargets(builder, absl::StrCat(kImportMap, subpath), targets, "require");
  AddTargets(builder, absl::StrCat(kRequireMap, subpath), targets, "import");
}

void AddMap(FactsBuilder& builder, Node map) {
  for (const Node pair : map.children()) AddSubpath(builder, KeyOf(pair), pair.Field("value"));
}

void AddDependencies(FactsBuilder& builder, Node manifest) {
  uint32_t line = 1;
  uint32_t counted = 0;
  for (const Node table : manifest.children()) {
    if (!absl::c_linear_search(kDependencyTables, KeyOf(table))) continue;
    for (const Node pair : table.Field("value").children()) {
      if (KeyOf(pair).empty() || !pair.Field("value").Is("string")) continue;
      const std::string_view version = Unquoted(pair.Field("value"));
      line += std::ranges::count(builder.text().substr(counted, pair.start() - counted), '\n');
      counted = pair.start();
      builder.AddDependency(kEcosystem, KeyOf(pair), version, "", line);
      builder.AddProperty(absl::StrCat(kDependency, KeyOf(pair)), version);
    }
  }
}

void AddYamlPattern(FactsBuilder& builder, std::string_view item) {
  item = absl::StripAsciiWhitespace(item);
  if (item.size() >= 2 && (item[0] == '"' || item[0] == '\''))
    item = item.substr(1, item.size() - 2);
  if (!item.empty()) builder.AddProperty(kWorkspace, item);
}

}  // namespace

absl::Status ExtractPackageJson(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node manifest, ParseJson(builder));
  if (const Node name = Get(manifest, "name"); name.Is("string")) {
    builder.Publish(absl::StrCat(kPackageKey, Unquoted(name)));
  }
  for (const std::string_view key : {"name", "source", "types", "typings", "module", "main"}) {
    AddStrings(builder, key, Get(manifest, key));
  }
  const Node workspaces = Get(manifest, "workspaces");
  AddStrings(builder, kWorkspace,
             workspaces.Is("object") ? Get(workspaces, "packages") : workspaces);
  if (const Node exports = Get(manifest, "exports"); exports && !exports.Is("null")) {
    builder.AddProperty(kHasExports, "true");
    if (KeyOf(exports.Child(0)).starts_with('.')) {
      AddMap(builder, exports);
    } else {
      AddSubpath(builder, ".", exports);
    }
  }
  AddMap(builder, Get(manifest, "imports"));
  AddDependencies(builder, manifest);
  return absl::OkStatus();
}

absl::Status ExtractTsconfig(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node config, ParseJson(builder));
  AddStrings(builder, "extends", Get(config, "extends"));
  AddStrings(builder, "include", Get(config, "include"));
  AddStrings(builder, "include", Get(config, "files"));
  for (const Node reference : Get(config, "references").children()) {
    AddStrings(builder, "references", Get(reference, "path"));
  }
  const Node options = Get(config, "compilerOptions");
  for (const std::string_view key : {"baseUrl", "outDir", "rootDir", "rootDirs"}) {
    AddStrings(builder, key, Get(options, key));
  }
  for (const Node pair : Get(options, "paths").children()) {
    AddStrings(builder, absl::StrCat(kPaths, KeyOf(pair)), pair.Field("value"));
  }
  return absl::OkStatus();
}

absl::Status ExtractLernaJson(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node config, ParseJson(builder));
  AddStrings(builder, kWorkspace, Get(config, "packages"));
  return absl::OkStatus();
}

// Reads the list under "packages:", in block form or on one line.
absl::Status ExtractPnpmWorkspace(FactsBuilder& builder) {
  bool is_in_list = false;
  for (std::string_view line : absl::StrSplit(builder.text(), '\n')) {
    line = absl::StripAsciiWhitespace(line.substr(0, line.find('#')));
    if (absl::ConsumePrefix(&line, "packages:")) {
      is_in_list = true;
      for (const std::string_view item : absl::StrSplit(line, absl::ByAnyChar("[,]"))) {
        AddYamlPattern(builder, item);
      }
    } else if (is_in_list && absl::ConsumePrefix(&line, "-")) {
      AddYamlPattern(builder, line);
    } else if (!line.empty()) {
      is_in_list = false;
    }
  }
  return absl::OkStatus();
}

}  // namespace codelore::ingest::typescript
