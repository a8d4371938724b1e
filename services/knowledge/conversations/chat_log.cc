#include "services/knowledge/conversations/chat_log.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/status/macros.h"
#include "re2/re2.h"
#include "services/knowledge/conversations/speakers.h"
#include "services/knowledge/entities/dates.h"

namespace codelore::knowledge {
namespace {

struct Line {
  std::string_view whole;
  std::string_view text;  // Without the time and the speaker.
  std::optional<WrittenTime> time;
  std::optional<std::string> speaker;
  bool is_date_line = false;
};

// "[10:00] Ada: hi", "01/03/2026, 10:00 - Ada: hi", "10:00:01 From Ada to Everyone: hi".
bool ReadTimeFirst(std::string_view rest, Line& line) {
  static constexpr LazyRE2 kOpening = {R"((?:[-*] )?\x{200E}?\**[\[(]?)"};
  static constexpr LazyRE2 kClosing = {R"([\])]?\**:?[ \t]*(?:[-–—|][ \t]+)?)"};
  static constexpr LazyRE2 kOtherForms[] = {
      {R"(From +([^:]+?)(?: +[Tt]o +[^:]+)? *:[ \t]*)"}, {R"(@?([^\t:]+)\t)"}, {R"(([^\t:]+)$)"}};
  RE2::Consume(&rest, *kOpening);
  std::optional<WrittenTime> time = TakeTime(rest);
  if (!time) return false;
  RE2::Consume(&rest, *kClosing);
  for (const LazyRE2& form : kOtherForms) {
    std::string_view after = rest, name;
    // A name alone, with the words on the next line, must be a full one: "[10:00] ok" is not.
    if (!line.speaker && RE2::Consume(&after, *form, &name) && IsSpeakerName(name) &&
        (name.size() < rest.size() || absl::StrContains(name, ' '))) {
      line.speaker = name;
      rest = after;
    }
  }
  if (!line.speaker) line.speaker = TakeSpeaker(rest);
  if (!line.speaker && !time->clock) return false;
  line.time = std::move(time);
  line.text = rest;
  return true;
}

// "Ada (10:00): hi", "Ada [2026-03-01 10:00] hi", and "Ada  10:00 AM" above the words.
bool ReadSpeakerFirst(std::string_view whole, Line& line) {
  static constexpr LazyRE2 kGap = {R"(\**(?:,| [-–—·])?[ \t]+([\[(]?))"};
  static constexpr LazyRE2 kClosing = {R"(([\])]?)\**(:?)\**[ \t]*)"};
  const std::string_view named = absl::StripPrefix(whole, "**");
  for (size_t end = 1; end < std::min<size_t>(named.size(), 80); ++end) {
    // No name ends in a space, so a run of them is read once.
    if (!absl::StrContains(" \t*,", named[end]) || absl::ascii_isblank(named[end - 1])) continue;
    std::string_view rest = named.substr(end), opening, closing, colon;
    if (!RE2::Consume(&rest, *kGap, &opening)) continue;
    std::optional<WrittenTime> time = TakeTime(rest);
    if (!time) continue;
    RE2::Consume(&rest, *kClosing, &closing, &colon);
    const bool is_set_off = !colon.empty() || (rest.empty() && time->clock) || opening == "[";
    if (!is_set_off || opening.empty() != closing.empty() || !IsSpeakerName(named.substr(0, end)))
      break;
    line = {whole, rest, std::move(time), std::string(named.substr(0, end))};
    return true;
  }
  return false;
}

// "--- Monday, 2 March 2026 ---", "Date: 2026-03-02".
bool ReadDateLine(std::string_view rest, Line& line) {
  static constexpr LazyRE2 kOpening = {
      R"((?i)[-=#*_\[( —]*(?:(?:date|day changed(?: to)?)\**:?\** )?)"};
  static constexpr LazyRE2 kClosing = {R"([-=#*_\]): —]*)"};
  RE2::Consume(&rest, *kOpening);
  std::optional<WrittenTime> time = TakeTime(rest);
  line.is_date_line = time && time->has_date() && RE2::FullMatch(rest, *kClosing);
  if (line.is_date_line) line.time = std::move(time);
  return line.is_date_line;
}

std::vector<Line> ReadLines(std::string_view text) {
  std::vector<Line> lines;
  bool in_code = false;
  for (const std::string_view raw : absl::StrSplit(text, '\n')) {
    const std::string_view whole = absl::StripTrailingAsciiWhitespace(raw);
    const std::string_view bare = absl::StripLeadingAsciiWhitespace(whole);
    Line& line = lines.emplace_back(whole, bare);
    if (!in_code && !bare.empty() && !ReadDateLine(bare, line) && !ReadTimeFirst(bare, line) &&
        !ReadSpeakerFirst(bare, line)) {
      line.speaker = TakeSpeaker(line.text);
    }
    // A fence that is never closed hides nobody.
    if (std::ranges::count(bare, '`') % 6 == 3 && absl::StrContains(bare, "```")) {
      in_code = !in_code && absl::StrContains(std::string_view(raw.end(), text.end()), "```");
    }
  }
  return lines;
}

// Follows the time through a log. A time of day belongs to the last date that was given.
class LogClock {
 public:
  LogClock(const std::vector<Line>& lines, const ConversationOptions& options)
      : resolver_(options.date_order), now_(options.start) {
    for (const Line& line : lines) {
      if (line.time) resolver_.Observe(*line.time);
    }
    if (now_) day_ = absl::ToCivilDay(*now_, absl::UTCTimeZone());
  }

