// A new member goes first in its object. That is a single insertion, where a last member would also
// need a comma on one of the user's lines.
#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "lib/agents/json_outline.h"
#include "lib/agents/merge.h"
#include "lib/agents/text_edits.h"
#include "lib/status/macros.h"

namespace codelore::agents {
namespace {

constexpr std::string_view kUsualIndent = "  ";

// Our own JSON is drafted with a tab for each level, and then laid out like the user's.
std::string DraftObject(const std::vector<std::string>& members) {
  return absl::StrCat("{\n\t", absl::StrReplaceAll(absl::StrJoin(members, ",\n"), {{"\n", "\n\t"}}),
                      "\n}");
}

std::string DraftMember(std::string_view key, std::string_view value) {
  return absl::StrCat(Literal(key), ": ", value);
}

std::string DraftEntry(const Agent& agent, const Launch& launch, std::optional<Added> mark) {
  const bool has_url = !launch.url.empty();
  std::vector<std::string> members;
  if (agent.names_transport) {
    members.push_back(DraftMember("type", Literal(has_url ? "http" : "stdio")));
  }
  if (has_url) {
    members.push_back(DraftMember(agent.url_key, Literal(launch.url)));
  } else {
    members.push_back(DraftMember("command", Literal(launch.command)));
    members.push_back(DraftMember("args", Literal(launch.arguments)));
  }
  std::vector<std::string> passed;
  if (launch.names_token) {
    passed.push_back(
        DraftMember(has_url ? "Authorization" : kTokenName,
                    Literal(absl::StrCat(has_url ? "Bearer " : "", agent.token_reference))));
  }
  if (mark)
    passed.push_back(DraftMember(has_url ? kMarkHeader : kMarkName, Literal(NameOf(*mark))));
  if (!passed.empty()) {
    members.push_back(DraftMember(has_url ? "headers" : "env",
                                  absl::StrCat("{", absl::StrJoin(passed, ", "), "}")));
  }
  return DraftMember(kServerName, DraftObject(members));
}

std::string DraftSection(const Agent& agent, const Launch& launch, std::optional<Added> mark) {
  return DraftMember(agent.servers_key, DraftObject({DraftEntry(agent, launch, mark)}));
}

std::string_view IndentAt(std::string_view text, size_t offset) {
  const std::string_view line = text.substr(LineStart(text, offset));
  return line.substr(0, line.find_first_not_of(" \t"));
}

// What one level adds.
std::string_view IndentStep(std::string_view text, const JsonValue& root) {
  if (root.children.empty() || !root.first_break) return kUsualIndent;
  const std::string_view indent = IndentAt(text, root.children.front().key_begin);
  return indent.empty() ? kUsualIndent : indent;
}

std::string WithMember(std::string text, const JsonValue& root, const JsonValue& object,
                       std::string_view draft) {
  const std::string_view ending = LineEndingOf(text);
  const std::string step(IndentStep(text, root));
  const auto on_new_lines = [&](std::string_view indent) {
    return absl::StrReplaceAll(absl::StrCat("\n", draft),
                               {{"\n", absl::StrCat(ending, indent)}, {"\t", step}});
  };
  if (object.children.empty()) {
    const std::string outer(IndentAt(text, object.begin));
    text.insert(object.begin + 1, absl::StrCat(on_new_lines(outer + step), ending, outer));
  } else if (const size_t first = object.children.front().key_begin; object.first_break) {
    text.insert(*object.first_break, on_new_lines(IndentAt(text, first)) + ",");
  } else {
    text.insert(first, absl::StrReplaceAll(draft, {{",\n", ", "}, {"\n", ""}, {"\t", ""}}) + ", ");
  }
  return text;
}

// The inverse of WithMember, for a member anywhere in its object. Comments around it stay.
std::string WithoutMember(std::string text, const JsonValue& object, const JsonValue& member) {
  const size_t line = LineStart(text, member.key_begin);
  const bool starts_line = line + IndentAt(text, line).size() == member.key_begin;
  size_t begin = member.key_begin;
  size_t end = member.end();
  if (member.comma == end) {
    ++end;
  } else if (member.comma) {
    text.erase(*member.comma, 1);
  }
  if (starts_line && (text[end] == '\n' || text[end] == '\r')) {
    begin = line - EndingBefore(text, line);
    const std::string closing = absl::StrCat(LineEndingOf(text), IndentAt(text, object.begin));
    if (begin == object.begin + 1 && object.children.size() == 1 &&
        text.compare(end, closing.size(), closing) == 0) {
      end += closing.size();
    }
  } else if (member.comma && text[end] == ' ') {
    ++end;
  }
  text.erase(begin, end - begin);
  if (!member.comma && object.children.size() > 1) {
    text.erase(*object.children[object.children.size() - 2].comma, 1);
  }
  return text;
}

// Null if there is none.
const JsonValue* Inside(const JsonValue* entry, std::string_view outer, std::string_view inner) {
  const JsonValue* object = entry == nullptr ? nullptr : entry->Find(outer);
  return object == nullptr ? nullptr : object->Find(inner);
}

bool HasOnlyGeneratedKeys(const JsonValue& value) {
  return !value.is_object() || std::ranges::all_of(value.children, [](const JsonValue& member) {
    return IsGeneratedKey(member.key) && HasOnlyGeneratedKeys(member);
  });
}

Launch LaunchIn(const JsonValue& entry, const Agent& agent) {
  Launch launch = {.names_token = Inside(&entry, "env", kTokenName) != nullptr ||
                                  Inside(&entry, "headers", "Authorization") != nullptr};
  if (const JsonValue* url = entry.Find(agent.url_key)) launch.url = url->unquoted();
  if (const JsonValue* command = entry.Find("command")) launch.command = command->unquoted();
  if (const JsonValue* arguments = entry.Find("args")) {
    for (const JsonValue& item : arguments->children)
      launch.arguments.emplace_back(item.unquoted());
  }
  return launch;
}

// Of a text that must stay unchanged while this is in use.
struct Config {
  static absl::StatusOr<Config> Read(std::string_view text, const Agent& agent) {
    Config config;
    ASSIGN_OR_RETURN(config.root, OutlineJson(text));
    if (!config.root) return config;
    if (!config.root->is_object()) {
      return ProblemAt(text, config.root->begin, "the file holds no JSON object");
    }
    config.section = config.root->Find(agent.servers_key);
    if (config.section == nullptr) return config;
    if (!config.section->is_object()) {
      return ProblemAt(text, config.section->begin, Literal(agent.servers_key) + " is no object");
    }
    config.entry = config.section->Find(kServerName);
    const JsonValue* mark = Inside(config.entry, "env", kMarkName);
    if (mark == nullptr) mark = Inside(config.entry, "headers", kMarkHeader);
    if (mark != nullptr) config.mark = AddedNamed(mark->unquoted());
    return config;
  }

