#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/tools/codebase/actions.h"
#include "services/mcp/tools/projects.h"
#include "services/mcp/tools/repositories.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::mcp {
namespace {

using Paths = std::vector<std::string>;

// With no `projects`, the one that the caller is in.
absl::StatusOr<Paths> LocateGiven(const ToolCall& call) {
  const std::string& here = call.caller().worktree.path();
  if (!call.arguments().Has("projects")) return Paths{here};
  Paths paths;
  for (const std::string& project : call.arguments().Strings("projects")) {
    ASSIGN_OR_RETURN(paths.emplace_back(), call.backends().projects->Locate(project, here));
  }
  return paths;
}

absl::Status Remove(const ToolCall& call, Paths& paths) {
  if (!call.arguments().Has("projects")) {
    return absl::InvalidArgumentError("remove needs the argument `projects`");
  }
  for (const std::string& project : call.arguments().Strings("projects")) {
    if (std::erase(paths, project) > 0) continue;  // Its folder may be gone.
    ASSIGN_OR_RETURN(const std::string path,
                     call.backends().projects->Locate(project, call.caller().worktree.path()));
    std::erase(paths, path);
  }
  return absl::OkStatus();
}

absl::Status Change(const ToolCall& call, std::string_view action, Paths& paths) {
  if (action == "remove") return Remove(call, paths);
  ASSIGN_OR_RETURN(const Paths given, LocateGiven(call));
  if (action == "set") paths.clear();
  paths.insert(paths.end(), given.begin(), given.end());
  return absl::OkStatus();
}

Answer ListProjects(const Paths& paths, const std::string& here) {
  Answer answer;
  answer.Add(absl::StrCat("default project: ", here));
  if (paths.empty()) answer.Add("no projects are configured");
  answer.StartSection("projects that `repo` can name:", "projects");
  for (const std::string& path : paths) answer.Add(absl::StrCat(ProjectName(path), " ", path));
  answer.AddData([paths, here](Json& data) {
    data["default"] = here;
    data["projects"] = Json::array();
    for (const std::string& path : paths) {
      Json& project = data["projects"].emplace_back();
      project["name"] = ProjectName(path);
      project["path"] = path;
    }
  });
  return answer;
}

absl::StatusOr<Answer> ListOnServer(const ToolCall& call) {
  ASSIGN_OR_RETURN(const std::vector<NamedRepository> repositories, ListRepositories(call));
  const auto own = std::ranges::find(repositories, call.caller().repository, &NamedRepository::key);
  std::string usual = own == repositories.end() ? "" : own->name;
  if (repositories.size() == 1) usual = repositories.front().name;
  Answer answer;
  if (!usual.empty()) answer.Add(absl::StrCat("default repository: ", usual));
  if (repositories.empty()) answer.Add("the server has no repository that you may read");
  answer.StartSection("repositories that `repo` can name:", "repositories");
  for (const NamedRepository& repository : repositories) answer.Add(repository.name);
  answer.AddData([repositories, usual](Json& data) {
    data["default"] = usual;
    data["projects"] = Json::array();
    for (const NamedRepository& each : repositories)
      data["projects"].emplace_back()["name"] = each.name;
  });
  return answer;
}

}  // namespace

absl::StatusOr<Answer> Configure(ToolCall& call) {
  const std::string action = call.arguments().String("projectAction", "status");
  const bool changes = action != "list" && action != "status";
  if (call.backends().is_shared()) {
    if (!changes) return ListOnServer(call);
    return absl::PermissionDeniedError(
        "a server's repositories are changed by its administrator, with `codelore repo`");
  }
  // The list shows and probes the host's folders.
  RETURN_IF_ERROR(rpc::CheckAccess(call.caller().rights, "", v1::ACCESS_ADMIN));
  Projects& projects = *call.backends().projects;
  if (changes) {
    RETURN_IF_ERROR(projects.Update([&](Paths& paths) { return Change(call, action, paths); }));
  }
  ASSIGN_OR_RETURN(const Paths paths, projects.List());
  return ListProjects(paths, call.caller().worktree.path());
}

}  // namespace codelore::mcp
