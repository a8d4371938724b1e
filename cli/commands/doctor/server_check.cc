// The team server that is named, and the caller's token.
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/client.h"
#include "cli/commands/doctor/checks.h"
#include "cli/team_call.h"
#include "lib/access/secret.h"
#include "lib/text/moments.h"
#include "proto/v1/access.grpc.pb.h"

namespace codelore::cli::doctor {
namespace {

using Stub = v1::AccessService::Stub;

constexpr absl::Duration kExpiryNotice = absl::Hours(7 * 24);
constexpr std::string_view kWhyNeeded = "it is no team server";
constexpr std::string_view kGetToken =
    "have an administrator run `codelore token create`, and put the token into CODELORE_TOKEN";

void CheckExpiry(Client& client, Findings& findings) {
  const auto tokens =
      CallTeamServer(client, &Stub::ListTokens, v1::ListTokensRequest(), kWhyNeeded);
  if (!tokens.ok()) return;
  for (const v1::Token& token : tokens->tokens()) {
    if (token.id() != access::IdOfSecret(client.server()->token) || token.expires_at() == 0 ||
        absl::FromUnixMicros(token.expires_at()) > absl::Now() + kExpiryNotice) {
      continue;
    }
    findings.Add("token", Level::kWarning, "it expires " + FormatMoment(token.expires_at()),
                 kGetToken);
  }
}

}  // namespace

void CheckServer(const Invocation& invocation, Findings& findings) {
  const absl::StatusOr<std::unique_ptr<Client>> made = Client::Create(invocation);
  if (!made.ok() || (*made)->server() == nullptr) return;  // CheckSettings has said why.
  Client& client = **made;
  const auto caller = CallTeamServer(client, &Stub::WhoAmI, v1::WhoAmIRequest(), kWhyNeeded);
  if (!caller.ok() && !absl::IsUnauthenticated(caller.status())) {
    findings.Add("server", Level::kError, caller.status().message(),
                 "check the address in --server, CODELORE_SERVER or your config, and that the "
                 "server runs; --server-ca names a private authority");
    return;
  }
  findings.Add("server", Level::kOk, client.server()->url);
  if (!caller.ok()) {
    findings.Add("token", Level::kError, caller.status().message(), kGetToken);
  } else if (caller->repositories().empty()) {
    findings.Add("token", Level::kWarning, caller->principal() + " can read no repository",
                 "have an administrator run `codelore repo add`, or grant you one");
  } else {
    const int count = caller->repositories_size();
    findings.Add("token", Level::kOk,
                 absl::StrCat(caller->principal(), " can read ", count,
                              count == 1 ? " repository" : " repositories"));
  }
  if (caller.ok()) CheckExpiry(client, findings);
}

}  // namespace codelore::cli::doctor
