#include "services/ingest/sources/git_repository.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "absl/memory/memory.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "git2.h"
#include "lib/encoding/utf8.h"
#include "lib/status/macros.h"
#include "services/ingest/sources/disk.h"

namespace codelore::ingest {
namespace {

// Owns what a libgit2 function returns through its first parameter.
template <typename T, void (*Free)(T*)>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Free(pointer_); }

  T** out() { return &pointer_; }
  T* get() const { return pointer_; }

 private:
  T* pointer_ = nullptr;
};

using Commit = Owned<git_commit, git_commit_free>;
using Config = Owned<git_config, git_config_free>;
using Object = Owned<git_object, git_object_free>;
using Reference = Owned<git_reference, git_reference_free>;

// A commit can claim any date, even one whose microseconds do not fit in 64 bits.
int64_t Microseconds(int64_t second) {
  return std::clamp<int64_t>(second, 1, int64_t{1} << 40) * 1'000'000;
}

void StartLibrary() {
  git_libgit2_init();
  // Ownership matters to git because a repository's config can name programs. None is run here.
  git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
  git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
  git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
  git_libgit2_opts(GIT_OPT_SET_MWINDOW_SIZE, size_t{8} << 20);
  git_libgit2_opts(GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, size_t{64} << 20);
  const char* extensions[] = {"partialclone", "relativeworktrees"};
  git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, std::size(extensions));
}

std::string LastError() { return ToValidUtf8(git_error_last()->message); }

std::string Text(const char* text) { return text == nullptr ? "" : ToValidUtf8(text); }

std::string Take(git_buf& buffer) {
  std::string bytes(buffer.size == 0 ? "" : buffer.ptr, buffer.size);
  git_buf_dispose(&buffer);
  return bytes;
}

git_oid ToOid(const ObjectId& id) {
  git_oid oid;
  git_oid_fromraw(&oid, reinterpret_cast<const unsigned char*>(id.data()));
  return oid;
}

git_oid ToOid(const std::string& hex) {
  git_oid oid{};
  git_oid_fromstrp(&oid, hex.c_str());
  return oid;
}

ObjectId FromOid(const git_oid* oid) {
  return ObjectIdFrom({reinterpret_cast<const char*>(oid->id), sizeof(ObjectId)});
}

absl::Status ObjectError(int code) {
  if (code != GIT_ENOTFOUND) return absl::DataLossError("cannot read from git: " + LastError());
  return absl::FailedPreconditionError(absl::StrCat(
      "this clone lacks files of that revision, as a partial clone does; check the revision out "
      "once, or run `git fetch --refetch --no-filter` (",
      LastError(), ")"));
}

GitTreeEntry::Kind KindOf(git_filemode_t mode) {
  if (mode == GIT_FILEMODE_TREE) return GitTreeEntry::Kind::kFolder;
  if (mode == GIT_FILEMODE_LINK) return GitTreeEntry::Kind::kLink;
  return mode == GIT_FILEMODE_COMMIT ? GitTreeEntry::Kind::kSubmodule : GitTreeEntry::Kind::kFile;
}

std::string ConfigValue(git_repository* repository, const std::string& name,
                        decltype(git_config_get_path) get = git_config_get_string_buf) {
  Config config;
  git_buf value{};
  if (git_repository_config(config.out(), repository) == 0) get(&value, config.get(), name.c_str());
  return Take(value);
}

std::string DefaultExcludesFile() {
  const char* folder = std::getenv("XDG_CONFIG_HOME");
  if (folder != nullptr && *folder != '\0') return absl::StrCat(folder, "/git/ignore");
  const char* home = std::getenv("HOME");
  return home == nullptr ? "" : absl::StrCat(home, "/.config/git/ignore");
}

constexpr std::string_view kShallowHint =
    "; this clone is shallow, and `git fetch --unshallow` gets the rest of its history";

}  // namespace

absl::StatusOr<std::string> InMirror(std::string_view revision) {
  if (absl::StrContains(revision, ":/") || absl::StrContains(revision, "^{/")) {
    return absl::InvalidArgumentError("a server does not search commit messages for a revision");
  }
  if (!absl::ConsumePrefix(&revision, "refs/remotes/origin/")) {
    absl::ConsumePrefix(&revision, "origin/");
  }
  return std::string(revision);
}

absl::StatusOr<std::unique_ptr<GitRepository>> GitRepository::Open(const std::string& root) {
  static std::once_flag started;
  std::call_once(started, StartLibrary);
  auto git = absl::WrapUnique(new GitRepository());
  if (git_repository_open_ext(&git->repository_, root.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH,
                              nullptr) != 0 ||
      git_repository_odb(&git->objects_, git->repository_) != 0) {
    return absl::FailedPreconditionError("cannot open the git repository: " + LastError());
  }
  return git;
}

