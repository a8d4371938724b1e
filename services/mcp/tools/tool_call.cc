#include "services/mcp/tools/tool_call.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/encoding/file_name.h"
#include "lib/rpc/client.h"
#include "lib/settings/settings.h"
#include "lib/status/macros.h"
#include "proto/v1/ingest.grpc.pb.h"
#include "services/mcp/json/json.h"
#include "services/mcp/render/pager.h"
#include "services/mcp/tools/moment.h"
#include "services/mcp/tools/projects.h"
#include "services/mcp/tools/server_revisions.h"

namespace codelore::mcp {
namespace {

namespace fs = std::filesystem;

// What the revision and a note on what was cut usually take.
constexpr int kFrameTokens = 90;
constexpr size_t kShortIdDigits = 8;

absl::StatusOr<int64_t> MicrosOf(const Arguments& arguments, std::string_view name) {
  const absl::StatusOr<absl::Time> time = ParseMoment(arguments.String(name), absl::Now());
  if (time.ok()) return absl::ToUnixMicros(*time);
  return absl::InvalidArgumentError(absl::StrCat("`", name, "`: ", time.status().message()));
}

bool LeadsOutside(const fs::path& relative) {
  return relative.empty() || *relative.begin() == "..";
}

absl::StatusOr<Snapshot> ResolveHere(const ToolCall& call, const v1::ResolveRequest& request) {
  using Stub = v1::IngestService::Stub;
  Stub ingest(call.backends().ingest);
  Snapshot snapshot;
  ASSIGN_OR_RETURN(snapshot.resolved,
                   rpc::Call(call.scope(), ingest, &Stub::Resolve, request, rpc::kIndexingTimeout));
  snapshot.context.set_repository(snapshot.resolved.repository());
  *snapshot.context.mutable_rights() = call.caller().rights;
  snapshot.id = snapshot.shared_id = snapshot.resolved.snapshot();
  snapshot.revision = snapshot.resolved.revision();
  snapshot.shared_commit = snapshot.resolved.commit();
  return snapshot;
}

}  // namespace

absl::StatusOr<std::string> Snapshot::RelativePath(std::string_view path) const {
  if (resolved.root().empty()) {
    const fs::path relative = ("." / fs::path(path)).lexically_normal();
    if (!path.starts_with('/') && !LeadsOutside(relative)) {
      return relative == "." ? "" : relative.native();
    }
    return absl::InvalidArgumentError(absl::StrCat(
        Quoted(path), " is not a path from the repository's root, such as src/app.py"));
  }
  const fs::path root = resolved.root();
  fs::path relative = (root / path).lexically_normal().lexically_relative(root);
  if (is_local && LeadsOutside(relative) && path.starts_with('/')) {
    // The caller may know the root by way of a symbolic link.
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(UnescapeFileName(path), ignored);
    relative = fs::path(EscapeFileName(real.native())).lexically_relative(root);
  }
  if (LeadsOutside(relative)) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(path), " is outside the repository at ", resolved.root()));
  }
  return relative == "." ? "" : relative.native();
}

ToolCall::ToolCall(const Backends& backends, const Caller& caller, rpc::CallScope scope,
                   Arguments arguments, std::optional<Cursor> cursor, Form form)
    : backends_(backends),
      caller_(caller),
      scope_(scope),
      arguments_(std::move(arguments)),
      cursor_(std::move(cursor)),
      form_(form) {}

absl::StatusOr<v1::ResolveRequest> ToolCall::WorktreeRequest() const {
  v1::ResolveRequest request;
  *request.mutable_context()->mutable_rights() = caller_.rights;
  *request.mutable_worktree() = caller_.worktree;
  request.set_wait_ms(caller_.wait_ms);
  if (backends_.is_shared()) {
    request.mutable_worktree()->clear_path();
    const std::string repo = arguments_.String("repo");
    const bool is_default = repo.empty() || repo == caller_.clone.root();
    request.mutable_context()->set_repository(is_default ? caller_.repository : repo);
  } else if (arguments_.Has("repo")) {
    ASSIGN_OR_RETURN(
        *request.mutable_worktree()->mutable_path(),
        backends_.projects->Locate(arguments_.String("repo"), caller_.worktree.path()));
  }
  return request;
}

