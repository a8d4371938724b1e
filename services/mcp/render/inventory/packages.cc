#include "services/mcp/render/inventory/packages.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/text/lines.h"
#include "services/mcp/render/code/phrases.h"
#include "services/mcp/render/name_some.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMaxNamed = 3;
constexpr size_t kMaxSignatureBytes = 200;

std::string PlaceOf(const v1::PackageUse::Site& site) {
  return absl::StrCat(site.path(), ":", std::max(site.line(), 1U));
}

// "react ^18.2 (locked 18.3.1)"
std::string NameAndVersions(const v1::PackageUse& package) {
  std::string text = package.name();
  if (!package.declared_version().empty()) absl::StrAppend(&text, " ", package.declared_version());
  if (!package.locked_version().empty() &&
      !package.declared_version().ends_with(package.locked_version())) {
    absl::StrAppend(&text, " (locked ", package.locked_version(), ")");
  }
  return text;
}

void AddDeclaration(const v1::PackageUse& package, Answer& answer) {
  std::vector<std::string> manifests;
  for (const v1::PackageUse::Site& site : package.manifests()) manifests.push_back(PlaceOf(site));
  answer.Add(absl::StrCat(
      package.ecosystem(), " ", NameAndVersions(package), ": ",
      manifests.empty() ? "in no manifest, so of the standard library or not a direct dependency"
                        : "declared in " + NameSome(manifests, kMaxNamed),
      "; imported by ", Count(package.importer_count(), "file")));
}

void AddInstallation(const v1::Dependency& dependency, Answer& answer) {
  if (!dependency.absence().empty()) {
    return answer.Add(absl::StrCat("its exports and types are not known: ", dependency.absence()));
  }
  answer.Add(absl::StrCat("installed: ", dependency.installed_version(),
                          dependency.installed_version().empty() ? "" : " ", "in ",
                          dependency.folder(),
                          dependency.truncated() ? "; too large to read whole" : ""));
}

bool IsType(const v1::Dependency::Export& name) {
  return name.kind() == "Class" || name.kind() == "Interface" || name.kind() == "Type";
}

std::string ExportLine(const v1::Dependency::Export& name) {
  if (name.path().empty()) return name.name() + " (its declaration was not found)";
  const std::string signature = Excerpt(name.signature(), kMaxSignatureBytes);
  const bool shows_name = signature.find(name.name()) != std::string::npos;
  return absl::StrCat(":", name.line(), " ",
                      shows_name
                          ? signature
                          : absl::StrCat(absl::AsciiStrToLower(name.kind()), " ", name.name(),
                                         signature.empty() ? "" : ": ", signature));
}

// The paths are long and few, so each stands once above its lines.
void AddExports(const v1::Dependency& dependency, bool only_types, Answer& answer) {
  const std::string noun = only_types ? "type" : "export";
  std::vector<std::string_view> paths;
  std::map<std::string_view, std::vector<std::string>> lines;
  size_t count = 0;
  for (const v1::Dependency::Export& name : dependency.exports()) {
    if (only_types && !IsType(name)) continue;
    if (!lines.contains(name.path())) paths.emplace_back(name.path());
    lines[name.path()].push_back(ExportLine(name));
    ++count;
  }
  answer.Add(count == 0 ? absl::StrCat("no ", noun, " was found") : Count(count, noun));
  for (const std::string_view path : paths) {
    answer.StartSection(std::string(path), noun + "s");
    for (std::string& line : lines[path]) answer.Add(std::move(line));
  }
  answer.StartSection("", "lines");
}

void AddImporters(const v1::PackageUse& package, Answer& answer) {
  answer.StartSection("", "importers");
  for (const v1::PackageUse::Site& site : package.importers()) {
    answer.Add(PlaceOf(site) + (site.is_test() ? " (test)" : ""));
  }
  if (const size_t rest = package.importer_count() - package.importers_size(); rest > 0) {
    answer.Add(absl::StrCat(rest, " more are not listed"));
  }
  answer.StartSection("", "lines");
}

}  // namespace

Answer RenderDirectDependencies(const v1::ListPackagesResponse& packages,
                                const v1::CategorizeFilesResponse& config) {
  Answer answer;
  if (packages.packages().empty()) answer.Add("no manifest declares a dependency");
  for (const v1::FileCategory& category : config.categories()) {
    const size_t rest = category.total() - category.paths_size();
    answer.Add(absl::StrCat("config files: ", absl::StrJoin(category.paths(), ", "),
                            rest > 0 ? absl::StrCat(" and ", rest, " more") : ""));
  }
  std::map<std::string_view, std::vector<const v1::PackageUse*>> by_ecosystem;
  for (const auto& package : packages.packages()) {
    by_ecosystem[package.ecosystem()].push_back(&package);
  }
  for (const auto& [ecosystem, list] : by_ecosystem) {
    answer.StartSection(absl::StrCat(ecosystem, " (", list.size(), "), the most imported first:"),
                        "dependencies");
    for (const v1::PackageUse* package : list) {
      const uint32_t importers = package->importer_count();
      answer.Add(NameAndVersions(*package) +
                 (importers == 0 ? "" : ", in " + Count(importers, "file")));
    }
  }
  return answer;
}

Answer RenderPackage(std::string_view asked, PackageView view,
                     const v1::ListPackagesResponse& packages, const Dependencies& installed) {
  Answer answer;
  if (packages.packages().empty()) {
    answer.Add(absl::StrCat("not found: the project neither declares nor imports ", Quoted(asked)));
    if (!packages.suggestions().empty()) {
      answer.Add("near names: " + absl::StrJoin(packages.suggestions(), ", "));
    }
    return answer;
  }
  for (const v1::PackageUse& package : packages.packages()) {
    AddDeclaration(package, answer);
    if (view == PackageView::kDependents) AddImporters(package, answer);
  }
  if (view == PackageView::kDependents) return answer;
  if (installed.empty() && view != PackageView::kInfo) {
    answer.Add("exports and types are read only from direct dependencies");
  }
  for (const v1::Dependency& dependency : installed) {
    AddInstallation(dependency, answer);
    if (!dependency.absence().empty()) continue;
    if (view != PackageView::kInfo) {
      AddExports(dependency, /*only_types=*/view == PackageView::kTypes, answer);
      continue;
    }
    const auto& entries = dependency.entry_points();
    if (!entries.empty()) answer.Add("entry points: " + NameSome(entries, kMaxNamed));
    answer.Add(absl::StrCat(Count(dependency.exports_size(), "export"), ", ",
                            std::ranges::count_if(dependency.exports(), IsType), " of them types"));
  }
  return answer;
}

std::string SayWhatIsMissing(const Dependencies& dependencies) {
  if (dependencies.empty()) return "no manifest declares a dependency";
  std::map<std::string_view, std::vector<std::string>> by_reason;
  for (const v1::Dependency& dependency : dependencies) {
    if (!dependency.absence().empty()) by_reason[dependency.absence()].push_back(dependency.name());
    if (dependency.truncated()) by_reason["too large to read whole"].push_back(dependency.name());
  }
  std::vector<std::string> notes;
  notes.reserve(by_reason.size());
  for (const auto& [reason, names] : by_reason) {
    notes.push_back(absl::StrCat(reason, " (", NameSome(names, kMaxNamed), ")"));
  }
  return absl::StrJoin(notes, "; ");
}

}  // namespace codelore::mcp