GitRepository::~GitRepository() {
  git_odb_free(objects_);
  git_repository_free(repository_);
}

std::string GitRepository::git_folder() const { return git_repository_path(repository_); }

std::string GitRepository::common_folder() const { return git_repository_commondir(repository_); }

std::string GitRepository::OriginUrl() const {
  std::string url = ConfigValue(repository_, "remote.origin.url");
  git_strarray remotes{};
  if (url.empty() && git_remote_list(&remotes, repository_) == 0 && remotes.count == 1) {
    url = ConfigValue(repository_, absl::StrCat("remote.", remotes.strings[0], ".url"));
  }
  git_strarray_dispose(&remotes);
  return url;
}

std::string GitRepository::UserName() const { return ConfigValue(repository_, "user.name"); }

std::vector<std::string> GitRepository::ExcludeFiles() const {
  const std::string global = ConfigValue(repository_, "core.excludesfile", git_config_get_path);
  return {global.empty() ? DefaultExcludesFile() : global, common_folder() + "info/exclude"};
}

GitHead GitRepository::ReadHead() const {
  GitHead head{.branch = "HEAD"};
  Reference reference;
  if (git_reference_lookup(reference.out(), repository_, "HEAD") != 0) return head;
  if (const char* target = git_reference_symbolic_target(reference.get())) {
    head.branch = absl::StripPrefix(target, "refs/heads/");
  }
  Reference direct;
  if (git_reference_resolve(direct.out(), reference.get()) == 0) {
    head.commit = git_oid_tostr_s(git_reference_target(direct.get()));
  }
  return head;
}

absl::StatusOr<std::vector<std::string>> GitRepository::TrackedPaths() const {
  Owned<git_index, git_index_free> index;
  if (git_index_open(index.out(), (git_folder() + "index").c_str()) != 0) {
    // libgit2 reads no split or sparse index. HEAD tracks nearly the same files.
    Object tree;
    if (git_index_new(index.out()) != 0 ||
        git_revparse_single(tree.out(), repository_, "HEAD^{tree}") != 0 ||
        git_index_read_tree(index.get(), reinterpret_cast<git_tree*>(tree.get())) != 0) {
      return absl::DataLossError("cannot read git's index: " + LastError());
    }
  }
  std::vector<std::string> paths;
  paths.reserve(git_index_entrycount(index.get()));
  while (const git_index_entry* entry = git_index_get_byindex(index.get(), paths.size())) {
    paths.push_back(absl::StrCat(entry->path, entry->mode == GIT_FILEMODE_COMMIT ? "/" : ""));
  }
  if (!std::ranges::is_sorted(paths)) std::ranges::sort(paths);
  return paths;
}

std::string GitRepository::AsCommitted(const std::string& path, std::string bytes) const {
  // A binary file has CRLF by chance, and git leaves it alone.
  if (bytes.find("\r\n") == std::string::npos || bytes.find('\0') != std::string::npos)
    return bytes;
  const absl::MutexLock lock(filter_mutex_);
  Owned<git_filter_list, git_filter_list_free> filters;
  git_buf filtered{};
  if (git_filter_list_load(filters.out(), repository_, nullptr, path.c_str(), GIT_FILTER_TO_ODB,
                           GIT_FILTER_ALLOW_UNSAFE) != 0 ||
      filters.get() == nullptr ||
      git_filter_list_apply_to_buffer(&filtered, filters.get(), bytes.data(), bytes.size()) != 0) {
    return bytes;
  }
  return Take(filtered);
}

bool GitRepository::IsShallow() const { return git_repository_is_shallow(repository_) == 1; }

bool GitRepository::HasBranch(const std::string& name) const {
  Reference reference;
  return git_reference_lookup(reference.out(), repository_, ("refs/heads/" + name).c_str()) == 0;
}

absl::StatusOr<std::string> GitRepository::ResolveCommit(const std::string& revision) const {
  const std::string quoted = absl::StrCat("\"", ToValidUtf8(revision), "\"");
  const bool is_mirror = git_repository_is_bare(repository_) == 1;
  ASSIGN_OR_RETURN(const std::string spelling, is_mirror ? InMirror(revision) : revision);
  Object object;
  const int code = git_revparse_single(object.out(), repository_, spelling.c_str());
  if (code == GIT_EAMBIGUOUS) {
    return absl::InvalidArgumentError(absl::StrCat("the revision ", quoted, " is ambiguous"));
  }
  if (code != 0 || revision.find('\0') != std::string::npos) {
    std::string_view hint = IsShallow() ? kShallowHint : "";
    if (ReadHead().commit.empty()) hint = "; the branch has no commit yet";
    return absl::NotFoundError(
        absl::StrCat("unknown revision ", quoted, ": no mark, branch, tag or commit", hint));
  }
  Object commit;
  if (git_object_peel(commit.out(), object.get(), GIT_OBJECT_COMMIT) != 0) {
    return absl::InvalidArgumentError(absl::StrCat("the revision ", quoted, " is not a commit"));
  }
  return git_oid_tostr_s(git_object_id(commit.get()));
}

