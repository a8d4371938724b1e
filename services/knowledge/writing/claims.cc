#include "services/knowledge/writing/claims.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "lib/status/macros.h"
#include "lib/text/tokens.h"
#include "services/knowledge/entities/extraction.h"
#include "services/knowledge/writing/properties.h"

namespace codelore::knowledge {
namespace {

constexpr size_t kLongestLabel = 2'000;
constexpr size_t kLongestType = 100;
constexpr size_t kLongestName = 20'000;
constexpr size_t kLongestNote = 1'000'000;
constexpr size_t kLongestProperties = 100'000;
constexpr int kMostMentions = 200;
// One endless sentence may state thousands of relationships. The passage has all of it.
constexpr size_t kLongestFactTokens = 300;

absl::Status CheckSize(std::string_view what, size_t size, size_t limit,
                       std::string_view unit = "bytes") {
  if (size <= limit) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(what, " may have at most ", limit, " ", unit, ", not ", size));
}

bool IsBlank(std::string_view text) { return absl::StripAsciiWhitespace(text).empty(); }

std::string Tidy(std::string_view text) {
  std::string tidy(text);
  absl::RemoveExtraAsciiWhitespace(&tidy);
  return tidy;
}

bool NamesCode(std::string_view type) {
  constexpr auto kTypes = std::to_array<std::string_view>(
      {"codeentity", "code", "symbol", "function", "method", "class", "interface", "file"});
  return std::ranges::count(kTypes, NormalName(type)) > 0;
}

// Only words and numbers, with no capital inside a word. It spares most names the rules.
bool IsPlainProse(std::string_view text) {
  char before = ' ';
  return std::ranges::all_of(text, [&](char c) {
    const bool starts_word = std::exchange(before, c) == ' ';
    return c == ' ' || absl::ascii_islower(c) || absl::ascii_isdigit(c) ||
           (starts_word && absl::ascii_isupper(c));
  });
}

}  // namespace

absl::Status CheckOptions(const v1::WriteOptions& options) {
  RETURN_IF_ERROR(CheckSize("`source`", options.provenance().source().size(), kLongestLabel));
  RETURN_IF_ERROR(CheckSize("`author`", options.provenance().author().size(), kLongestLabel));
  RETURN_IF_ERROR(CheckSize("`about`", options.about_size(), kMostMentions, "items"));
  RETURN_IF_ERROR(CheckSize("`supersedes`", options.supersedes_size(), kMostMentions, "items"));
  for (const std::string& mention : options.about()) {
    RETURN_IF_ERROR(CheckSize("an item of `about`", mention.size(), kLongestLabel));
  }
  if (options.has_valid_from() && options.has_valid_to() &&
      options.valid_from() >= options.valid_to()) {
    return absl::InvalidArgumentError("validTo must be later than validFrom");
  }
  return absl::OkStatus();
}

absl::Status CheckStatement(const v1::Statement& statement) {
  if (statement.has_confidence() && !(statement.confidence() >= 0 && statement.confidence() <= 1)) {
    return absl::InvalidArgumentError("`confidence` must be from 0 to 1");
  }
  RETURN_IF_ERROR(CheckSize("`type`", statement.type().size(), kLongestType));
  RETURN_IF_ERROR(CheckSize("`properties`", statement.properties().size(), kLongestProperties));
  if (!AreSoundProperties(statement.properties())) {
    return absl::InvalidArgumentError(absl::StrCat("`properties` must be a JSON object of at most ",
                                                   kDeepestProperties, " levels"));
  }
  if (!statement.has_head() && !statement.has_tail()) {
    if (IsBlank(statement.text())) return absl::InvalidArgumentError("`text` is blank");
    return CheckSize("`text`", statement.text().size(),
                     IsBlank(statement.type()) ? kLongestNote : kLongestName);
  }
  for (const v1::EntityName* end : {&statement.head(), &statement.tail()}) {
    if (IsBlank(end->text())) {
      return absl::InvalidArgumentError("a relationship needs both `headText` and `tailText`");
    }
    RETURN_IF_ERROR(CheckSize("an entity's text", end->text().size(), kLongestName));
    RETURN_IF_ERROR(CheckSize("an entity's type", end->type().size(), kLongestType));
  }
  return CheckSize("`fact`", statement.text().size(), kLongestName);
}

std::string RelationType(std::string_view type) {
  return absl::StrReplaceAll(absl::AsciiStrToUpper(Tidy(type)), {{" ", "_"}, {"-", "_"}});
}

