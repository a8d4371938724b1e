#include "services/graph/search/text_search.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/status/macros.h"
#include "lib/text/lines.h"
#include "services/graph/search/line_matcher.h"
#include "services/graph/search/lookup.h"
#include "services/graph/search/names.h"
#include "services/graph/search/nodes.h"
#include "services/graph/search/site_reader.h"
#include "services/graph/search/term_index.h"

namespace codelore::graph {
namespace {

constexpr size_t kMaxMatches = 10'000;
constexpr size_t kMaxExcerptBytes = 160;
constexpr int kMaxSourceLines = 5000;
constexpr size_t kMaxSourceBytes = 4'000'000;
constexpr size_t kMaxPathsInError = 5;

struct FileMatch {
  File file;
  LineMatch at;
};

absl::StatusOr<v1::TextMatch> DescribeMatch(const FileMatch& match, SiteReader& reader) {
  ASSIGN_OR_RETURN(const std::string_view line, reader.Line(match.file, match.at.line));
  v1::TextMatch described;
  described.set_path(match.file.path());
  described.set_line(match.at.line);
  described.set_text(Excerpt(line, kMaxExcerptBytes, match.at.column));
  const Node around = match.file.NodeAt(match.at.line);
  if (!IsFile(around) && around.start_line() != match.at.line) {
    described.set_within(around.qualified_name());
  }
  return described;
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
  v1::SearchTextResponse response;
  std::vector<File> files;
  for (const File file : FilesUnder(snapshot, scope)) {
    if (file.skipped()) {
      response.set_skipped_files(response.skipped_files() + 1);
    } else if (matcher->MayMatch(file.segment().terms->trigram_filter(file.index()))) {
      files.push_back(file);
    }
  }
  std::ranges::stable_sort(files, {}, [](File file) { return RoleOf(file.node()); });

  std::vector<FileMatch> matches;
  for (const File file : files) {
    if (matches.size() == kMaxMatches) break;
    RETURN_IF_ERROR(call.CheckAlive());
    ASSIGN_OR_RETURN(const Snapshot::Text text, snapshot.ReadText(file));
    const std::vector<LineMatch> lines = matcher->Match(*text);
    const size_t kept = std::min(lines.size(), kMaxMatches - matches.size());
    for (size_t i = 0; i < kept; ++i) matches.push_back({file, lines[i]});
    if (!lines.empty()) response.set_files(response.files() + 1);
  }
  std::ranges::stable_sort(matches, {}, [](const FileMatch& match) { return match.at.edits; });

  response.set_total(matches.size());
  response.set_truncated(matches.size() == kMaxMatches);
  SiteReader reader(snapshot);
  const Range range(request.window(), matches.size());
  for (size_t i = range.begin; i < range.end; ++i) {
    ASSIGN_OR_RETURN(*response.add_matches(), DescribeMatch(matches[i], reader));
  }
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
