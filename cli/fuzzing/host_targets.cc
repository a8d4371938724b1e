// All services together in this process, with any arguments or on any project.
#include "cli/host/connector.h"
#include "lib/fuzzing/target.h"
#include "lib/rpc/client.h"
#include "lib/rpc/rights.h"
#include "proto/v1/ci.grpc.pb.h"
#include "proto/v1/mcp.grpc.pb.h"
#include "services/mcp/tools/arguments.h"
#include "services/mcp/tools/tool_sets.h"

namespace codelore::cli {
namespace {

constexpr std::string_view kProject = R"(-- shop/cart.py --
"""Carts, cached in Redis."""
import requests
class Base:
    def total(self): return 0
class Cart(Base):
    def total(self): return price("é") + requests.get("/tax")  # TODO: round
def price(item): return len(item)
-- tests/test_cart.py --
from shop.cart import Cart
def test_total(): assert Cart().total()
-- web/app.ts --
export function render(cart: string): string { return render(cart); }
-- requirements.txt --
requests==2.31.0
)";

// The user's config could name a model's server, so the host gets a home of its own.
Connector& OwnHost() {
  static const auto connector = [] {
    const std::filesystem::path home = fuzzing::EmptyFolder("home");
    clearenv();
    setenv("HOME", home.c_str(), /*overwrite=*/1);
    setenv("TMPDIR", home.parent_path().parent_path().c_str(), /*overwrite=*/1);
    return std::make_unique<Connector>(home / "data", Hosting::kHereBriefly);
  }();
  return *connector;
}

template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> Ask(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                          Response*),
                             Request request, const std::filesystem::path& project) {
  *request.mutable_context() = rpc::OwnerContext();
  request.mutable_worktree()->set_path(project.native());
  absl::StatusOr<Response> response;
  CHECK_OK(OwnHost().Run([&](const Channel& channel) {
    Stub stub(channel);
    response = rpc::Call(rpc::CallScope(), stub, method, request);
    return absl::OkStatus();
  }));
  return response;
}

// Gives the tool's status, which is never INTERNAL or UNKNOWN.
absl::Status CallTool(const std::filesystem::path& project, std::string_view tool,
                      std::string_view arguments) {
  v1::CallToolRequest request;
  request.set_tool(tool);
  request.set_arguments(arguments);
  request.set_with_data(arguments.size() % 2 == 0);
  const v1::CallToolResponse response =
      Ask(&v1::McpService::Stub::CallTool, request, project).value();
  absl::Status status(static_cast<absl::StatusCode>(response.error_code()), response.text());
  fuzzing::Accepted(status);
  return status;
}

// Whether the call could name a file or a server outside the project.
bool MayReachOut(const mcp::Arguments& arguments) {
  const std::string action = arguments.String("action");
  return arguments.Has("repo") || arguments.Has("model") || action == "add" ||
         action == "configure";
}

// Each line is a tool's name, a space and its arguments.
void CallTools(std::string_view input) {
  static const auto& project = *new std::filesystem::path(fuzzing::EmptyFolder("shop"));
  if (std::filesystem::is_empty(project)) fuzzing::WriteFiles(fuzzing::FilesIn(kProject), project);
  for (int calls = 0; calls < 4 && !input.empty(); ++calls) {
    const std::pair<std::string_view, std::string_view> call =
        absl::StrSplit(fuzzing::TakeLine(input), absl::MaxSplits(' ', 1));
    const absl::StatusOr<const mcp::Tool*> tool = mcp::FindTool(call.first);
    if (!tool.ok()) continue;
    const auto arguments = mcp::Arguments::Parse(call.second, mcp::AllParameters(**tool));
    if (!arguments.ok() || MayReachOut(*arguments)) continue;
    CallTool(project, call.first, call.second).IgnoreError();
  }
}

// No file makes a project unfit to ask about.
void AskAboutProject(std::string_view input) {
  const std::filesystem::path project = fuzzing::EmptyFolder("project");
  const fuzzing::Files files = fuzzing::FilesIn(input);
  fuzzing::WriteFiles(files, project);
  CHECK_OK(CallTool(project, "explore", R"({"task": "cart total", "mode": "deep"})"));
  CHECK_OK(CallTool(project, "codelens_text_search", R"({"query": "a", "inComments": true})"));
  CallTool(project, "codelens_dependencies", R"({"packageName": "a", "queryType": "exports"})")
      .IgnoreError();
  v1::AffectedTestsRequest request;
  if (!files.empty()) request.add_files(files.rbegin()->first);
  fuzzing::Accepted(Ask(&v1::CiService::Stub::AffectedTests, request, project));
}

const fuzzing::Registration kTools({.name = "tools", .run = CallTools});
const fuzzing::Registration kAnyProject({.name = "project", .run = AskAboutProject});

}  // namespace
}  // namespace codelore::cli
