// One call of a tool: its arguments, the services behind it, and the first step of every question,
// which is to find the snapshot. A tool typically begins with
//
//   ASSIGN_OR_RETURN(const Snapshot snapshot, call.Resolve());
//   v1::GraphService::Stub graph(call.backends().graph);
//   *request.mutable_context() = snapshot.context;
//   request.set_snapshot(snapshot.id);
//
// A ToolCall belongs to one thread.
#ifndef CODELORE_SERVICES_MCP_TOOLS_TOOL_CALL_H_
#define CODELORE_SERVICES_MCP_TOOLS_TOOL_CALL_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/rpc/call_scope.h"
#include "proto/v1/clone.pb.h"
#include "proto/v1/common.pb.h"
#include "proto/v1/ingest.pb.h"
#include "services/mcp/tools/arguments.h"
#include "services/mcp/tools/cursor.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::mcp {

class Projects;

// Where a tool runs.
enum class Place {
  // Beside the services, on their owner's machine.
  kEmbedded,
  // On a team server, whose files no caller may name.
  kServer,
  // On a developer's machine, with a team server's services.
  kClient,
};

struct Backends {
  std::shared_ptr<grpc::Channel> ingest;
  // Reaches every gRPC service of the graph service.
  std::shared_ptr<grpc::Channel> graph;
  // Not owned. Needed only by calls that name or configure projects, and only in kEmbedded.
  Projects* projects = nullptr;
  std::shared_ptr<grpc::Channel> knowledge;
  Place place = Place::kEmbedded;

  bool is_shared() const { return place != Place::kEmbedded; }
};

// Who is calling, and from where.
struct Caller {
  v1::Rights rights;
  // The worktree that a call without `repo` is about.
  v1::Worktree worktree;
  // How long a call waits for indexing before it answers with progress; 0 is without limit.
  uint32_t wait_ms = 0;
  // With a team server these stand in for the worktree's path. Both may be empty.
  std::string repository;
  v1::Clone clone;
};

struct Snapshot {
  // For requests about it: the repository, and the caller's rights.
  v1::RequestContext context;
  std::string id;
  // How answers name it, such as "main@1a2b3c4+edits".
  std::string revision;
  // All that ingest said, such as the root and the settings. On a later page it describes the
  // present, which may no longer be the snapshot.
  v1::ResolveResponse resolved;
  // For a private layer, the snapshot and the commit that it lies over; else its own. Both are
  // empty where that is not known.
  std::string shared_id;
  std::string shared_commit;
  // Whether the root is a folder of this machine.
  bool is_local = false;

  // A path as a caller wrote it (absolute, or with "./" and the like), relative to the repository.
  // The root itself gives "". INVALID_ARGUMENT if it lies outside.
  absl::StatusOr<std::string> RelativePath(std::string_view path) const;
};

enum class Form { kText, kTextAndData };

class ToolCall {
 public:
  // `backends` and `caller` must outlive the call. `cursor` is set on a later page.
  ToolCall(const Backends& backends, const Caller& caller, rpc::CallScope scope,
           Arguments arguments, std::optional<Cursor> cursor, Form form = Form::kText);

  const Arguments& arguments() const { return arguments_; }
  const Backends& backends() const { return backends_; }
  const Caller& caller() const { return caller_; }
  const rpc::CallScope& scope() const { return scope_; }

  // The snapshot that repo, rev, at and knownAt name; on a later page, that of the first page. The
  // answer names its revision. Pass any failure on: it may stand for "still indexing".
  absl::StatusOr<Snapshot> Resolve();

  // A further snapshot of the same repository, such as the base of a change. An empty `rev` is the
  // working tree. Every page must make the same Resolve calls in the same order.
  absl::StatusOr<Snapshot> ResolveRevision(std::string_view rev, bool merge_base = false);

  // The parts of Resolve, for a tool that changes the request: one for the working tree that `repo`
  // names, one that also has rev, at and knownAt, and the call.
  absl::StatusOr<v1::ResolveRequest> WorktreeRequest() const;
  absl::StatusOr<v1::ResolveRequest> MakeResolveRequest() const;
  absl::StatusOr<Snapshot> Resolve(const v1::ResolveRequest& request);

  // The repository that `repo` names, without waiting for its index. The result has no id.
  absl::StatusOr<Snapshot> Identify();

  // A call with the same arguments, whose snapshots are no part of the answer or its cursor.
  ToolCall Aside() const;

  // Ends the call with a question to the caller's clone: pass the failure on. The caller answers,
  // and calls again.
  absl::Status AskClone(v1::CloneQuestion question);

  // Returns `value` on the first page, and on later ones what it was then. It may hold only letters
  // and digits. Every page must make the same Pin and Resolve calls in the same order.
  std::string Pin(std::string value);

  // How many tokens of items fit on the first page, for a tool that packs its answer itself. It is
  // the same on every page. Call it after Resolve, which brings the repository's settings.
  int item_budget() const;

  // If not, the tool may fetch only what could fit, and call Answer::AddUnfetched for the rest.
  bool needs_all_items() const { return cursor_.has_value() || needs_data(); }
  // If not, the tool may leave out what only the structured form shows.
  bool needs_data() const { return form_ == Form::kTextAndData; }

  // For a tool whose answers are meant to be small: its budget, unless max_tokens is given.
  void LimitDefaultBudget(int tokens) { default_limit_ = tokens; }

  // The budget of this page, and of the first.
  int max_tokens() const;
  int first_max_tokens() const;

  // What the Resolve calls gave, in order.
  const std::vector<Snapshot>& snapshots() const { return snapshots_; }
  // The id of the first repository that the call named, or "".
  const std::string& repository() const { return repository_; }
  const std::vector<std::string>& pins() const { return pins_; }
  // Set if a Resolve failed only because indexing goes on.
  const std::optional<v1::IndexProgress>& progress() const { return progress_; }
  // Set by AskClone, here or in a call aside.
  const std::optional<v1::CloneQuestion>& question() const { return *question_; }

 private:
  const Backends& backends_;
  const Caller& caller_;
  rpc::CallScope scope_;
  Arguments arguments_;
  std::optional<Cursor> cursor_;
  Form form_;
  std::vector<Snapshot> snapshots_;
  std::vector<std::string> pins_;
  // Those of the first repository that the call named.
  std::optional<v1::Settings> settings_;
  std::string repository_;
  int64_t default_limit_ = INT32_MAX;
  std::optional<v1::IndexProgress> progress_;
  std::shared_ptr<std::optional<v1::CloneQuestion>> question_ =
      std::make_shared<std::optional<v1::CloneQuestion>>();
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_TOOL_CALL_H_
