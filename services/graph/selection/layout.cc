#include "services/graph/selection/layout.h"

#include <algorithm>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "lib/files/paths.h"
#include "lib/parallel/parallel_for.h"
#include "lib/status/macros.h"
#include "lib/storage/lru_cache.h"
#include "services/graph/selection/test_files.h"

namespace codelore::graph::selection {
namespace {

constexpr size_t kCacheBytes = 64 << 20;

uint32_t BitOf(Family family) { return 1U << static_cast<int>(family); }

// Empty for a file that is skipped, or that comes from an imported graph.
absl::StatusOr<Snapshot::Text> TextOf(const Snapshot& snapshot, File file) {
  if (file.skipped() || file.blob_id().empty()) return std::make_shared<const std::string>();
  return snapshot.ReadText(file);
}

absl::StatusOr<FileInfo> Inspect(const Snapshot& snapshot, File file) {
  static const absl::NoDestructor<std::shared_ptr<const Clues>> kNoClues(std::make_shared<Clues>());
  FileInfo info = {KindOf(file.path(), file.language())};
  info.among_tests = info.IsCode() && !file.language().empty() && !file.skipped()
                         ? file.node().is_test() || IsInFixtureFolder(file.path())
                         : IsInTestFolder(file.path());
  info.clues = *kNoClues;
  if (MayHaveClues(file.path(), info, file.size())) {
    ASSIGN_OR_RETURN(const Snapshot::Text text, TextOf(snapshot, file));
    info.clues = std::make_shared<Clues>(FindClues(file.path(), file.language(), info, *text));
  }
  info.is_test = IsTestByConvention(file, info);
  return info;
}

absl::StatusOr<std::vector<FileInfo>> InspectAll(const Snapshot& snapshot,
                                                 std::string_view repository,
                                                 const rpc::CallScope& call) {
  // A key has all that its value depends on.
  static absl::NoDestructor<storage::LruCache<FileInfo>> cache(kCacheBytes);
  const auto key_of = [&](File file) {
    return absl::StrCat(repository, "\n", file.path(), "\n", file.language(), "\n",
                        file.skip_reason(), "\n", file.blob_id());
  };
  const std::vector<File>& files = snapshot.Files();
  std::vector<FileInfo> infos(files.size());
  std::vector<FileNumber> unread;
  for (FileNumber number = 0; number < files.size(); ++number) {
    if (const auto known = cache->Find(key_of(files[number]))) {
      infos[number] = *known;
    } else {
      unread.push_back(number);
    }
  }
  RETURN_IF_ERROR(ParallelFor(unread.size(), [&](size_t index) -> absl::Status {
    RETURN_IF_ERROR(call.CheckAlive());
    const File file = files[unread[index]];
    FileInfo& info = infos[unread[index]];
    ASSIGN_OR_RETURN(info, Inspect(snapshot, file));
    if (!file.blob_id().empty()) {
      cache->Put(key_of(file), std::make_shared<FileInfo>(info), info.clues->MemoryBytes());
    }
    return absl::OkStatus();
  }));
  return infos;
}

}  // namespace

absl::StatusOr<Survey> SurveyFiles(const Snapshot& snapshot, std::string_view repository,
                                   const rpc::CallScope& call) {
  Survey survey;
  if (const std::optional<File> config = snapshot.FindFile(".codelore.toml")) {
    if (config->skipped()) {
      return absl::FailedPreconditionError(
          absl::StrCat("cannot read the rules in .codelore.toml: ", config->skip_reason()));
    }
    ASSIGN_OR_RETURN(const Snapshot::Text text, TextOf(snapshot, *config));
    ASSIGN_OR_RETURN(survey.rules, ParseRules(*text));
  }
  ASSIGN_OR_RETURN(survey.files, InspectAll(snapshot, repository, call));
  const Layout layout(snapshot, survey);
  for (const FileNumber file : layout.all()) {
    const std::string_view path = layout.path(file);
    const FileInfo& info = layout.info(file);
    if (info.kind == Kind::kManifest) survey.packages[FolderOf(path)] |= BitOf(info.family);
    if (info.Governs() && StemOf(path) == "BUILD") survey.bazel_packages.emplace(FolderOf(path));
  }
  ApplyTestSettings(layout, survey.files);
  for (const FileNumber file : layout.all()) {
    FileInfo& info = survey.files[file];
    if (!info.is_test) continue;
    survey.tests.push_back(file);
    info.among_tests |= info.family != Family::kRust && !info.clues->Has(Habit::kDoctests);
  }
  return survey;
}

std::optional<FileNumber> Layout::Find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(files_, path, {}, &File::path);
  if (found == files_.end() || found->path() != path) return std::nullopt;
  return found - files_.begin();
}

FileRange Layout::Under(std::string_view folder) const {
  if (folder.empty()) return all();
  const auto first_from = [&](std::string_view suffix) -> FileNumber {
    const std::string path = absl::StrCat(folder, suffix);
    return std::ranges::lower_bound(files_, std::string_view(path), {}, &File::path) -
           files_.begin();
  };
  return {first_from("/"), first_from("0")};  // "0" follows "/".
}

std::span<const FileNumber> Layout::TestsUnder(std::string_view folder) const {
  const FileRange range = Under(folder);
  if (range.empty()) return {};
  return {std::ranges::lower_bound(tests(), range.front()),
          std::ranges::upper_bound(tests(), range.back())};
}

bool Layout::HasManifest(std::string_view folder, Family family) const {
  const auto found = survey_.packages.find(folder);
  return found != survey_.packages.end() &&
         (family == Family::kNone || (found->second & BitOf(family)) != 0);
}

std::string_view Layout::PackageOf(std::string_view path, Family family) const {
  for (path = FolderOf(path); !path.empty() && !HasManifest(path, family);) path = FolderOf(path);
  return path;
}

std::optional<std::string_view> Layout::BazelPackageOf(std::string_view path) const {
  if (survey_.bazel_packages.empty()) return std::nullopt;
  for (const std::string_view folder : FoldersAround(path)) {
    if (survey_.bazel_packages.contains(folder)) return folder;
  }
  return std::nullopt;
}

std::string_view Layout::TestFolderOf(std::string_view path) const {
  for (path = FolderOf(path); !path.empty() && TestsUnder(path).empty();) path = FolderOf(path);
  return path;
}

}  // namespace codelore::graph::selection
