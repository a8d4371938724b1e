#include "services/graph/search/text_search.h"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/status/macros.h"
#include "lib/text/lines.h"
#include "services/graph/search/file_filter.h"
#include "services/graph/search/line_matcher.h"
#include "services/graph/search/lookup.h"
#include "services/graph/search/matching_lines.h"
#include "services/graph/search/names.h"
#include "services/graph/search/nodes.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxMatches = 10'000;
constexpr size_t kMaxExcerptBytes = 160;
constexpr int kMaxSourceLines = 5000;
constexpr size_t kMaxSourceBytes = 4'000'000;
constexpr size_t kMaxPathsInError = 5;

// Counting in single bytes lets the compiler compare many at once.
size_t CountLineEnds(std::string_view text) {
  constexpr size_t kStep = 192;
  size_t count = 0;
  for (size_t start = 0; start < text.size(); start += kStep) {
    uint8_t in_step = 0;
    for (const char c : text.substr(start, kStep)) in_step += c == '\n' ? 1 : 0;
    count += in_step;
  }
  return count;
}

bool AnyFileIs(const Snapshot& snapshot, absl::FunctionRef<bool(File)> wanted) {
  for (const Layer& layer : snapshot.layers()) {
    for (uint32_t file = 0; file < layer.segment->files.size(); ++file) {
      if (layer.Shows(file) && wanted({layer.segment.get(), file})) return true;
    }
  }
  return false;
}

// Both are in the order of an answer, and of different files.
void Merge(std::vector<MatchingLine> more, std::vector<MatchingLine>& lines) {
  if (more.size() > lines.size()) more.swap(lines);
  const auto middle = lines.insert(lines.end(), more.begin(), more.end());
  std::ranges::inplace_merge(lines, middle, {}, [](const MatchingLine& line) {
    return std::pair(RoleOf(line.file.node()), line.file.path());
  });
  if (lines.size() > kMaxMatches) lines.erase(lines.begin() + kMaxMatches, lines.end());
}

size_t CountFiles(std::span<const MatchingLine> lines) {
  size_t count = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i == 0 || &lines[i].file.row() != &lines[i - 1].file.row()) ++count;
  }
  return count;
}

