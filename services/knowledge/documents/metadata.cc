#include "services/knowledge/documents/metadata.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "lib/status/macros.h"
#include "lib/text/lines.h"
#include "lib/text/words.h"
#include "re2/re2.h"
#include "services/knowledge/entities/code_names.h"
#include "services/knowledge/entities/dates.h"

namespace codelore::knowledge {
namespace {

constexpr size_t kLongestValue = 300;
constexpr size_t kMostHeadBlocks = 30;
constexpr size_t kMostReferences = 200;

// Of names as FoldName gives them.
constexpr LazyRE2 kAuthor = {"authors?|deciders?|decisionmakers?|decidedby"};
constexpr LazyRE2 kStart = {"valid(?:at|from|since)|effective(?:date|from)?"};
constexpr LazyRE2 kEnd = {"invalid(?:at|from)|valid(?:to|until)|expires"};
constexpr LazyRE2 kDate = {"date|created(?:at|on)?|creationdate|decided(?:at|on)?|decisiondate"};
constexpr LazyRE2 kAbout = {"references|about|code|symbols|files"};
constexpr LazyRE2 kSupersedes = {"super[sc]edes|replaces"};
constexpr LazyRE2 kSupersededBy = {"super[sc]ededby|replacedby"};
constexpr LazyRE2 kOther = {"status|title|id|category|tags"};

bool Is(std::string_view name, const LazyRE2& kind) {
  return RE2::FullMatch(FoldName(name), *kind);
}

bool IsKnown(std::string_view name) {
  return std::ranges::any_of(
      std::initializer_list<const LazyRE2*>{&kAuthor, &kStart, &kEnd, &kDate, &kAbout, &kSupersedes,
                                            &kSupersededBy, &kOther},
      [&](const LazyRE2* kind) { return Is(name, *kind); });
}

// The top heading is the title if it comes first, and no later heading is its equal. Where some
// are, it may be the first section instead, so it stays a heading.
void FindTitle(Outline& outline, Document& document) {
  std::vector<Block>& blocks = outline.blocks;
  const auto is_heading = [](const Block& block) { return block.kind == Block::kHeading; };
  const auto first = std::ranges::find_if(blocks, is_heading);
  if (first == blocks.end() || first - blocks.begin() > 2) return;
  const bool is_highest = std::none_of(first + 1, blocks.end(), [&](const Block& block) {
    return is_heading(block) && block.level <= first->level;
  });
  const bool heads_nothing =
      first + 1 != blocks.end() && is_heading(first[1]) && first[1].level <= first->level;
  if (document.title.empty() &&
      (is_highest || heads_nothing || first->text == outline.fallback_title)) {
    document.title = first->text;
  }
  if (document.title == first->text) first->level = 0;
}

// "Date: 2026-03-01" above the first section, and the sections "Status" and "Date".
std::vector<Field> FindFieldsInText(const std::vector<Block>& blocks) {
  static constexpr LazyRE2 kLine = {
      R"([-*+> \t]*[*_:]*([A-Za-z][\w -]{0,20}?)[*_]* ?:[*_]*[ \t]+(.+))"};
  static constexpr LazyRE2 kSection = {R"((?i)[\d. ]*(status|date|deciders|authors?):?)"};
  static constexpr LazyRE2 kHeadSection = {"(?i)meta(?:data)?|details|properties"};
  std::vector<Field> fields;
  std::string section;
  bool in_head = true;
  int sections = 0;
  for (size_t i = 0; i < blocks.size(); ++i) {
    const Block& block = blocks[i];
    if (block.kind == Block::kHeading && block.level > 0) {
      section.clear();
      // A file of many records has no one status or date.
      if (RE2::FullMatch(block.text, *kSection, &section) &&
          absl::EqualsIgnoreCase(section, "status") && ++sections > 1) {
        return {};
      }
      in_head = i == 0 || !section.empty() || RE2::FullMatch(block.text, *kHeadSection);
    }
    if (block.kind == Block::kHeading || block.kind == Block::kCode || block.stands_alone) continue;
    if (!in_head || (section.empty() && i > kMostHeadBlocks)) continue;
    int number = block.line;
    for (const std::string_view line : absl::StrSplit(Utf8Prefix(block.text, 4000), '\n')) {
      std::string name, value;
      if (RE2::FullMatch(line, *kLine, &name, &value) && IsKnown(name)) {
        fields.push_back({name, {CleanText(value)}, number});
      } else if (!section.empty()) {
        fields.push_back({section, {CleanText(line)}, number});
      }
      if (number > 0) ++number;
    }
  }
  return fields;
}

// The targets of links, else ids such as ADR-7, else the text itself.
void AddDocumentNames(std::string_view text, std::vector<std::string>& names) {
  static constexpr LazyRE2 kLink = {R"(\]\((?:\./)?([^\s()#]+)[^()]*\))"};
  static constexpr LazyRE2 kId = {
      R"((?i)(?:^|[\s,\[(])((?:ADR|RFC|PEP|KEP)[ -]?\d+)(?:$|[\s,.:\])]))"};
  static constexpr LazyRE2 kNothing = {R"((?i)none|n/a|null|\W*)"};
  const size_t count = names.size();
  for (const LazyRE2* pattern : {&kLink, &kId}) {
    std::string_view rest = text;
    for (std::string name;
         names.size() < kMostReferences && RE2::FindAndConsume(&rest, **pattern, &name);) {
      names.push_back(name);
    }
    if (names.size() > count) return;
  }
  if (RE2::FullMatch(text, *kNothing) || names.size() >= kMostReferences) return;
  names.push_back(Excerpt(text.substr(0, text.find_last_not_of(". ") + 1), kLongestValue));
}

class MetadataReader {
 public:
  MetadataReader(const DateResolver& resolver, Document& document)
      : resolver_(resolver), document_(document) {}

