#include "services/knowledge/documents/csv_values.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "lib/status/macros.h"
#include "re2/re2.h"
#include "services/knowledge/entities/dates.h"

namespace codelore::knowledge {
namespace {

std::optional<WrittenTime> AsDate(std::string_view cell) {
  std::optional<WrittenTime> time = TakeTime(cell);
  return time && time->has_date() && cell.empty() ? time : std::nullopt;
}

}  // namespace

// Numbers and dates name columns only beside words, as years do.
bool IsHeader(const Row& row) {
  static constexpr LazyRE2 kValue = {R"([-+]?[\d.,]+%?|\S+@\S+\.\w+|https?://\S+)"};
  static constexpr LazyRE2 kYear = {R"((?:19|20)\d\d)"};
  const size_t dates = std::ranges::count_if(row, [](const auto& cell) { return !!AsDate(cell); });
  return (dates == 0 || (dates > 2 && !AsDate(row[0]))) &&
         std::ranges::none_of(row, [](const std::string& cell) {
           return RE2::FullMatch(cell, *kValue) && !RE2::FullMatch(cell, *kYear);
         });
}

// A spreadsheet may save a date as its count of days, which only the column's name gives away.
void RespellDayCounts(const Row& header, std::span<CsvRecord> records) {
  static constexpr LazyRE2 kDateColumn = {R"((?i)(?:^|[ _-])date$|^date[ _-]of)"};
  for (size_t column = 0; column < header.size(); ++column) {
    if (!RE2::PartialMatch(header[column], *kDateColumn)) continue;
    for (CsvRecord& record : records) {
      int days = 0;
      if (column >= record.cells.size() || !absl::SimpleAtoi(record.cells[column], &days)) continue;
      if (days < 25'000 || days > 75'000) continue;  // From 1968 to 2105.
      record.cells[column] = absl::FormatCivilTime(absl::CivilDay(1899, 12, 30) + days);
    }
  }
}

absl::Status RespellDates(std::span<CsvRecord> records, DateOrder date_order) {
  DateResolver resolver(date_order);
  for (const CsvRecord& record : records) {
    for (const std::string& cell : record.cells) {
      if (const std::optional<WrittenTime> time = AsDate(cell)) resolver.Observe(*time);
    }
  }
  for (CsvRecord& record : records) {
    for (std::string& cell : record.cells) {
      const std::optional<WrittenTime> time = AsDate(cell);
      // 10.11.12 is as likely a version.
      if (!time || (time->written.size() == 8 && std::ranges::count(cell, '.') == 2)) continue;
      ASSIGN_OR_RETURN(const absl::CivilDay day,
                       resolver.Day(*time, absl::StrCat("row ", record.number)));
      if (absl::StartsWith(cell, time->written)) {
        cell.replace(0, time->written.size(), absl::FormatCivilTime(day));
      }
    }
  }
  return absl::OkStatus();
}

// 1,234 could be a thousand and more, so it changes only beside a cell that leaves no doubt.
void RespellDecimalCommas(std::span<CsvRecord> records) {
  static constexpr LazyRE2 kNumber = {R"([-+]?(?:\d+|\d{1,3}(?:[. ]\d{3})+),\d+ ?%?)"};
  static constexpr LazyRE2 kDoubtful = {R"([-+]?[1-9]\d{0,2},\d{3} ?%?)"};
  std::vector<bool> has_decimal_comma(kMostCsvColumns + 1);
  for (const bool is_respelling : {false, true}) {
    for (CsvRecord& record : records) {
      for (size_t column = 0; column < record.cells.size(); ++column) {
        std::string& cell = record.cells[column];
        if (!absl::StrContains(cell, ',') || !RE2::FullMatch(cell, *kNumber)) continue;
        if (!RE2::FullMatch(cell, *kDoubtful)) has_decimal_comma[column] = true;
        if (is_respelling && has_decimal_comma[column]) {
          absl::StrReplaceAll({{".", ""}, {" ", ""}, {",", "."}}, &cell);
        }
      }
    }
  }
}

}  // namespace codelore::knowledge
