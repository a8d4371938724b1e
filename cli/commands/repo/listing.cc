#include "cli/commands/repo/listing.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "services/mcp/render/printable.h"

namespace codelore::cli {
namespace {

constexpr int kMostBranchesShown = 8;

std::string Roughly(absl::Duration time) {
  const int64_t seconds = std::max<int64_t>(absl::ToInt64Seconds(time), 0);
  if (seconds < 120) return absl::StrCat(seconds, " s");
  if (seconds < 2 * 3600) return absl::StrCat(seconds / 60, " min");
  return seconds < 48 * 3600 ? absl::StrCat(seconds / 3600, " h")
                             : absl::StrCat(seconds / (24 * 3600), " days");
}

std::string Work(const v1::Repository& repository) {
  const v1::IndexProgress& progress = repository.progress();
  if (repository.indexing_branch().empty()) return progress.phase();
  std::string text =
      absl::StrCat("indexing ", repository.indexing_branch(), ": ", progress.phase());
  if (progress.files_total() == 0) return text;
  return absl::StrCat(text, " ", progress.files_done(), " of ", progress.files_total(), " files");
}

std::string Branches(const v1::Repository& repository) {
  std::vector<std::string> parts;
  for (const v1::IndexedBranch& branch : repository.branches()) {
    if (parts.size() == kMostBranchesShown) {
      parts.push_back(absl::StrCat(repository.branches_size() - kMostBranchesShown, " more"));
      break;
    }
    parts.push_back(absl::StrCat(branch.name(), "@", branch.commit().substr(0, 7)));
  }
  return absl::StrJoin(parts, ", ");
}

}  // namespace

std::string StateInWords(const v1::Repository& repository) {
  const std::string lag = Roughly(absl::Seconds(repository.lag_seconds()));
  switch (repository.state()) {
    case v1::REPOSITORY_STATE_QUEUED:
      return absl::StrCat("queued for ", lag);
    case v1::REPOSITORY_STATE_INDEXING:
      return absl::StrCat(Work(repository), ", behind by ", lag);
    case v1::REPOSITORY_STATE_FAILING:
      return absl::StrCat("failing for ", lag, ", next try in ",
                          Roughly(absl::FromUnixMicros(repository.retry_at()) - absl::Now()));
    case v1::REPOSITORY_STATE_REMOVING:
      return "being removed";
    default:
      if (repository.branches().empty()) return "ready, with no commit yet";
      return absl::StrCat("ready, last changed ",
                          Roughly(absl::Now() - absl::FromUnixMicros(repository.indexed_at())),
                          " ago");
  }
}

std::string Listing(const v1::ListRepositoriesResponse& list) {
  if (list.repositories().empty()) return "no repositories";
  std::vector<std::string> lines;
  for (const v1::Repository& repository : list.repositories()) {
    lines.push_back(absl::StrCat(repository.name(), ": ", StateInWords(repository)));
    const auto add = [&](std::string_view label, std::string_view text) {
      if (!text.empty()) lines.push_back(absl::StrFormat("  %-9s %s", label, text));
    };
    add("origin", repository.url());
    add("branches", Branches(repository));
    for (const std::string& warning : repository.warnings()) add("warning", warning);
    add("error", repository.error());
  }
  return mcp::Printable(absl::StrJoin(lines, "\n"));
}

}  // namespace codelore::cli