absl::StatusOr<v1::ResolveRequest> ToolCall::MakeResolveRequest() const {
  ASSIGN_OR_RETURN(v1::ResolveRequest request, WorktreeRequest());
  request.set_rev(arguments_.String("rev"));
  if (arguments_.Has("at")) {
    ASSIGN_OR_RETURN(const int64_t at, MicrosOf(arguments_, "at"));
    request.set_at(at);
  }
  if (arguments_.Has("knownAt")) {
    ASSIGN_OR_RETURN(const int64_t known_at, MicrosOf(arguments_, "knownAt"));
    request.set_known_at(known_at);
  }
  return request;
}

absl::StatusOr<Snapshot> ToolCall::Resolve() {
  ASSIGN_OR_RETURN(const v1::ResolveRequest request, MakeResolveRequest());
  return Resolve(request);
}

absl::StatusOr<Snapshot> ToolCall::ResolveRevision(std::string_view rev, bool merge_base) {
  ASSIGN_OR_RETURN(v1::ResolveRequest request, WorktreeRequest());
  request.set_rev(rev);
  request.set_merge_base(merge_base);
  return Resolve(request);
}

absl::StatusOr<Snapshot> ToolCall::Resolve(const v1::ResolveRequest& request) {
  ASSIGN_OR_RETURN(Snapshot snapshot, backends_.is_shared() ? ResolveOnServer(*this, request)
                                                            : ResolveHere(*this, request));
  snapshot.is_local = backends_.place != Place::kServer && !snapshot.resolved.root().empty();
  if (!settings_.has_value()) settings_ = snapshot.resolved.settings();
  if (repository_.empty()) repository_ = snapshot.resolved.repository();
  if (request.identify_only()) return snapshot;

  if (std::string first_id = Pin(snapshot.id); first_id != snapshot.id) {
    snapshot.id = std::move(first_id);
    snapshot.revision = absl::StrCat("as on the first page (snapshot ",
                                     snapshot.id.substr(0, kShortIdDigits), "), changed since");
  }
  if (snapshot.id.empty()) {
    pins_.pop_back();
    progress_ = snapshot.resolved.progress();
    return absl::UnavailableError("still indexing");
  }
  snapshots_.push_back(snapshot);
  return snapshot;
}

absl::StatusOr<Snapshot> ToolCall::Identify() {
  ASSIGN_OR_RETURN(v1::ResolveRequest request, WorktreeRequest());
  request.set_identify_only(true);
  return Resolve(request);
}

ToolCall ToolCall::Aside() const {
  ToolCall aside(backends_, caller_, scope_, arguments_, /*cursor=*/std::nullopt);
  aside.question_ = question_;
  return aside;
}

absl::Status ToolCall::AskClone(v1::CloneQuestion question) {
  *question_ = std::move(question);
  return absl::AbortedError("the caller's clone must say what a revision is");
}

std::string ToolCall::Pin(std::string value) {
  const bool is_pinned = cursor_.has_value() && pins_.size() < cursor_->pins.size();
  return pins_.emplace_back(is_pinned ? cursor_->pins[pins_.size()] : std::move(value));
}

int ToolCall::max_tokens() const {
  const v1::Settings& settings = settings_.has_value() ? *settings_ : caller_.worktree.settings();
  const int64_t usual =
      settings.has_max_tokens() ? settings.max_tokens() : DefaultSettings().max_tokens();
  return std::clamp<int64_t>(arguments_.Integer("max_tokens", std::min(usual, default_limit_)),
                             kMinTokens, INT32_MAX);
}

int ToolCall::first_max_tokens() const {
  return cursor_.has_value() ? cursor_->first_max_tokens : max_tokens();
}

int ToolCall::item_budget() const {
  return std::max(first_max_tokens() / 2, first_max_tokens() - kFrameTokens);
}

}  // namespace codelore::mcp
