#include "services/mcp/tools/tool_sets.h"

#include <algorithm>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "services/mcp/tools/code/code_tools.h"
#include "services/mcp/tools/codebase/codebase_tool.h"
#include "services/mcp/tools/codelens/codelens_tools.h"
#include "services/mcp/tools/knowledge/knowledge_tool.h"
#include "services/mcp/tools/query/query_tool.h"
#include "services/mcp/tools/search_code/search_code_tool.h"

namespace codelore::mcp {
namespace {

constexpr std::string_view kDefaultSet = "default";

struct ToolSet {
  std::string_view name;
  std::vector<Tool> tools;
};

const std::vector<ToolSet>& AllSets() {
  static const absl::NoDestructor<std::vector<ToolSet>> sets({
      {kDefaultSet,
       {ExploreTool(), RelationsTool(), ImpactTool(), SearchTool(), CodebaseTool(), QueryTool(),
        KnowledgeTool()}},
      {"codelens", CodelensTools()},
      {"search_code", {SearchCodeTool()}},
  });
  return *sets;
}

}  // namespace

absl::StatusOr<const Tool*> FindTool(std::string_view name) {
  std::vector<std::string_view> names;
  for (const ToolSet& set : AllSets()) {
    for (const Tool& tool : set.tools) {
      if (tool.name == name) return &tool;
      names.push_back(tool.name);
    }
  }
  return absl::NotFoundError(
      absl::StrCat("unknown tool ", Quoted(name), "; the tools are ", absl::StrJoin(names, ", ")));
}

absl::StatusOr<std::vector<const Tool*>> ToolsOfSets(absl::Span<const std::string> sets) {
  std::vector<const Tool*> tools;
  const std::vector<std::string> names = ToolSetNames();
  for (const ToolSet& set : AllSets()) {
    if (sets.empty() ? set.name != kDefaultSet : std::ranges::count(sets, set.name) == 0) continue;
    for (const Tool& tool : set.tools) tools.push_back(&tool);
  }
  for (const std::string& name : sets) {
    if (std::ranges::count(names, name) > 0) continue;
    return absl::InvalidArgumentError(absl::StrCat("unknown tool set ", Quoted(name),
                                                   "; the sets are ", absl::StrJoin(names, ", ")));
  }
  return tools;
}

std::vector<std::string> ToolSetNames() {
  std::vector<std::string> names;
  for (const ToolSet& set : AllSets()) names.emplace_back(set.name);
  return names;
}

}  // namespace codelore::mcp