absl::Status DescribeLines(const Snapshot& snapshot, const LineMatcher& matcher,
                           std::span<const MatchingLine> lines, v1::SearchTextResponse& response) {
  Snapshot::Text read;
  uint32_t number = 1;
  for (size_t i = 0; i < lines.size(); ++i) {
    const MatchingLine& line = lines[i];
    const bool follows =
        i > 0 && &lines[i - 1].file.row() == &line.file.row() && lines[i - 1].start < line.start;
    if (line.text == nullptr && !follows) {
      ASSIGN_OR_RETURN(read, snapshot.ReadText(line.file));
    }
    const std::string_view text = line.text == nullptr ? *read : *line.text;
    const size_t counted = follows ? lines[i - 1].start : 0;
    number = (follows ? number : 1) + CountLineEnds(text.substr(counted, line.start - counted));
    const std::string_view shown = text.substr(line.start, line.size);
    // Only of a long line is the part around the match chosen.
    const size_t column = line.column                       ? *line.column
                          : shown.size() > kMaxExcerptBytes ? matcher.Column(shown)
                                                            : 0;
    v1::TextMatch& described = *response.add_matches();
    described.set_path(line.file.path());
    described.set_line(number);
    described.set_text(Excerpt(shown, kMaxExcerptBytes, column));
    const Node around = line.file.NodeAt(number);
    if (!IsFile(around) && around.start_line() != number) {
      described.set_within(around.qualified_name());
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<File> FindOneFile(const Snapshot& snapshot, std::string_view path) {
  std::vector<File> files = FilesMeantBy(snapshot, path);
  std::erase_if(files, [&](File file) {
    return file.path() != path && !file.path().ends_with(CleanPath(path));
  });
  if (files.size() == 1) return files[0];
  const std::string quoted = absl::StrCat("\"", Excerpt(path, kMaxExcerptBytes), "\"");
  if (files.empty()) return absl::NotFoundError(absl::StrCat("no file ", quoted, " is indexed"));
  std::vector<std::string_view> paths;
  for (const File file : files) {
    if (paths.size() < kMaxPathsInError) paths.push_back(file.path());
  }
  return absl::InvalidArgumentError(absl::StrCat(files.size(), " paths end in ", quoted,
                                                 ", such as ", absl::StrJoin(paths, ", ")));
}

}  // namespace

absl::StatusOr<v1::SearchTextResponse> SearchText(const Snapshot& snapshot,
                                                  const v1::SearchTextRequest& request,
                                                  const rpc::CallScope& call) {
  ASSIGN_OR_RETURN(const auto matcher, LineMatcher::Create(request));
  ASSIGN_OR_RETURN(const std::string scope, CleanScope(snapshot, request.scope()));
  ASSIGN_OR_RETURN(const FileFilter filter, FileFilter::Parse(request.file_filter()));
  const auto is_wanted = [&](File file) {
    return (scope.empty() || file.path().starts_with(scope)) &&
           (filter.passes_all() || filter.Passes(file.path()));
  };
  if (!filter.passes_all() && !AnyFileIs(snapshot, is_wanted)) {
    return NoFilePasses(request.file_filter());
  }
  const LineSearch search = {.snapshot = snapshot,
                             .matcher = *matcher,
                             .wanted = is_wanted,
                             .in_comments = request.in_comments(),
                             .in_strings = request.in_strings(),
                             .limit = kMaxMatches,
                             .call = call};
  v1::SearchTextResponse response;
  std::vector<std::shared_ptr<TextIndex>> indexes;  // The lines point into them.
  std::vector<MatchingLine> lines;
  for (const Layer& layer : snapshot.layers()) {
    TextIndex& index = *indexes.emplace_back(TextIndex::Of(layer));
    const auto skipped = std::ranges::count_if(index.skipped_files(), [&](uint32_t file) {
      return layer.Shows(file) && is_wanted({layer.segment.get(), file});
    });
    response.set_skipped_files(response.skipped_files() + skipped);
    ASSIGN_OR_RETURN(std::vector<MatchingLine> more, FindLines(search, layer, index));
    Merge(std::move(more), lines);
  }
  response.set_files(CountFiles(lines));
  response.set_total(lines.size());
  response.set_truncated(lines.size() == kMaxMatches);
  if (matcher->needles().max_edits > 0) std::ranges::stable_sort(lines, {}, &MatchingLine::edits);
  const Range range(request.window(), lines.size());
  RETURN_IF_ERROR(DescribeLines(snapshot, *matcher,
                                std::span(lines).subspan(range.begin, range.end - range.begin),
                                response));
  return response;
}

absl::StatusOr<v1::ReadSourceResponse> ReadSource(const Snapshot& snapshot,
                                                  const v1::ReadSourceRequest& request) {
  ASSIGN_OR_RETURN(const File file, FindOneFile(snapshot, request.path()));
  RETURN_IF_ERROR(CheckIndexed(file));
  ASSIGN_OR_RETURN(const Snapshot::Text text, snapshot.ReadText(file));
  const uint32_t total =
      std::ranges::count(*text, '\n') + (text->empty() || text->ends_with('\n') ? 0 : 1);
  const uint32_t first = std::max(request.start_line(), 1U);
  if (request.end_line() != 0 && request.end_line() < first) {
    return absl::InvalidArgumentError(
        absl::StrCat("the last line, ", request.end_line(), ", is before the first, ", first));
  }
  if (first > std::max(total, 1U)) {
    return absl::OutOfRangeError(
        absl::StrCat(file.path(), " has ", total, " lines, so no line ", first));
  }
  const uint32_t last = request.end_line() == 0 ? total : std::min(request.end_line(), total);

  v1::ReadSourceResponse response;
  response.set_path(file.path());
  response.set_total_lines(total);
  LineReader reader(*text);
  size_t bytes = 0;
  for (uint32_t number = first;
       number <= last && response.lines_size() < kMaxSourceLines && bytes < kMaxSourceBytes;
       ++number) {
    v1::SourceLine& line = *response.add_lines();
    line.set_number(number);
    line.set_text(Utf8Prefix(reader.Line(number), kMaxSourceBytes));
    bytes += line.text().size();
  }
  return response;
}

}  // namespace codelore::graph
