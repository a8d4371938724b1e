// The two ways from a text to the rows of a SyntaxTree. Where both give rows, those are the same.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_ROWS_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_ROWS_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "services/ingest/extract/syntax.h"

namespace codelore::ingest {

struct SyntaxRows {
  std::vector<SyntaxRow> rows;
  uint32_t first_error = 0;
};

// The quick way, for a text without errors or excesses.
std::optional<SyntaxRows> RowsFromTables(const TSLanguage* grammar, std::string_view text);

// For any text. Fails as SyntaxTree::Parse does.
absl::StatusOr<SyntaxRows> RowsFromTreeSitter(const TSLanguage* grammar, std::string_view text);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_ROWS_H_
