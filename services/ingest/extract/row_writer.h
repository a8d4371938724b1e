// Writes the rows of a syntax tree from its nodes, which come in preorder.
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_ROW_WRITER_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_ROW_WRITER_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "services/ingest/extract/syntax.h"

namespace codelore::ingest {

class RowWriter {
 public:
  RowWriter(const TSLanguage* grammar, size_t expected_nodes);

  // Starts a child of the node that is open, and returns its row. `symbol` and `field` are the
  // grammar's public numbers; a symbol past those is an error.
  [[gnu::always_inline]] uint32_t Open(uint16_t symbol, uint16_t field, uint32_t start,
                                       uint32_t end) {
    const bool is_error = symbol >= names_.kinds.size();
    SyntaxRow& row = rows_.emplace_back();
    row.kind = is_error ? Kind("ERROR") : names_.kinds[symbol];
    row.role = is_error ? SyntaxRow::Role::kNamed : names_.roles[symbol];
    row.field = names_.fields[field];
    row.start = start;
    row.end = end;
    row.parent = open_;
    row.previous = std::exchange(closed_, 0);
    ++depth_;
    return open_ = rows_.size() - 1;
  }

  void Close() {
    rows_[open_].after = rows_.size();
    closed_ = std::exchange(open_, rows_[open_].parent);
    --depth_;
  }

  // Whether the open node lies more than kMaxSyntaxDepth levels below the root.
  bool is_too_deep() const { return depth_ > kMaxSyntaxDepth + 1; }

  std::vector<SyntaxRow> Finish() && { return std::move(rows_); }

 private:
  // A grammar's symbols and fields, by their numbers.
  struct Names {
    explicit Names(const TSLanguage* grammar);

    std::vector<uint32_t> kinds;
    std::vector<SyntaxRow::Role> roles;
    std::vector<uint32_t> fields;
  };

  static const Names& NamesOf(const TSLanguage* grammar);

  const Names& names_;
  std::vector<SyntaxRow> rows_;
  uint32_t open_ = 0;
  // The open node's last child so far.
  uint32_t closed_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_ROW_WRITER_H_
