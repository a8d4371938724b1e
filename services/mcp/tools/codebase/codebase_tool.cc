#include "services/mcp/tools/codebase/codebase_tool.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"
#include "services/mcp/tools/codebase/actions.h"
#include "services/mcp/tools/tool_call.h"
#include "services/mcp/version.h"

namespace codelore::mcp {
namespace {

absl::StatusOr<Answer> Ping(ToolCall& /*call*/) {
  Answer answer;
  answer.Add(absl::StrCat("ok: Codelore ", kVersion, " is running"));
  answer.AddData([](Json& data) {
    data["status"] = "ok";
    data["version"] = kVersion;
  });
  return answer;
}

struct Action {
  std::string_view name;
  absl::StatusOr<Answer> (*run)(ToolCall& call);
};

constexpr auto kActions = std::to_array<Action>({
    {"status", ShowStatus},
    {"stats", ShowStats},
    {"source", ShowSource},
    {"diff", ShowDiff},
    {"mark", SetMark},
    {"log", ShowLog},
    {"reindex", Reindex},
    {"configure", Configure},
    {"ping", Ping},
});

absl::StatusOr<Answer> Run(ToolCall& call) {
  return std::ranges::find(kActions, call.arguments().String("action"), &Action::name)->run(call);
}

}  // namespace

Tool CodebaseTool() {
  Parameter action = {.name = "action", .required = true};
  for (const Action& each : kActions) action.choices.push_back(each.name);
  return {
      .name = "codebase",
      .title = "Index and history",
      .description =
          "The index and its history. status: what is indexed, and which files were skipped and "
          "why. stats: counts. source: lines of a file, at any rev. diff: symbols and edges that "
          "changed, and calls left dangling. mark: name the present state, to diff against after "
          "your edits. log: a symbol's changes, through renames and moves. configure: projects "
          "that `repo` can name. reindex: rarely needed, as every answer sees the latest save.",
      .parameters =
          {
              std::move(action),
              {.name = "path", .description = "source: the file"},
              {.name = "startLine", .type = ParameterType::kInteger},
              {.name = "endLine", .type = ParameterType::kInteger},
              {.name = "from",
               .description = "diff: a revision or mark. Default: HEAD",
               .aliases = {"base"}},
              {.name = "to", .description = "diff: default: the working tree"},
              {.name = "name", .description = "mark: the name"},
              {.name = "symbol", .description = "log: name, Class.method or path:name"},
              {.name = "mode", .description = "reindex", .choices = {"incremental", "full"}},
              {.name = "scope", .description = "reindex: a path in the project"},
              {.name = "projectAction",
               .description = "configure",
               .choices = {"list", "set", "add", "remove", "status"}},
              {.name = "projects",
               .type = ParameterType::kStrings,
               .description = "configure: paths or names"},
          },
      .read_only = false,
      .run = Run,
  };
}

}  // namespace codelore::mcp
