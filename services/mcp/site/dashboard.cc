#include "services/mcp/site/dashboard.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "clients/dashboard/dashboard_files.h"
#include "lib/hash/hash.h"
#include "services/mcp/json/json.h"

namespace codelore::web {
namespace {

// An editor may frame the page. That is safe, since no cookie signs anybody in.
constexpr std::string_view kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "font-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
    "require-trusted-types-for 'script'";

constexpr auto kTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {".css", "text/css; charset=utf-8"},
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".png", "image/png"},
    {".svg", "image/svg+xml"},
    {".txt", "text/plain; charset=utf-8"},
    {".woff2", "font/woff2"},
});

// The bundle is laid out as bazel/web.bzl says.
std::optional<std::string> BuiltInFile(std::string_view name) {
  std::string_view rest = DashboardFiles();
  size_t size = 0;
  while (absl::SimpleAtoi(rest.substr(0, rest.find(' ')), &size)) {
    rest.remove_prefix(rest.find(' ') + 1);
    const size_t line_end = rest.find('\n');
    if (rest.substr(0, line_end) == name) return std::string(rest.substr(line_end + 1, size));
    rest.remove_prefix(line_end + 1 + size);
  }
  return std::nullopt;
}

std::optional<std::string> FileIn(const std::string& folder, std::string_view name) {
  const auto is_plain = [](char letter) {
    return absl::ascii_isalnum(letter) || absl::StrContains(".-_", letter);
  };
  if (!std::ranges::all_of(name, is_plain)) return std::nullopt;
  std::ifstream file(absl::StrCat(folder, "/", name), std::ios::binary);
  if (!file) return std::nullopt;
  return std::string(std::istreambuf_iterator<char>(file), {});
}

}  // namespace

Response ServeDashboard(const SiteOptions& site, const Request& request) {
  std::string_view name = request.path == "/" ? "/index.html" : std::string_view(request.path);
  name.remove_prefix(name.starts_with('/') ? 1 : 0);
  const auto* type =
      std::ranges::find_if(kTypes, [&](const auto& known) { return name.ends_with(known.first); });
  std::optional<std::string> bytes;
  if (type != kTypes.end()) {
    bytes = site.dashboard_folder.empty() ? BuiltInFile(name) : FileIn(site.dashboard_folder, name);
  }
  if (!bytes.has_value()) {
    return ErrorResponse(absl::NotFoundError("there is nothing at " + mcp::Quoted(request.path)));
  }
  if (request.method != "GET") return WrongMethod("GET");
  const std::string tag = absl::StrCat("\"", absl::Hex(Hash64(*bytes)), "\"");
  Fields headers = {{"Cache-Control", "no-cache"},
                    {"Content-Security-Policy", std::string(kPolicy)},
                    {"ETag", tag}};
  if (absl::StrContains(ValueOf(request.headers, "if-none-match"), tag)) {
    return {.status = 304, .headers = std::move(headers)};
  }
  return {.content_type = std::string(type->second),
          .body = *std::move(bytes),
          .headers = std::move(headers)};
}

}  // namespace codelore::web
