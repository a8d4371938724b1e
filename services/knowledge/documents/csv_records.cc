#include "services/knowledge/documents/csv_records.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

namespace codelore::knowledge {
namespace {

class CsvScanner {
 public:
  CsvScanner(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  ScannedCsv Scan(size_t limit) {
    std::vector<CsvRecord> records;
    while (!rest_.empty() && records.size() < limit) {
      CsvRecord record{.number = ++number_};
      for (bool more = true; more;) {
        std::string cell = TakeCell();
        if (++record.width <= kMostCsvColumns + 1) record.cells.push_back(std::move(cell));
        more = rest_.starts_with(separator_);
        if (!rest_.empty()) rest_.remove_prefix(1);
        record.spaced += more && rest_.starts_with(' ');
      }
      while (!record.cells.empty() && record.cells.back().empty()) record.cells.pop_back();
      if (!record.cells.empty()) records.push_back(std::move(record));
    }
    return {std::move(records), unclosed_row_};
  }

 private:
  std::string TakeCell() {
    std::string cell;
    const size_t start = rest_.find_first_not_of(' ');
    if (start != std::string_view::npos && rest_[start] == '"') {
      rest_.remove_prefix(start + 1);
      while (true) {
        const size_t quote = rest_.find('"');
        if (quote == std::string_view::npos) {
          unclosed_row_ = number_;
          return CleanText(std::exchange(rest_, ""));
        }
        cell += rest_.substr(0, quote);
        rest_.remove_prefix(quote + 1);
        if (cell.ends_with('\\') && !EndsCell()) {
          cell.back() = '"';
        } else if (rest_.starts_with('"')) {
          cell += '"';
          rest_.remove_prefix(1);
        } else {
          break;
        }
      }
      // The quotes of `"Done" means merged` are part of the text.
      if (!EndsCell()) cell = absl::StrCat("\"", cell, "\"");
    }
    const char stops[] = {separator_, '\n', '\0'};
    const size_t end = std::min(rest_.find_first_of(stops), rest_.size());
    cell += rest_.substr(0, end);
    rest_.remove_prefix(end);
    return CleanText(cell);
  }

  bool EndsCell() const {
    const size_t next = rest_.find_first_not_of(' ');
    return next == std::string_view::npos || rest_[next] == separator_ || rest_[next] == '\n';
  }

  std::string_view rest_;
  char separator_;
  int number_ = 0;
  int unclosed_row_ = 0;
};

}  // namespace

ScannedCsv ScanCsv(std::string_view text, char separator, size_t limit) {
  return CsvScanner(text, separator).Scan(limit);
}

}  // namespace codelore::knowledge
