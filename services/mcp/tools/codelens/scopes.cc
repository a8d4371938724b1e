#include "services/mcp/tools/codelens/scopes.h"

#include <algorithm>
#include <string>
#include <utility>

#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/render/inventory/packages.h"

namespace codelore::mcp {
namespace {

absl::StatusOr<Answer> AskDependencies(const Snapshot& snapshot, size_t budget,
                                       ScopedQuestion ask) {
  const Dependencies& dependencies = snapshot.resolved.dependencies();
  const std::string missing = SayWhatIsMissing(dependencies);
  Answer answer;
  if (!missing.empty()) answer.Add(missing);
  answer.AddData([missing](Json& data) { data["missing"] = missing; });
  if (std::ranges::all_of(dependencies, [](const auto& each) { return each.files() == 0; })) {
    if (missing.empty()) answer.Add("the installed dependencies have no source that can be read");
    return answer;
  }
  ASSIGN_OR_RETURN(Answer found, ask(snapshot, budget));
  AppendItems(found, answer);
  answer.AddData([found = std::move(found)](Json& data) { found.WriteData(data); });
  return answer;
}

}  // namespace

void AppendItems(const Answer& more, Answer& answer) {
  for (const Answer::Section& section : more.sections()) {
    answer.StartSection(section.heading, section.noun);
    for (const std::string& item : section.items) answer.Add(item);
    answer.AddUnfetched(section.unfetched);
  }
}

absl::StatusOr<Answer> AskInScope(ToolCall& call, ScopedQuestion ask) {
  constexpr std::string_view kDependencies = "deps:";
  const std::string scope = call.arguments().String("scope", "workspace");
  if (scope == "deps") {
    ASSIGN_OR_RETURN(const Snapshot installed, call.ResolveRevision(kDependencies));
    return AskDependencies(installed, call.item_budget(), ask);
  }
  ASSIGN_OR_RETURN(const Snapshot own, call.Resolve());
  if (scope == "workspace") return ask(own, call.item_budget());
  if (call.backends().is_shared()) {
    ASSIGN_OR_RETURN(Answer answer, ask(own, call.item_budget()));
    answer.StartSection("", "lines");
    answer.Add("dependencies were not searched: a team server does not have installed packages");
    return answer;
  }

  ASSIGN_OR_RETURN(const Snapshot installed, call.ResolveRevision(kDependencies));
  // A filter may suit the files of only one of the two.
  const auto ask_leniently = [&](const Snapshot& snapshot, size_t budget) {
    absl::StatusOr<Answer> answer = ask(snapshot, budget);
    if (absl::IsNotFound(answer.status())) {
      std::string reason(answer.status().message());
      answer.emplace().Add(std::move(reason));
    }
    return answer;
  };
  const size_t their_budget = call.item_budget() / 3;
  ASSIGN_OR_RETURN(Answer answer, ask_leniently(own, call.item_budget() - their_budget));
  ASSIGN_OR_RETURN(Answer theirs, AskDependencies(installed, their_budget, ask_leniently));
  answer.StartSection("", "lines");
  answer.Add("in the dependencies:");
  AppendItems(theirs, answer);
  answer.AddData([theirs = std::move(theirs)](Json& data) {
    theirs.WriteData(data["dependencies"] = Json::object());
  });
  return answer;
}

}  // namespace codelore::mcp
