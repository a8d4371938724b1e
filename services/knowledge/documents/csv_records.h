// Cuts the text of a CSV file into records and cells.
#ifndef CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_CSV_RECORDS_H_
#define CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_CSV_RECORDS_H_

#include <cstddef>
#include <string_view>
#include <vector>

#include "services/knowledge/documents/outline.h"

namespace codelore::knowledge {

inline constexpr size_t kMostCsvColumns = 1000;

struct CsvRecord {
  Row cells;  // Without the empty ones at the end.
  int number = 0;
  size_t width = 0;   // With them.
  size_t spaced = 0;  // Separators that a space follows, as commas in prose are.
};

struct ScannedCsv {
  std::vector<CsvRecord> records;
  // The row of a quote that never closes, or 0.
  int unclosed_row = 0;
};

// At most `limit` of the records that are not blank. Each keeps one cell more than kMostCsvColumns
// at most.
ScannedCsv ScanCsv(std::string_view text, char separator, size_t limit);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_CSV_RECORDS_H_
