#include "lib/embedding/shelf.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/embedding/files.h"
#include "lib/encoding/utf8.h"
#include "lib/files/folder_entries.h"
#include "lib/files/folder_size.h"
#include "lib/files/replace_file.h"
#include "lib/status/macros.h"

namespace codelore::embedding {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRevisionFile = "revision";
constexpr size_t kLongestPart = 96;

std::string ReadLine(const fs::path& path) {
  return ToValidUtf8(absl::StripAsciiWhitespace(ReadFile(path, 1000).value_or("")));
}

absl::Status CannotChange(const fs::path& folder, int error) {
  return absl::FailedPreconditionError(absl::StrCat("cannot change ", ToValidUtf8(folder.native()),
                                                    ": ", std::generic_category().message(error)));
}

}  // namespace

bool IsHubName(std::string_view name) {
  const std::vector<std::string_view> parts = absl::StrSplit(name, '/');
  return parts.size() == 2 && std::ranges::all_of(parts, [](std::string_view part) {
           return !part.empty() && part.size() <= kLongestPart && absl::ascii_isalnum(part[0]) &&
                  std::ranges::all_of(part, [](char letter) {
                    return absl::ascii_isalnum(letter) || letter == '-' || letter == '_' ||
                           letter == '.';
                  });
         });
}

bool Shelf::Has(std::string_view name) const {
  return StampOf(FolderOf(name) / kRevisionFile) != 0;
}

Shelf::Entry Shelf::Describe(std::string_view name) const {
  return {std::string(name), ReadLine(FolderOf(name) / kRevisionFile), FolderBytes(FolderOf(name))};
}

std::vector<Shelf::Entry> Shelf::List() const {
  std::vector<Entry> models;
  for (const auto& owner : EntriesOf(folder_)) {
    for (const auto& model : EntriesOf(owner)) {
      const std::string name = owner.path().filename() / model.path().filename();
      if (IsHubName(name) && Has(name)) models.push_back(Describe(name));
    }
  }
  std::ranges::sort(models, {}, &Entry::name);
  return models;
}

std::string Shelf::LastPulled(Job job) const {
  const std::string name = ReadLine(RecordOf(job));
  return IsHubName(name) && Has(name) ? name : "";
}

absl::Status Shelf::SetLastPulled(Job job, std::string_view name) const {
  return ReplaceFile(RecordOf(job), absl::StrCat(name, "\n"));
}

absl::Status Shelf::Install(std::string_view name, std::string_view revision,
                            absl::FunctionRef<absl::Status(const fs::path&)> fill) const {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) return CannotChange(folder_, error.value());
  const int lock = open((folder_ / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock < 0) return CannotChange(folder_, errno);
  const fs::path partial = folder_ / ".partial";
  const absl::Cleanup tidy = [&] {
    fs::remove_all(partial, error);
    close(lock);
  };
  flock(lock, LOCK_EX);
  fs::remove_all(partial, error);  // What an interrupted pull left.
  if (!fs::create_directory(partial, error)) return CannotChange(folder_, error.value());
  RETURN_IF_ERROR(fill(partial));
  RETURN_IF_ERROR(ReplaceFile(partial / kRevisionFile, absl::StrCat(revision, "\n")));

  const fs::path place = FolderOf(name);
  if (renameat2(AT_FDCWD, partial.c_str(), AT_FDCWD, place.c_str(), RENAME_EXCHANGE) == 0) {
    return absl::OkStatus();
  }
  fs::remove_all(place, error);  // Not every file system can exchange.
  fs::create_directories(place.parent_path(), error);
  fs::rename(partial, place, error);
  return error ? CannotChange(place, error.value()) : absl::OkStatus();
}

absl::Status Shelf::Remove(std::string_view name) const {
  if (!Has(name)) return absl::NotFoundError(absl::StrCat(name, " is not installed"));
  std::error_code error;
  fs::remove_all(FolderOf(name), error);
  if (error) return CannotChange(FolderOf(name), error.value());
  rmdir(FolderOf(name).parent_path().c_str());
  return absl::OkStatus();
}

fs::path Shelf::RecordOf(Job job) const {
  return folder_ / (job == Job::kEmbedder ? "embedder" : "reranker");
}

}  // namespace codelore::embedding
