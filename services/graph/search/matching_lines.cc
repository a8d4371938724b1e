#include "services/graph/search/matching_lines.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <span>

#include "absl/time/clock.h"
#include "lib/parallel/parallel_for.h"
#include "lib/status/macros.h"
#include "lib/text/regions.h"

namespace codelore::graph {
namespace {

// A search that ends sooner is not worth more threads.
constexpr absl::Duration kTimeAlone = absl::Microseconds(250);

std::vector<Region> RegionsAskedFor(const LineSearch& search, File file, std::string_view text) {
  std::vector<Region> regions =
      FindRegions(text, file.language().empty() ? SyntaxOfPath(file.path()) : file.language());
  std::erase_if(regions, [&](const Region& region) {
    return !(search.in_comments && region.kind != Region::Kind::kString) &&
           !(search.in_strings && region.kind != Region::Kind::kComment);
  });
  return regions;
}

// Whether the line also matches within its part of one of `regions`. If so, it gets that match.
bool MatchInRegions(const LineMatcher& matcher, std::string_view text,
                    std::span<const Region> regions, MatchingLine& line) {
  const size_t end = line.start + line.size;
  std::vector<LineMatch> inside;
  for (auto region = std::ranges::upper_bound(regions, line.start, {}, &Region::end);
       region != regions.end() && region->begin < end; ++region) {
    const size_t from = std::max<size_t>(region->begin, line.start);
    matcher.Match(text.substr(from, std::min<size_t>(region->end, end) - from), inside);
    if (inside.empty()) continue;
    line.column = from - line.start + matcher.Column(inside[0].line);
    line.edits = inside[0].edits;
    return true;
  }
  return false;
}

// Passages are short and scattered, so the processor cannot foresee them.
void Prefetch(const Passage& passage) {
  constexpr size_t kCacheLineBytes = 64;
  if (passage.text == nullptr) return;
  for (size_t at = 0; at < std::min(passage.size, TrigramBlocks::kBlockBytes);
       at += kCacheLineBytes) {
    __builtin_prefetch(passage.text->data() + passage.start + at);
  }
}

// Stops soon after the limit.
absl::StatusOr<std::vector<MatchingLine>> MatchPassages(const LineSearch& search,
                                                        std::span<const Passage> passages) {
  const bool in_regions = search.in_comments || search.in_strings;
  std::vector<MatchingLine> lines;
  std::vector<LineMatch> matches;
  std::vector<Region> regions;
  uint32_t file_of_regions = kNoRow;
  Snapshot::Text read;
  uint32_t file_read = kNoRow;
  for (size_t i = 0; i < passages.size() && lines.size() < search.limit; ++i) {
    const Passage& passage = passages[i];
    if (i + 2 < passages.size()) __builtin_prefetch(passages[i + 2].text);
    if (i + 1 < passages.size()) Prefetch(passages[i + 1]);
    if (passage.text == nullptr && file_read != passage.file.index()) {
      ASSIGN_OR_RETURN(read, search.snapshot.ReadText(passage.file));
      file_read = passage.file.index();
    }
    const std::string_view text = passage.text == nullptr ? *read : *passage.text;
    matches.clear();
    search.matcher.Match(text.substr(passage.start, passage.size), matches);
    if (in_regions && !matches.empty() && file_of_regions != passage.file.index()) {
      regions = RegionsAskedFor(search, passage.file, text);
      file_of_regions = passage.file.index();
    }
    for (const LineMatch& match : matches) {
      MatchingLine line = {.file = passage.file,
                           .text = passage.text,
                           .start = static_cast<uint32_t>(match.line.data() - text.data()),
                           .size = static_cast<uint32_t>(match.line.size()),
                           .edits = match.edits};
      if (!in_regions || MatchInRegions(search.matcher, text, regions, line)) lines.push_back(line);
    }
  }
  return lines;
}

}  // namespace

absl::StatusOr<std::vector<MatchingLine>> FindLines(const LineSearch& search, const Layer& layer,
                                                    TextIndex& index) {
  std::vector<std::vector<MatchingLine>> found(index.shard_count());
  std::vector<std::atomic<size_t>> counts(found.size());
  const auto search_shard = [&](size_t shard) -> absl::Status {
    if (std::accumulate(counts.begin(), counts.begin() + shard, size_t{0}) >= search.limit) {
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(search.call.CheckAlive());
    ASSIGN_OR_RETURN(
        const std::vector<Passage> passages,
        index.Find(shard, search.matcher.needles(), search.snapshot, layer, search.wanted));
    ASSIGN_OR_RETURN(found[shard], MatchPassages(search, passages));
    counts[shard] = found[shard].size();
    return absl::OkStatus();
  };
  size_t done = 0;
  for (const absl::Time end = absl::Now() + kTimeAlone; done < found.size() && absl::Now() < end;) {
    RETURN_IF_ERROR(search_shard(done++));
  }
  RETURN_IF_ERROR(
      ParallelFor(found.size() - done, [&](size_t i) { return search_shard(done + i); }));

  std::vector<MatchingLine> lines;
  for (const std::vector<MatchingLine>& more : found) {
    const size_t count = std::min(more.size(), search.limit - lines.size());
    lines.insert(lines.end(), more.begin(), more.begin() + count);
  }
  return lines;
}

}  // namespace codelore::graph
