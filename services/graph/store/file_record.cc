#include "services/graph/store/file_record.h"

#include <cstdint>
#include <utility>

#include "lib/storage/reader.h"
#include "proto/stored/graph.pb.h"

namespace codelore::graph {
namespace {

// Turns a sequence of numbers into zigzag steps: 10, 12, 11 become 20, 4, 1. Arithmetic wraps, so
// every sequence comes back.
class ToSteps {
 public:
  uint32_t operator()(uint32_t number) {
    const uint32_t step = number - std::exchange(previous_, number);
    return (step << 1) ^ (0 - (step >> 31));
  }

 private:
  uint32_t previous_ = 0;
};

class FromSteps {
 public:
  uint32_t operator()(uint32_t step) { return previous_ += (step >> 1) ^ (0 - (step & 1)); }

 private:
  uint32_t previous_ = 0;
};

template <typename Convert>
void ConvertSites(auto& sites) {
  Convert from;
  Convert line;
  for (auto& site : sites) {
    site.set_from(from(site.from()));
    site.set_line(line(site.line()));
  }
}

template <typename Convert>
void ConvertPlaces(v1::FileGraph& file) {
  Convert line;
  for (v1::Symbol& symbol : *file.mutable_symbols()) {
    symbol.set_start_line(line(symbol.start_line()));
    symbol.set_end_line(line(symbol.end_line()));
  }
  ConvertSites<Convert>(*file.mutable_links());
  ConvertSites<Convert>(*file.mutable_unresolved());
}

void SwapOutlines(v1::FileGraph& left, v1::FileGraph& right) {
  left.mutable_path()->swap(*right.mutable_path());
  left.mutable_blob_id()->swap(*right.mutable_blob_id());
  left.mutable_language()->swap(*right.mutable_language());
  left.mutable_skip_reason()->swap(*right.mutable_skip_reason());
  left.mutable_link_state()->swap(*right.mutable_link_state());
  const std::pair<uint32_t, uint64_t> measures(left.loc(), left.size());
  left.set_loc(right.loc());
  left.set_size(right.size());
  right.set_loc(measures.first);
  right.set_size(measures.second);
}

}  // namespace

std::string EncodeFileRecord(v1::FileGraph& file) {
  v1::FileGraph outline;
  SwapOutlines(file, outline);
  ConvertPlaces<ToSteps>(file);
  stored::FileRecord record;
  record.set_outline(outline.SerializeAsString());
  record.set_body(file.SerializeAsString());
  ConvertPlaces<FromSteps>(file);
  SwapOutlines(file, outline);
  return record.SerializeAsString();
}

absl::StatusOr<v1::FileGraph> DecodeFileRecord(std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto record, storage::Parse<stored::FileRecord>(bytes));
  ASSIGN_OR_RETURN(auto outline, storage::Parse<v1::FileGraph>(record.outline()));
  ASSIGN_OR_RETURN(auto file, storage::Parse<v1::FileGraph>(record.body()));
  ConvertPlaces<FromSteps>(file);
  SwapOutlines(file, outline);
  return file;
}

absl::StatusOr<v1::FileGraph> DecodeFileOutline(std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto record, storage::Parse<stored::FileRecord>(bytes));
  return storage::Parse<v1::FileGraph>(record.outline());
}

}  // namespace codelore::graph
