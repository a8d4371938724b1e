#include "cli/commands/repo/repo_command.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/client.h"
#include "cli/commands/repo/listing.h"
#include "cli/output.h"
#include "cli/team_call.h"
#include "lib/encoding/utf8.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/repositories.grpc.pb.h"
#include "services/mcp/json/message_json.h"
#include "services/mcp/render/printable.h"

namespace codelore::cli {
namespace {

using Kind = Option::Kind;
using Stub = v1::RepositoryService::Stub;
using Words = std::vector<std::string>;

constexpr std::string_view kWhyNeeded = "`repo` manages a team server";
constexpr absl::Duration kFirstPause = absl::Milliseconds(20);
constexpr absl::Duration kLongestPause = absl::Milliseconds(500);

template <typename Request, typename Response>
absl::StatusOr<Response> Ask(Client& client,
                             grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                          Response*),
                             Request request, std::string_view repository = "") {
  *request.mutable_context() = rpc::OwnerContext(repository);
  return CallTeamServer(client, method, request, kWhyNeeded);
}

Words ValuesOf(const Invocation& invocation, const std::string& option) {
  return invocation.Has(option) ? invocation.values.at(option) : Words();
}

// With no name, all that the caller may read.
absl::StatusOr<v1::ListRepositoriesResponse> Fetch(Client& client, const Words& names) {
  v1::ListRepositoriesResponse list;
  for (const std::string& name : names.empty() ? Words{""} : names) {
    ASSIGN_OR_RETURN(const auto part,
                     Ask(client, &Stub::ListRepositories, v1::ListRepositoriesRequest(), name));
    list.MergeFrom(part);
  }
  return list;
}

absl::Status Show(const Invocation& invocation, const v1::ListRepositoriesResponse& list) {
  return invocation.Flag("json") ? PrintJson(mcp::MessageToJson(list)) : PrintLine(Listing(list));
}

absl::Status AwaitJob(Client& client, v1::Repository& repository) {
  const absl::Cleanup clear_line = [] { ShowProgress(""); };
  for (absl::Duration pause = kFirstPause; repository.state() == v1::REPOSITORY_STATE_QUEUED ||
                                           repository.state() == v1::REPOSITORY_STATE_INDEXING;
       pause = std::min(pause * 1.5, kLongestPause)) {
    ShowProgress(mcp::Printable(absl::StrCat(repository.name(), ": ", StateInWords(repository))));
    absl::SleepFor(pause);
    ASSIGN_OR_RETURN(const auto list, Fetch(client, {repository.id()}));
    for (const v1::Repository& latest : list.repositories()) repository = latest;
  }
  return absl::OkStatus();
}

// Starts a job for each target, waits if asked to, and shows them. One failure stops no other.
absl::Status StartJobs(
    Client& client, const Invocation& invocation, const Words& targets,
    absl::FunctionRef<absl::StatusOr<v1::Repository>(const std::string&)> start) {
  v1::ListRepositoriesResponse list;
  absl::Status trouble;
  for (const std::string& target : targets) {
    const absl::StatusOr<v1::Repository> started = start(target);
    if (started.ok()) {
      *list.add_repositories() = *started;
      continue;
    }
    if (!trouble.ok()) Complain(std::string(trouble.message()));
    trouble = started.status();
  }
  if (list.repositories().empty()) RETURN_IF_ERROR(trouble);
  for (v1::Repository& repository : *list.mutable_repositories()) {
    if (!invocation.Flag("wait")) break;
    RETURN_IF_ERROR(AwaitJob(client, repository));
    if (repository.state() != v1::REPOSITORY_STATE_FAILING) continue;
    trouble.Update(absl::FailedPreconditionError(
        absl::StrCat("the server will try ", repository.name(), " again: ", repository.error())));
  }
  RETURN_IF_ERROR(Show(invocation, list));
  return trouble;
}

absl::Status Add(Client& client, const Invocation& invocation, const Words& urls) {
  if (urls.size() > 1 && invocation.Has("name")) {
    return absl::InvalidArgumentError("--name goes with one URL only");
  }
  v1::AddRepositoryRequest request;
  request.set_name(invocation.Value("name"));
  request.set_credential(invocation.Value("credential"));
  for (const std::string& pattern : ValuesOf(invocation, "branch")) {
    request.add_branch_patterns(pattern);
  }
  return StartJobs(
      client, invocation, urls, [&](const auto& url) -> absl::StatusOr<v1::Repository> {
        request.set_url(url);
        ASSIGN_OR_RETURN(const auto added, Ask(client, &Stub::AddRepository, request));
        if (!added.created()) {
          Complain(absl::StrCat("the server had ", added.repository().name(),
                                " already; its URL, patterns and credential are replaced"));
        }
        return added.repository();
      });
}

absl::Status Sync(Client& client, const Invocation& invocation, const Words& names) {
  Words targets = names;
  if (targets.empty()) {
    ASSIGN_OR_RETURN(const auto all, Fetch(client, {}));
    for (const v1::Repository& repository : all.repositories()) {
      if (repository.state() != v1::REPOSITORY_STATE_REMOVING) targets.push_back(repository.id());
    }
  }
  v1::SyncRepositoryRequest request;
  request.set_full(invocation.Flag("full"));
  return StartJobs(
      client, invocation, targets, [&](const auto& name) -> absl::StatusOr<v1::Repository> {
        ASSIGN_OR_RETURN(const auto queued, Ask(client, &Stub::SyncRepository, request, name));
        return queued.repository();
      });
}

absl::Status Remove(Client& client, const Invocation& invocation, const Words& names) {
  if (names.size() != 1 || names.front().empty()) {
    return absl::InvalidArgumentError("`repo remove` needs one repository's name");
  }
  v1::RemoveRepositoryRequest request;
  request.set_keep_knowledge(invocation.Flag("keep-knowledge"));
  ASSIGN_OR_RETURN(const auto removed,
                   Ask(client, &Stub::RemoveRepository, request, names.front()));
  if (invocation.Flag("json")) return PrintJson(mcp::MessageToJson(removed));
  return PrintLine(mcp::Printable(absl::StrCat(
      "removed ", names.front(),
      removed.freed() ? ", and freed its data" : "; `repo list` shows it until its data is freed",
      request.keep_knowledge() ? "; its knowledge is kept" : "")));
}

absl::Status List(Client& client, const Invocation& invocation, const Words& names) {
  ASSIGN_OR_RETURN(const auto list, Fetch(client, names));
  return Show(invocation, list);
}

using Action = absl::Status (*)(Client&, const Invocation&, const Words& targets);

auto Running(Action action) {
  return [action](const Invocation& invocation) -> absl::Status {
    for (const char* option : {"repositories", "name", "branch", "credential"}) {
      if (std::ranges::all_of(ValuesOf(invocation, option), IsValidUtf8)) continue;
      return absl::InvalidArgumentError("URLs, names and patterns must be in UTF-8");
    }
    Words targets = ValuesOf(invocation, "repositories");
    if (targets.empty()) targets = ValuesOf(invocation, "repo");
    ASSIGN_OR_RETURN(const auto client, TeamClient(invocation, kWhyNeeded));
    return action(*client, invocation, targets);
  };
}

}  // namespace

