#include "cli/remote/session.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/output.h"
#include "lib/privacy/team.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "proto/v1/repositories.grpc.pb.h"
#include "services/ingest/overlays/clone/local_clone.h"

namespace codelore::cli {
namespace {

// Enough for a server to restart, and short of an agent's patience.
constexpr absl::Duration kPatience = absl::Seconds(8);
constexpr int kMostQuestions = 12;
// Where no remote tells, this many repositories are asked for the clone's commits.
constexpr size_t kMostTried = 20;
constexpr absl::Duration kRecognitionPause = absl::Seconds(30);
// Agents give up after 30 or 60 seconds.
constexpr uint32_t kAgentsWaitMs = 20'000;

// The team, or a list of repositories, does not say which one a folder is a clone of.
bool NamesOne(const std::string& name) {
  return !name.empty() && name != privacy::kTeam && name.find_first_of("*,") == std::string::npos;
}

bool IsNamed(const v1::Repository& repository, const std::string& name) {
  return repository.id() == name || absl::EqualsIgnoreCase(repository.name(), name) ||
         absl::EndsWithIgnoreCase(repository.name(), "/" + name) ||
         ingest::IsSameOrigin(repository.url(), name);
}

ingest::Remote RemoteOf(const RemoteSession::Attempt& attempt, const SessionOptions& options) {
  return {attempt.channel, attempt.clone.repository(), options.is_long ? kAgentsWaitMs : 0};
}

absl::Status Explain(const absl::Status& status, const Server& server) {
  if (absl::IsUnavailable(status)) {
    return absl::UnavailableError(absl::StrCat(server.url, " is unavailable: ", status.message()));
  }
  if (absl::IsUnauthenticated(status) && server.token.empty()) {
    return absl::UnauthenticatedError(
        absl::StrCat(server.url, " needs a token: set CODELORE_TOKEN, or give --token-file"));
  }
  return status;
}

}  // namespace

RemoteSession::RemoteSession(Server server, SessionOptions options)
    : server_(std::move(server)), options_(std::move(options)) {}

RemoteSession::~RemoteSession() = default;

absl::StatusOr<RemoteSession::Channel> RemoteSession::Connect() {
  const absl::MutexLock lock(channel_mutex_);
  if (channel_ == nullptr) {
    Server present = server_;
    present.token = token_;
    ASSIGN_OR_RETURN(channel_, ConnectTo(present));
  }
  return channel_;
}

bool RemoteSession::RenewToken() {
  if (server_.token_file.empty()) return false;
  const absl::StatusOr<std::string> token = ReadToken(server_.token_file);
  const absl::MutexLock lock(channel_mutex_);
  if (!token.ok() || *token == token_) return false;
  token_ = *token;
  channel_ = nullptr;
  return true;
}

absl::Status RemoteSession::WithChannel(absl::FunctionRef<absl::Status(const Channel&)> work) {
  absl::Time deadline = absl::InfiniteFuture();
  for (absl::Duration pause = absl::Milliseconds(50);; pause *= 2) {
    const absl::StatusOr<Channel> channel = Connect();
    const absl::Status status = channel.ok() ? work(*channel) : channel.status();
    if (absl::IsUnauthenticated(status) && RenewToken()) continue;
    // An address at which nobody has ever answered is more likely wrong than restarting.
    deadline = std::min(deadline, absl::Now() + (channel.ok() ? kPatience : absl::Seconds(1)));
    if (!absl::IsUnavailable(status) || absl::Now() + pause > deadline) {
      return Explain(status, server_);
    }
    absl::SleepFor(pause);
  }
}

absl::Status RemoteSession::WithClone(absl::FunctionRef<absl::Status(Attempt&)> work) {
  return WithChannel([&](const Channel& channel) -> absl::Status {
    Attempt attempt = {.channel = channel};
    RETURN_IF_ERROR(Prepare(attempt));
    for (int asked = 0; asked < kMostQuestions; ++asked) {
      absl::Status status = work(attempt);
      if (!attempt.question.has_value()) return status;
      RETURN_IF_ERROR(Answer(attempt));
    }
    return absl::UnavailableError("it does not keep the edits that it is sent");
  });
}

absl::Status RemoteSession::Prepare(Attempt& attempt) {
  const absl::MutexLock lock(clone_mutex_);
  if (cloned_.empty() && absl::Now() - unknown_at_ > kRecognitionPause) {
    RETURN_IF_ERROR(Recognize(attempt.channel));
    unknown_at_ = absl::Now();
  }
  attempt.repository =
      cloned_.empty() && NamesOne(options_.repository) ? options_.repository : cloned_;
  if (cloned_.empty()) return absl::OkStatus();
  attempt.clone.set_repository(cloned_);
  attempt.clone.set_root(clone_->root());
  // Edits that cannot be sent must fail only a call that needs them, and that one asks again.
  const absl::Status sent =
      clone_->Answer(RemoteOf(attempt, options_), v1::CloneQuestion(), attempt.clone);
  return absl::IsUnavailable(sent) || absl::IsDeadlineExceeded(sent) ? sent : absl::OkStatus();
}

absl::Status RemoteSession::Answer(Attempt& attempt) {
  const absl::MutexLock lock(clone_mutex_);
  const v1::CloneQuestion question = *std::exchange(attempt.question, std::nullopt);
  if (cloned_.empty())
    return absl::InternalError("the server asks about a clone, and there is none");
  return clone_->Answer(RemoteOf(attempt, options_), question, attempt.clone);
}

// Files are sent only to a repository that a remote names, or that has one of the clone's commits.
absl::Status RemoteSession::Recognize(const Channel& channel) {
  if (clone_ == nullptr) {
    auto opened = ingest::LocalClone::Open(options_.folder, options_.settings, options_.is_long);
    if (!opened.ok()) WarnOnce(std::string(opened.status().message()));
    if (opened.ok()) clone_ = *std::move(opened);
  }
  if (clone_ == nullptr) return absl::OkStatus();
  v1::ListRepositoriesRequest request;
  request.set_brief(true);
  using Stub = v1::RepositoryService::Stub;
  Stub stub(channel);
  ASSIGN_OR_RETURN(const v1::ListRepositoriesResponse listed,
                   rpc::Call(rpc::CallScope(), stub, &Stub::ListRepositories, request));
  std::vector<const v1::Repository*> candidates;
  for (const v1::Repository& repository : listed.repositories()) {
    if (!NamesOne(options_.repository) || IsNamed(repository, options_.repository)) {
      candidates.push_back(&repository);
    }
  }
  for (const std::string& remote : clone_->Remotes()) {
    for (const v1::Repository* repository : candidates) {
      if (!ingest::IsSameOrigin(remote, repository->url())) continue;
      cloned_ = repository->id();
      return absl::OkStatus();
    }
  }
  if (candidates.size() > kMostTried) candidates.clear();
  for (const v1::Repository* repository : candidates) {
    const absl::StatusOr<bool> shares = clone_->SharesHistory({channel, repository->id()});
    if (absl::IsUnavailable(shares.status())) return shares.status();
    if (!shares.value_or(false)) continue;
    cloned_ = repository->id();
    return absl::OkStatus();
  }
  WarnOnce(clone_->root() + " is not a clone of a repository on the server");
  return absl::OkStatus();
}

// Whoever names a repository may well do so from another's folder.
void RemoteSession::WarnOnce(const std::string& why) {
  if (!options_.repository.empty() || std::exchange(has_warned_, true)) return;
  Complain(why + ", so answers leave out its files");
}

}  // namespace codelore::cli