  // The first value for each thing wins. Text is less sure than front matter: "References:" may
  // list books, and "Effective:" need not be followed by a date.
  absl::Status Read(const Field& field, bool is_in_text) {
    const std::string value = absl::StrJoin(field.values, ", ");
    if (value.empty()) return absl::OkStatus();
    const std::string_view name = field.name;
    if (FoldName(name) == "title") {
      if (document_.title.empty()) document_.title = value;
    } else if (FoldName(name) == "status") {
      return ReadStatus(field, value);
    } else if (Is(name, kAuthor)) {
      if (document_.author.empty()) document_.author = Excerpt(value, kLongestValue);
    } else if (Is(name, kStart) || Is(name, kEnd)) {
      return ReadTime(field, value, !is_in_text,
                      Is(name, kEnd) ? document_.valid_to : document_.valid_from);
    } else if (Is(name, kDate)) {
      return ReadTime(field, value, false, date_);
    } else if (Is(name, kSupersedes) || Is(name, kSupersededBy)) {
      for (const std::string& each : field.values) {
        AddDocumentNames(each,
                         Is(name, kSupersedes) ? document_.supersedes : document_.superseded_by);
      }
    } else if (!Is(name, kAbout) || !ReadAbout(value, is_in_text)) {
      document_.properties.emplace(absl::AsciiStrToLower(name), Excerpt(value, kLongestValue));
    }
    return absl::OkStatus();
  }

  absl::Status Finish() {
    // An agenda for next week is known today, and would be hidden until then.
    if (date_ && *date_ > absl::Now()) {
      document_.properties["date"] = absl::FormatTime("%E4Y-%m-%d", *date_, absl::UTCTimeZone());
    } else if (!document_.valid_from) {
      document_.valid_from = date_;
    }
    if (document_.valid_from && document_.valid_to &&
        *document_.valid_to <= *document_.valid_from) {
      return absl::InvalidArgumentError(
          "the document's validity ends before it begins; check its dates");
    }
    return absl::OkStatus();
  }

 private:
  static std::string Place(const Field& field) {
    return field.line > 0 ? absl::StrCat("line ", field.line) : field.name;
  }

  absl::Status ReadTime(const Field& field, const std::string& value, bool is_required,
                        std::optional<absl::Time>& time) {
    static constexpr LazyRE2 kCompact = {R"(^(\d{4})(\d\d)(\d\d)$)"};
    static constexpr LazyRE2 kMonth = {R"(^(\d{4}-\d\d)$)"};
    static constexpr LazyRE2 kNamedMonth = {R"(^(\pL+),? (\d{4})$)"};
    if (time) return absl::OkStatus();
    std::string full = absl::StrReplaceAll(value, {{"*", ""}, {"`", ""}, {"[", ""}, {"\"", ""}});
    RE2::Replace(&full, *kCompact, R"(\1-\2-\3)");
    RE2::Replace(&full, *kMonth, R"(\1-01)");
    RE2::Replace(&full, *kNamedMonth, R"(1 \1 \2)");
    std::string_view text = full;
    if (const std::optional<WrittenTime> written = TakeTime(text); written && written->has_date()) {
      ASSIGN_OR_RETURN(time, resolver_.Moment(*written, Place(field)));
    } else if (is_required || std::ranges::any_of(value, absl::ascii_isdigit)) {
      const std::string problem = absl::StrCat(Place(field), ": \"", Excerpt(value, 60),
                                               "\" is not a date; write it as 2026-03-01");
      if (is_required) return absl::InvalidArgumentError(problem);
      document_.warnings.push_back(problem);
    }
    return absl::OkStatus();
  }

