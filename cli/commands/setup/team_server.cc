#include "cli/commands/setup/team_server.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "cli/remote/server.h"
#include "lib/encoding/utf8.h"
#include "lib/status/macros.h"
#include "services/mcp/json/json.h"

namespace codelore::cli {
namespace {

using agents::Transport;

// Such a text means the same in a URL, and no agent finds a variable in it.
absl::Status CheckPlain(std::string_view flag, std::string_view text) {
  const auto is_plain = [](char letter) {
    return absl::ascii_isalnum(letter) || absl::StrContains("-._~/:[]", letter);
  };
  if (std::ranges::all_of(text, is_plain)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      flag, " may have only letters, digits and -._~/: in a config, unlike ", mcp::Quoted(text)));
}

absl::Status AddFlags(const Invocation& invocation, agents::ServerOptions& options) {
  for (const char* name : {"token-file", "server-ca", "client-cert", "client-key"}) {
    if (!invocation.Has(name)) continue;
    std::error_code ignored;
    const std::string path = std::filesystem::absolute(invocation.Value(name), ignored);
    if (!IsValidUtf8(path) || absl::StrContains(path, '$')) {
      return absl::InvalidArgumentError(absl::StrCat("no config can hold the path of --", name));
    }
    options.server_flags.insert(options.server_flags.end(), {absl::StrCat("--", name), path});
  }
  if (invocation.Flag("allow-plaintext")) options.server_flags.emplace_back("--allow-plaintext");
  return absl::OkStatus();
}

}  // namespace

bool NamesServer(const Invocation& invocation) {
  return !invocation.Value("server").empty() || invocation.Flag("http") || invocation.Flag("oauth");
}

absl::Status AddTeamServer(const Invocation& invocation, agents::ServerOptions& options) {
  ASSIGN_OR_RETURN(const std::optional<Server> server, ServerOf(invocation));
  if (!server.has_value())
    return absl::InvalidArgumentError("--http and --oauth need --server URL");
  options.server = server->url;
  options.repository = invocation.Value("repo");
  RETURN_IF_ERROR(CheckPlain("--server", options.server));
  RETURN_IF_ERROR(CheckPlain("--repo", options.repository));
  RETURN_IF_ERROR(AddFlags(invocation, options));
  if (invocation.Flag("http")) options.transport = Transport::kHttp;
  if (invocation.Flag("oauth")) options.transport = Transport::kOAuth;
  if (options.transport == Transport::kCommand) return absl::OkStatus();
  if (!options.server.starts_with("http")) {
    return absl::InvalidArgumentError("--http and --oauth need an http:// or https:// address");
  }
  if (options.server_flags.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      options.server_flags.front(), " is for `codelore mcp`, which --http and --oauth do not use"));
}

}  // namespace codelore::cli
