#include "services/mcp/tools/knowledge/knowledge_tool.h"

#include <algorithm>
#include <array>
#include <utility>

#include "services/mcp/tools/knowledge/actions.h"

namespace codelore::mcp {
namespace {

using Type = ParameterType;

struct Action {
  std::string_view name;
  absl::StatusOr<Answer> (*run)(ToolCall& call);
};

constexpr auto kActions = std::to_array<Action>({
    {"store", StoreKnowledge},
    {"add", AddProjectDocument},
    {"recall", RecallKnowledge},
    {"query_knowledge", RecallKnowledge},
    {"ingest_conversation", IngestConversation},
    {"retract", RetractKnowledge},
    {"resolve_entities", ResolveEntities},
    {"decay_and_prune", DecayKnowledge},
    {"get_knowledge_stats", ShowKnowledgeStats},
});

constexpr auto kPersonalActions = std::to_array<Action>({
    {"add", AddAnyDocument},
    {"erase", EraseKnowledge},
    {"import", ImportKnowledge},
});

absl::StatusOr<Answer> Run(ToolCall& call) {
  return std::ranges::find(kActions, call.arguments().String("action"), &Action::name)->run(call);
}

absl::StatusOr<Answer> RunForPerson(ToolCall& call) {
  const auto* action =
      std::ranges::find(kPersonalActions, call.arguments().String("action"), &Action::name);
  return action == kPersonalActions.end() ? Run(call) : action->run(call);
}

Parameter Share(std::string_view name) {
  return {.name = name, .type = Type::kNumber, .maximum = 1};
}

Parameter Hidden(Parameter parameter) {
  parameter.hidden = true;
  return parameter;
}

}  // namespace

Tool KnowledgeTool() {
  Parameter action = {.name = "action", .required = true};
  for (const Action& each : kActions) action.choices.push_back(each.name);
  return {
      .name = "knowledge",
      .title = "Team knowledge",
      .description =
          "The team's memory. store: a note (text), entity (text, type) or fact (headText, type, "
          "tailText); about names code. add: a file, URL or text (input). recall: text is a name, "
          "id or question. retract: id, with validTo if once true.",
      .parameters =
          {
              std::move(action),
              {.name = "text"},
              {.name = "type"},
              {.name = "headText"},
              {.name = "headType"},
              {.name = "tailText"},
              {.name = "tailType"},
              {.name = "fact"},
              Share("confidence"),
              {.name = "properties", .type = Type::kObject},
              {.name = "about", .type = Type::kStrings},
              {.name = "source"},
              {.name = "validFrom"},
              {.name = "validTo"},
              {.name = "supersedes", .type = Type::kStrings},
              {.name = "input"},
              {.name = "id"},
              {.name = "relationType"},
              {.name = "speaker"},
              {.name = "from"},
              {.name = "to"},
              {.name = "timeline", .type = Type::kBoolean},
              {.name = "includeHistory", .type = Type::kBoolean},
              {.name = "textContains"},
              {.name = "semanticQuery", .aliases = {"query"}},
              {.name = "searchFacts"},
              {.name = "limit", .type = Type::kInteger},
              Share("minRelevance"),
              {.name = "prune", .type = Type::kBoolean},
              {.name = "merge", .type = Type::kStrings},
              {.name = "unmerge", .type = Type::kStrings},
              {.name = "at"},
              {.name = "knownAt", .aliases = {"known_at"}},
              {.name = "repo", .description = "On a server, team means all"},
              {.name = "inputType"},
              {.name = "maxTokens", .type = Type::kInteger},
              {.name = "format"},
              Share("autoMergeThreshold"),
              Share("candidateThreshold"),
              Share("decayRate"),
              {.name = "minAge", .type = Type::kNumber, .maximum = 1'000'000'000'000'000},
              // Every agent pays for the schema, and few calls need the following.
              Hidden({.name = "singleValued", .type = Type::kBoolean}),
              Hidden({.name = "author"}),
              Hidden({.name = "model"}),
              Hidden({.name = "extract", .type = Type::kBoolean}),
              Hidden({.name = "includeExpired", .type = Type::kBoolean}),
              Hidden({.name = "rev"}),
          },
      .read_only = false,
      .open_world = true,
      .run = Run,
  };
}

bool AddsDocument(std::string_view arguments_json) {
  const auto arguments = Arguments::Parse(arguments_json, AllParameters(KnowledgeTool()));
  return arguments.ok() && arguments->String("action") == "add";
}

Tool PersonalKnowledgeTool() {
  Tool tool = KnowledgeTool();
  std::vector<std::string_view>& actions = tool.parameters.front().choices;
  for (const Action& each : kPersonalActions) {
    if (std::ranges::count(actions, each.name) == 0) actions.push_back(each.name);
  }
  tool.run = RunForPerson;
  return tool;
}

}  // namespace codelore::mcp