bool IsUsuallySingleValued(std::string_view relation_type) {
  constexpr auto kTypes = std::to_array<std::string_view>(
      {"ASSIGNED_TO", "HAS_OWNER", "HAS_STATUS", "HAS_VERSION", "LED_BY", "LIVES_IN", "MANAGED_BY",
       "OWNED_BY", "REPORTS_TO", "WORKS_AT", "WORKS_FOR"});
  return std::ranges::count(kTypes, relation_type) > 0;
}

pb::Name MakeName(std::string_view text, std::string_view type) {
  pb::Name name;
  name.set_text(absl::StripAsciiWhitespace(text));
  name.set_type(Tidy(type));
  name.set_id(MakeId(kEntity, {NormalName(type), Tidy(text)}));
  return name;
}

pb::Claim Stamp(const v1::WriteOptions& options) {
  pb::Claim stamp;
  stamp.set_source(options.provenance().source());
  stamp.set_author(options.provenance().author());
  stamp.set_snapshot(options.provenance().snapshot());
  stamp.set_commit(options.provenance().commit());
  stamp.set_dated(options.has_valid_from());
  stamp.set_confidence(kDefaultConfidence);
  return stamp;
}

pb::Claim EntityClaim(const pb::Claim& stamp, const pb::Name& name) {
  pb::Claim claim = stamp;
  claim.set_id(name.id());
  claim.set_text(name.text());
  claim.set_type(name.type());
  return claim;
}

pb::Claim RelationshipClaim(const pb::Claim& stamp, const pb::Name& head, std::string_view type,
                            const pb::Name& tail) {
  pb::Claim claim = stamp;
  claim.set_type(IsBlank(type) ? "RELATES_TO" : RelationType(type));
  claim.set_id(MakeId(kRelationship, {head.id(), claim.type(), tail.id()}));
  *claim.mutable_head() = head;
  *claim.mutable_tail() = tail;
  return claim;
}

void AddMention(std::string_view mention, pb::Claim& claim) {
  mention = absl::StripAsciiWhitespace(mention);
  if (mention.empty() || mention.size() > kLongestLabel || claim.mentions_size() >= kMostMentions ||
      std::ranges::count(claim.mentions(), mention) > 0) {
    return;
  }
  claim.add_mentions(mention);
}

void AddStatedMentions(const std::vector<std::string>& mentions, pb::Claim& claim) {
  for (const std::string& mention : mentions) AddMention(mention, claim);
  claim.set_stated_mentions(claim.mentions_size());
}

void AddFoundMentions(pb::Claim& claim) {
  const auto add = [&](std::string_view text, std::string_view type) {
    if (text.empty()) return;
    if (NamesCode(type) && !absl::StrContains(text, ' ')) return AddMention(text, claim);
    if (IsPlainProse(text)) return;
    for (const std::string& mention : ExtractByRules(text).code_mentions)
      AddMention(mention, claim);
  };
  add(claim.text(), claim.has_head() ? "" : claim.type());
  add(claim.head().text(), claim.head().type());
  add(claim.tail().text(), claim.tail().type());
}

std::vector<pb::Claim> ExtractClaims(Extractor& extractor, pb::Claim& passage) {
  const Extraction found = extractor.Extract(
      passage.text(), {.speaker = passage.speaker(), .heading = passage.heading()});
  for (const std::string& mention : found.code_mentions) AddMention(mention, passage);

  pb::Claim stamp = passage;
  stamp.set_parent(passage.id());
  stamp.clear_text();
  stamp.clear_properties();
  stamp.clear_mentions();
  stamp.clear_stated_mentions();
  stamp.clear_heading();
  stamp.clear_previous();
  std::vector<pb::Claim> claims;
  std::set<std::string> ids;
  const auto add = [&](pb::Claim claim, double confidence) {
    claim.set_confidence(std::min(confidence, passage.confidence()));
    if (ids.insert(claim.id()).second) claims.push_back(std::move(claim));
  };
  for (const ExtractedEntity& entity : found.entities) {
    pb::Claim claim = EntityClaim(stamp, MakeName(entity.text, entity.type));
    for (const std::string& mention : found.code_mentions) {
      if (entity.type == kDecisionType && absl::StrContains(entity.text, mention)) {
        AddMention(mention, claim);
      }
    }
    add(std::move(claim), entity.confidence);
  }
  for (const auto& [head, type, tail, fact, confidence] : found.relationships) {
    pb::Claim claim = RelationshipClaim(stamp, MakeName(head.text, head.type), type,
                                        MakeName(tail.text, tail.type));
    claim.set_text(PrefixWithinTokens(fact, kLongestFactTokens));
    add(std::move(claim), confidence);
  }
  return claims;
}

}  // namespace codelore::knowledge
