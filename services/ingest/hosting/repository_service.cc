#include "services/ingest/hosting/repository_service.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "lib/encoding/file_name.h"
#include "lib/metrics/metrics.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/rights.h"
#include "lib/rpc/status.h"
#include "proto/v1/repositories.grpc.pb.h"
#include "re2/re2.h"
#include "services/ingest/hosting/jobs.h"
#include "services/ingest/hosting/report.h"
#include "services/ingest/sources/location.h"

namespace codelore::ingest {
namespace {

constexpr size_t kLongestName = 200;
constexpr int kMostPatterns = 100;
constexpr absl::Duration kWaitForRemoval = absl::Seconds(10);

// "acme/payments" for https://example.com/acme/payments.git, and a folder's own name.
std::string UsualName(const Origin& origin) {
  std::string_view path = absl::StripSuffix(absl::StripSuffix(origin.path, ".git"), "/");
  path.remove_prefix(std::min(origin.scheme == "file" ? path.rfind('/') + 1 : 1, path.size()));
  std::string name(path);
  RE2::GlobalReplace(&name, "(?:%[0-9a-fA-F]{2}|[^a-zA-Z0-9._/-])+", "-");
  RE2::Replace(&name, "^[./-]+", "");
  return name;
}

// Grants are patterns over names, and an id may stand wherever a name does.
absl::Status CheckName(const std::string& name) {
  if (name.size() <= kLongestName &&
      RE2::FullMatch(name, "[a-zA-Z0-9_][a-zA-Z0-9._-]*(?:/[a-zA-Z0-9._-]+)*") &&
      !RE2::FullMatch(name, "[0-9a-f]{16}|team")) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "a repository's name has up to ", kLongestName,
      " letters, digits, dots, dashes, underscores and inner slashes, and is not \"team\" "
      "or 16 hexadecimal digits; choose one with --name"));
}

absl::Status CheckPatterns(const v1::AddRepositoryRequest& request) {
  const auto is_sound = [](const std::string& pattern) {
    return !pattern.empty() && pattern.size() <= kLongestName && EscapeFileName(pattern) == pattern;
  };
  if (request.branch_patterns_size() <= kMostPatterns &&
      std::ranges::all_of(request.branch_patterns(), is_sound)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("a repository takes up to ", kMostPatterns,
                                                 " branch patterns, each one line of 1 to ",
                                                 kLongestName, " bytes"));
}

metrics::Counter WebhooksThatWere(const std::string& result) {
  return metrics::Counter("codelore_webhooks_total", "Webhook deliveries.", {{"result", result}});
}

class RepositoryService final : public v1::RepositoryService::Service {
 public:
  RepositoryService(const GitProgram& git, Directory& directory, Tables tables,
                    WebhookReader webhooks, std::function<void(const std::string&)> announce)
      : git_(git),
        directory_(directory),
        tables_(std::move(tables)),
        webhooks_(std::move(webhooks)),
        announce_(std::move(announce)) {
    for (const char* result : {"queued", "ignored", "refused"}) WebhooksThatWere(result);
  }

  grpc::Status AddRepository(grpc::ServerContext*, const v1::AddRepositoryRequest* request,
                             v1::AddRepositoryResponse* response) override {
    return rpc::Reply(Add(*request), response);
  }

  grpc::Status ListRepositories(grpc::ServerContext*, const v1::ListRepositoriesRequest* request,
                                v1::ListRepositoriesResponse* response) override {
    return rpc::Reply(List(*request), response);
  }

  grpc::Status SyncRepository(grpc::ServerContext*, const v1::SyncRepositoryRequest* request,
                              v1::SyncRepositoryResponse* response) override {
    return rpc::Reply(Sync(*request), response);
  }

  grpc::Status RemoveRepository(grpc::ServerContext* call,
                                const v1::RemoveRepositoryRequest* request,
                                v1::RemoveRepositoryResponse* response) override {
    return rpc::Reply(Remove(*request, rpc::CallScope(call)), response);
  }

  grpc::Status ReceiveWebhook(grpc::ServerContext*, const v1::ReceiveWebhookRequest* request,
                              v1::ReceiveWebhookResponse* response) override {
    grpc::Status status = rpc::Reply(Receive(*request), response);
    WebhooksThatWere(!status.ok() ? "refused" : response->queued() ? "queued" : "ignored").Add();
    return status;
  }

 private:
  absl::StatusOr<v1::AddRepositoryResponse> Add(const v1::AddRepositoryRequest& request) {
    RETURN_IF_ERROR(rpc::CheckAccess(request.context().rights(), "", v1::ACCESS_ADMIN));
    RETURN_IF_ERROR(CheckPatterns(request));
    RepositoryRecord wanted;
    wanted.set_id(IdOfOrigin(request.url()));
    wanted.set_name(request.name());
    wanted.set_url(request.url());
    wanted.set_credential(request.credential());
    *wanted.mutable_branch_patterns() = request.branch_patterns();
    ASSIGN_OR_RETURN(const Origin origin, git_.Check(wanted));
    const std::string name = request.name().empty() ? UsualName(origin) : request.name();
    RETURN_IF_ERROR(CheckName(name));
    ASSIGN_OR_RETURN(const bool is_new, PutRepository(tables_, wanted, name));
    announce_(wanted.id());
    directory_.Latest().IgnoreError();
    v1::AddRepositoryResponse response;
    response.set_created(is_new);
    ASSIGN_OR_RETURN(*response.mutable_repository(), Report(tables_, wanted));
    return response;
  }

