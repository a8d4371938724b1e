#include "services/ingest/indexing/ingestor.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/encoding/file_name.h"
#include "lib/encoding/utf8.h"
#include "lib/rpc/rights.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"
#include "services/ingest/indexing/history.h"
#include "services/ingest/indexing/revisions.h"

namespace codelore::ingest {
namespace {

constexpr size_t kMostOpenCheckouts = 16;

// Stands in for a repository, since identities belong to none. No real id has this form.
constexpr char kIdentities[] = "folders";

std::string UserOf(const Checkout& checkout) {
  const auto git = checkout.OpenGit();
  const std::string name = git.ok() ? (*git)->UserName() : "";
  if (!name.empty()) return ToValidUtf8(name);
  passwd entry;
  passwd* found = nullptr;
  char buffer[4096];
  getpwuid_r(getuid(), &entry, buffer, sizeof(buffer), &found);
  return found == nullptr ? "" : ToValidUtf8(found->pw_name);
}

}  // namespace

Ingestor::Ingestor(SnapshotStore store, CheckoutOptions options, std::function<uint64_t()> rebuilds)
    : store_(std::move(store)), options_(std::move(options)), rebuilds_(std::move(rebuilds)) {}

absl::StatusOr<v1::ResolveResponse> Ingestor::Resolve(const v1::ResolveRequest& request,
                                                      const CallAlive& alive) {
  ASSIGN_OR_RETURN(const auto checkout, Admit(request.context(), request.worktree(),
                                              request.full() ? v1::ACCESS_WRITE : v1::ACCESS_READ));
  Waiter waiter(alive, absl::Milliseconds(request.wait_ms()));
  absl::StatusOr<Resolution> resolution = request.identify_only()
                                              ? ResolutionWithoutSnapshot(*checkout)
                                              : ResolveRevision(*checkout, request, waiter);
  v1::ResolveResponse response;
  if (request.identify_only()) response.set_user(UserOf(*checkout));
  if (waiter.gave_up_at()) {
    *response.mutable_progress() = *waiter.gave_up_at();
    resolution = Resolution{.repository_settings = DefaultSettings()};
  }
  RETURN_IF_ERROR(resolution.status());
  response.set_repository(checkout->repository().id);
  response.set_repository_name(checkout->repository().name);
  response.set_root(EscapeFileName(checkout->location().root));
  response.set_snapshot(resolution->state.snapshot());
  response.set_revision(resolution->state.revision());
  response.set_commit(resolution->state.commit());
  *response.mutable_settings() =
      OverlaySettings(request.worktree().settings(), std::move(resolution->repository_settings));
  *response.mutable_work() = waiter.work();
  response.set_watching(resolution->watching);
  response.mutable_warnings()->Assign(resolution->warnings.begin(), resolution->warnings.end());
  response.mutable_dependencies()->Assign(resolution->dependencies.begin(),
                                          resolution->dependencies.end());
  return response;
}

absl::Status Ingestor::Backfill(const v1::BackfillRequest& request,
                                absl::FunctionRef<absl::Status(const v1::BackfillResponse&)> report,
                                const CallAlive& alive) {
  ASSIGN_OR_RETURN(const auto checkout,
                   Admit(request.context(), request.worktree(), v1::ACCESS_WRITE));
  Progress progress([&] { return stopped_ ? CheckRunning() : alive(); });
  Waiter waiter([&] { return progress.CheckAlive(); }, absl::ZeroDuration());
  CheckoutView clone(*checkout, request.worktree().settings(), waiter);
  return BackfillHistory(clone, request, progress, report);
}

absl::StatusOr<v1::ListHistoryResponse> Ingestor::ListHistory(const v1::ListHistoryRequest& request,
                                                              const CallAlive& alive) {
  const v1::ResolveRequest& until = request.until();
  ASSIGN_OR_RETURN(const auto checkout, Admit(until.context(), until.worktree(), v1::ACCESS_READ));
  Waiter waiter(alive, absl::ZeroDuration());
  ASSIGN_OR_RETURN(const Resolution last, ResolveRevision(*checkout, until, waiter));
  CheckoutView clone(*checkout, until.worktree().settings(), waiter);
  ASSIGN_OR_RETURN(v1::ListHistoryResponse response, ListStates(clone, last.state));
  response.set_repository(checkout->repository().id);
  return response;
}

bool Ingestor::Busy() const {
  const absl::MutexLock lock(mutex_);
  return std::ranges::any_of(checkouts_, &Checkout::Busy);
}

void Ingestor::Stop() {
  stopped_ = true;
  const absl::MutexLock lock(mutex_);
  for (const auto& checkout : checkouts_) checkout->Cancel();
}

absl::Status Ingestor::CheckRunning() const {
  return stopped_ ? absl::UnavailableError("Codelore is stopping; ask again") : absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Checkout>> Ingestor::Admit(const v1::RequestContext& context,
                                                          const v1::Worktree& worktree,
                                                          v1::Access needed) {
  // A path reaches any folder of this machine, so a right to one repository is not enough.
  RETURN_IF_ERROR(rpc::CheckAccess(context.rights(), "", needed));
  if (worktree.settings().max_file_size() > kLargestFileSize) {
    return absl::InvalidArgumentError(
        absl::StrCat("max_file_size may be at most ", kLargestFileSize));
  }
  ASSIGN_OR_RETURN(const Location location, locator_.Locate(UnescapeFileName(worktree.path())));
  ASSIGN_OR_RETURN(auto checkout, CheckoutAt(location));
  if (!context.repository().empty() && context.repository() != checkout->repository().id) {
    return absl::InvalidArgumentError(
        absl::StrCat(worktree.path(), " is not a checkout of ", context.repository()));
  }
  return checkout;
}

absl::StatusOr<std::shared_ptr<Checkout>> Ingestor::CheckoutAt(const Location& location) {
  // Closing waits for threads, so it happens after the lock is released.
  std::list<std::shared_ptr<Checkout>> closed;
  const absl::MutexLock lock(mutex_);
  RETURN_IF_ERROR(CheckRunning());
  if (const uint64_t rebuilds = rebuilds_(); std::exchange(known_rebuilds_, rebuilds) != rebuilds) {
    for (const auto& checkout : checkouts_) checkout->Cancel();
    closed.swap(checkouts_);
    indexers_.clear();
  }
  const auto found = std::ranges::find(checkouts_, location.root,
                                       [](const auto& open) { return open->location().root; });
  if (found != checkouts_.end() && (*found)->location() == location) {
    checkouts_.splice(checkouts_.begin(), checkouts_, found);
    return checkouts_.front();
  }
  if (found != checkouts_.end()) {
    (*found)->Cancel();
    closed.splice(closed.end(), checkouts_, found);
  }
  ASSIGN_OR_RETURN(auto checkout, Open(location));
  checkouts_.push_front(checkout);
  for (auto next = checkouts_.end();
       next != checkouts_.begin() && checkouts_.size() > kMostOpenCheckouts;) {
    const auto oldest = std::prev(next);
    if (oldest->use_count() == 1 && !(*oldest)->Busy()) {
      closed.splice(closed.end(), checkouts_, oldest);
    } else {
      next = oldest;
    }
  }
  return checkout;
}

absl::StatusOr<std::shared_ptr<Checkout>> Ingestor::Open(const Location& location) {
  absl::StatusOr<std::unique_ptr<GitRepository>> git = absl::NotFoundError("not in git");
  if (location.in_git) git = GitRepository::Open(location.root);
  ASSIGN_OR_RETURN(RepositoryName repository,
                   Recognize(NameRepository(location.root, git.ok() ? git->get() : nullptr)));
  absl::erase_if(indexers_, [](const auto& item) { return item.second.expired(); });
  std::shared_ptr<Indexer> indexer = indexers_[repository.id].lock();
  if (indexer == nullptr) indexer = std::make_shared<Indexer>(store_.For(repository.id));
  indexers_[repository.id] = indexer;
  return std::make_shared<Checkout>(location, std::move(repository), std::move(git),
                                    std::move(indexer), options_);
}

// Knowledge is kept under the id, so a repository keeps its first one when its folder is moved or
// gets another origin. Later clones of that origin get the same.
absl::StatusOr<RepositoryName> Ingestor::Recognize(RepositoryName repository) const {
  std::vector<std::string> keys;
  if (repository.has_origin) keys.push_back("origin " + repository.id);
  if (!repository.folder_identity.empty()) keys.push_back(repository.folder_identity);
  const SnapshotStore identities = store_.For(kIdentities);
  ASSIGN_OR_RETURN(SnapshotStore::Objects known,
                   identities.GetObjects(v1::OBJECT_KIND_IDENTITY, keys));
  const auto first = std::ranges::find_if(keys, [&](auto& key) { return known.contains(key); });
  if (first != keys.end()) repository.id = known[*first];
  v1::PutObjectsRequest changes;
  for (const std::string& key : keys) {
    if (known[key] == repository.id) continue;
    v1::Object& identity = *changes.add_objects();
    identity.set_kind(v1::OBJECT_KIND_IDENTITY);
    identity.set_key(key);
    identity.set_data(repository.id);
  }
  if (!changes.objects().empty()) RETURN_IF_ERROR(identities.PutObjects(std::move(changes)));
  return repository;
}

}  // namespace codelore::ingest
