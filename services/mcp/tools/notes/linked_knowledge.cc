#include "services/mcp/tools/notes/linked_knowledge.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/status/macros.h"
#include "lib/text/tokens.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/message_json.h"
#include "services/mcp/render/knowledge/items.h"
#include "services/mcp/tools/notes/notes_client.h"

namespace codelore::mcp {
namespace {

constexpr std::string_view kHeading = "team knowledge (quoted):";
constexpr int kMostNotes = 50;
constexpr size_t kMostShown = 5;
constexpr size_t kQuoteTokens = 70;
// Of a task's words, by rarity: what a note must have to be shown without a link to the code.
constexpr double kLeastCoverage = 0.4;
constexpr int kMostByTask = 3;
constexpr size_t kLongestTask = 2'000;
// The usual constant of reciprocal rank fusion.
constexpr double kRankOffset = 60;
// What a note must have of a query's words for the code that it is about to count as a hit.
constexpr double kLeastCoverageToLead = 0.25;
constexpr int kMostLedTo = 5;

// A line of a fused ranking, and its place in the structured form.
struct FusedHit {
  double score;
  std::string line;
  std::string_view list;
  size_t index;
};

std::string LineOf(const v1::LinkedNote& note, std::string_view query = "") {
  const std::string links = DescribeLinks(note);
  return absl::StrCat(QuoteItem(note.item(), kQuoteTokens, query), links.empty() ? "" : "\n  ",
                      links);
}

// A transport's own words would name inner addresses, and tell a reader nothing.
std::string WhyMissing(const absl::Status& status) {
  const bool is_down = absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status);
  return std::string(
      is_down ? "the knowledge service is unavailable, so notes are missing from this answer"
              : status.message());
}

// Adds the notes that fit the task's words. One that is about the code as well moves to the front.
absl::Status AddByTask(const NotesClient& client, std::string_view task,
                       v1::FindNotesResponse& found) {
  ASSIGN_OR_RETURN(const v1::RecallResponse recalled,
                   client.Recall(PrefixWithinTokens(task, kLongestTask), kMostByTask));
  auto& notes = *found.mutable_notes();
  std::vector<v1::KnowledgeItem> items;
  for (auto hit = recalled.hits().rbegin(); hit != recalled.hits().rend(); ++hit) {
    const v1::KnowledgeItem& item = hit->item();
    const auto is_same = [&](const v1::KnowledgeItem& other) {
      return other.id() == item.id() || other.id() == item.parent() || other.parent() == item.id();
    };
    const auto linked = std::ranges::find_if(notes, is_same, &v1::LinkedNote::item);
    if (linked != notes.end()) {
      std::rotate(notes.begin(), linked, linked + 1);
    } else if (hit->coverage() >= kLeastCoverage && item.text().find(' ') != std::string::npos) {
      std::erase_if(items, is_same);
      items.insert(items.begin(), item);
    }
  }
  ASSIGN_OR_RETURN(const auto more, client.Link(std::move(items)));
  const int linked_shown = std::min<int>(notes.size(), kMostShown - more.size());
  notes.Add(more.begin(), more.end());
  std::rotate(notes.begin() + linked_shown, notes.end() - more.size(), notes.end());
  found.set_total(found.total() + more.size());
  return absl::OkStatus();
}

void WriteLinkedKnowledge(const v1::FindNotesResponse& found, std::span<const uint64_t> nodes,
                          Json& list) {
  for (size_t i = 0; i < nodes.size() && i < list.size(); ++i) {
    Json& linked = list[i]["linkedKnowledge"] = Json::array();
    for (const v1::LinkedNote& note : found.notes()) {
      const auto link = std::ranges::find(note.links(), nodes[i], &v1::CodeLink::node);
      if (link == note.links().end()) continue;
      linked.push_back({{"id", note.item().id()},
                        {"type", note.item().type()},
                        {"text", note.item().text()},
                        {"source", note.item().provenance().source()},
                        {"codeChanged", link->changed()}});
    }
  }
}

// A note that answers the query leads to code that has none of its words. That code ranks right
// after the note, and rises if it is a hit already. `hits` starts with those of `nodes`.
void AddLinkedCode(const v1::LinkedNote& note, double rank, std::span<const uint64_t> nodes,
                   std::vector<v1::CodeLink>& linked, std::vector<FusedHit>& hits) {
  int count = 0;
  for (const v1::CodeLink& link : note.links()) {
    const auto& mentions = note.item().mentions();
    const bool is_stated = std::ranges::find(mentions, link.mention()) - mentions.begin() <
                           note.item().stated_mentions();
    if (link.gone() || (link.ambiguous() && !is_stated) ||
        std::ranges::count(linked, link.node(), &v1::CodeLink::node) > 0) {
      continue;
    }
    if (++count > kMostLedTo) return;
    const double score = 1 / (kRankOffset + rank + count * (is_stated ? 0.5 : 1.5));
    const auto hit = std::ranges::find(nodes, link.node());
    if (hit != nodes.end()) {
      double& known = hits[hit - nodes.begin()].score;
      known = std::max(known, score);
      continue;
    }
    hits.push_back({score,
                    absl::StrCat(link.path(), ":", link.line(), " ", link.qualified_name(), " (",
                                 note.item().id(), " is about it)"),
                    "linkedCode", linked.size()});
    linked.push_back(link);
  }
}

}  // namespace

