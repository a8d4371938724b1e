#include "services/ingest/sources/location.h"

#include <filesystem>
#include <memory>
#include <system_error>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "lib/encoding/file_name.h"
#include "lib/files/paths.h"
#include "lib/settings/settings.h"
#include "services/ingest/sources/disk.h"
#include "services/ingest/sources/tree_walker.h"

namespace codelore::ingest {
namespace {

namespace fs = std::filesystem;

constexpr absl::Duration kDecisionLifetime = absl::Seconds(5);
constexpr size_t kMostDecisions = 1000;

constexpr std::string_view kProjectFiles[] = {
    ".codelore.toml", "package.json", "pyproject.toml", "setup.py",      "go.mod",
    "Cargo.toml",     "pom.xml",      "build.gradle",   "composer.json", "Gemfile"};

// In a linked working tree or submodule, .git is a file.
bool HasGit(const std::string& folder) {
  std::error_code error;
  const fs::file_status status = fs::status(folder + "/.git", error);
  return fs::is_regular_file(status) || (fs::is_directory(status) && Exists(folder + "/.git/HEAD"));
}

// Whether a walk of the git working tree leaves out the untracked folder at `path`.
bool IsLeftOut(const GitRepository& git, const std::string& root, std::string_view path) {
  const FilePolicy policy(DefaultSettings());
  auto ignores = std::make_shared<const IgnoreScope>(nullptr, 0,
                                                     IgnoreRules(ReadExcludes(git.ExcludeFiles())));
  std::string folder;
  for (const std::string_view name : absl::StrSplit(path, '/')) {
    ignores = IgnoreScope::Enter(ignores, root, folder);
    folder = JoinPath(folder, name);
    if (ignores->Ignores(folder, true) || policy.ExcludesUntracked(folder)) return true;
  }
  return false;
}

bool DecideStandsAlone(const std::string& git_root, const std::string& folder) {
  const auto git = GitRepository::Open(git_root);
  if (!git.ok()) return false;
  const std::string path = folder.substr(git_root.size() + 1);
  auto tracked = (*git)->TrackedPaths();
  if (!tracked.ok() || TrackedPaths(*std::move(tracked)).HasFolder(path)) return false;
  const auto has = [&](std::string_view name) { return Exists(JoinPath(folder, name)); };
  return absl::c_any_of(kProjectFiles, has) || IsLeftOut(**git, git_root, path);
}

std::string_view StripGitSuffix(std::string_view path) {
  while (absl::ConsumeSuffix(&path, "/")) continue;
  return absl::StripSuffix(absl::StripSuffix(path, ".git"), "/");
}

std::string IdOf(std::string_view source) { return HexOf(DigestOf({source}), 16); }

}  // namespace

absl::StatusOr<Location> Locator::Locate(const std::string& folder) {
  if (!folder.starts_with('/') || folder.find('\0') != std::string::npos) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", EscapeFileName(folder), "\" is not an absolute path"));
  }
  std::error_code error;
  const std::string real = fs::canonical(folder, error);
  if (error) return DiskError(error.value(), folder);
  if (!fs::is_directory(real, error)) {
    return absl::InvalidArgumentError(absl::StrCat(EscapeFileName(folder), " is not a folder"));
  }
  if (real == "/") {
    return absl::InvalidArgumentError("the file system's root is no project; choose a folder");
  }
  std::string root = real;
  while (!root.empty() && !HasGit(root)) root.resize(FolderOf(root).size());
  if (root.empty() || (root != real && StandsAlone(root, real))) {
    return Location{.root = real, .identity = FolderIdentity(real)};
  }
  return Location{.root = root,
                  .in_git = true,
                  .identity = absl::StrCat(FolderIdentity(root), FolderIdentity(root + "/.git"))};
}

bool Locator::StandsAlone(const std::string& git_root, const std::string& folder) {
  const absl::MutexLock lock(mutex_);
  if (decisions_.size() > kMostDecisions) decisions_.clear();
  Decision& decision = decisions_[absl::StrCat(git_root, "//", folder)];
  if (decision.expires < absl::Now()) {
    decision = {DecideStandsAlone(git_root, folder), absl::Now() + kDecisionLifetime};
  }
  return decision.stands_alone;
}

std::string NormalizeOrigin(std::string_view url) {
  absl::ConsumePrefix(&url, "file://");
  const size_t scheme = url.find("://");
  const bool has_scheme = scheme != std::string_view::npos;
  if (!has_scheme && url.find(':') >= url.find('/')) return std::string(StripGitSuffix(url));
  if (has_scheme) url.remove_prefix(scheme + 3);
  // A password may have any character but a slash.
  url.remove_prefix(url.substr(0, url.find('/')).rfind('@') + 1);
  url = url.substr(0, url.find_first_of("?#"));
  const std::string_view host = url.substr(0, url.find_first_of(":/"));
  const size_t before_path = url.find(has_scheme ? '/' : ':');
  const std::string_view path =
      before_path == std::string_view::npos ? "" : url.substr(before_path + 1);
  return absl::AsciiStrToLower(JoinPath(host, StripGitSuffix(absl::StripPrefix(path, "/"))));
}

std::string IdOfOrigin(std::string_view url) { return IdOf(NormalizeOrigin(url)); }

RepositoryName NameRepository(const std::string& root, const GitRepository* git) {
  const std::string home = git ? std::string(StripGitSuffix(git->common_folder())) : root;
  std::string origin = git ? NormalizeOrigin(git->OriginUrl()) : "";
  if (origin.starts_with('.') || origin.starts_with('/')) {
    origin = StripGitSuffix((fs::path(home) / origin).lexically_normal().string());
  }
  const std::string& source = origin.empty() ? home : origin;
  return {.id = IdOf(source),
          .name = EscapeFileName(FileNameOf(source)),
          .has_origin = !origin.empty(),
          .folder_identity = FolderIdentity(home)};
}

}  // namespace codelore::ingest
