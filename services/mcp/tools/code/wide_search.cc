#include "services/mcp/tools/code/wide_search.h"

#include <fnmatch.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <thread>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/hash/hash.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/render/name_some.h"
#include "services/mcp/tools/repositories.h"
#include "services/mcp/tools/tool.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMostRepositories = 200;
constexpr size_t kMostThreads = 8;
constexpr size_t kMostNamed = 10;
// One repository's first index must not hold up the others.
constexpr uint32_t kIndexWaitMs = 5000;

using Search = absl::FunctionRef<absl::StatusOr<WideHits>(const ToolCall&, const GraphClient&)>;

struct Part {
  NamedRepository repository;
  absl::StatusOr<WideHits> found;
  std::string snapshot;
  std::string revision;
  std::optional<v1::CloneQuestion> question;
};

bool Matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0 ||
         absl::EndsWithIgnoreCase(name, "/" + pattern);
}

absl::StatusOr<std::vector<Part>> ChooseParts(const ToolCall& call) {
  ASSIGN_OR_RETURN(const std::vector<NamedRepository> all, ListRepositories(call));
  std::vector<Part> parts;
  std::set<std::string> chosen;
  const std::string repo = call.arguments().String("repo");
  const std::vector<std::string_view> patterns = absl::StrSplit(repo, ',', absl::SkipWhitespace());
  absl::Status too_many = absl::InvalidArgumentError(
      absl::StrCat("one search spans at most ", kMostRepositories,
                   " repositories; narrow `repo` to names or a pattern, such as \"acme/pay*\""));
  if (patterns.size() > kMostRepositories) return too_many;
  for (const std::string_view each : patterns) {
    const std::string pattern(absl::StripAsciiWhitespace(each));
    bool has_matched = false;
    for (const NamedRepository& repository : all) {
      if (!Matches(pattern, repository.name)) continue;
      has_matched = true;
      if (chosen.insert(repository.key).second) parts.emplace_back().repository = repository;
    }
    if (has_matched) continue;
    return absl::NotFoundError(
        absl::StrCat("no repository that you may read is named ", Quoted(pattern)));
  }
  if (parts.size() > kMostRepositories) return too_many;
  if (parts.empty()) return absl::InvalidArgumentError("`repo` names no repository");
  return parts;
}

absl::StatusOr<WideHits> SearchPart(const ToolCall& whole, Search search, Part& part) {
  Json given = {{"repo", part.repository.key}};
  for (const char* name : {"rev", "at", "knownAt"}) {
    if (whole.arguments().Has(name)) given[name] = whole.arguments().String(name);
  }
  ASSIGN_OR_RETURN(Arguments arguments, Arguments::Parse(DumpJson(given), AllParameters({})));
  Caller caller = whole.caller();
  if (whole.backends().is_shared() || caller.wait_ms > kIndexWaitMs) caller.wait_ms = kIndexWaitMs;
  ToolCall call(whole.backends(), caller, whole.scope(), std::move(arguments), std::nullopt);
  const absl::StatusOr<GraphClient> graph = GraphClient::Open(call);
  part.question = call.question();
  RETURN_IF_ERROR(graph.status());
  part.snapshot = graph->snapshot().id;
  part.revision = graph->snapshot().revision;
  return search(call, *graph);
}

void SearchParts(const ToolCall& call, Search search, std::vector<Part>& parts) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < parts.size(); i = next++) {
      parts[i].found = SearchPart(call, search, parts[i]);
    }
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min(parts.size(), kMostThreads)) helpers.emplace_back(work);
  work();
}

void SayWhatWasSearched(const std::vector<Part>& parts, Answer& answer) {
  std::vector<std::string> searched;
  std::map<std::string, std::vector<std::string>> missing;
  Json repositories = Json::array();
  for (const Part& part : parts) {
    const std::string& name = part.repository.name;
    const std::string why(part.found.ok() ? part.found->missing : part.found.status().message());
    Json& entry = repositories.emplace_back(Json{{"name", name}, {"searched", part.found.ok()}});
    if (part.found.ok()) {
      searched.push_back(absl::StrCat(name, " at ", part.revision));
      entry["revision"] = part.revision;
    }
    if (why.empty()) continue;
    missing[why].push_back(name);
    entry["missing"] = why;
  }
  for (const auto& [why, names] : missing) {
    answer.Add(absl::StrCat("not searched: ", NameSome(names, kMostNamed), " (", why, ")"));
  }
  answer.Add(absl::StrCat("searched ", NameSome(searched, kMostNamed)));
  answer.AddData([repositories](Json& data) { data["repositories"] = repositories; });
}

void AddHits(std::vector<Part>& parts, std::string_view query, size_t limit, Answer& answer) {
  struct Entry {
    WideHit hit;
    // Among its repository's hits of that grade.
    size_t turn;
    std::string repository;
  };
  std::vector<Entry> entries;
  std::set<std::string> team_ids;
  size_t others = 0;
  for (Part& part : parts) {
    if (!part.found.ok()) continue;
    others += part.found->others;
    std::map<int, size_t> turns;
    for (WideHit& hit : part.found->hits) {
      const bool is_teams = !hit.team_id.empty();
      if (is_teams && !team_ids.insert(hit.team_id).second) continue;
      const size_t turn = turns[hit.grade]++;
      entries.push_back({std::move(hit), turn, is_teams ? "team" : part.repository.name});
    }
  }
  std::ranges::stable_sort(
      entries, {}, [](const Entry& entry) { return std::tuple(entry.hit.grade, entry.turn); });
  if (entries.size() > limit) {
    others += entries.size() - limit;
    entries.resize(limit);
  }
  if (entries.empty()) answer.Add(absl::StrCat("nothing matches ", Quoted(query)));
  answer.StartSection("", "hits");
  for (const Entry& entry : entries)
    answer.Add(absl::StrCat("[", entry.repository, "] ", entry.hit.line));
  answer.StartSection("", "notes");
  if (others > 0)
    answer.Add(absl::StrCat(others, " more not shown; raise limit, or name one repo"));
  answer.AddData([entries = std::move(entries), others](Json& data) {
    data["total"] = entries.size() + others;
    Json& hits = data["hits"] = Json::array();
    for (const Entry& entry : entries)
      hits.emplace_back(entry.hit.data())["repository"] = entry.repository;
  });
}

}  // namespace

bool SpansRepositories(const ToolCall& call) {
  const std::string repo = call.arguments().String("repo");
  // A folder's name may well have a comma.
  return absl::StrContains(repo, '*') ||
         (call.backends().is_shared() && absl::StrContains(repo, ','));
}

absl::StatusOr<Answer> SearchWidely(ToolCall& call, std::string_view query, size_t limit,
                                    Search search) {
  ASSIGN_OR_RETURN(std::vector<Part> parts, ChooseParts(call));
  SearchParts(call, search, parts);
  uint64_t state = 0;
  for (const Part& part : parts) {
    if (part.question.has_value()) return call.AskClone(*part.question);
    state = Hash64(part.found.ok() ? part.snapshot : "", state);
  }
  if (std::ranges::none_of(parts, [](const Part& part) { return part.found.ok(); })) {
    return parts.front().found.status();
  }
  // A cursor has no room for every snapshot.
  if (call.Pin(absl::StrCat(state)) != absl::StrCat(state)) {
    return absl::FailedPreconditionError(
        "a repository has changed since the first page; ask again, with a larger max_tokens");
  }
  Answer answer;
  SayWhatWasSearched(parts, answer);
  AddHits(parts, query, limit, answer);
  return answer;
}

}  // namespace codelore::mcp