  std::optional<JsonValue> root;
  // Into `root`. A move keeps them valid.
  const JsonValue* section = nullptr;
  const JsonValue* entry = nullptr;
  std::optional<Added> mark;
};

absl::StatusOr<Edited> Rewritten(std::string text, Config config, const Agent& agent,
                                 const Launch& launch) {
  if (!HasOnlyGeneratedKeys(*config.entry)) {
    return Edited{.text = std::move(text), .has_users_entry = true};
  }
  const std::string draft = DraftEntry(agent, launch, config.mark);
  text = WithoutMember(text, *config.section, *config.entry);
  ASSIGN_OR_RETURN(config, Config::Read(text, agent));
  return Edited{WithMember(text, *config.root, *config.section, draft)};
}

absl::StatusOr<Edited> Updated(std::string text, Config config, const Agent& agent,
                               const Launch& launch) {
  Launch present = LaunchIn(*config.entry, agent);
  // For other agents, that variable is the user's own addition.
  if (present.url.empty() && !agent.hides_secrets) present.names_token = false;
  if (!config.mark || present == launch || !IsGenerated(present)) {
    return Edited{.text = std::move(text), .has_users_entry = !config.mark || present != launch};
  }
  if (!HasSameKeys(present, launch)) {
    return Rewritten(std::move(text), std::move(config), agent, launch);
  }
  const JsonValue* command = config.entry->Find("command");
  const JsonValue* arguments = config.entry->Find("args");
  std::pair<const JsonValue*, std::string> changes[] = {{command, Literal(launch.command)},
                                                        {arguments, Literal(launch.arguments)}};
  if (command->begin < arguments->begin) std::swap(changes[0], changes[1]);  // The later one first.
  for (const auto& [value, written] : changes) {
    text.replace(value->begin, value->written.size(), written);
  }
  return Edited{std::move(text)};
}

// It has no members and no comments.
bool IsBare(const JsonValue& object) {
  return absl::StripAsciiWhitespace(object.written.substr(1)) == "}";
}

}  // namespace

std::string JsonConfig(const Agent& agent, const Launch& launch, std::optional<Added> mark) {
  return absl::StrReplaceAll(DraftObject({DraftSection(agent, launch, mark)}) + "\n",
                             {{"\t", kUsualIndent}});
}

absl::StatusOr<Edited> AddToJson(std::string text, const Agent& agent, const Launch& launch,
                                 Added made) {
  ASSIGN_OR_RETURN(Config config, Config::Read(text, agent));
  if (!config.root) {
    AppendBlock(JsonConfig(agent, launch, std::max(made, Added::kContent)), text);
    return Edited{std::move(text)};
  }
  if (config.entry != nullptr) return Updated(text, std::move(config), agent, launch);
  if (config.section == nullptr) {
    return Edited{
        WithMember(text, *config.root, *config.root, DraftSection(agent, launch, Added::kSection))};
  }
  return Edited{
      WithMember(text, *config.root, *config.section, DraftEntry(agent, launch, Added::kEntry))};
}

absl::StatusOr<std::optional<Launch>> FindInJson(std::string_view text, const Agent& agent) {
  ASSIGN_OR_RETURN(const Config config, Config::Read(text, agent));
  if (config.entry == nullptr) return std::nullopt;
  return LaunchIn(*config.entry, agent);
}

absl::StatusOr<Edited> RemoveFromJson(std::string text, const Agent& agent) {
  ASSIGN_OR_RETURN(Config config, Config::Read(text, agent));
  if (!config.mark) return Edited{.text = text, .has_users_entry = config.entry != nullptr};
  const Added added = *config.mark;
  text = WithoutMember(text, *config.section, *config.entry);
  ASSIGN_OR_RETURN(config, Config::Read(text, agent));
  if (added >= Added::kSection && IsBare(*config.section)) {
    text = WithoutMember(text, *config.root, *config.section);
    ASSIGN_OR_RETURN(config, Config::Read(text, agent));
  }
  if (added >= Added::kContent && IsBare(*config.root)) {
    const size_t next = NextLineStart(text, config.root->end());
    const bool ends_line = next - EndingBefore(text, next) == config.root->end();
    if (ends_line) EraseBlock(config.root->begin, next, text);
  }
  return Edited{.text = std::move(text), .added = added};
}

}  // namespace codelore::agents
