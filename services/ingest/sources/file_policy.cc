#include "services/ingest/sources/file_policy.h"

#include <algorithm>
#include <map>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "lib/secrets/secrets.h"
#include "proto/v1/common.pb.h"
#include "services/ingest/languages/registry.h"

namespace codelore::ingest {
namespace {

constexpr int kDeepestFolder = 100;

constexpr std::string_view kBookkeeping[] = {".git", ".hg", ".svn", ".jj", ".codelore"};

constexpr std::string_view kDependencyAndCacheFolders[] = {"node_modules",
                                                           "bower_components",
                                                           "jspm_packages",
                                                           ".yarn",
                                                           ".pnpm-store",
                                                           ".next",
                                                           ".nuxt",
                                                           ".svelte-kit",
                                                           ".angular",
                                                           ".turbo",
                                                           ".parcel-cache",
                                                           ".cache",
                                                           "__pycache__",
                                                           "__pypackages__",
                                                           "site-packages",
                                                           "dist-packages",
                                                           ".venv",
                                                           "venv",
                                                           ".eggs",
                                                           ".tox",
                                                           ".nox",
                                                           ".mypy_cache",
                                                           ".pytest_cache",
                                                           ".ruff_cache",
                                                           ".ipynb_checkpoints",
                                                           "vendor",
                                                           "Pods",
                                                           ".gradle",
                                                           ".bundle",
                                                           ".terraform",
                                                           ".direnv"};

// An entry that only a tool puts in a folder of some name, or of any if the name is empty.
struct Marker {
  std::string_view folder;
  std::string_view entry;
};

constexpr Marker kMarkers[] = {
    {"", "pyvenv.cfg"},
    {"", "conda-meta"},
    {"", "CACHEDIR.TAG"},
    {"vendor", "modules.txt"},
    {"vendor", "autoload.php"},
    {"node_modules", ".package-lock.json"},
    {"node_modules", ".modules.yaml"},
    {"node_modules", ".yarn-integrity"},
};

// Files from Windows may have their ending in capitals.
const Language* BuiltInLanguageOf(std::string_view path) {
  if (const Language* language = LanguageOfPath(path)) return language;
  const std::string_view ending = path.substr(std::min(path.rfind('.'), path.size()));
  if (absl::c_none_of(ending, absl::ascii_isupper)) return nullptr;
  return LanguageOfPath(
      absl::StrCat(absl::StripSuffix(path, ending), absl::AsciiStrToLower(ending)));
}

}  // namespace

std::string IndexingKey(const v1::Settings& settings) {
  const std::map<std::string, std::string> extensions(settings.extensions().begin(),
                                                      settings.extensions().end());
  return absl::StrCat(settings.max_file_size(), settings.has_languages() ? " only " : " all ",
                      absl::StrJoin(settings.languages().values(), ","), "\n",
                      absl::StrJoin(extensions, ",", absl::PairFormatter("=")), "\n",
                      absl::StrJoin(settings.excludes().values(), "\n"));
}

FilePolicy::FilePolicy(const v1::Settings& settings)
    : key_(IndexingKey(settings)),
      max_file_size_(settings.max_file_size()),
      excludes_(absl::StrJoin(settings.excludes().values(), "\n")) {
  if (settings.has_languages()) languages_.emplace();
  for (const std::string& name : settings.languages().values()) {
    languages_->push_back(FindLanguage(name, "languages"));
    // TSX is a dialect, which nobody who names TypeScript means to leave out.
    if (name == "typescript") languages_->push_back(LanguageNamed("tsx"));
  }
  for (const auto& [ending, name] : settings.extensions()) {
    extensions_.emplace_back(ending, name == "text" ? nullptr : FindLanguage(name, "extensions"));
  }
  std::ranges::sort(extensions_, std::greater(),
                    [](const auto& item) { return item.first.size(); });
  std::ranges::sort(warnings_);
}

const Language* FilePolicy::FindLanguage(std::string_view name, std::string_view setting) {
  const Language* language = LanguageNamed(name);
  if (language == nullptr) {
    warnings_.push_back(absl::StrCat("the setting ", setting, " names \"", name,
                                     "\", which is not a language that Codelore parses"));
  }
  return language;
}

bool FilePolicy::IsWanted(std::string_view folder) const {
  return excludes_.Judge(folder, true) == Verdict::kWanted;
}

bool FilePolicy::Excludes(std::string_view path, bool is_folder, Has beside) const {
  const std::string_view name = FileNameOf(path);
  if (absl::c_linear_search(kBookkeeping, name)) return true;
  const Verdict verdict = excludes_.Judge(path, is_folder);
  if (verdict != Verdict::kUndecided) return verdict == Verdict::kIgnored;
  return is_folder && name == "node_modules" && beside("package.json");
}

bool FilePolicy::ExcludesContents(std::string_view folder, Has inside) const {
  const auto is_marked = [&](const Marker& marker) {
    return (marker.folder.empty() || marker.folder == FileNameOf(folder)) && inside(marker.entry);
  };
  return !folder.empty() && std::ranges::any_of(kMarkers, is_marked) && !IsWanted(folder);
}

bool FilePolicy::IsMarker(std::string_view name) {
  return std::ranges::find(kMarkers, name, &Marker::entry) != std::end(kMarkers);
}

bool FilePolicy::ExcludesUntracked(std::string_view folder) const {
  return absl::c_linear_search(kDependencyAndCacheFolders, FileNameOf(folder)) && !IsWanted(folder);
}

bool FilePolicy::IsTooDeep(std::string_view folder) {
  return std::ranges::count(folder, '/') >= kDeepestFolder;
}

Refusal FilePolicy::RefusalOf(std::string_view path, uint64_t size) const {
  if (IsSecretName(FileNameOf(path))) return Refusal::kSecret;
  return size > max_file_size_ ? Refusal::kTooLarge : Refusal::kNone;
}

const Language* FilePolicy::LanguageOf(std::string_view path) const {
  const auto custom = std::ranges::find_if(
      extensions_, [&](const auto& extension) { return path.ends_with(extension.first); });
  const Language* language = custom != extensions_.end() ? custom->second : BuiltInLanguageOf(path);
  if (language == nullptr || !languages_ || !IsProgrammingLanguage(*language)) return language;
  return absl::c_linear_search(*languages_, language) ? language : nullptr;
}

}  // namespace codelore::ingest