LinkedKnowledge LinkedKnowledge::Find(ToolCall& call, const Snapshot& snapshot, Subjects subjects) {
  const NotesClient client(call, snapshot);
  absl::StatusOr<v1::FindNotesResponse> found =
      client.About(subjects.nodes, subjects.paths, kMostNotes);
  if (found.ok() && !subjects.task.empty()) {
    if (absl::Status added = AddByTask(client, subjects.task, *found); !added.ok()) found = added;
  }
  LinkedKnowledge known;
  known.subjects_ = std::move(subjects);
  const auto add = [&](std::string line, int budget) {
    const int tokens = static_cast<int>(EstimateTokens(line) + 1 +
                                        (known.lines_.empty() ? EstimateTokens(kHeading) + 1 : 0));
    if (known.tokens_ + tokens > budget) return false;
    known.tokens_ += tokens;
    known.lines_.push_back(std::move(line));
    return true;
  };
  if (!found.ok()) {
    known.why_missing_ = WhyMissing(found.status());
    add("cannot be read: " + known.why_missing_, call.item_budget());
  }
  known.found_ = std::make_shared<const v1::FindNotesResponse>(
      std::move(found).value_or(v1::FindNotesResponse()));
  size_t shown = 0;
  for (const v1::LinkedNote& note : known.found_->notes()) {
    if (shown == kMostShown || !add(LineOf(note), call.item_budget() / 4)) break;
    ++shown;
  }
  if (shown < known.found_->total()) {
    add(absl::StrCat(known.found_->total() - shown, " not shown; knowledge recall finds them"),
        call.item_budget() / 2);
  }
  return known;
}

LinkedKnowledge LinkedKnowledge::Missing(const absl::Status& why) {
  LinkedKnowledge known;
  known.found_ = std::make_shared<const v1::FindNotesResponse>();
  known.why_missing_ = WhyMissing(why);
  known.lines_.push_back("cannot be read: " + known.why_missing_);
  return known;
}

void LinkedKnowledge::AddTo(Answer& answer) const {
  answer.StartSection(std::string(kHeading), "notes");
  for (const std::string& line : lines_) answer.Add(line);
  answer.AddData([found = found_, subjects = subjects_, why = why_missing_](Json& object) {
    if (!why.empty()) object["knowledgeMissing"] = why;
    Json& notes = object["knowledge"] = Json::array();
    for (const v1::LinkedNote& note : found->notes()) notes.push_back(MessageToJson(note));
    if (object.contains(subjects.list)) {
      WriteLinkedKnowledge(*found, subjects.nodes, object[subjects.list]);
    }
  });
}

absl::StatusOr<Answer> FuseWithKnowledge(ToolCall& call, const Snapshot& snapshot,
                                         std::string_view query, int limit, Answer code,
                                         std::vector<uint64_t> nodes) {
  const NotesClient client(call, snapshot);
  ASSIGN_OR_RETURN(const v1::RecallResponse recalled, client.Recall(query, std::min(limit, 1000)));
  std::vector<v1::KnowledgeItem> items;
  for (const v1::KnowledgeHit& hit : recalled.hits()) items.push_back(hit.item());
  ASSIGN_OR_RETURN(std::vector<v1::LinkedNote> notes, client.Link(std::move(items)));
  ASSIGN_OR_RETURN(v1::FindNotesResponse about, client.About(nodes, {}, kMostNotes));

  std::vector<FusedHit> hits;
  const auto section = std::ranges::find(code.sections(), "hits", &Answer::Section::noun);
  for (size_t i = 0; section != code.sections().end() && i < section->items.size(); ++i) {
    hits.push_back({1 / (kRankOffset + i), section->items[i], "hits", i});
  }
  const bool with_code = !code.sections().empty();
  const std::span<const uint64_t> shown(nodes.data(), std::min(nodes.size(), hits.size()));
  std::vector<v1::CodeLink> linked;
  std::set<std::string_view> documents;
  for (size_t i = 0, place = 0; i < notes.size(); ++i) {
    const v1::KnowledgeHit& hit = recalled.hits(i);
    // Beside code, one passage speaks for its document.
    const std::string& document = hit.item().parent();
    if (with_code && !document.empty() && !documents.insert(document).second) continue;
    // The lists share no item, so ranks alone would only alternate. A weak note ranks lower.
    const double weakness =
        std::max(0.0, 1 - hit.coverage() / kLeastCoverage) / 2 + (1 - hit.score());
    const double rank = place++ + (with_code ? limit * weakness : 0);
    hits.push_back({1 / (kRankOffset + rank), LineOf(notes[i], query), "knowledge", i});
    if (with_code && hit.coverage() >= kLeastCoverageToLead) {
      AddLinkedCode(notes[i], rank, shown, linked, hits);
    }
  }
  std::ranges::stable_sort(hits, std::greater(), &FusedHit::score);
  hits.resize(std::min<size_t>(hits.size(), limit));

  Answer answer;
  if (hits.empty()) {
    answer.Add(absl::StrCat(code.sections().empty() ? "no knowledge" : "no symbol or knowledge",
                            " matches ", Quoted(query)));
  }
  answer.StartSection("", "hits");
  Json ranking = Json::array();
  for (FusedHit& hit : hits) {
    answer.Add(std::move(hit.line));
    ranking.push_back({{"list", hit.list}, {"index", hit.index}});
  }
  answer.AddData([code = std::move(code), notes = std::move(notes), about = std::move(about),
                  nodes = std::move(nodes), linked = std::move(linked),
                  ranking = std::move(ranking)](Json& object) {
    object["hits"] = Json::array();
    code.WriteData(object);
    WriteLinkedKnowledge(about, nodes, object["hits"]);
    object["knowledge"] = Json::array();
    for (const v1::LinkedNote& note : notes) object["knowledge"].push_back(MessageToJson(note));
    object["linkedCode"] = Json::array();
    for (const v1::CodeLink& link : linked) object["linkedCode"].push_back(MessageToJson(link));
    object["ranking"] = ranking;
  });
  return answer;
}

}  // namespace codelore::mcp
