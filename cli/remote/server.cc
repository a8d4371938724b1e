#include "cli/remote/server.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "cli/remote/address.h"
#include "lib/encoding/decode.h"
#include "lib/settings/config_file.h"
#include "lib/status/macros.h"

namespace codelore::cli {
namespace {

using Kind = Option::Kind;
using Table = std::map<std::string, std::string, std::less<>>;

constexpr size_t kLongestToken = 16'384;
constexpr std::string_view kKeys[] = {"url", "token_file", "ca", "client_cert", "client_key"};

std::string Variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

std::string FlagOrVariable(const Invocation& invocation, std::string_view flag) {
  if (invocation.Has(flag)) return invocation.Value(flag);
  return Variable("CODELORE_" + absl::AsciiStrToUpper(absl::StrReplaceAll(flag, {{"-", "_"}})));
}

std::string WithoutEndSlash(const std::string& url) {
  return url.substr(0, url.find_last_not_of('/') + 1);
}

absl::StatusOr<Table> ReadConfig() {
  ASSIGN_OR_RETURN(const std::vector<ConfigEntry> entries, LoadUserTable("server"));
  Table table;
  for (const auto& [name, value, place] : entries) {
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr || std::ranges::count(kKeys, name) == 0) {
      return absl::InvalidArgumentError(
          absl::StrCat(place, ": [server] takes only the strings ", absl::StrJoin(kKeys, ", ")));
    }
    table[name] = text->starts_with("~/") ? Variable("HOME") + text->substr(1) : *text;
  }
  return table;
}

absl::StatusOr<std::string> CheckedToken(std::string token) {
  absl::StripAsciiWhitespace(&token);
  if (token.size() > kLongestToken || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return absl::FailedPreconditionError("the token must be one word of printable ASCII");
  }
  return token;
}

}  // namespace

absl::StatusOr<std::string> ReadToken(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return absl::ErrnoToStatus(errno, "cannot read the token file " + path);
  std::string token(kLongestToken + 1, '\0');
  token.resize(file.read(token.data(), std::ssize(token)).gcount());
  token = DecodeText(token).value_or(token);
  if (absl::StripAsciiWhitespace(token).empty()) {
    return absl::FailedPreconditionError(absl::StrCat("the token file ", path, " is empty"));
  }
  return CheckedToken(std::move(token));
}

std::vector<Option> ServerOptions() {
  return {
      {"server", Kind::kValue, "URL", "Ask a team server, with the token in CODELORE_TOKEN"},
      {"token-file", Kind::kValue, "FILE", "Read the server's token from FILE"},
      {"server-ca", Kind::kValue, "FILE", "The authority that signs the server's certificate"},
      {"client-cert", Kind::kValue, "FILE", "A certificate, for a server with mutual TLS"},
      {"client-key", Kind::kValue, "FILE", "Its key"},
      {"allow-plaintext", Kind::kFlag, "", "Use a server on another machine without TLS"},
  };
}

absl::StatusOr<std::optional<Server>> ServerOf(const Invocation& invocation) {
  if (invocation.Flag("local")) {
    if (invocation.Value("server").empty()) return std::nullopt;
    return absl::InvalidArgumentError("give --local or --server, not both");
  }
  absl::StatusOr<Table> config = ReadConfig();
  if (!config.ok()) return absl::FailedPreconditionError(config.status().message());
  const std::string configured = WithoutEndSlash((*config)["url"]);
  Server server = {.url = WithoutEndSlash(FlagOrVariable(invocation, "server"))};
  if (server.url.empty() && !invocation.Has("server")) server.url = configured;
  if (server.url.empty()) return std::nullopt;
  RETURN_IF_ERROR(Address::Parse(server.url).status());

  // The config's credentials are for the server that it names, and for no other.
  const auto setting = [&](std::string_view flag, const std::string& key) {
    const std::string given = FlagOrVariable(invocation, flag);
    return given.empty() && server.url == configured ? (*config)[key] : given;
  };
  const std::string token = Variable("CODELORE_TOKEN");
  if (token.empty() || invocation.Has("token-file"))
    server.token_file = setting("token-file", "token_file");
  ASSIGN_OR_RETURN(server.token,
                   server.token_file.empty() ? CheckedToken(token) : ReadToken(server.token_file));
  server.tls = {.certificate = setting("client-cert", "client_cert"),
                .key = setting("client-key", "client_key"),
                .authority = setting("server-ca", "ca")};
  if (server.tls.certificate.empty() != server.tls.key.empty()) {
    return absl::InvalidArgumentError("--client-cert and --client-key go together");
  }
  const std::string plaintext = FlagOrVariable(invocation, "allow-plaintext");
  if (!plaintext.empty() && !absl::SimpleAtob(plaintext, &server.allow_plaintext)) {
    return absl::InvalidArgumentError("CODELORE_ALLOW_PLAINTEXT takes true or false");
  }
  return server;
}

}  // namespace codelore::cli
