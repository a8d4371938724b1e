// The agents' files that `setup` edits and `clear` restores.
#include "lib/agents/agents.h"
#include "lib/agents/merge.h"
#include "lib/fuzzing/target.h"

namespace codelore::agents {
namespace {

using fuzzing::Accepted;

using Add = absl::FunctionRef<absl::StatusOr<Edited>(std::string text, const Launch& launch)>;
using Remove = absl::FunctionRef<absl::StatusOr<Edited>(std::string text)>;

// Adding twice is adding once, any launch can follow any other, and a text that had nothing of ours
// comes back byte for byte.
void CheckEdits(std::string_view input, Add add, Remove remove) {
  const Launch launches[] = {
      {.command = "codelore", .arguments = {"mcp"}},
      {.command = "/opt/codelore", .arguments = {"mcp", "--local"}},
      {.url = "https://codelore.example.com/mcp", .names_token = true},
  };
  const std::string original(absl::StripPrefix(input, "\xEF\xBB\xBF"));
  if (original.starts_with("\xEF\xBB\xBF")) return;
  const absl::StatusOr<Edited> cleared = remove(original);
  const bool is_users = Accepted(cleared) && cleared->text == original;

  std::string text = original;
  for (size_t i = 0; i < std::size(launches); ++i) {
    const Launch& launch = launches[(input.size() + i) % std::size(launches)];
    absl::StatusOr<Edited> added = add(text, launch);
    if (!Accepted(added)) {
      CHECK(i == 0 || !is_users) << added.status();
      return;
    }
    text = std::move(added->text);
    CHECK_EQ(add(text, launch).value().text, text);
    if (is_users) CHECK_EQ(remove(text).value().text, original);
  }
}

const Agent& Named(std::string_view name) { return *AgentsNamed({name}).value().front(); }

void EditJson(std::string_view input) {
  const Agent& agent = Named("claude");
  CheckEdits(
      input,
      [&](std::string text, const Launch& launch) {
        return AddToJson(std::move(text), agent, launch, Added::kEntry);
      },
      [&](std::string text) { return RemoveFromJson(std::move(text), agent); });
}

void EditToml(std::string_view input) {
  const auto add = [](std::string text, const Launch& launch) {
    return AddToToml(std::move(text), launch, Added::kEntry);
  };
  CheckEdits(input, add, RemoveFromToml);
}

void EditRules(std::string_view input) {
  const Agent& agent = Named("cursor");
  CheckEdits(
      input,
      [&](std::string text, const Launch& launch) {
        return AddToMarkdown(std::move(text), agent, launch.command + "\n", Added::kEntry);
      },
      [&](std::string text) { return RemoveFromMarkdown(std::move(text), agent); });
}

const fuzzing::Registration kJson({.name = "setup_json", .run = EditJson});
const fuzzing::Registration kToml({.name = "setup_toml", .run = EditToml});
const fuzzing::Registration kRules({.name = "setup_rules", .run = EditRules});

}  // namespace
}  // namespace codelore::agents