absl::StatusOr<std::string> GitRepository::MergeBase(const std::string& left,
                                                     const std::string& right) const {
  const git_oid one = ToOid(left);
  const git_oid two = ToOid(right);
  git_oid base;
  if (git_merge_base(&base, repository_, &one, &two) == 0) return git_oid_tostr_s(&base);
  return absl::NotFoundError(absl::StrCat(left.substr(0, 7), " and ", right.substr(0, 7),
                                          " have no common ancestor",
                                          IsShallow() ? kShallowHint : ""));
}

std::vector<GitCommit> GitRepository::FirstParents(const std::string& tip, size_t limit) const {
  std::vector<GitCommit> commits;
  for (git_oid oid = ToOid(tip); commits.size() < limit;) {
    Commit commit;
    if (git_commit_lookup(commit.out(), repository_, &oid) != 0) break;
    commits.push_back({.id = git_oid_tostr_s(&oid),
                       .time = Microseconds(git_commit_time(commit.get())),
                       .author = Text(git_commit_author(commit.get())->name),
                       .subject = Text(git_commit_summary(commit.get()))});
    if (git_commit_parentcount(commit.get()) == 0) break;
    oid = *git_commit_parent_id(commit.get(), 0);
  }
  return commits;
}

std::vector<GitCommit> GitRepository::MovesOf(const std::string& branch) const {
  const bool detached = branch == "HEAD";
  const std::string name = detached ? branch : "refs/heads/" + branch;
  Owned<git_reflog, git_reflog_free> log;
  // Asked for a reflog that is missing, libgit2 would create it.
  if (!Exists(absl::StrCat(detached ? git_folder() : common_folder(), "logs/", name)) ||
      git_reflog_read(log.out(), repository_, name.c_str()) != 0) {
    return {};
  }
  std::vector<GitCommit> moves;
  for (size_t i = git_reflog_entrycount(log.get()); i-- > 0;) {
    const git_reflog_entry* entry = git_reflog_entry_byindex(log.get(), i);
    moves.push_back({.id = git_oid_tostr_s(git_reflog_entry_id_new(entry)),
                     .time = Microseconds(git_reflog_entry_committer(entry)->when.time)});
  }
  return moves;
}

absl::StatusOr<ObjectId> GitRepository::TreeOf(const std::string& commit) const {
  const git_oid oid = ToOid(commit);
  Commit found;
  if (const int code = git_commit_lookup(found.out(), repository_, &oid)) return ObjectError(code);
  return FromOid(git_commit_tree_id(found.get()));
}

absl::StatusOr<std::vector<GitTreeEntry>> GitRepository::ReadTree(const ObjectId& tree) const {
  const git_oid oid = ToOid(tree);
  Owned<git_tree, git_tree_free> found;
  if (const int code = git_tree_lookup(found.out(), repository_, &oid)) return ObjectError(code);
  std::vector<GitTreeEntry> entries;
  while (const git_tree_entry* entry = git_tree_entry_byindex(found.get(), entries.size())) {
    entries.push_back({git_tree_entry_name(entry), KindOf(git_tree_entry_filemode(entry)),
                       FromOid(git_tree_entry_id(entry))});
  }
  return entries;
}

absl::StatusOr<uint64_t> GitRepository::BlobSize(const ObjectId& blob) const {
  const git_oid oid = ToOid(blob);
  size_t size = 0;
  git_object_t type = GIT_OBJECT_INVALID;
  if (const int code = git_odb_read_header(&size, &type, objects_, &oid)) return ObjectError(code);
  return size;
}

absl::StatusOr<std::string> GitRepository::ReadBlob(const ObjectId& blob) const {
  const git_oid oid = ToOid(blob);
  Owned<git_odb_object, git_odb_object_free> object;
  if (const int code = git_odb_read(object.out(), objects_, &oid)) return ObjectError(code);
  return std::string(static_cast<const char*>(git_odb_object_data(object.get())),
                     git_odb_object_size(object.get()));
}

}  // namespace codelore::ingest
