#include "services/mcp/render/knowledge/items.h"

#include <algorithm>
#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "lib/text/tokens.h"
#include "lib/text/words.h"

namespace codelore::mcp {
namespace {

using Item = v1::KnowledgeItem;

constexpr size_t kLabelTokens = 60;
constexpr size_t kPropertyTokens = 100;
constexpr double kUsualConfidence = 0.9;
constexpr double kFaded = 0.9;

// Every kind of line break becomes `joint`.
std::string Rejoin(std::string_view text, std::string_view joint) {
  return absl::StrReplaceAll(text, {{"\r\n", joint},
                                    {"\n", joint},
                                    {"\r", joint},
                                    {"\u0085", joint},
                                    {"\u2028", joint},
                                    {"\u2029", joint}});
}

std::string Label(std::string_view text, size_t max_tokens = kLabelTokens) {
  const std::string_view start = PrefixWithinTokens(text, max_tokens);
  return absl::StrCat(Rejoin(start, " "), start.size() < text.size() ? "…" : "");
}

std::string InQuotes(std::string_view text) {
  return absl::StrCat("\"", absl::StrReplaceAll(Label(text), {{"\"", "\\\""}}), "\"");
}

bool FitsLabel(std::string_view text) {
  return !absl::StrContains(text, '\n') && PrefixWithinTokens(text, kLabelTokens) == text;
}

std::string Moment(int64_t micros) {
  constexpr int64_t kDay = 86'400'000'000;
  return absl::FormatTime(micros % kDay == 0 ? "%E4Y-%m-%d" : "%E4Y-%m-%dT%H:%M:%SZ",
                          absl::FromUnixMicros(micros), absl::UTCTimeZone());
}

// Sentences and lines, each with the space after it.
std::vector<std::string_view> Pieces(std::string_view text) {
  std::vector<std::string_view> pieces;
  size_t start = 0;
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == ' ' && absl::StrContains(".?!", text[at - 1]))) {
      pieces.push_back(text.substr(start, at + 1 - start));
      start = at + 1;
    }
  }
  pieces.push_back(text.substr(start));
  return pieces;
}

std::string Excerpt(std::string_view text, size_t max_tokens, std::string_view question) {
  if (PrefixWithinTokens(text, max_tokens) == text) return std::string(text);
  std::set<std::string, std::less<>> wanted;
  for (const std::string& word : SplitWords(question)) wanted.emplace(Stem(word));
  size_t best_start = 0;
  size_t best_weight = 0;
  for (const std::string_view piece : Pieces(text)) {
    std::set<std::string> found;
    size_t weight = 0;
    for (const std::string& word : SplitWords(piece)) {
      // Long words are the rare ones.
      const std::string_view stem = Stem(word);
      if (wanted.contains(stem) && found.emplace(stem).second) weight += stem.size() * stem.size();
    }
    if (weight <= best_weight) continue;
    best_weight = weight;
    best_start = piece.data() + piece.size() - text.data() <=
                         static_cast<ptrdiff_t>(PrefixWithinTokens(text, max_tokens).size())
                     ? 0
                     : piece.data() - text.data();
  }
  const std::string_view part = PrefixWithinTokens(text.substr(best_start), max_tokens);
  return absl::StrCat(best_start > 0 ? "…" : "", absl::StripAsciiWhitespace(part),
                      best_start + part.size() < text.size() ? "…" : "");
}

std::string Quotation(const Item& item, size_t max_tokens, std::string_view question) {
  const bool is_said = item.kind() == v1::KNOWLEDGE_KIND_PASSAGE && !item.speaker().empty();
  const std::string text =
      absl::StrReplaceAll(Excerpt(item.text(), max_tokens, question), {{"\n\n", "\n"}});
  return absl::StrCat("\n  > ", is_said ? Label(item.speaker()) + ": " : "",
                      Rejoin(text, "\n  > "));
}

