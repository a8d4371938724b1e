// The entry is found by parsing, not between comments: Codex adds its own tables to the file, and
// they may land before a closing comment.
#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/agents/merge.h"
#include "lib/agents/text_edits.h"
#include "lib/status/macros.h"

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include "toml++/toml.h"

namespace codelore::agents {
namespace {

constexpr std::string_view kServersKey = "mcp_servers";
// The parser bounds nested values but not dotted keys, whose tables it frees by recursion.
constexpr int kMostDotsInLine = 4000;

// Where each line starts, by its number, and then where the text ends.
std::vector<size_t> LineStarts(std::string_view text) {
  std::vector<size_t> starts = {0, 0};
  while (starts.back() < text.size()) starts.push_back(NextLineStart(text, starts.back()));
  return starts;
}

absl::StatusOr<toml::table> Parse(std::string_view text) {
  for (size_t start = 0, next = 0; start < text.size(); start = next) {
    next = NextLineStart(text, start);
    if (std::ranges::count(text.substr(start, next - start), '.') > kMostDotsInLine) {
      return ProblemAt(text, start, absl::StrCat("over ", kMostDotsInLine, " dots"));
    }
  }
  toml::parse_result parsed = toml::parse(text);
  if (parsed) return std::move(parsed).table();
  return absl::FailedPreconditionError(absl::StrCat("line ", parsed.error().source().begin.line,
                                                    ": not TOML: ", parsed.error().description()));
}

std::optional<Added> MarkOf(const toml::table& config) {
  const auto entry = config[kServersKey][kServerName];
  const auto* mark = entry["env"][kMarkName].as_string();
  if (mark == nullptr) mark = entry["http_headers"][kMarkHeader].as_string();
  return mark == nullptr ? std::nullopt : std::optional(AddedNamed(mark->get()));
}

// All of the config but our entry, to check that an edit has changed nothing else.
toml::table WithoutEntry(toml::table config) {
  if (toml::table* servers = config[kServersKey].as_table()) {
    servers->erase(kServerName);
    if (servers->empty()) config.erase(kServersKey);
  }
  return config;
}

absl::Status CheckRestIsKept(const toml::table& before, std::string_view text) {
  const absl::StatusOr<toml::table> after = Parse(text);
  if (after.ok() && WithoutEntry(before) == WithoutEntry(*after)) return absl::OkStatus();
  return absl::FailedPreconditionError("it cannot be edited without changing its other settings");
}

// The numbers of the lines that hold the node's headers, keys and values.
void CollectLines(const toml::node& node, std::set<size_t>& lines) {
  const toml::table* table = node.as_table();
  if (table != nullptr && !table->is_inline()) {
    lines.insert(node.source().begin.line);
    for (const auto& [key, child] : *table) CollectLines(child, lines);
  } else if (node.is_array_of_tables() && !node.as_array()->front().as_table()->is_inline()) {
    for (const toml::node& child : *node.as_array()) CollectLines(child, lines);
  } else {
    for (size_t line = node.source().begin.line; line <= node.source().end.line; ++line) {
      lines.insert(line);
    }
  }
}

// The offset of a position, whose column counts characters from 1.
size_t OffsetOf(std::string_view text, toml::source_position position) {
  size_t offset = LineStarts(text)[position.line];
  for (size_t column = 1; column < position.column && offset < text.size(); ++column) {
    ++offset;
    while (offset < text.size() && (text[offset] & 0xC0) == 0x80) ++offset;
  }
  return offset;
}

bool HasOnlyGeneratedKeys(const toml::node& node) {
  if (!node.is_table()) return true;
  for (const auto& [key, child] : *node.as_table()) {
    if (!IsGeneratedKey(key.str()) || !HasOnlyGeneratedKeys(child)) return false;
  }
  return true;
}

Launch LaunchIn(const toml::table& config) {
  const auto entry = config[kServersKey][kServerName];
  Launch launch = {.command = entry["command"].value_or(""),
                   .url = entry["url"].value_or(""),
                   .names_token = entry["bearer_token_env_var"].is_string()};
  if (const toml::array* arguments = entry["args"].as_array()) {
    for (const toml::node& item : *arguments) launch.arguments.emplace_back(item.value_or(""));
  }
  if (const toml::array* variables = entry["env_vars"].as_array()) {
    for (const toml::node& name : *variables) launch.names_token |= name.value_or("") == kTokenName;
  }
  return launch;
}

absl::StatusOr<Edited> Updated(std::string text, const toml::table& config, const Launch& launch) {
  const auto entry = config[kServersKey][kServerName];
  const Launch present = LaunchIn(config);
  const bool is_marked = MarkOf(config).has_value();
  if (!is_marked || present == launch || !IsGenerated(present)) {
    return Edited{.text = std::move(text), .has_users_entry = !is_marked || present != launch};
  }
  if (!HasSameKeys(present, launch)) {
    if (!HasOnlyGeneratedKeys(*entry.node())) {
      return Edited{.text = std::move(text), .has_users_entry = true};
    }
    ASSIGN_OR_RETURN(Edited removed, RemoveFromToml(std::move(text)));
    return AddToToml(std::move(removed.text), launch, removed.added);
  }
  const toml::node* command = entry["command"].node();
  const toml::node* arguments = entry["args"].node();
  std::pair<const toml::node*, std::string> changes[] = {{command, Literal(launch.command)},
                                                         {arguments, Literal(launch.arguments)}};
  // The later one first.
  if (command->source().begin < arguments->source().begin) std::swap(changes[0], changes[1]);
  for (const auto& [value, written] : changes) {
    const size_t begin = OffsetOf(text, value->source().begin);
    text.replace(begin, OffsetOf(text, value->source().end) - begin, written);
  }
  RETURN_IF_ERROR(CheckRestIsKept(config, text));
  return Edited{std::move(text)};
}

std::vector<std::string> KeysOf(const Launch& launch, std::optional<Added> mark) {
  const bool has_url = !launch.url.empty();
  std::vector<std::string> keys;
  if (has_url) {
    keys = {"url = " + Literal(launch.url)};
    if (launch.names_token) keys.push_back("bearer_token_env_var = " + Literal(kTokenName));
  } else {
    // Codex hides most variables from a server, which would then use another data folder.
    std::vector<std::string> variables = {"CODELORE_DATA_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"};
    if (launch.names_token) {
      variables.insert(variables.end(),
                       {std::string(kTokenName), "CODELORE_TOKEN_FILE", "CODELORE_SERVER_CA",
                        "CODELORE_CLIENT_CERT", "CODELORE_CLIENT_KEY"});
    }
    keys = {"command = " + Literal(launch.command), "args = " + Literal(launch.arguments),
            "env_vars = " + Literal(variables)};
  }
  if (mark) {
    keys.push_back(absl::StrCat(has_url ? "http_headers" : "env", " = { ",
                                has_url ? kMarkHeader : kMarkName, " = ", Literal(NameOf(*mark)),
                                " }"));
  }
  return keys;
}

// The servers, if they are written as `mcp_servers = { ... }`. No header can add to those.
const toml::table* InlineServers(const toml::table& config) {
  const toml::table* servers = config[kServersKey].as_table();
  return servers != nullptr && servers->is_inline() ? servers : nullptr;
}

void InsertInline(const toml::table& servers, const Launch& launch, std::string& text) {
  text.insert(
      OffsetOf(text, servers.source().begin) + 1,
      absl::StrCat(" ", kServerName, " = { ", absl::StrJoin(KeysOf(launch, Added::kEntry), ", "),
                   " }", servers.empty() ? "" : ","));
}

void EraseInline(const toml::table& servers, std::string& text) {
  const auto entry = servers.find(kServerName);
  size_t begin = OffsetOf(text, entry->first.source().begin);
  size_t end = OffsetOf(text, entry->second.source().end);
  begin = text.find_last_not_of(" \t", begin - 1) + 1;
  if (const size_t next = text.find_first_not_of(" \t", end); text[next] == ',') {
    end = next + 1;
  } else if (text[begin - 1] == ',') {
    --begin;
  }
  text.erase(begin, end - begin);
}

// Run by run, from the end. Comments between the lines stay.
void EraseLinesOf(const toml::node& entry, std::string& text) {
  std::set<size_t> lines;
  CollectLines(entry, lines);
  const std::vector<size_t> starts = LineStarts(text);
  while (!lines.empty()) {
    const size_t last = *lines.rbegin();
    size_t first = last + 1;
    while (lines.erase(first - 1) > 0) --first;
    EraseBlock(starts[first], std::min(starts[last + 1], text.size()), text);
  }
}

}  // namespace

std::string TomlConfig(const Launch& launch, std::optional<Added> mark) {
  return absl::StrCat("[", kServersKey, ".", kServerName, "]\n",
                      absl::StrJoin(KeysOf(launch, mark), "\n"), "\n");
}

absl::StatusOr<Edited> AddToToml(std::string text, const Launch& launch, Added made) {
  ASSIGN_OR_RETURN(const toml::table config, Parse(text));
  if (config[kServersKey][kServerName]) return Updated(std::move(text), config, launch);
  if (const toml::node* servers = config.get(kServersKey); servers && !servers->is_table()) {
    return ProblemAt(text, OffsetOf(text, servers->source().begin),
                     absl::StrCat(kServersKey, " is no table"));
  }
  if (const toml::table* servers = InlineServers(config)) {
    InsertInline(*servers, launch, text);
  } else {
    AppendBlock(TomlConfig(launch, made), text);
  }
  RETURN_IF_ERROR(CheckRestIsKept(config, text));
  return Edited{std::move(text)};
}

absl::StatusOr<std::optional<Launch>> FindInToml(std::string_view text) {
  ASSIGN_OR_RETURN(const toml::table config, Parse(text));
  if (!config[kServersKey][kServerName]) return std::nullopt;
  return LaunchIn(config);
}

absl::StatusOr<Edited> RemoveFromToml(std::string text) {
  ASSIGN_OR_RETURN(const toml::table config, Parse(text));
  const toml::node* entry = config[kServersKey][kServerName].node();
  const std::optional<Added> mark = MarkOf(config);
  if (!mark) return Edited{.text = std::move(text), .has_users_entry = entry != nullptr};
  if (const toml::table* servers = InlineServers(config)) {
    EraseInline(*servers, text);
  } else {
    EraseLinesOf(*entry, text);
  }
  RETURN_IF_ERROR(CheckRestIsKept(config, text));
  return Edited{.text = std::move(text), .added = *mark};
}

}  // namespace codelore::agents
