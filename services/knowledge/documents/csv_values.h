// Tells a CSV file's values from its names, and gives dates and numbers one spelling.
#ifndef CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_CSV_VALUES_H_
#define CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_CSV_VALUES_H_

#include <span>

#include "absl/status/status.h"
#include "services/knowledge/documents/csv_records.h"
#include "services/knowledge/settings/knowledge_settings.h"

namespace codelore::knowledge {

// Whether the cells could be the names of columns.
bool IsHeader(const Row& row);

// These two write dates as 2026-03-01. The second fails on one that could be two days.
void RespellDayCounts(const Row& header, std::span<CsvRecord> records);
absl::Status RespellDates(std::span<CsvRecord> records, DateOrder date_order);

// Writes 1.234,5 as 1234.5.
void RespellDecimalCommas(std::span<CsvRecord> records);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_CSV_VALUES_H_
