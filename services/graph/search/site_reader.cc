#include "services/graph/search/site_reader.h"

namespace codelore::graph {

absl::StatusOr<std::string_view> SiteReader::Line(File file, uint32_t number) {
  if (file.path() != path_) {
    const absl::StatusOr<Snapshot::Text> text = snapshot_.ReadText(file);
    if (!text.ok() && !absl::IsNotFound(text.status())) return text.status();
    text_ = text.value_or(nullptr);
    reader_ = LineReader(text_ ? *text_ : std::string_view());
    path_ = file.path();
  }
  return reader_.Line(number);
}

}  // namespace codelore::graph
