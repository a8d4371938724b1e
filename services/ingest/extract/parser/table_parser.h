// A generalised LR parser that runs tree-sitter's tables, for texts without syntax errors.
//
// It gives the tree that tree-sitter gives, several times sooner, since it keeps nothing for later
// edits or for recovery from errors: no rows and columns, reference counts or error costs. Where a
// grammar allows several readings it follows them in tree-sitter's order and within its limits,
// because those decide which one wins. fixtures/rows_test.cc compares the two.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_PARSER_TABLE_PARSER_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_PARSER_TABLE_PARSER_H_

#include <optional>
#include <string_view>

#include "services/ingest/extract/parser/forest.h"
#include "services/ingest/extract/parser/parse_tables.h"

namespace codelore::ingest {

// The root, in `forest`. None if the text has an error, or takes far more work than code does.
// `text` must be valid UTF-8.
std::optional<TreeId> ParseWithTables(const ParseTables& tables, std::string_view text,
                                      Forest& forest);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_PARSER_TABLE_PARSER_H_