  // "Accepted on 2026-03-01", "Superseded by [ADR 5](0005-x.md)", "Supersedes ADR-3".
  absl::Status ReadStatus(const Field& field, const std::string& value) {
    static constexpr LazyRE2 kLink = {R"((?i)\b(?:super[sc]ed|replac)(es|ed\W+by)\b[*_:]* *(.+))"};
    static constexpr LazyRE2 kWord = {
        R"((?i)^[^\pL]*(?:partly |partially )?(accepted|approved|adopted|decided|proposed|draft|pending|rejected|)"
        R"(declined|withdrawn|deprecated|obsolete|super[sc]eded|active|final|implemented)\b)"};
    std::string_view ending, target;
    std::string word;
    if (RE2::PartialMatch(value, *kLink, &ending, &target)) {
      const bool is_newer = ending.size() == 2;
      AddDocumentNames(target, is_newer ? document_.supersedes : document_.superseded_by);
      if (!is_newer) document_.status = "superseded";
    }
    if (!document_.status.empty()) return absl::OkStatus();
    if (!RE2::PartialMatch(value, *kWord, &word) && target.empty() && value.size() <= 20)
      word = value;
    document_.status = absl::StrReplaceAll(absl::AsciiStrToLower(word), {{"superced", "supersed"}});
    if (document_.status != "accepted" && document_.status != "approved") return absl::OkStatus();
    for (std::string_view rest = value; !rest.empty() && !date_; rest.remove_prefix(1)) {
      if (const std::optional<WrittenTime> written = TakeDate(rest)) {
        ASSIGN_OR_RETURN(date_, resolver_.Moment(*written, Place(field)));
        break;
      }
    }
    return absl::OkStatus();
  }

  // Returns whether it named any code.
  bool ReadAbout(std::string_view list, bool is_in_text) {
    const size_t count = document_.about.size();
    for (std::string_view item :
         absl::StrSplit(list, absl::ByAnyChar(",;`"), absl::SkipWhitespace())) {
      item = absl::StripAsciiWhitespace(item);
      std::string name = is_in_text && !LooksLikeCode(item) ? "" : CodeNameIn(item);
      if (!name.empty() && document_.about.size() < kMostReferences) {
        document_.about.push_back(std::move(name));
      }
    }
    return document_.about.size() > count;
  }

  const DateResolver& resolver_;
  Document& document_;
  std::optional<absl::Time> date_;
};

}  // namespace

absl::Status ReadMetadata(Outline& outline, DateOrder date_order, Document& document) {
  // What writers' programs put in when nobody has said anything.
  static constexpr LazyRE2 kPlaceholder = {
      R"((?i)\(?(?:anonymous|untitled|unknown|unspecified|python-docx|word document|user|admin|author)\)?)"};
  DateResolver resolver(date_order);
  for (const Block& block : outline.blocks) resolver.ObserveAll(block.text);
  for (const Field& field : outline.fields) resolver.ObserveAll(absl::StrJoin(field.values, " "));
  document.warnings = std::move(outline.warnings);
  MetadataReader reader(resolver, document);
  for (const Field& field : outline.fields) RETURN_IF_ERROR(reader.Read(field, false));
  FindTitle(outline, document);
  const bool has_about = !document.about.empty();
  for (const Field& field : FindFieldsInText(outline.blocks)) {
    if (!has_about || !Is(field.name, kAbout)) RETURN_IF_ERROR(reader.Read(field, true));
  }
  for (auto [value, fallback] : {std::pair(&document.title, &outline.fallback_title),
                                 {&document.author, &outline.fallback_author}}) {
    if (value->empty() && !RE2::FullMatch(*fallback, *kPlaceholder)) *value = *fallback;
    *value = Excerpt(*value, kLongestValue);
  }
  return reader.Finish();
}

}  // namespace codelore::knowledge
