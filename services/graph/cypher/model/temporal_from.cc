// Temporal::From: reads a value from a map of fields, or from ISO 8601.
#include <array>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "re2/re2.h"
#include "services/graph/cypher/model/error.h"
#include "services/graph/cypher/model/temporal.h"
#include "services/graph/cypher/model/temporal_units.h"

namespace codelore::cypher {
namespace {

using Kind = Temporal::Kind;

int64_t ParseOffset(std::string_view zone) {
  static constexpr LazyRE2 kOffset = {R"(([+-])(0\d|1[0-8])(?::?([0-5]\d))?)"};
  if (zone.empty() || zone == "Z" || zone == "UTC") return 0;
  std::string sign;
  int hours = 0;
  std::optional<int> minutes;
  if (!RE2::FullMatch(zone, *kOffset, &sign, &hours, &minutes)) {
    Fail(kInvalidArgumentValue,
         absl::StrCat("expected a zone such as Z or +01:00, but found ", Excerpt(zone)));
  }
  return (sign == "-" ? -60 : 60) * (hours * 60 + minutes.value_or(0));
}

// Reads the fields of a map, and refuses those that nobody asked for.
class Fields {
 public:
  explicit Fields(const Value& map) : map_(map) {}

  Value Take(std::string_view name, TypeSet types) {
    absl::StrAppend(&asked_, asked_.empty() ? "" : ", ", name);
    Value value = map_.Find(name);
    if (value.is_null()) return value;
    ++taken_;
    if ((SetOf(value.type()) & types) != 0) return value;
    Fail(kInvalidArgumentType, absl::StrCat(name, " must be ", DescribeTypes(types)));
  }
  double Number(std::string_view name, double fallback, double least, double most, TypeSet types) {
    const Value value = Take(name, types);
    if (value.is_null()) return fallback;
    if (value.number() >= least && value.number() <= most) return value.number();
    Fail(kNumberOutOfRange, absl::StrFormat("%s must be from %.0f to %.0f", name, least, most));
  }
  int64_t Integer(std::string_view name, int64_t fallback, int64_t least, int64_t most) {
    return Number(name, fallback, least, most, SetOf(Type::kInteger));
  }
  double Amount(std::string_view name) { return Number(name, 0, -kMaxField, kMaxField, kNumbers); }
  void End() const {
    if (taken_ == map_.items().size() / 2) return;
    Fail(kInvalidArgumentValue, absl::StrCat("a field is null or unknown; known: ", asked_));
  }

