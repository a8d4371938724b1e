#include "lib/agents/merge.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_join.h"
#include "re2/re2.h"

namespace codelore::agents {
namespace {

// These are written into users' files, so they never change.
constexpr std::array<std::string_view, 6> kAddedNames = {"entry", "section", "content",
                                                         "file",  "folder",  "folders"};

}  // namespace

std::string_view NameOf(Added added) { return kAddedNames[static_cast<size_t>(added)]; }

Added AddedNamed(std::string_view name) {
  const auto* const found = std::ranges::find(kAddedNames, name);
  return found == kAddedNames.end() ? Added::kEntry
                                    : static_cast<Added>(found - kAddedNames.begin());
}

bool IsGenerated(const Launch& launch) {
  static constexpr LazyRE2 kArguments = {
      R"((-C \$\{workspaceFolder\} )?mcp( --tools \S+)?( --local)?( --no-daemon)?)"
      R"(( --server \S+( --(repo|token-file|server-ca|client-cert|client-key) .+)?)?)"
      R"(( --allow-plaintext)?)"};
  if (!launch.url.empty()) return launch.command.empty();
  return (launch.command == kServerName || launch.command.ends_with("/codelore")) &&
         RE2::FullMatch(absl::StrJoin(launch.arguments, " "), *kArguments);
}

bool HasSameKeys(const Launch& one, const Launch& other) {
  return one.url.empty() && other.url.empty() && one.names_token == other.names_token;
}

bool IsGeneratedKey(std::string_view key) {
  constexpr auto kKeys = std::to_array<std::string_view>(
      {"type", "command", "args", "env", "env_vars", "url", "httpUrl", "serverUrl", "headers",
       "http_headers", "Authorization", "bearer_token_env_var", kMarkName, kMarkHeader,
       kTokenName});
  return std::ranges::count(kKeys, key) > 0;
}

}  // namespace codelore::agents