Command RepoCommand() {
  const Option names = {"repositories", Kind::kWords, "NAME...", "Default: all"};
  const Option wait = {"wait", Kind::kFlag, "", "Wait until it is indexed, or fails"};
  return {
      .name = "repo",
      .summary = "Add, list, sync or remove the repositories of a team server",
      .subcommands = {
          {.name = "add",
           .summary = "Mirror and index a repository, or change how it is fetched",
           .examples = {"repo add https://github.com/acme/api.git --wait",
                        "repo add git@github.com:acme/web.git --credential web-key --branch "
                        "'release/*'"},
           .options =
               {{"repositories", Kind::kWords, "URL...", "Of an origin that the server allows",
                 /*required=*/true},
                {"name", Kind::kValue, "NAME", "Its name. Default: the URL's path"},
                {"branch", Kind::kList, "PATTERN", "More branches to index on each push"},
                {"credential", Kind::kValue, "NAME", "The server's name for the secret to use"},
                wait},
           .run = Running(Add)},
          {.name = "list",
           .summary = "Show the state of each repository",
           .examples = {"repo list", "repo list acme/api --json"},
           .options = {names},
           .run = Running(List)},
          {.name = "sync",
           .summary = "Fetch and index now",
           .examples = {"repo sync acme/api --wait"},
           .options = {names,
                       {"full", Kind::kFlag, "", "Parse and link the default branch anew"},
                       wait},
           .run = Running(Sync)},
          {.name = "remove",
           .summary = "Delete a repository's mirror, index and knowledge",
           .examples = {"repo remove acme/api --keep-knowledge"},
           .options = {{"repositories", Kind::kWord, "NAME", "Default: that of --repo"},
                       {"keep-knowledge", Kind::kFlag, "", "Keep what the team knows about it"}},
           .run = Running(Remove)},
      }};
}

}  // namespace codelore::cli