 private:
  const Value& map_;
  std::string asked_;
  size_t taken_ = 0;
};

// A fraction of a month or day passes to the next smaller unit.
Temporal DurationFromFields(Fields fields) {
  constexpr double kDaysPerMonth = 365.2425 / 12;
  long double months = fields.Amount("years") * 12;
  months += fields.Amount("months");
  long double days = (months - std::trunc(months)) * kDaysPerMonth + fields.Amount("weeks") * 7;
  days += fields.Amount("days");
  long double seconds = (days - std::trunc(days)) * kDay;
  for (const auto& [name, size] : {std::pair("hours", 3600.0L),
                                   {"minutes", 60},
                                   {"seconds", 1},
                                   {"milliseconds", 1e-3L},
                                   {"microseconds", 1e-6L},
                                   {"nanoseconds", 1e-9L}}) {
    seconds += fields.Amount(name) * size;
  }
  fields.End();
  return Normalized({.months = static_cast<int64_t>(months),
                     .days = static_cast<int64_t>(days),
                     .seconds = static_cast<int64_t>(seconds),
                     .nanoseconds = std::llround((seconds - std::trunc(seconds)) * kBillion)});
}

Temporal InstantFromFields(Kind kind, Fields fields) {
  Temporal value = {.kind = kind};
  if (value.has_date()) {
    const absl::CivilMonth month(fields.Integer("year", 1970, 0, 9999),
                                 fields.Integer("month", 1, 1, 12));
    const int last_day = (absl::CivilDay(month + 1) - 1).day();
    value.seconds = absl::CivilSecond(month) - kEpoch;
    value.seconds += (fields.Integer("day", 1, 1, last_day) - 1) * kDay;
  }
  if (value.has_time()) {
    value.seconds += fields.Integer("hour", 0, 0, 23) * 3600;
    value.seconds += fields.Integer("minute", 0, 0, 59) * 60;
    value.seconds += fields.Integer("second", 0, 0, 59);
    value.nanoseconds += fields.Integer("millisecond", 0, 0, 999) * 1'000'000;
    value.nanoseconds += fields.Integer("microsecond", 0, 0, 999'999) * 1000;
    value.nanoseconds += fields.Integer("nanosecond", 0, 0, kBillion - 1);
  }
  if (value.has_zone()) {
    const Value zone = fields.Take("timezone", SetOf(Type::kString));
    if (!zone.is_null()) value.offset_seconds = ParseOffset(zone.string());
  }
  if (kind == Kind::kDateTime) {
    const int64_t milliseconds = fields.Integer("epochMillis", 0, 0, kMaxField * 1000);
    const int64_t seconds = fields.Integer("epochSeconds", 0, 0, kMaxField) + milliseconds / 1000;
    if (seconds != 0) value.seconds += seconds + value.offset_seconds;
    value.nanoseconds += milliseconds % 1000 * 1'000'000;
  }
  fields.End();
  return Normalized(value);
}

// Gives the fields that `text` spells. The patterns name their groups after them.
Value ParseFields(Kind kind, std::string_view text) {
#define CLOCK                                                                                     \
  R"((?P<hour>\d\d)(?::?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:\.(?P<nanosecond>\d{1,9}))?)?)?)" \
  R"((?P<timezone>Z|[+-][\d:]+)?)"
#define AMOUNT(name, letter) R"((?:(?P<)" name R"(>-?\d+(?:\.\d+)?))" letter ")?"
  static constexpr LazyRE2 kClock = {CLOCK};
  static constexpr LazyRE2 kCalendar = {
      R"((?P<year>\d{4})(?:-?(?P<month>\d\d)(?:-?(?P<day>\d\d))?)?(?:[T ])" CLOCK ")?"};
  static constexpr LazyRE2 kDuration = {"P" AMOUNT("years", "Y") AMOUNT("months", "M") AMOUNT(
      "weeks", "W") AMOUNT("days", "D") "(?:T" AMOUNT("hours", "H") AMOUNT("minutes", "M")
                                            AMOUNT("seconds", "S") ")?"};
#undef AMOUNT
#undef CLOCK
  const RE2& pattern = kind == Kind::kDuration ? *kDuration
                       : kind <= Kind::kDate   ? *kCalendar
                                               : *kClock;
  std::array<std::string_view, 9> groups;
  if (!pattern.Match(text, 0, text.size(), RE2::ANCHOR_BOTH, groups.data(), groups.size())) {
    Fail(kInvalidArgumentValue,
         absl::StrCat("expected ISO 8601, such as 2026-03-01T12:00Z, 12:00 or P7D, but found ",
                      Excerpt(text)));
  }
  Values fields;
  for (const auto& [name, group] : pattern.NamedCapturingGroups()) {
    std::string spelt(groups[group]);
    if (spelt.empty()) continue;
    if (name == "nanosecond") spelt.resize(9, '0');
    const double number = std::strtod(spelt.c_str(), nullptr);
    fields.push_back(Value::StringAt(name));
    fields.push_back(name == "timezone"        ? Value::String(spelt)
                     : kind == Kind::kDuration ? Value::Float(number)
                                               : Value::Integer(number));
  }
  return Value::Map(std::move(fields));
}

}  // namespace

Temporal Temporal::From(Kind kind, const Value& source) {
  if (source.is(Type::kMap)) {
    return kind == Kind::kDuration ? DurationFromFields(Fields(source))
                                   : InstantFromFields(kind, Fields(source));
  }
  Temporal value = {.kind = kind};
  const Kind widest = value.has_date() ? Kind::kDateTime : value.has_time() ? Kind::kTime : kind;
  const Temporal given = source.is(Type::kString) ? From(widest, ParseFields(kind, source.string()))
                                                  : source.temporal();
  if (value.has_date()   ? !given.has_date()
      : value.has_time() ? !given.has_time()
                         : given.kind != kind) {
    Fail(kInvalidArgumentValue,
         absl::StrCat(given.ToString(), " lacks the fields that are needed"));
  }
  value = given;
  value.kind = kind;
  return Normalized(value);
}

}  // namespace codelore::cypher
