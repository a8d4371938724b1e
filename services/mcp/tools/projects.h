// The projects that a user has configured, so that `repo` can name one. A project's name is the
// last part of its path. All paths are absolute, and escaped as lib/encoding/file_name.h says.
#ifndef CODELORE_SERVICES_MCP_TOOLS_PROJECTS_H_
#define CODELORE_SERVICES_MCP_TOOLS_PROJECTS_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"

namespace codelore::mcp {

inline constexpr size_t kMaxProjects = 1000;

std::string_view ProjectName(std::string_view path);

// Thread-safe. Only one process may use the file at a time.
class Projects {
 public:
  // `file` has one path a line, and need not exist.
  explicit Projects(std::filesystem::path file) : file_(std::move(file)) {}

  // Sorted.
  absl::StatusOr<std::vector<std::string>> List() const;

  // Changes the list durably, or not at all.
  absl::Status Update(absl::FunctionRef<absl::Status(std::vector<std::string>& paths)> change)
      ABSL_LOCKS_EXCLUDED(update_mutex_);

  // The folder that `repo` names: a configured project, else the project around `here`, else a
  // path, which may be relative to `here`. NOT_FOUND lists the names; INVALID_ARGUMENT, namesakes.
  absl::StatusOr<std::string> Locate(std::string_view repo, std::string_view here) const;

 private:
  const std::filesystem::path file_;
  absl::Mutex update_mutex_;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_PROJECTS_H_
