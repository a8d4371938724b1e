#include <array>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/agents/setup.h"
#include "lib/encoding/file_name.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/inventory.grpc.pb.h"
#include "services/mcp/json/message_json.h"
#include "services/mcp/render/inventory/files.h"
#include "services/mcp/render/inventory/packages.h"
#include "services/mcp/tools/codebase/actions.h"
#include "services/mcp/tools/codelens/actions.h"
#include "services/mcp/tools/codelens/questions.h"
#include "services/mcp/tools/codelens/scopes.h"
#include "services/mcp/tools/codelens/triage.h"

namespace codelore::mcp::codelens {
namespace {

using Inventory = v1::InventoryService::Stub;

constexpr int kOverviewTokens = 1000;
constexpr int kStatusTokens = 400;
constexpr int kNamedConfigFiles = 10;

PackageView ViewNamed(std::string_view name) {
  if (name == "exports") return PackageView::kExports;
  if (name == "types") return PackageView::kTypes;
  return name == "dependents" ? PackageView::kDependents : PackageView::kInfo;
}

absl::StatusOr<Answer> ListDirect(const ToolCall& call, const Snapshot& snapshot,
                                  const v1::ListPackagesResponse& packages) {
  v1::CategorizeFilesRequest request;
  request.set_filter("config");
  request.set_limit(kNamedConfigFiles);
  ASSIGN_OR_RETURN(auto config, AskAbout(call, snapshot, &Inventory::CategorizeFiles, request));
  Answer answer = RenderDirectDependencies(packages, config);
  answer.AddMessage(std::move(config));
  return answer;
}

absl::StatusOr<Answer> DescribePackage(ToolCall& call, std::string_view asked,
                                       const v1::ListPackagesResponse& packages) {
  const PackageView view = ViewNamed(call.arguments().String("queryType"));
  Dependencies installed;
  for (const v1::PackageUse& package : packages.packages()) {
    if (view == PackageView::kDependents || package.manifests().empty()) continue;
    if (call.backends().is_shared()) {
      v1::Dependency& unknown = *installed.Add();
      unknown.set_ecosystem(package.ecosystem());
      unknown.set_name(package.name());
      unknown.set_absence("not installed on a team server");
      break;
    }
    absl::StatusOr<Snapshot> snapshot = call.ResolveRevision("deps:" + package.name());
    if (absl::IsNotFound(snapshot.status())) continue;  // Declared only at the revision asked for.
    RETURN_IF_ERROR(snapshot.status());
    installed = snapshot->resolved.dependencies();
    break;
  }
  Answer answer = RenderPackage(asked, view, packages, installed);
  answer.AddData([installed = std::move(installed)](Json& data) {
    Json& list = data["installed"] = Json::array();
    for (const v1::Dependency& dependency : installed) list.push_back(MessageToJson(dependency));
  });
  return answer;
}

}  // namespace

absl::StatusOr<Answer> TriageTask(ToolCall& call) {
  constexpr std::array<std::string_view, 4> kAdvice = {
      "no tool", "codelens_search", "codelens_context", "codelens_context, codelens_impact"};
  const int tier = static_cast<int>(Triage(call.arguments().String("task")));
  Answer answer;
  answer.Add(absl::StrCat("tier ", tier, ": ", kAdvice[tier - 1]));
  answer.AddData([tier](Json& data) { data["tier"] = tier; });
  return answer;
}

absl::StatusOr<Answer> ListFiles(ToolCall& call) {
  const std::string filter(absl::StripAsciiWhitespace(call.arguments().String("filter")));
  if (filter.empty()) call.LimitDefaultBudget(kOverviewTokens);
  return AskInScope(call, [&](const Snapshot& snapshot, size_t budget) -> absl::StatusOr<Answer> {
    v1::CategorizeFilesRequest request;
    request.set_filter(filter);
    if (filter.empty() && !call.needs_all_items()) request.set_limit(budget);
    ASSIGN_OR_RETURN(auto files, AskAbout(call, snapshot, &Inventory::CategorizeFiles, request));
    Answer answer =
        filter.empty() ? RenderFileOverview(files, budget) : RenderFileList(filter, files);
    answer.AddMessage(std::move(files));
    return answer;
  });
}

absl::StatusOr<Answer> ListDependencies(ToolCall& call) {
  v1::ListPackagesRequest request;
  request.set_name(absl::StripAsciiWhitespace(call.arguments().String("packageName")));
  if (request.name().empty() && call.arguments().String("queryType", "info") != "info") {
    return absl::InvalidArgumentError("this `queryType` needs the argument `packageName`");
  }
  ASSIGN_OR_RETURN(const Snapshot snapshot, call.Resolve());
  ASSIGN_OR_RETURN(auto packages, AskAbout(call, snapshot, &Inventory::ListPackages, request));
  ASSIGN_OR_RETURN(Answer answer, request.name().empty()
                                      ? ListDirect(call, snapshot, packages)
                                      : DescribePackage(call, request.name(), packages));
  answer.AddMessage(std::move(packages));
  return answer;
}

absl::StatusOr<Answer> ShowBriefStatus(ToolCall& call) {
  call.LimitDefaultBudget(kStatusTokens);
  return ShowStatus(call);
}

absl::StatusOr<Answer> ClearConfig(ToolCall& call) {
  ASSIGN_OR_RETURN(const Snapshot project, call.Identify());
  if (!project.is_local) {
    return absl::PermissionDeniedError(
        "an agent's config is on your machine, not on the server: run `codelore clear` there");
  }
  RETURN_IF_ERROR(rpc::CheckAccess(project.context, v1::ACCESS_ADMIN));
  std::string text;
  bool has_failed = false;
  for (const agents::Change& change :
       agents::Clear(UnescapeFileName(project.resolved.root()), *agents::AgentsNamed({"all"}))) {
    absl::StrAppend(&text, Describe(change), "\n");
    has_failed |= change.kind == agents::Change::Kind::kFailed;
  }
  absl::StrAppend(&text, text.empty() ? "no generated config or rules were found; " : "",
                  "the index and the knowledge are kept");
  if (has_failed) return absl::FailedPreconditionError(text);
  Answer answer;
  answer.Add(text);
  answer.AddData([text](Json& data) { data["report"] = text; });
  return answer;
}

}  // namespace codelore::mcp::codelens
