#include "cli/commands/token/token_command.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/client.h"
#include "cli/commands/token/reports.h"
#include "cli/output.h"
#include "cli/team_call.h"
#include "lib/access/grants.h"
#include "lib/access/secret.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "proto/v1/access.grpc.pb.h"
#include "services/mcp/json/message_json.h"
#include "services/mcp/render/printable.h"
#include "services/mcp/tools/moment.h"

namespace codelore::cli {
namespace {

using Kind = Option::Kind;
using Stub = v1::AccessService::Stub;

constexpr std::string_view kWhyNeeded = "tokens belong to a team server";
constexpr uint32_t kDefaultEntries = 50;
constexpr uint32_t kEntriesPerCall = 10'000;

template <typename Request, typename Response>
absl::StatusOr<Response> Ask(Client& client,
                             grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                          Response*),
                             const Request& request) {
  return CallTeamServer(client, method, request, kWhyNeeded);
}

absl::StatusOr<uint64_t> ParseLifetime(std::string_view text) {
  if (text == "never") return 0;
  constexpr std::string_view kUnits = "smhdwy";
  constexpr auto kSeconds = std::to_array<uint64_t>({1, 60, 3600, 86'400, 604'800, 31'536'000});
  const size_t unit = text.empty() ? std::string_view::npos : kUnits.find(text.back());
  uint32_t count = 0;
  if (unit == std::string_view::npos ||
      !absl::SimpleAtoi(text.substr(0, text.size() - 1), &count) || count == 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--expires takes a time such as 15m, 12h, 90d or 1y, or never; not ", mcp::Quoted(text)));
  }
  return count * kSeconds[unit];
}

absl::Status Create(Client& client, const Invocation& invocation) {
  if (!invocation.Has("grant")) {
    return absl::InvalidArgumentError(
        "say what the token may do, as in --grant acme/api:write, or --grant read for everywhere");
  }
  v1::CreateTokenRequest request;
  request.set_principal(invocation.Value("name"));
  request.set_description(invocation.Value("description"));
  for (const std::string& grant : invocation.values.at("grant")) {
    ASSIGN_OR_RETURN(*request.add_grants(), access::ParseGrant(grant));
  }
  if (invocation.Has("expires")) {
    ASSIGN_OR_RETURN(const uint64_t seconds, ParseLifetime(invocation.Value("expires")));
    request.set_lifetime_seconds(seconds);
  }
  ASSIGN_OR_RETURN(const auto created, Ask(client, &Stub::CreateToken, request));
  if (invocation.Flag("json")) return PrintJson(mcp::MessageToJson(created));
  Complain(absl::StrCat("token ", created.token().id(), " for ", created.token().principal(), " ",
                        StateOf(created.token(), absl::InfinitePast()),
                        ". Its secret is shown only this once."));
  return PrintLine(created.secret());
}

absl::Status List(Client& client, const Invocation& invocation) {
  v1::ListTokensRequest request;
  request.set_with_ended(invocation.Flag("all"));
  ASSIGN_OR_RETURN(const auto tokens, Ask(client, &Stub::ListTokens, request));
  if (invocation.Flag("json")) return PrintJson(mcp::MessageToJson(tokens));
  return PrintLine(Report(tokens, absl::Now()));
}

absl::Status Revoke(Client& client, const Invocation& invocation) {
  const std::string name = invocation.Value("name");
  const std::string_view id_of_secret = access::IdOfSecret(name);
  v1::RevokeTokenRequest request;
  request.set_id(id_of_secret.empty() ? name : id_of_secret);
  ASSIGN_OR_RETURN(const auto revoked, Ask(client, &Stub::RevokeToken, request));
  if (invocation.Flag("json")) return PrintJson(mcp::MessageToJson(revoked));
  return PrintLine(mcp::Printable(
      absl::StrCat("revoked token ", revoked.token().id(), " of ", revoked.token().principal())));
}

absl::Status WhoAmI(Client& client, const Invocation& invocation) {
  ASSIGN_OR_RETURN(const auto caller, Ask(client, &Stub::WhoAmI, v1::WhoAmIRequest()));
  if (invocation.Flag("json")) return PrintJson(mcp::MessageToJson(caller));
  return PrintLine(Report(caller));
}

absl::Status ShowAudit(Client& client, const Invocation& invocation) {
  v1::ListAuditEntriesRequest request;
  request.mutable_context()->set_repository(invocation.Value("repo"));
  request.set_principal(invocation.Value("name"));
  uint32_t left = kDefaultEntries;
  if (invocation.Has("since")) {
    ASSIGN_OR_RETURN(const absl::Time since,
                     mcp::ParseMoment(invocation.Value("since"), absl::Now()));
    request.set_since(absl::ToUnixMicros(since));
    left = UINT32_MAX;
  }
  if (invocation.Has("limit") &&
      (!absl::SimpleAtoi(invocation.Value("limit"), &left) || left == 0)) {
    return absl::InvalidArgumentError("--limit takes a whole number from 1");
  }
  v1::ListAuditEntriesResponse log;
  do {
    request.set_limit(std::min(left, kEntriesPerCall));
    ASSIGN_OR_RETURN(const auto page, Ask(client, &Stub::ListAuditEntries, request));
    log.mutable_entries()->MergeFrom(page.entries());
    request.set_cursor(page.cursor());
    left -= request.limit();
  } while (left > 0 && !request.cursor().empty());
  if (!request.cursor().empty())
    Complain("there are older entries: raise --limit, or give --since");
  if (invocation.Flag("json")) return PrintJson({{"entries", mcp::MessageToJson(log)["entries"]}});
  return PrintLine(Report(log));
}

auto Running(absl::Status (*action)(Client&, const Invocation&)) {
  return [action](const Invocation& invocation) -> absl::Status {
    // The others would pass it over, and it may have been meant to restrict.
    if (invocation.Has("repo") && action != ShowAudit) {
      return absl::InvalidArgumentError("--repo is for token audit; --grant names repositories");
    }
    ASSIGN_OR_RETURN(const auto client, TeamClient(invocation, kWhyNeeded));
    return action(*client, invocation);
  };
}

}  // namespace