  absl::Status Advance(const WrittenTime& time, int line) {
    if (time.has_date()) {
      ASSIGN_OR_RETURN(day_, resolver_.Day(time, absl::StrCat("line ", line)));
    } else if (day_ && last_clock_ && *last_clock_ - *time.clock > absl::Hours(12)) {
      ++*day_;  // Midnight has passed.
    }
    last_clock_ = time.clock;
    if (day_)
      now_ =
          absl::FromCivil(*day_, absl::UTCTimeZone()) + time.clock.value_or(absl::ZeroDuration());
    return absl::OkStatus();
  }

  std::optional<absl::Time> now() const { return now_; }

 private:
  DateResolver resolver_;
  std::optional<absl::Time> now_;
  std::optional<absl::CivilDay> day_;
  std::optional<absl::Duration> last_clock_;
};

}  // namespace

absl::StatusOr<Conversation> ReadChatLog(std::string_view text,
                                         const ConversationOptions& options) {
  const std::vector<Line> lines = ReadLines(text);
  absl::flat_hash_set<std::string> stamped_speakers;
  size_t stamped = 0, named = 0;
  for (const Line& line : lines) {
    named += line.speaker.has_value();
    if (!line.speaker || !line.time) continue;
    ++stamped;
    stamped_speakers.insert(*line.speaker);
  }
  const bool is_timestamped = stamped > 0 && stamped * 3 >= named;
  Conversation conversation{is_timestamped ? "timestamped" : "chat"};
  if (named == 0) return conversation;
  std::vector<Turn>& turns = conversation.turns;
  LogClock clock(lines, options);
  bool lacks_date = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    const Line& line = lines[i];
    if (line.time) RETURN_IF_ERROR(clock.Advance(*line.time, i + 1));
    if (line.is_date_line) continue;
    // Among lines with times, "Redis: too slow" is part of a message.
    const bool names_speaker =
        line.speaker && (line.time || !is_timestamped || stamped_speakers.contains(*line.speaker));
    if (!names_speaker && !line.time && !turns.empty()) {
      absl::StrAppend(&turns.back().text, "\n", line.whole);
      continue;
    }
    Turn turn{.text = std::string(names_speaker || line.time ? line.text : line.whole),
              .time = clock.now(),
              .citation = absl::StrCat("line ", i + 1)};
    if (names_speaker) turn.speaker = *line.speaker;
    // A time on a line of its own starts another message by the same speaker.
    if (line.time && !line.speaker && line.text.empty() && !turns.empty())
      turn.speaker = turns.back().speaker;
    if (line.time && !turn.time) {
      absl::StrAppend(&turn.citation, ", ", line.time->written);
      lacks_date = true;
    }
    turns.push_back(std::move(turn));
  }
  if (lacks_date) {
    conversation.warnings.emplace_back(
        "the times have no date; to place them, put a line such as \"Date: 2026-03-01\" above "
        "them");
  }
  return conversation;
}

}  // namespace codelore::knowledge
