#include "cli/commands/knowledge/push.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "cli/client.h"
#include "cli/output.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/knowledge.grpc.pb.h"
#include "services/mcp/json/message_json.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::cli {
namespace {

using Stub = v1::KnowledgeService::Stub;

absl::StatusOr<mcp::Snapshot> FindTarget(Client& server) {
  mcp::Snapshot target;
  RETURN_IF_ERROR(server.Run([&](mcp::ToolCall& call) -> absl::Status {
    // The server's default would be its only repository, whatever this folder is.
    if (call.caller().repository.empty() && !call.arguments().Has("repo")) {
      return absl::FailedPreconditionError(
          "say with --repo NAME or --team whose knowledge this is");
    }
    ASSIGN_OR_RETURN(target, call.Identify());
    return absl::OkStatus();
  }));
  return target;
}

absl::Status SendPart(Client& server, const mcp::Snapshot& target, const v1::KnowledgeArchive& part,
                      v1::ImportKnowledgeResponse& total) {
  v1::ImportKnowledgeRequest request;
  *request.mutable_context() = target.context;
  *request.mutable_archive() = part;
  return server.WithChannel([&](const Channel& channel) -> absl::Status {
    Stub stub(channel);
    ASSIGN_OR_RETURN(
        const v1::ImportKnowledgeResponse response,
        rpc::Call(rpc::CallScope(), stub, &Stub::ImportKnowledge, request, absl::Minutes(10)));
    total.set_items(total.items() + response.items());
    total.set_added(total.added() + response.added());
    total.set_updated(total.updated() + response.updated());
    total.set_merges(total.merges() + response.merges());
    ShowProgress(absl::StrCat("pushed ", total.items(), " items"));
    return absl::OkStatus();
  });
}

}  // namespace

absl::Status PushKnowledge(const Invocation& invocation) {
  // --local says where the knowledge is, and --repo where it goes.
  Invocation there = invocation;
  there.values.erase("local");
  ASSIGN_OR_RETURN(const auto server, Client::Create(there));
  if (server->server() == nullptr) {
    return absl::InvalidArgumentError("push needs --server URL, or CODELORE_SERVER");
  }
  ASSIGN_OR_RETURN(const mcp::Snapshot target, FindTarget(*server));
  Invocation here = invocation;
  here.values.erase("repo");
  ASSIGN_OR_RETURN(const auto local, Client::CreateLocal(here));

  v1::ImportKnowledgeResponse total;
  absl::Status sent;
  const absl::Status read = local->Run([&](mcp::ToolCall& call) -> absl::Status {
    ASSIGN_OR_RETURN(const mcp::Snapshot project, call.Identify());
    v1::ExportKnowledgeRequest request;
    *request.mutable_context() = project.context;
    total.clear_items();
    const auto send = [&](const v1::KnowledgeArchive& part) {
      sent = SendPart(*server, target, part, total);
      // The server's failure must not look like one of the background process.
      return sent.ok() ? sent : absl::AbortedError("");
    };
    Stub stub(call.backends().knowledge);
    return rpc::ReadStream(call.scope(), stub, &Stub::ExportKnowledge, request, send,
                           rpc::kIndexingTimeout);
  });
  ShowProgress("");
  if (!sent.ok() && total.items() > 0) {
    Complain(
        absl::StrCat("the first ", total.items(), " items are pushed, and pushing again is safe"));
  }
  RETURN_IF_ERROR(sent);
  RETURN_IF_ERROR(read);

  const std::string& name = target.resolved.repository_name();
  if (invocation.Flag("json")) {
    mcp::Json data = mcp::MessageToJson(total);
    data["repository"] = name;
    return PrintJson(data);
  }
  return PrintLine(absl::StrCat(
      "Pushed ", total.items(), " items to ", name, ": ", total.added(), " new, ", total.updated(),
      " changed, ", total.items() - total.added() - total.updated(), " already known",
      total.merges() > 0 ? absl::StrCat("; ", total.merges(), " merges") : "", "."));
}

}  // namespace codelore::cli
