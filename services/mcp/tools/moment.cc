#include "services/mcp/tools/moment.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/civil_time.h"
#include "re2/re2.h"
#include "services/mcp/json/json.h"

namespace codelore::mcp {
namespace {

std::optional<absl::Time> ParseAbsolute(const std::string& text) {
  static constexpr LazyRE2 kEpoch = {R"(@(\d{1,11}))"};
  static constexpr LazyRE2 kIso = {
      R"((\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d)(:\d\d(?:\.\d{1,9})?)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?)?)"};
  if (int64_t seconds = 0; RE2::FullMatch(text, *kEpoch, &seconds)) {
    return absl::FromUnixSeconds(seconds);
  }
  std::string date, clock, seconds, zone;
  if (!RE2::FullMatch(text, *kIso, &date, &clock, &seconds, &zone)) return std::nullopt;
  const std::string full =
      absl::StrCat(date, "T", clock.empty() ? "00:00" : clock, seconds.empty() ? ":00" : seconds,
                   zone.empty() || absl::ascii_isalpha(zone[0]) ? "Z" : zone);
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, full, &time, nullptr)) return std::nullopt;
  return time;
}

// One month before 31 March is the last day of February.
absl::Time MonthsBefore(absl::Time now, int64_t months) {
  const absl::CivilDay today = absl::ToCivilDay(now, absl::UTCTimeZone());
  const absl::CivilMonth month = absl::CivilMonth(today) - months;
  const absl::CivilDay day =
      std::min(absl::CivilDay(month) + (today.day() - 1), absl::CivilDay(month + 1) - 1);
  return now - absl::Hours(24 * (today - day));
}

std::optional<absl::Time> ParseRelative(const std::string& text, absl::Time now) {
  if (text == "now") return now;
  if (text == "yesterday") return now - absl::Hours(24);
  static constexpr LazyRE2 kRelative = {
      R"((\d{1,6})[ .]?(?:(s|h|d|w|y)|(sec|second|min|minute|hour|day|week|month|year)s?))"
      R"((?:[ .]ago)?)"};
  int64_t count = 0;
  std::string letter, word;
  if (!RE2::FullMatch(text, *kRelative, &count, &letter, &word)) return std::nullopt;
  if (word == "month") return MonthsBefore(now, count);
  switch ((letter + word).front()) {
    case 's':
      return now - absl::Seconds(count);
    case 'm':
      return now - absl::Minutes(count);
    case 'h':
      return now - absl::Hours(count);
    case 'd':
      return now - absl::Hours(24 * count);
    case 'w':
      return now - absl::Hours(7 * 24 * count);
    default:
      return MonthsBefore(now, 12 * count);
  }
}

}  // namespace

absl::StatusOr<absl::Time> ParseMoment(std::string_view text, absl::Time now) {
  const std::string lower = absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
  std::optional<absl::Time> time = ParseAbsolute(lower);
  if (!time) time = ParseRelative(lower, now);
  if (time) {
    const absl::civil_year_t year = absl::ToCivilYear(*time, absl::UTCTimeZone()).year();
    if (year >= 1 && year <= 9999) return *time;
    return absl::InvalidArgumentError(Quoted(text) + " is outside the years 1 to 9999");
  }
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(text), " is not a clear, valid time; write it as 2026-03-01, ",
                   "2026-03-01T14:30:00+01:00 or \"3 days ago\""));
}

}  // namespace codelore::mcp
