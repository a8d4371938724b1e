#include "services/ingest/overlays/clone/git_details.h"

#include <sys/stat.h>

#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <tuple>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "git2.h"
#include "lib/encoding/file_name.h"
#include "services/ingest/sources/disk.h"

namespace codelore::ingest {
namespace {

// Owns what a libgit2 function returns through its first parameter. Null if that fails.
template <auto Free, typename T, typename... Parameters, typename... Arguments>
auto Get(int (*function)(T**, Parameters...), Arguments... arguments) {
  T* result = nullptr;
  if (function(&result, arguments...) != 0) result = nullptr;
  return std::unique_ptr<T, decltype(Free)>(result, Free);
}

auto Reopen(const GitRepository& git) {
  return Get<git_repository_free>(git_repository_open_ext, git.git_folder().c_str(),
                                  GIT_REPOSITORY_OPEN_NO_SEARCH, nullptr);
}

void ForEachIndexEntry(const GitRepository& git,
                       absl::FunctionRef<void(const git_index_entry&)> visit) {
  const auto index = Get<git_index_free>(git_index_open, (git.git_folder() + "index").c_str());
  for (size_t i = 0; index != nullptr && i < git_index_entrycount(index.get()); ++i) {
    visit(*git_index_get_byindex(index.get(), i));
  }
}

timespec TimeOf(git_index_time time) { return {time.seconds, time.nanoseconds}; }

}  // namespace

std::vector<std::string> RemoteUrls(const GitRepository& git) {
  std::vector<std::string> urls;
  if (std::string origin = git.OriginUrl(); !origin.empty()) urls.push_back(std::move(origin));
  const auto repository = Reopen(git);
  git_strarray names{};
  if (repository == nullptr || git_remote_list(&names, repository.get()) != 0) return urls;
  for (size_t i = 0; i < names.count; ++i) {
    const auto remote = Get<git_remote_free>(git_remote_lookup, repository.get(), names.strings[i]);
    if (remote != nullptr && git_remote_url(remote.get()) != nullptr) {
      urls.emplace_back(git_remote_url(remote.get()));
    }
  }
  git_strarray_dispose(&names);
  return urls;
}

std::vector<std::string> Ancestors(const GitRepository& git, const std::string& tip, size_t limit) {
  struct Commit {
    std::string id;
    // Empty if the clone lacks it.
    std::string header;
  };
  std::vector<std::string> ancestors;
  const auto repository = Reopen(git);
  // Equal times keep their order, so a first parent comes before a second.
  std::multimap<int64_t, Commit, std::greater<>> queue;
  absl::flat_hash_set<std::string> seen;
  const auto enqueue = [&](std::string_view hex, int64_t time_if_missing) {
    git_oid id;
    if (repository == nullptr || hex.size() != GIT_OID_SHA1_HEXSIZE || !seen.emplace(hex).second ||
        git_oid_fromstrn(&id, hex.data(), hex.size()) != 0) {
      return;
    }
    const auto commit = Get<git_commit_free>(git_commit_lookup, repository.get(), &id);
    queue.emplace(commit ? git_commit_time(commit.get()) : time_if_missing,
                  Commit{std::string(hex), commit ? git_commit_raw_header(commit.get()) : ""});
  };
  enqueue(tip, 0);
  while (!queue.empty() && ancestors.size() < limit) {
    const auto next = queue.extract(queue.begin());
    ancestors.push_back(next.mapped().id);
    // libgit2 hides the parents at a shallow clone's edge, but the header has them.
    for (std::string_view line : absl::StrSplit(next.mapped().header, '\n')) {
      if (absl::ConsumePrefix(&line, "parent ")) enqueue(line, next.key());
    }
  }
  return ancestors;
}

void VouchFromIndex(const GitRepository& git, WorkingFiles& files) {
  struct stat index;
  if (stat((git.git_folder() + "index").c_str(), &index) != 0) return;
  ForEachIndexEntry(git, [&](const git_index_entry& entry) {
    struct stat file = {};
    file.st_ino = entry.ino;
    file.st_size = entry.file_size;
    file.st_mtim = TimeOf(entry.mtime);
    file.st_ctim = TimeOf(entry.ctime);
    // As for git itself, a file no older than the index may have changed within the same tick.
    const bool is_racy = std::tie(file.st_mtim.tv_sec, file.st_mtim.tv_nsec) >=
                         std::tie(index.st_mtim.tv_sec, index.st_mtim.tv_nsec);
    if (is_racy || entry.file_size == 0 || git_index_entry_stage(&entry) != 0) return;
    files.Vouch(entry.path, StampOf(file),
                ObjectIdFrom({reinterpret_cast<const char*>(entry.id.id), sizeof(ObjectId)}));
  });
}

absl::flat_hash_set<std::string> SparsePaths(const GitRepository& git) {
  absl::flat_hash_set<std::string> paths;
  ForEachIndexEntry(git, [&](const git_index_entry& entry) {
    if ((entry.flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0) {
      paths.insert(EscapeFileName(entry.path));
    }
  });
  return paths;
}

}  // namespace codelore::ingest
