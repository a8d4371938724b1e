#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

#include "absl/strings/str_cat.h"
#include "cli/client.h"
#include "cli/commands/commands.h"
#include "cli/graph_json/reader.h"
#include "cli/graph_json/writer.h"
#include "cli/output.h"
#include "cli/progress_meter.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/history.grpc.pb.h"
#include "services/mcp/json/message_json.h"
#include "services/mcp/tools/mark_name.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::cli {
namespace {

using Kind = Option::Kind;
using Stub = v1::HistoryService::Stub;

absl::StatusOr<mcp::Snapshot> ResolveWithProgress(Client& client, mcp::ToolCall& call) {
  const ProgressMeter meter(client);
  return call.Resolve();
}

absl::Status Export(Client& client, mcp::ToolCall& call) {
  ASSIGN_OR_RETURN(const mcp::Snapshot snapshot, ResolveWithProgress(client, call));
  v1::ExportRequest request;
  *request.mutable_context() = snapshot.context;
  request.set_snapshot(snapshot.id);
  GraphWriter writer(snapshot.revision);
  bool has_printed = false;
  const auto print = [&](const v1::GraphPart& part) {
    has_printed = true;
    return Print(writer.Write(part));
  };
  Stub history(call.backends().graph);
  // The reader of the output sets the pace, so the time limit is the long one.
  absl::Status status =
      rpc::ReadStream(call.scope(), history, &Stub::Export, request, print, rpc::kIndexingTimeout);
  if (status.ok()) return Print(writer.Finish());
  if (!has_printed) return status;
  // Starting again would repeat what is printed.
  return absl::DataLossError(absl::StrCat("the export is incomplete: ", status.message()));
}

absl::Status RunExport(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
  return client->Run([&](mcp::ToolCall& call) { return Export(*client, call); });
}

// A relative path is tried from the current folder, and then from -C.
absl::StatusOr<GraphFile> Load(const std::string& path, const Client& client) {
  std::ifstream file;
  if (path != "-") {
    file.open(path, std::ios::binary);
    if (!file.is_open() && errno == ENOENT) file.open(client.working_folder() / path);
    if (!file.is_open()) {
      return absl::NotFoundError(absl::StrCat("cannot read ", path, ": ", std::strerror(errno)));
    }
  }
  absl::StatusOr<GraphFile> graph = ReadGraph(file.is_open() ? file : std::cin);
  if (graph.ok()) return graph;
  return absl::FailedPreconditionError(absl::StrCat(path, ": ", graph.status().message()));
}

absl::StatusOr<v1::ImportResponse> Import(const GraphFile& graph, const std::string& mark,
                                          mcp::ToolCall& call) {
  ASSIGN_OR_RETURN(const mcp::Snapshot present, call.ResolveRevision(""));
  const auto send = [&](const auto& write) -> absl::Status {
    v1::ImportRequest request;
    *request.mutable_context() = present.context;
    request.set_mark(mark);
    request.set_revision(graph.revision);
    RETURN_IF_ERROR(write(request));
    for (const v1::GraphPart& part : graph.parts) {
      *request.mutable_part() = part;
      RETURN_IF_ERROR(write(request));
    }
    return absl::OkStatus();
  };
  Stub history(call.backends().graph);
  auto imported =
      rpc::WriteStream(call.scope(), history, &Stub::Import, send, rpc::kIndexingTimeout);
  // A wrong file is a failure, not wrong usage.
  if (!absl::IsInvalidArgument(imported.status())) return imported;
  return absl::FailedPreconditionError(imported.status().message());
}

absl::Status RunImport(const Invocation& invocation) {
  const std::string path = invocation.Value("file");
  std::string mark = path == "-" ? "imported" : std::filesystem::path(path).stem().native();
  if (invocation.Has("name")) mark = invocation.Value("name");
  RETURN_IF_ERROR(mcp::CheckMarkName(mark));
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
  ASSIGN_OR_RETURN(const GraphFile graph, Load(path, *client));
  v1::ImportResponse imported;
  RETURN_IF_ERROR(client->Run([&](mcp::ToolCall& call) -> absl::Status {
    ASSIGN_OR_RETURN(imported, Import(graph, mark, call));
    return absl::OkStatus();
  }));
  if (!invocation.Flag("json")) {
    return PrintLine(absl::StrCat("imported ", imported.nodes(), " nodes and ", imported.edges(),
                                  " edges as the mark ", mark));
  }
  mcp::Json data = mcp::MessageToJson(imported);
  data["mark"] = mark;
  return PrintJson(data);
}

}  // namespace

std::vector<Command> TransferCommands() {
  return {
      {.name = "export",
       .summary = "Print the code graph as JSON",
       .examples = {"export > graph.json", "export --rev v1.0 > v1.json"},
       .run = RunExport},
      {.name = "import",
       .summary = "Load an exported graph as a mark",
       .examples = {"import graph.json && codelore diff graph", "import graph.json last-release"},
       .options = {{"file", Kind::kWord, "FILE", "What export printed; - reads stdin",
                    /*required=*/true},
                   {"name", Kind::kWord, "NAME",
                    "The mark. Default: the file's name without its ending"}},
       .run = RunImport},
  };
}

}  // namespace codelore::cli
