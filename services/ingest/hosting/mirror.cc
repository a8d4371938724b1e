#include "services/ingest/hosting/mirror.h"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "lib/files/folder_entries.h"
#include "lib/status/macros.h"
#include "services/ingest/sources/disk.h"

namespace codelore::ingest {
namespace {

// What git says of a mirror that a crash or a bad disk has left unusable.
constexpr std::string_view kSignsOfDamage[] = {
    "corrupt",     "bad object",       "is empty",       "not a git repository",
    "bad config",  "File exists",      "cannot lock",    "did not send all necessary",
    "packed-refs", "unresolved delta", "missing object", "packfile"};

bool ShowsDamage(const absl::Status& status) {
  // An origin that is damaged says much the same.
  if (absl::StrContains(status.message(), "on the remote side")) return false;
  return std::ranges::any_of(kSignsOfDamage, [&](std::string_view sign) {
    return absl::StrContains(status.message(), sign);
  });
}

// An origin's HEAD may be detached, or name a branch that was never pushed.
std::string DefaultBranch(const std::string& named, const OriginRefs& refs) {
  for (const std::string& name : {named, std::string("main"), std::string("master")}) {
    if (refs.branches.contains(name)) return name;
  }
  return refs.branches.empty() ? "" : refs.branches.begin()->first;
}

void RemoveUnfinishedPacks(const std::filesystem::path& mirror) {
  for (const std::filesystem::path& file : EntriesOf(mirror / "objects/pack")) {
    std::error_code gone;
    if (file.filename().native().starts_with("tmp_")) remove(file, gone);
  }
}

}  // namespace

absl::StatusOr<OriginRefs> Mirror::Update(const RepositoryRecord& repository,
                                          std::string_view known_digest, const StillWanted& alive) {
  ASSIGN_OR_RETURN(const auto turn, TakeTurn(alive));
  ASSIGN_OR_RETURN(OriginRefs refs, git_.ListOrigin(repository, GitProgram::Head::kAsk, alive));
  const std::string named = refs.head;
  if (Digest() != refs.digest || !Open().ok()) {
    absl::StatusOr<OriginRefs> fetched = Fetch(repository, alive);
    if (ShowsDamage(fetched.status())) {
      RETURN_IF_ERROR(Delete());
      fetched = Fetch(repository, alive);
    }
    ASSIGN_OR_RETURN(refs, std::move(fetched));
  }
  refs.head = DefaultBranch(named, refs);
  ASSIGN_OR_RETURN(const auto git, Open());
  if (!refs.head.empty() && git->ReadHead().branch != refs.head) {
    std::error_code none;
    std::filesystem::remove(folder_ / "HEAD.lock", none);
    RETURN_IF_ERROR(
        GitProgram::RunIn(folder_, {"symbolic-ref", "HEAD", "refs/heads/" + refs.head}).status());
  }
  const absl::MutexLock lock(mutex_);
  digest_ = refs.digest;
  earlier_digest_ = known_digest;
  return refs;
}

bool Mirror::HasSeen(std::string_view digest) {
  const std::string own = Digest();
  const absl::MutexLock lock(mutex_);
  return !own.empty() && (digest == own || digest == earlier_digest_);
}

std::string Mirror::Digest() {
  if (!Exists(folder_)) return "";
  std::call_once(read_from_disk_, [&] {
    const absl::StatusOr<OriginRefs> refs = GitProgram::ListMirror(folder_);
    const absl::MutexLock lock(mutex_);
    if (refs.ok() && !refs->branches.empty() && digest_.empty()) digest_ = refs->digest;
  });
  const absl::MutexLock lock(mutex_);
  return digest_;
}

absl::StatusOr<std::unique_ptr<GitRepository>> Mirror::Open() const {
  auto git = GitRepository::Open(folder_);
  if (git.ok()) return git;
  return absl::UnavailableError("the server's mirror of the repository is missing or damaged");
}

void Mirror::Pack(const StillWanted& alive) {
  if (!has_fetched_.exchange(false)) return;
  // After a failure, the next fetch brings another try.
  GitProgram::RunIn(folder_, {"gc", "--auto", "--quiet"}, alive).IgnoreError();
}

absl::Status Mirror::Discard(const StillWanted& alive) {
  ASSIGN_OR_RETURN(const auto turn, TakeTurn(alive));
  return Delete();
}

absl::StatusOr<std::unique_lock<std::timed_mutex>> Mirror::TakeTurn(const StillWanted& alive) {
  std::unique_lock turn(turn_, std::defer_lock);
  while (!turn.try_lock_for(std::chrono::milliseconds(100))) RETURN_IF_ERROR(alive());
  return turn;
}

absl::StatusOr<OriginRefs> Mirror::Fetch(const RepositoryRecord& repository,
                                         const StillWanted& alive) {
  if (!Open().ok()) RETURN_IF_ERROR(Create());
  if (absl::Status status = git_.Fetch(repository, folder_, alive); !status.ok()) {
    RemoveUnfinishedPacks(folder_);
    return status;
  }
  has_fetched_ = true;
  return GitProgram::ListMirror(folder_);
}

absl::Status Mirror::Create() {
  RETURN_IF_ERROR(Delete());
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) return absl::UnavailableError("cannot make the mirror's folder: " + error.message());
  return GitProgram::RunIn(folder_, {"init", "--quiet", "--bare", "--template="}).status();
}

absl::Status Mirror::Delete() {
  {
    const absl::MutexLock lock(mutex_);
    digest_.clear();
  }
  std::error_code error;
  std::filesystem::remove_all(folder_, error);
  if (error) return absl::UnavailableError("cannot delete the mirror: " + error.message());
  return absl::OkStatus();
}

}  // namespace codelore::ingest
