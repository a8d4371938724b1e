#include "services/mcp/tools/projects.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/encoding/file_name.h"
#include "lib/files/replace_file.h"
#include "lib/status/macros.h"
#include "services/mcp/json/json.h"

namespace codelore::mcp {
namespace {

namespace fs = std::filesystem;

// Whether `name` is that of the folder `here`, or of a git checkout around it.
bool NamesCurrentProject(std::string_view name, const fs::path& here) {
  for (fs::path folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    std::error_code ignored;
    const bool is_checkout = fs::exists(folder / ".git", ignored);
    if ((is_checkout || folder == here) && EscapeFileName(folder.filename().native()) == name) {
      return true;
    }
    if (is_checkout) break;
  }
  return false;
}

}  // namespace

std::string_view ProjectName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

absl::StatusOr<std::vector<std::string>> Projects::List() const {
  std::vector<std::string> paths;
  std::ifstream in(file_);
  if (!in && errno != ENOENT) {
    return absl::ErrnoToStatus(errno, "cannot read " + EscapeFileName(file_.native()));
  }
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with('/')) paths.push_back(line);
  }
  return paths;
}

absl::Status Projects::Update(absl::FunctionRef<absl::Status(std::vector<std::string>&)> change) {
  absl::MutexLock lock(update_mutex_);
  ASSIGN_OR_RETURN(std::vector<std::string> paths, List());
  RETURN_IF_ERROR(change(paths));
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  if (paths.size() > kMaxProjects) {
    return absl::InvalidArgumentError(
        absl::StrCat("at most ", kMaxProjects, " projects can be configured"));
  }
  return ReplaceFile(file_, absl::StrJoin(paths, "\n") + (paths.empty() ? "" : "\n"));
}

absl::StatusOr<std::string> Projects::Locate(std::string_view repo, std::string_view here) const {
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, List());
  std::vector<std::string_view> names;
  std::vector<std::string_view> matches;
  for (const std::string& path : paths) {
    names.push_back(ProjectName(path));
    if (names.back() == repo) matches.push_back(path);
  }
  if (matches.size() == 1) return std::string(matches.front());
  if (!matches.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("several projects are named ", Quoted(repo),
                     "; give the path of one: ", absl::StrJoin(matches, ", ")));
  }

  const fs::path base = UnescapeFileName(here);
  if (NamesCurrentProject(repo, base)) return std::string(here);
  const std::string given = UnescapeFileName(repo);
  std::error_code error;
  const fs::path folder = fs::canonical(base / given, error);
  if (!error && !given.empty() && given.find('\0') == std::string::npos &&
      fs::is_directory(folder, error)) {
    return EscapeFileName(folder.native());
  }
  return absl::NotFoundError(
      absl::StrCat(Quoted(repo), " is neither a folder nor a configured project",
                   names.empty() ? "" : "; the projects are ", absl::StrJoin(names, ", ")));
}

}  // namespace codelore::mcp
