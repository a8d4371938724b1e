#include "services/knowledge/documents/csv.h"

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "lib/status/macros.h"
#include "re2/re2.h"
#include "services/knowledge/documents/csv_records.h"
#include "services/knowledge/documents/csv_values.h"
#include "services/knowledge/documents/document.h"

namespace codelore::knowledge {
namespace {

constexpr size_t kMostRows = 50'000;
constexpr size_t kSampleRows = 200;
constexpr size_t kMostTitleRows = 20;

// Excel's way of naming the separator.
std::optional<char> TakeDeclaredSeparator(std::string_view& text) {
  static constexpr LazyRE2 kDeclaration = {R"re("?sep=([,;|\t])"?\n)re"};
  char separator = 0;
  return RE2::Consume(&text, *kDeclaration, &separator) ? std::optional(separator) : std::nullopt;
}

size_t Filled(const CsvRecord& record) {
  return record.cells.size() - std::ranges::count(record.cells, "");
}

// The commonest width of the rows that have several cells, and how many have it.
std::pair<size_t, size_t> UsualWidth(std::span<const CsvRecord> records) {
  std::map<size_t, size_t> counts;
  std::pair<size_t, size_t> usual = {1, 0};
  for (const CsvRecord& record : records) counts[record.width] += Filled(record) > 1;
  for (const auto& [width, count] : counts) {
    if (count > 0 && count >= usual.second) usual = {width, count};
  }
  return usual;
}

// The first row that is about as full as the table is wide. Those above are titles and remarks.
size_t FindFirstRow(std::span<const CsvRecord> records) {
  const std::span<const CsvRecord> sample = records.first(std::min(records.size(), kSampleRows));
  const size_t width = UsualWidth(sample).first;
  size_t fullest = 0;
  for (const CsvRecord& record : sample) {
    if (record.width == width) fullest = std::max(fullest, Filled(record));
  }
  for (size_t i = 0; i < std::min(sample.size(), kMostTitleRows); ++i) {
    const CsvRecord& record = sample[i];
    const bool lacks_corner = record.cells[0].empty() && Filled(record) + 1 == fullest;
    const bool is_remark =
        record.width != width && (record.spaced > 0 || record.cells[0][0] == '#');
    if (lacks_corner || (Filled(record) > 1 && Filled(record) * 3 > fullest * 2 && !is_remark)) {
      return i;
    }
  }
  return 0;
}

absl::Status CheckLimits(std::span<const CsvRecord> records) {
  if (records.size() > kMostRows) {
    return absl::InvalidArgumentError(
        absl::StrCat("the table is over the limit of ", kMostRows, " rows"));
  }
  for (const CsvRecord& record : records) {
    if (record.width <= kMostCsvColumns) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("row ", record.number, " is over the limit of ", kMostCsvColumns, " columns"));
  }
  return absl::OkStatus();
}

}  // namespace

std::optional<char> FindSeparator(std::string_view text, bool is_said_to_be_table) {
  static constexpr LazyRE2 kMarkup = {R"((?m)^(?:```|---+$|\|? ?:?-+:? ?\| ?:?-))"};
  if (const std::optional<char> declared = TakeDeclaredSeparator(text)) return declared;
  if (!is_said_to_be_table && RE2::PartialMatch(text, *kMarkup)) return std::nullopt;
  std::optional<char> best;
  std::pair<size_t, size_t> best_score;
  for (const char separator : {'\t', ';', '|', ','}) {
    const std::vector<CsvRecord> records = ScanCsv(text, separator, kSampleRows).records;
    const std::span<const CsvRecord> rows = std::span(records).subspan(FindFirstRow(records));
    const auto [width, count] = UsualWidth(rows);
    if (count == 0) continue;
    if (!is_said_to_be_table) {
      const CsvRecord& header = rows.front();
      const auto is_name = [](const std::string& cell) { return cell.size() <= 60; };
      const auto is_term = [](const std::string& cell) {
        return std::ranges::count(cell, ' ') < 2 && !cell.ends_with('.');
      };
      const bool is_prose =
          header.spaced > 0 && !(width > 2 && count > 2 && count == records.size() &&
                                 std::ranges::all_of(header.cells, is_term));
      if (count < (width > 2 ? 2 : 3) || count * 5 < rows.size() * 4 || header.width != width ||
          is_prose || records.size() - rows.size() > std::min<size_t>(count, 5) ||
          !std::ranges::all_of(header.cells, is_name) || !IsHeader(header.cells)) {
        continue;
      }
    }
    // Decimal commas can make the rows look regular, but never the header too.
    const std::pair<size_t, size_t> score = {count, width};
    if (score > best_score) best = separator;
    best_score = std::max(best_score, score);
  }
  return best || !is_said_to_be_table ? best : ',';
}

absl::StatusOr<Outline> ReadCsv(std::string_view text, char separator, DateOrder date_order) {
  TakeDeclaredSeparator(text);
  auto [records, unclosed_row] = ScanCsv(text, separator, kMostRows + 1);
  if (unclosed_row > 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("row ", unclosed_row, ": a quote is never closed; the file may be truncated"));
  }
  RETURN_IF_ERROR(CheckLimits(records));
  Outline outline;
  if (records.empty()) return outline;
  const size_t first = FindFirstRow(records);
  for (CsvRecord& record : std::span(records).first(first)) {
    std::erase(record.cells, "");
    outline.blocks.push_back(
        {.kind = outline.blocks.empty() ? Block::kHeading : Block::kParagraph,
         .text = std::string(absl::StripPrefix(absl::StrJoin(record.cells, ", "), "# ")),
         .level = 1,
         .row = record.number});
  }
  std::span<CsvRecord> rows = std::span(records).subspan(first);
  const size_t width = rows.front().width;
  if (!text.ends_with('\n') && rows.back().width < width && rows.size() > 2 &&
      rows[rows.size() - 2].width == width) {
    outline.warnings.push_back(
        absl::StrCat("row ", rows.back().number, " has too few cells; the file may be truncated"));
  }
  Row header;
  if (rows.size() > 1 && IsHeader(rows.front().cells)) {
    header = rows.front().cells;
    rows = rows.subspan(1);
  }
  RespellDayCounts(header, rows);
  RETURN_IF_ERROR(RespellDates(rows, date_order));
  if (separator != ',') RespellDecimalCommas(rows);
  // A sheet of keys and values describes one thing, so its rows stay together.
  const bool rows_stand_alone = !IsKeyValueHeader(header);
  size_t text_bytes = 0;
  for (const CsvRecord& record : rows) {
    if (text_bytes > kLargestDocumentText) break;  // The caller refuses it.
    if (record.cells == header) continue;          // Repeated where files were joined.
    outline.blocks.push_back({.kind = Block::kRow,
                              .text = DescribeRow(header, record.cells),
                              .row = record.number,
                              .stands_alone = rows_stand_alone});
    text_bytes += outline.blocks.back().text.size();
  }
  return outline;
}

}  // namespace codelore::knowledge