std::string Times(const Item& item) {
  const std::string successor = item.superseded_by().empty() ? "" : " by " + item.superseded_by();
  std::string times = item.has_valid_from() ? Moment(item.valid_from()) : "";
  if (item.has_valid_to()) {
    absl::StrAppend(&times, times.empty() ? "until " : " to ", Moment(item.valid_to()));
  } else if (item.has_valid_from() && item.kind() != v1::KNOWLEDGE_KIND_PASSAGE) {
    times = "since " + times;
  }
  const auto add = [&](std::string_view word) {
    absl::StrAppend(&times, times.empty() ? "" : ", ", word, successor);
  };
  if (item.ending() == v1::KNOWLEDGE_ENDING_SUPERSEDED) add("superseded");
  if (item.ending() == v1::KNOWLEDGE_ENDING_PRUNED) add("pruned");
  if (item.ending() == v1::KNOWLEDGE_ENDING_RETRACTED) add("retracted");
  if (item.has_known_to()) {
    const int64_t end = item.has_origin_known_to() ? item.origin_known_to() : item.known_to();
    absl::StrAppend(&times, " (believed until ", Moment(end), ")");
  }
  return times;
}

std::string Heading(const Item& item, double relevance) {
  std::vector<std::string> parts = {NameItem(item)};
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) parts.push_back(absl::StrCat(name, value));
  };
  add("also ", Label(absl::StrJoin(item.aliases(), ", ")));
  add("", Times(item));
  if (item.team()) add("", "team-wide");
  // Its valid time tells that already, unless it was backdated.
  if (item.has_origin_known_from() && item.origin_known_from() != item.valid_from()) {
    add("first noted ", Moment(item.origin_known_from()));
  }
  if (item.speaker().empty()) {
    add("by ", Label(item.provenance().author()));
  } else if (item.kind() != v1::KNOWLEDGE_KIND_PASSAGE) {
    add("said by ", Label(item.speaker()));
  }
  std::vector<std::string> place;
  if (!item.provenance().source().empty()) place.push_back(Label(item.provenance().source()));
  if (!item.title().empty() && item.kind() == v1::KNOWLEDGE_KIND_PASSAGE) {
    place.push_back(InQuotes(item.title()));
  }
  if (!item.citation().empty()) place.push_back(Label(item.citation()));
  add("source ", absl::StrJoin(place, ", "));
  add("also in ", Label(absl::StrJoin(item.other_sources(), ", ")));
  add("about ", Label(absl::StrJoin(item.mentions().begin(),
                                    item.mentions().begin() +
                                        std::min<int>(item.stated_mentions(), item.mentions_size()),
                                    ", ")));
  add("", Label(item.properties(), kPropertyTokens));
  if (item.confidence() != kUsualConfidence)
    add("confidence ", absl::StrFormat("%.2g", item.confidence()));
  if (relevance < kFaded) add("relevance ", absl::StrFormat("%.2f", relevance));
  return absl::StrJoin(parts, "; ");
}

std::string Body(const Item& item, size_t max_tokens, std::string_view question) {
  const bool is_in_heading = item.kind() == v1::KNOWLEDGE_KIND_ENTITY && FitsLabel(item.text());
  return is_in_heading || item.text().empty() ? "" : Quotation(item, max_tokens, question);
}

}  // namespace

std::string NameEntity(const v1::EntityName& entity) {
  return absl::StrCat(entity.id(), " ", Label(entity.type()), " ", InQuotes(entity.text()));
}

std::string NameItem(const Item& item) {
  if (item.has_head()) {
    return absl::StrCat(item.id(), " ", InQuotes(item.head().text()), " ", Label(item.type()), " ",
                        InQuotes(item.tail().text()));
  }
  const bool is_entity = item.kind() == v1::KNOWLEDGE_KIND_ENTITY;
  return absl::StrCat(item.id(), " ", Label(item.type()),
                      is_entity ? " " + InQuotes(item.text()) : "");
}

std::string QuoteItem(const Item& item, size_t max_tokens, std::string_view question) {
  return Heading(item, 1) + Body(item, max_tokens, question);
}

std::string QuoteHit(const v1::KnowledgeHit& hit, size_t max_tokens, std::string_view question) {
  std::string text = Heading(hit.item(), hit.relevance());
  for (const Item& turn : hit.before()) text += Quotation(turn, max_tokens / 2, question);
  text += Body(hit.item(), max_tokens, question);
  for (const Item& turn : hit.after()) text += Quotation(turn, max_tokens / 2, question);
  return text;
}

std::string ExactMoment(int64_t micros) {
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E6SZ", absl::FromUnixMicros(micros),
                          absl::UTCTimeZone());
}

}  // namespace codelore::mcp