Command TokenCommand() {
  return {.name = "token",
          .summary = "Create, list and revoke a team server's tokens, and read its audit log",
          .subcommands = {
              {.name = "create",
               .summary = "Make a token, and print its secret this once",
               .examples = {"token create ci --grant acme/api:read --expires 30d",
                            "token create dev@example.com --grant 'acme/*:write' docs:read"},
               .options =
                   {{"name", Kind::kWord, "PRINCIPAL", "Whom it stands for", /*required=*/true},
                    {"grant", Kind::kList, "GRANT",
                     "REPOSITORY:read, :write or :admin, with * for any text; a level alone holds "
                     "everywhere"},
                    {"expires", Kind::kValue, "TIME", "Such as 12h or 1y, or never. Default: 90d"},
                    {"description", Kind::kValue, "TEXT", "What the token is for"}},
               .run = Running(Create)},
              {.name = "list",
               .summary = "Show your tokens, or as an administrator everyone's",
               .examples = {"token list", "token list --all"},
               .options = {{"all", Kind::kFlag, "", "Expired and revoked ones too"}},
               .run = Running(List)},
              {.name = "revoke",
               .summary = "End a token",
               .examples = {"token revoke 3f9a1c07b2e4"},
               .options = {{"name", Kind::kWord, "ID", "Its id, or its secret", /*required=*/true}},
               .run = Running(Revoke)},
              {.name = "whoami",
               .summary = "Show whom the server takes you for, and what you may do",
               .examples = {"token whoami"},
               .run = Running(WhoAmI)},
              {.name = "audit",
               .summary = "Show the writes that were attempted, newest first",
               .examples = {"token audit --repo acme/api --since 7d", "token audit ci --limit 10"},
               .options = {{"name", Kind::kWord, "PRINCIPAL", "Only this one's"},
                           {"since", Kind::kValue, "TIME", "Show all from then on"},
                           {"limit", Kind::kValue, "N", "Show at most so many. Default: 50"}},
               .run = Running(ShowAudit)},
          }};
}

}  // namespace codelore::cli
