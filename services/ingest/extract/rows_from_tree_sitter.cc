#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "services/ingest/extract/parser_memory.h"
#include "services/ingest/extract/row_writer.h"
#include "services/ingest/extract/rows.h"
#include "tree_sitter/api.h"

namespace codelore::ingest {
namespace {

// The parser reports progress every hundred steps. Ordinary code takes under one step a byte.
constexpr uint64_t kProgressReportsAlwaysAllowed = 20'000;
constexpr uint64_t kBytesPerProgressReport = 10;

// One step of recovery copies all that the error has covered so far, so steps alone do not bound
// the time. The copies show as requests for memory.
constexpr size_t kRequestedBytesAlwaysAllowed = 256 << 20;
constexpr size_t kRequestedBytesPerByte = 1000;

// Nor do they if each step looks ahead over the rest of the text. The parser gets the text in
// pieces, so that this shows.
constexpr size_t kPieceBytes = 1024;
constexpr size_t kBytesAlwaysRead = 50'000'000;
constexpr size_t kReadsPerByte = 200;

struct Allowance {
  int64_t reports_left;
  int64_t pieces_left;
  size_t most_requested_bytes;
  const ParserMemory& memory;
  std::string_view text;
};

const char* ReadPiece(void* payload, uint32_t offset, TSPoint, uint32_t* size) {
  Allowance& allowance = *static_cast<Allowance*>(payload);
  const std::string_view piece =
      allowance.text.substr(std::min<size_t>(offset, allowance.text.size()), kPieceBytes);
  --allowance.pieces_left;
  *size = piece.size();
  return piece.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): sized above.
}

bool IsSpent(TSParseState* state) {
  Allowance& allowance = *static_cast<Allowance*>(state->payload);
  return --allowance.reports_left < 0 || allowance.pieces_left < 0 ||
         allowance.memory.requested_bytes() > allowance.most_requested_bytes;
}

// Null if the parser has spent its allowance.
TSTree* ParseWithinLimit(TSParser* parser, std::string_view text, const ParserMemory& memory) {
  Allowance allowance = {
      .reports_left = static_cast<int64_t>(kProgressReportsAlwaysAllowed +
                                           text.size() / kBytesPerProgressReport),
      .pieces_left =
          static_cast<int64_t>((kBytesAlwaysRead + text.size() * kReadsPerByte) / kPieceBytes),
      .most_requested_bytes = kRequestedBytesAlwaysAllowed + text.size() * kRequestedBytesPerByte,
      .memory = memory,
      .text = text};
  const TSInput input = {.payload = &allowance, .read = ReadPiece, .encoding = TSInputEncodingUTF8};
  const TSParseOptions options = {.payload = &allowance, .progress_callback = IsSpent};
  return ts_parser_parse_with_options(parser, nullptr, input, options);
}

}  // namespace

absl::StatusOr<SyntaxRows> RowsFromTreeSitter(const TSLanguage* grammar, std::string_view text) {
  // The tree and the cursor end with this. The parser is deleted for its scanner, which uses
  // malloc.
  const ParserMemory memory;
  TSParser* parser = ts_parser_new();
  const absl::Cleanup delete_parser = [&] { ts_parser_delete(parser); };
  if (!ts_parser_set_language(parser, grammar)) {
    return absl::InternalError("the grammar does not fit this version of tree-sitter");
  }
  TSTree* parsed = ParseWithinLimit(parser, text, memory);
  if (parsed == nullptr) return absl::ResourceExhaustedError("too hard to parse");
  const TSNode root = ts_tree_root_node(parsed);
  TSTreeCursor cursor = ts_tree_cursor_new(root);

  RowWriter writer(grammar, ts_node_descendant_count(root));
  const bool has_error = ts_node_has_error(root);
  uint32_t first_error = 0;
  while (true) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    const uint32_t row = writer.Open(ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor),
                                     ts_node_start_byte(node), ts_node_end_byte(node));
    if (writer.is_too_deep()) {
      return absl::ResourceExhaustedError(
          absl::StrCat("nested more than ", kMaxSyntaxDepth, " levels deep"));
    }
    if (has_error && first_error == 0 && (ts_node_is_error(node) || ts_node_is_missing(node))) {
      first_error = row;
    }
    if (ts_node_child_count(node) > 0 && ts_tree_cursor_goto_first_child(&cursor)) continue;
    for (writer.Close(); !ts_tree_cursor_goto_next_sibling(&cursor); writer.Close()) {
      if (!ts_tree_cursor_goto_parent(&cursor)) {
        return SyntaxRows{std::move(writer).Finish(), first_error};
      }
    }
  }
}

}  // namespace codelore::ingest