  absl::StatusOr<v1::ListRepositoriesResponse> List(const v1::ListRepositoriesRequest& request) {
    v1::ListRepositoriesResponse response;
    const bool brief = request.brief();
    if (!request.context().repository().empty()) {
      ASSIGN_OR_RETURN(const auto record, directory_.Find(request.context(), v1::ACCESS_READ));
      ASSIGN_OR_RETURN(*response.add_repositories(),
                       brief ? Name(*record) : Report(tables_, *record));
      return response;
    }
    std::map<std::string, Row<JobRecord>> jobs;
    std::map<std::string, Row<ProgressRecord>> progress;
    std::map<std::string, Row<SyncRecord>> syncs;
    if (!brief) {
      ASSIGN_OR_RETURN(jobs, tables_.All<JobRecord>());
      ASSIGN_OR_RETURN(progress, tables_.All<ProgressRecord>());
      ASSIGN_OR_RETURN(syncs, tables_.All<SyncRecord>());
    }
    ASSIGN_OR_RETURN(const auto records, brief ? directory_.Recent() : directory_.Latest());
    for (const auto& [id, record] : *records) {
      if (!rpc::CheckAccess(request.context().rights(), id, v1::ACCESS_READ).ok()) continue;
      if (brief && record->removing()) continue;
      *response.add_repositories() =
          brief ? Name(*record) : Report(*record, jobs[id], progress[id], syncs[id].record);
    }
    std::ranges::sort(*response.mutable_repositories(), {}, &v1::Repository::name);
    return response;
  }

  absl::StatusOr<v1::SyncRepositoryResponse> Sync(const v1::SyncRepositoryRequest& request) {
    ASSIGN_OR_RETURN(const auto record, directory_.Find(request.context(), v1::ACCESS_WRITE));
    RETURN_IF_ERROR(RequestJob(tables_, record->id(), request.full()));
    announce_(record->id());
    v1::SyncRepositoryResponse response;
    ASSIGN_OR_RETURN(*response.mutable_repository(), Report(tables_, *record));
    return response;
  }

  absl::StatusOr<v1::RemoveRepositoryResponse> Remove(const v1::RemoveRepositoryRequest& request,
                                                      const rpc::CallScope& call) {
    if (request.context().repository().empty()) {
      return absl::InvalidArgumentError("the request names no repository");
    }
    ASSIGN_OR_RETURN(const auto record, directory_.Find(request.context(), v1::ACCESS_ADMIN));
    RETURN_IF_ERROR(BeginRemoval(tables_, record->id(), request.keep_knowledge()));
    directory_.Latest().IgnoreError();
    announce_(record->id());
    v1::RemoveRepositoryResponse response;
    const absl::Time end = absl::Now() + kWaitForRemoval;
    while (absl::Now() < end && call.CheckAlive().ok()) {
      absl::SleepFor(absl::Milliseconds(50));
      const auto job = tables_.Get<JobRecord>(record->id());
      if (!job.ok() || job->record.retry_at() != 0) break;
      response.set_freed(!job->exists());
      if (response.freed()) break;
    }
    return response;
  }

  absl::StatusOr<v1::ReceiveWebhookResponse> Receive(const v1::ReceiveWebhookRequest& request) {
    const WebhookHeaders headers(request.headers().begin(), request.headers().end());
    ASSIGN_OR_RETURN(const auto urls, webhooks_.Read(headers, request.body(), absl::Now()));
    v1::ReceiveWebhookResponse response;
    response.set_message(urls.empty() ? "the signature is right; the event is no push"
                                      : "the server does not have this repository");
    if (urls.empty()) return response;
    // The event only says where to look. What is fetched is the URL that an admin has added.
    ASSIGN_OR_RETURN(const auto records, directory_.Latest());
    std::set<std::string> ids;
    for (const std::string& url : urls) ids.insert(IdOfOrigin(url));
    for (const std::string& id : ids) {
      const auto found = records->find(id);
      if (found == records->end() || found->second->removing()) continue;
      RETURN_IF_ERROR(RequestJob(tables_, id));
      announce_(id);
      response.set_queued(true);
      response.set_message("the repository will be indexed");
    }
    return response;
  }

  const GitProgram& git_;
  Directory& directory_;
  const Tables tables_;
  const WebhookReader webhooks_;
  const std::function<void(const std::string&)> announce_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeRepositoryService(
    const GitProgram& git, Directory& directory, Tables tables, WebhookReader webhooks,
    std::function<void(const std::string& id)> announce) {
  return std::make_unique<RepositoryService>(git, directory, std::move(tables), std::move(webhooks),
                                             std::move(announce));
}

}  // namespace codelore::ingest
