#include "services/ingest/languages/manifests/packages.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"
#include "services/ingest/link/package_names.h"

namespace codelore::ingest::manifests {
namespace {

// Much used packages whose import name follows no rule.
constexpr std::pair<std::string_view, std::string_view> kIrregularImports[] = {
    {"attrs", "attr"},
    {"beautifulsoup4", "bs4"},
    {"djangorestframework", "rest_framework"},
    {"grpcio", "grpc"},
    {"opencv-python", "cv2"},
    {"pillow", "PIL"},
    {"scikit-image", "skimage"},
    {"scikit-learn", "sklearn"},
    {"com.google.code.gson:gson", "com.google.gson"},
    {"com.google.guava:guava", "com.google.common"},
    {"com.google.truth:truth", "com.google.common.truth"},
    {"junit:junit", "org.junit"},
    {"org.projectlombok:lombok", "lombok"},
};

std::string NormalName(std::string_view ecosystem, std::string_view name) {
  if (ecosystem != "pypi") return std::string(name);
  return absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"_", "-"}, {".", "-"}});
}

std::vector<std::string> ImportNames(std::string_view ecosystem, std::string_view name) {
  for (const auto& [package, imported] : kIrregularImports) {
    if (package == name) return {std::string(imported)};
  }
  if (ecosystem == "pypi") {
    const std::string module =
        absl::StrReplaceAll(absl::StripSuffix(name, "-binary"), {{"-", "_"}});
    std::string_view bare = module;
    // As in python-dateutil and pyyaml. Under three letters, the rest is more likely a coincidence.
    const bool has_prefix =
        absl::ConsumePrefix(&bare, "python_") || absl::ConsumePrefix(&bare, "py");
    if (has_prefix && bare.size() >= 3 && bare != "test") return {module, std::string(bare)};
    return {module};
  }
  if (ecosystem == "maven") {
    const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(name, ':');
    const auto [group, artifact] = parts;
    const std::string_view last_word = artifact.substr(artifact.rfind('-') + 1);
    return {std::string(group), absl::StrCat(group, ".", last_word),
            absl::StrCat(group.substr(0, group.rfind('.')), ".", last_word)};
  }
  return {std::string(name.substr(0, name.find('/')))};
}

}  // namespace

void Declare(FactsBuilder& builder, std::string_view ecosystem, std::string_view name,
             std::string_view version, uint32_t line) {
  if (name.empty()) return;
  const std::string normal = NormalName(ecosystem, name);
  builder.AddDependency(ecosystem, normal, version, "", std::max<uint32_t>(line, 1));
  for (const std::string& imported : ImportNames(ecosystem, normal)) {
    PublishImportName(builder, ecosystem, imported, normal);
  }
}

void Lock(FactsBuilder& builder, std::string_view ecosystem, std::string_view name,
          std::string_view version) {
  if (name.empty() || version.empty()) return;
  builder.AddDependency(ecosystem, NormalName(ecosystem, name), "", version, 0);
}

void DeclareRequirement(FactsBuilder& builder, std::string_view requirement, uint32_t line) {
  static constexpr LazyRE2 kRequirement = {
      R"(\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:\(?([<>=!~][^;#)\\]*?)\)?\s*)?(?:(?:[;#@\\]|--).*)?)"};
  std::string_view name;
  std::string_view version;
  if (!RE2::FullMatch(requirement, *kRequirement, &name, &version)) return;
  Declare(builder, "pypi", name, version, line);
  const bool is_pinned = version.starts_with("==") && version.find_first_of("*,") == version.npos;
  if (is_pinned) Lock(builder, "pypi", name, absl::StripAsciiWhitespace(version.substr(2)));
}

}  // namespace codelore::ingest::manifests
