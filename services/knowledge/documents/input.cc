#include "services/knowledge/documents/input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/encoding/utf8.h"
#include "lib/secrets/secrets.h"
#include "lib/status/macros.h"
#include "lib/text/lines.h"
#include "re2/re2.h"
#include "services/knowledge/documents/document.h"

namespace codelore::knowledge {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestPath = 4096;

std::string Shown(std::string_view path) { return Excerpt(ToValidUtf8(path), 200); }

// As far as it exists. Empty if links go round in a circle or cannot be read.
fs::path Resolved(const fs::path& path) {
  std::error_code error;
  return fs::weakly_canonical(path, error);
}

bool IsInside(const fs::path& path, const fs::path& root) {
  return !root.empty() && std::ranges::mismatch(root, path).in1 == root.end();
}

bool HoldsSecrets(const fs::path& path) {
  return IsSecretName(path.filename().native()) || std::ranges::find(path, ".git") != path.end();
}

absl::StatusOr<std::string> ReadBytes(const fs::path& resolved, std::string_view shown) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const int file =
      open(resolved.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY);
  if (file < 0 && (errno == ENOENT || errno == ENOTDIR)) {
    return absl::NotFoundError(absl::StrCat(
        "there is no file ", shown, "; to store these words themselves, give inputType \"text\""));
  }
  if (file < 0) return absl::ErrnoToStatus(errno, absl::StrCat("cannot read ", shown));
  const absl::Cleanup closer = [file] { close(file); };
  struct stat status{};
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
    return absl::InvalidArgumentError(absl::StrCat(
        shown, S_ISDIR(status.st_mode) ? " is a folder, not a file" : " is not a regular file"));
  }
  // A folder on the way may have become a link since the path was checked.
  std::error_code error;
  const fs::path opened = fs::read_symlink(absl::StrCat("/proc/self/fd/", file), error);
  if (!error && opened != resolved) {
    return absl::AbortedError(absl::StrCat(shown, " was moved while it was being read"));
  }
  if (static_cast<size_t>(status.st_size) > kLargestDocumentSize) {
    return absl::InvalidArgumentError(absl::StrCat(shown, " has ", status.st_size,
                                                   " bytes, over the limit of ",
                                                   kLargestDocumentSize / 1'000'000, " MB"));
  }
  std::string bytes(status.st_size, '\0');
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = read(file, bytes.data() + done, bytes.size() - done);
    if (count < 0 && errno != EINTR) {
      return absl::ErrnoToStatus(errno, absl::StrCat("cannot read ", shown));
    }
    if (count == 0) bytes.resize(done);
    if (count > 0) done += count;
  }
  return bytes;
}

absl::StatusOr<fs::path> Locate(std::string_view path, const fs::path& root) {
  if (path.empty() || path.size() > kLongestPath || absl::StrContains(path, '\0')) {
    return absl::InvalidArgumentError(absl::StrCat("\"", Shown(path), "\" is not a valid path"));
  }
  return Resolved(root / path);
}

absl::StatusOr<InputFile> Read(std::string_view path, const fs::path& resolved,
                               const fs::path& root) {
  const fs::path name = IsInside(resolved, root) ? resolved.lexically_relative(root) : resolved;
  if (HoldsSecrets(name) || HoldsSecrets(path)) {
    return absl::PermissionDeniedError(
        absl::StrCat(Shown(path), " is a kind of file that holds secrets, and is never stored"));
  }
  ASSIGN_OR_RETURN(std::string bytes, ReadBytes(resolved, Shown(path)));
  return InputFile{ToValidUtf8(name.native()), std::move(bytes)};
}

}  // namespace

absl::StatusOr<InputType> ClassifyInput(std::string_view input, std::string_view stated,
                                        const std::string& folder) {
  static constexpr LazyRE2 kUrl = {R"((?i)[a-z][a-z\d+.-]*://\S+)"};
  // A path with spaces must have a document's ending, and a folder or no lower-case word.
  static constexpr LazyRE2 kPath = {
      R"((?:\.{0,2}|~)/\S+|[^\s:]+\.[A-Za-z]\w{0,7}|)"
      R"((?:[^\s:]*/[^:]+|[^a-z\s]\S*(?: [^a-z\s]\S*)*)\.(?i:pdf|docx?|html?|[ct]sv|md|txt))"};
  if (stated == "file" || stated == "path") return InputType::kFile;
  if (stated == "url") return InputType::kUrl;
  if (stated == "text") return InputType::kText;
  if (!stated.empty() && stated != "auto") {
    return absl::InvalidArgumentError(
        absl::StrCat("inputType must be auto, file, url or text, not \"", Shown(stated), "\""));
  }
  input = absl::StripAsciiWhitespace(input);
  if (input.empty() || input.size() > kLongestPath || absl::StrContains(input, '\n')) {
    return InputType::kText;
  }
  if (RE2::FullMatch(input, *kUrl)) return InputType::kUrl;
  std::error_code error;
  return RE2::FullMatch(input, *kPath) ||
                 (!folder.empty() && fs::exists(fs::path(folder) / input, error))
             ? InputType::kFile
             : InputType::kText;
}

absl::StatusOr<InputFile> ReadFileInside(std::string_view path,
                                         std::span<const std::string> roots) {
  const fs::path first_root = roots.empty() ? fs::path() : Resolved(roots.front());
  ASSIGN_OR_RETURN(const fs::path resolved, Locate(path, first_root));
  // Past a missing folder, ".." is resolved by its spelling alone, and may arrive at a link.
  const bool is_inside =
      Resolved(resolved) == resolved && std::ranges::any_of(roots, [&](const std::string& root) {
        return IsInside(resolved, Resolved(root));
      });
  if (!is_inside || path.starts_with("~/")) {
    return absl::PermissionDeniedError(
        absl::StrCat(Shown(path),
                     " is outside the configured projects; a person can add it with "
                     "`codelore knowledge add`"));
  }
  return Read(path, resolved, first_root);
}

absl::StatusOr<InputFile> ReadAnyFile(std::string_view path, const std::string& root) {
  const fs::path resolved_root = Resolved(root);
  ASSIGN_OR_RETURN(const fs::path resolved, Locate(path, resolved_root));
  return Read(path, resolved, resolved_root);
}

}  // namespace codelore::knowledge
