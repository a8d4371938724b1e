#include "services/knowledge/entities/extraction.h"

#include <optional>
#include <utility>

#include "absl/strings/str_replace.h"
#include "lib/text/lines.h"
#include "re2/re2.h"
#include "services/knowledge/entities/code_names.h"
#include "services/knowledge/entities/decisions.h"
#include "services/knowledge/entities/extraction_builder.h"
#include "services/knowledge/entities/mentions.h"
#include "services/knowledge/entities/relations.h"
#include "services/knowledge/entities/sentences.h"

namespace codelore::knowledge {
namespace {

// A longer sentence is read in pieces, which bounds the rules that look both ways.
constexpr size_t kMostSentenceTokens = 400;
constexpr size_t kLongestReason = 240;
constexpr size_t kLongestHeading = 200;

class RuleExtractor {
 public:
  explicit RuleExtractor(const TextContext& context) : speaker_(context.speaker) {
    EnterSection(context.heading);
  }

  void Read(std::string_view sentence, bool starts_line) {
    static constexpr LazyRE2 kHeading = {"#{1,6} +"};
    static constexpr LazyRE2 kItem = {R"((?:[-*+•]|\d{1,3}[.)]) +(?:\[[ xX]\] +)?)"};
    if (sentence.starts_with("```") || sentence.starts_with("~~~")) {
      const bool also_closes = sentence.find(sentence.substr(0, 3), 4) != std::string_view::npos;
      if (!also_closes) in_code_ = !in_code_;
      return;
    }
    if (in_code_) return;
    const bool is_heading = RE2::Consume(&sentence, *kHeading);
    const bool is_item = RE2::Consume(&sentence, *kItem);
    // Under "Decision", people also describe, and list the steps and merits of what they decided.
    constexpr size_t kLongestVerdict = 80;
    in_item_ = is_item || (in_item_ && !starts_line);
    const bool is_verdict =
        !has_prose_ && (is_item || (!in_item_ && sentence.size() <= kLongestVerdict));
    const bool is_resolution = !in_item_ && SoundsResolute(sentence) &&
                               (!last_decision_ || sentence.starts_with("We will "));
    const bool expects_decision = lists_decisions_ && !is_heading && (is_verdict || is_resolution);
    for (const std::string_view piece : SplitToFit(sentence, kMostSentenceTokens)) {
      const std::string line = absl::StrReplaceAll(Excerpt(piece, piece.size()), {{"\u00A0", " "}});
      ReadStatement(line, expects_decision, lists_reasons_ && is_item);
    }
    if (!in_item_) {
      lists_reasons_ =
          follows_decision_ && (sentence.ends_with("because") || sentence.ends_with("because:"));
      has_prose_ |= last_decision_ || !sentence.ends_with(':');
    }
    if (is_heading) EnterSection(sentence);
  }

  Extraction Finish() && { return std::move(builder_).Finish(); }

 private:
  void EnterSection(std::string_view heading) {
    static constexpr LazyRE2 kDecision = {
        R"((?i)(?:^|> )[\d. ]*(?:the |key |final )?(?:decisions?(?: outcome| made)?|resolution)\W*$)"};
    // Each sentence looks at its end again.
    heading_ = heading.substr(heading.size() - std::min(heading.size(), kLongestHeading));
    lists_decisions_ = RE2::PartialMatch(heading, *kDecision);
    has_prose_ = lists_reasons_ = follows_decision_ = false;
    last_decision_.reset();
  }

  void ReadStatement(const std::string& sentence, bool expects_decision, bool is_reason) {
    const std::vector<Mention> mentions = FindMentions(sentence, heading_);
    for (const Mention& mention : mentions) {
      builder_.AddEntity(mention.entity);
      if (mention.entity.type == kCodeType) builder_.AddCodeMention(mention.entity.text);
      if (mention.is_marked_as_code) {
        const std::string name = CodeNameIn(absl::StrReplaceAll(mention.span, {{"`", ""}}));
        if (!name.empty()) builder_.AddCodeMention(name);
      }
    }
    std::string_view reason = follows_decision_ ? FindFollowingReason(sentence) : "";
    if (is_reason) reason = sentence;
    const std::optional<Decision> decision =
        reason.empty() ? FindDecision(sentence, expects_decision) : std::nullopt;
    follows_decision_ = false;
    if (decision) {
      std::vector<ExtractedRelationship> related = RelateDecision(*decision, mentions, speaker_);
      // "The output suggests that..." proposes nothing, since no person does.
      if (!decision->is_proposal || !related.empty()) {
        last_decision_ =
            builder_.AddEntity({decision->text, std::string(kDecisionType), decision->confidence});
        follows_decision_ = true;
        reason = decision->reason;
        Add(std::move(related), sentence);
      }
    }
    if (!reason.empty()) {
      const double confidence = last_decision_->confidence;
      const std::string text = absl::StrReplaceAll(reason, {{"`", ""}, {"**", ""}});
      const ExtractedEntity why{Excerpt(text, kLongestReason), std::string(kReasonType),
                                confidence};
      if (!why.text.empty()) Add({{*last_decision_, "BECAUSE", why, "", confidence}}, sentence);
    }
    if (!decision || !decision->is_proposal) {
      Add(RelateByVerbs(sentence, mentions, speaker_), sentence);
    }
  }

  void Add(std::vector<ExtractedRelationship> relationships, const std::string& sentence) {
    for (ExtractedRelationship& relationship : relationships) {
      relationship.fact = sentence;
      builder_.AddRelationship(std::move(relationship));
    }
  }

  std::string_view speaker_;
  std::string_view heading_;
  bool lists_decisions_ = false;
  bool has_prose_ = false;  // More than a line that leads into a list.
  bool lists_reasons_ = false;
  bool in_code_ = false;
  bool in_item_ = false;
  std::optional<ExtractedEntity> last_decision_;  // In this section.
  bool follows_decision_ = false;
  ExtractionBuilder builder_;
};

}  // namespace

Extraction ExtractByRules(std::string_view text, const TextContext& context) {
  RuleExtractor extractor(context);
  for (const std::string_view sentence : SplitSentences(text)) {
    extractor.Read(sentence, sentence.data() == text.data() || sentence.data()[-1] == '\n');
  }
  return std::move(extractor).Finish();
}

}  // namespace codelore::knowledge
