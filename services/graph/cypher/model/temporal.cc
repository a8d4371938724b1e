#include "services/graph/cypher/model/temporal.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/civil_time.h"
#include "services/graph/cypher/model/error.h"
#include "services/graph/cypher/model/temporal_units.h"

namespace codelore::cypher {
namespace {

using Kind = Temporal::Kind;

int64_t Modulo(int64_t number, int64_t divisor) { return (number % divisor + divisor) % divisor; }

// ".5" for half a second, and "" for none.
std::string Fraction(int64_t nanoseconds) {
  std::string text = absl::StrFormat(".%09d", nanoseconds);
  text.erase(text.find_last_not_of(".0") + 1);
  return text;
}

std::string DurationToString(const Temporal& duration) {
  std::string text = "P";
  const auto append = [&](int64_t amount, std::string_view unit) {
    if (amount != 0) absl::StrAppend(&text, amount, unit);
  };
  append(duration.months / 12, "Y");
  append(duration.months % 12, "M");
  append(duration.days, "D");
  if (duration.seconds == 0 && duration.nanoseconds == 0) return text == "P" ? "PT0S" : text;
  const bool borrows = duration.seconds < 0 && duration.nanoseconds != 0;
  const int64_t seconds = duration.seconds + borrows;
  text += 'T';
  append(seconds / 3600, "H");
  append(seconds / 60 % 60, "M");
  if (seconds % 60 == 0 && duration.nanoseconds == 0) return text;
  return absl::StrCat(text, duration.seconds < 0 ? "-" : "", std::abs(seconds % 60),
                      Fraction(borrows ? kBillion - duration.nanoseconds : duration.nanoseconds),
                      "S");
}

}  // namespace

Temporal Normalized(Temporal value) {
  const int64_t nanoseconds = Modulo(value.nanoseconds, kBillion);
  value.seconds += (value.nanoseconds - nanoseconds) / kBillion;
  value.nanoseconds = value.kind == Kind::kDate ? 0 : nanoseconds;
  if (value.kind == Kind::kDate) value.seconds -= Modulo(value.seconds, kDay);
  if (value.has_time() && !value.has_date()) value.seconds = Modulo(value.seconds, kDay);
  if (!value.has_zone()) value.offset_seconds = 0;
  if (std::max({std::abs(value.months), std::abs(value.days), std::abs(value.seconds)}) >
      kMaxField) {
    Fail(kNumberOutOfRange, "the time or duration is out of range");
  }
  return value;
}

Temporal Temporal::At(Kind kind, absl::Time time) {
  return Normalized({.kind = kind, .nanoseconds = absl::ToUnixNanos(time)});
}

Temporal Temporal::Plus(const Temporal& duration, int times) const {
  Temporal sum = *this;
  if (kind == Kind::kDuration) {
    sum.months += times * duration.months;
    sum.days += times * duration.days;
  } else if (has_date()) {
    const absl::CivilDay day(kEpoch + seconds);
    const absl::CivilMonth month = absl::CivilMonth(day) + times * duration.months;
    const absl::CivilDay moved =
        std::min(absl::CivilDay(month) + (day.day() - 1), absl::CivilDay(month + 1) - 1);
    sum.seconds += (moved - day + times * duration.days) * kDay;
  }
  sum.seconds +=
      times * (has_time() || !has_date() ? duration.seconds : duration.seconds / kDay * kDay);
  if (kind != Kind::kDate) sum.nanoseconds += times * duration.nanoseconds;
  return Normalized(sum);
}

Value Temporal::Field(std::string_view name) const {
  const absl::CivilSecond clock = kEpoch + seconds;
  const bool is_duration = kind == Kind::kDuration;
  const int64_t epoch_seconds = seconds - offset_seconds;
  const struct {
    std::string_view name;
    bool applies;
    int64_t value;
  } fields[] = {
      {"year", has_date(), clock.year()},
      {"quarter", has_date(), (clock.month() + 2) / 3},
      {"month", has_date(), clock.month()},
      {"day", has_date(), clock.day()},
      {"dayOfWeek", has_date(), static_cast<int>(absl::GetWeekday(clock)) + 1},
      {"hour", has_time(), clock.hour()},
      {"minute", has_time(), clock.minute()},
      {"second", has_time(), clock.second()},
      {"millisecond", has_time(), nanoseconds / 1'000'000},
      {"microsecond", has_time(), nanoseconds / 1000},
      {"nanosecond", has_time(), nanoseconds},
      {"offsetSeconds", has_zone(), offset_seconds},
      {"epochSeconds", kind == Kind::kDateTime, epoch_seconds},
      {"epochMillis", kind == Kind::kDateTime, epoch_seconds * 1000 + nanoseconds / 1'000'000},
      {"years", is_duration, months / 12},
      {"months", is_duration, months},
      {"weeks", is_duration, days / 7},
      {"days", is_duration, days},
      {"hours", is_duration, seconds / 3600},
      {"minutes", is_duration, seconds / 60},
      {"seconds", is_duration, seconds},
      {"milliseconds", is_duration, seconds * 1000 + nanoseconds / 1'000'000},
  };
  for (const auto& field : fields) {
    if (field.applies && field.name == name) return Value::Integer(field.value);
  }
  Fail(kInvalidArgumentValue, absl::StrCat(ToString(), " has no field ", Excerpt(name)));
}

std::string Temporal::ToString() const {
  if (kind == Kind::kDuration) return DurationToString(*this);
  const absl::CivilSecond clock = kEpoch + seconds;
  std::string text;
  if (has_date())
    text = absl::StrFormat("%04d-%02d-%02d", clock.year(), clock.month(), clock.day());
  if (!has_time()) return text;
  absl::StrAppendFormat(&text, "%s%02d:%02d", has_date() ? "T" : "", clock.hour(), clock.minute());
  if (clock.second() != 0 || nanoseconds != 0) {
    absl::StrAppendFormat(&text, ":%02d%s", clock.second(), Fraction(nanoseconds));
  }
  if (!has_zone()) return text;
  if (offset_seconds == 0) return text + "Z";
  const int64_t minutes = std::abs(offset_seconds) / 60;
  return absl::StrFormat("%s%s%02d:%02d", text, offset_seconds < 0 ? "-" : "+", minutes / 60,
                         minutes % 60);
}

std::array<int64_t, 6> Temporal::SortKey() const {
  return {static_cast<int64_t>(kind), months,      days,
          seconds - offset_seconds,   nanoseconds, offset_seconds};
}

}  // namespace codelore::cypher
