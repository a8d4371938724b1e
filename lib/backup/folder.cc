#include "lib/backup/folder.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "google/protobuf/util/json_util.h"
#include "lib/status/macros.h"

namespace codelore::backup {
namespace {

namespace fs = std::filesystem;
namespace json = google::protobuf::json;

constexpr uint32_t kFormat = 1;
constexpr const char* kManifestName = "backup.json";
constexpr size_t kMaxManifestBytes = 64 << 20;

absl::Status WriteManifest(const fs::path& folder, const v1::BackupManifest& manifest) {
  v1::BackupPart part;
  part.set_path(kManifestName);
  json::PrintOptions indented;
  indented.add_whitespace = true;
  RETURN_IF_ERROR(json::MessageToJsonString(manifest, part.mutable_data(), indented));
  Sha256 hash;
  hash.Add(part.data());
  part.set_sha256(hash.Finish());
  PartWriter writer(folder);
  RETURN_IF_ERROR(writer.Add(part));
  return writer.Finish().status();
}

absl::Status Damaged(const fs::path& folder, std::string_view how) {
  return absl::DataLossError(absl::StrCat("the backup ", folder.native(), " is damaged: ", how));
}

absl::StatusOr<v1::BackupManifest> ReadManifest(const fs::path& folder) {
  if (access((folder / kManifestName).c_str(), F_OK) != 0 && errno != EACCES) {
    return absl::NotFoundError(
        absl::StrCat(folder.native(), " is no backup: it is no folder with a ", kManifestName));
  }
  std::string text;
  RETURN_IF_ERROR(ReadParts(folder, kManifestName, [&](const v1::BackupPart& part) {
    text += part.data();
    return text.size() <= kMaxManifestBytes ? absl::OkStatus()
                                            : Damaged(folder, "its backup.json is too large");
  }));
  v1::BackupManifest manifest;
  json::ParseOptions lenient;
  lenient.ignore_unknown_fields = true;
  if (!json::JsonStringToMessage(text, &manifest, lenient).ok() || manifest.format() == 0) {
    return Damaged(folder, "its backup.json cannot be understood");
  }
  if (manifest.format() == kFormat) return manifest;
  return absl::FailedPreconditionError(
      absl::StrCat("the backup ", folder.native(), " was written by a newer Codelore (format ",
                   manifest.format(), "; this one reads ", kFormat, ")"));
}

// Files beside the databases, such as an operator's notes, do no harm. One inside a database means
// that the manifest has lost it.
absl::Status CompareNames(const fs::path& folder, const v1::BackupManifest& manifest) {
  ASSIGN_OR_RETURN(const std::vector<std::string> present, ListFiles(folder));
  std::set<std::string> listed;
  for (const v1::BackupFile& file : manifest.files()) {
    if (!IsPlainPath(file.path()) || !listed.insert(file.path()).second) {
      return Damaged(folder, absl::StrCat("its backup.json lists ", absl::CHexEscape(file.path())));
    }
    if (!std::ranges::binary_search(present, file.path())) {
      return Damaged(folder, file.path() + " is missing");
    }
  }
  for (const std::string& path : present) {
    if (path.find('/') != std::string::npos && IsPlainPath(path) && !listed.contains(path)) {
      return Damaged(folder, path + " is not in its backup.json");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::BackupManifest> Write(const fs::path& folder, std::string_view version,
                                         absl::FunctionRef<absl::Status(PartSink)> produce) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(folder, error), error);
  if (!target.has_filename()) target = target.parent_path();
  const bool exists = fs::exists(target, error);
  if (exists && !(fs::is_directory(target, error) && fs::is_empty(target, error))) {
    return absl::AlreadyExistsError(
        absl::StrCat(folder.native(), " exists already; a backup needs a new or empty folder"));
  }
  // A folder that exists may be a mount point, so it is filled in place, with the manifest last.
  std::string draft = exists ? target.native() : target.native() + ".partial-XXXXXX";
  fs::create_directories(target.parent_path(), error);
  if (!exists && mkdtemp(draft.data()) == nullptr) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot create ", folder.native(), ": ", std::strerror(errno)));
  }
  absl::Cleanup discard = [&] {
    for (fs::directory_iterator entry(draft, error), end; !error && entry != end;
         entry.increment(error)) {
      fs::remove_all(entry->path(), error);
    }
    if (!exists) fs::remove(draft, error);
  };

  v1::BackupManifest manifest;
  manifest.set_format(kFormat);
  manifest.set_version(version);
  manifest.set_created_at(absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::Now(), absl::UTCTimeZone()));
  PartWriter writer(draft);
  RETURN_IF_ERROR(produce([&](const v1::BackupPart& part) { return writer.Add(part); }));
  ASSIGN_OR_RETURN(const std::vector<v1::BackupFile> files, writer.Finish());
  manifest.mutable_files()->Assign(files.begin(), files.end());
  RETURN_IF_ERROR(WriteManifest(draft, manifest));
  if (!exists && std::rename(draft.c_str(), target.c_str()) != 0) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot create ", folder.native(), ": ", std::strerror(errno)));
  }
  std::move(discard).Cancel();
  if (!exists) RETURN_IF_ERROR(SyncFolder(target.parent_path()));
  return manifest;
}

absl::StatusOr<v1::BackupManifest> Read(const fs::path& folder, PartSink sink) {
  ASSIGN_OR_RETURN(v1::BackupManifest manifest, ReadManifest(folder));
  RETURN_IF_ERROR(CompareNames(folder, manifest));
  for (const v1::BackupFile& file : manifest.files()) {
    RETURN_IF_ERROR(ReadParts(folder, file.path(), [&](const v1::BackupPart& part) {
      if (part.sha256().empty() || part.sha256() == file.sha256()) return sink(part);
      return Damaged(folder, file.path() + " does not match its hash");
    }));
  }
  return manifest;
}

absl::StatusOr<v1::BackupManifest> Verify(const fs::path& folder) {
  return Read(folder, [](const v1::BackupPart&) { return absl::OkStatus(); });
}

}  // namespace codelore::backup
