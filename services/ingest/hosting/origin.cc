#include "services/ingest/hosting/origin.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/encoding/file_name.h"
#include "lib/status/macros.h"
#include "re2/re2.h"

namespace codelore::ingest {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestUrl = 900;

constexpr char kHost[] = R"([a-zA-Z0-9][a-zA-Z0-9._-]*|\[[0-9a-fA-F:.]+\])";
constexpr char kUser[] = "[a-zA-Z0-9_][a-zA-Z0-9._-]*";
constexpr char kPath[] = "[a-zA-Z0-9_.~%][a-zA-Z0-9_.~%+=,/-]*";

std::string PortOf(std::string_view scheme) {
  if (scheme == "ssh") return "22";
  return scheme == "http" ? "80" : "443";
}

std::string_view WithoutLastSlashes(std::string_view path) {
  while (absl::ConsumeSuffix(&path, "/")) continue;
  return path;
}

// Whether a path could lead out of a prefix that it starts with.
bool CanClimb(std::string_view path) {
  for (const std::string_view part : absl::StrSplit(path.substr(1), '/')) {
    if (part.empty() || part == "." || part == "..") return true;
  }
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"%2e", "%2f", "%5c", "%25", "%0", "%1"},
      [&](std::string_view escape) { return absl::StrContainsIgnoreCase(path, escape); });
}

bool IsWithin(std::string_view path, std::string_view folder) {
  return absl::ConsumePrefix(&path, WithoutLastSlashes(folder)) &&
         (path.empty() || path.starts_with('/'));
}

absl::Status ParseNetworkOrigin(std::string_view url, Origin& origin) {
  static const RE2& with_secret = *new RE2("https?://[^/]*@.*|[a-z]+://[^/@]*:[^/]*@.*");
  static const RE2& with_scheme = *new RE2(absl::StrCat("(https?|ssh)://(?:", kUser, "@)?(", kHost,
                                                        ")(?::([1-9][0-9]{0,4}))?/(", kPath, ")"));
  static const RE2& like_scp = *new RE2(absl::StrCat(kUser, "@(", kHost, "):/?(", kPath, ")"));
  if (RE2::FullMatch(url, with_secret)) {
    return absl::InvalidArgumentError(
        "the URL holds a user name, password or token; take it out, give the secret to the server "
        "as a credential, and name that with --credential");
  }
  if (RE2::FullMatch(url, like_scp, &origin.host, &origin.path)) {
    origin.scheme = "ssh";
  } else if (!RE2::FullMatch(url, with_scheme, &origin.scheme, &origin.host, &origin.port,
                             &origin.path)) {
    return absl::InvalidArgumentError(
        "a repository's URL must be https://HOST/PATH, http://HOST/PATH, ssh://USER@HOST/PATH, "
        "USER@HOST:PATH or file:///PATH, with no query, space or other special character");
  }
  absl::AsciiStrToLower(&origin.host);
  if (origin.port.empty()) origin.port = PortOf(origin.scheme);
  origin.path.insert(0, "/");
  return absl::OkStatus();
}

bool Allows(const Origin& rule, const Origin& origin) {
  const bool is_host = rule.host.starts_with("*.") ? origin.host.ends_with(rule.host.substr(1))
                                                   : origin.host == rule.host;
  return is_host && rule.scheme == origin.scheme &&
         (rule.port == "*" || rule.port == origin.port) &&
         (IsWithin(origin.path, rule.path) || origin.path == rule.path + ".git");
}

}  // namespace

absl::StatusOr<Origin> ParseOrigin(std::string_view url) {
  if (url.size() > kLongestUrl) {
    return absl::InvalidArgumentError(
        absl::StrCat("a URL may have at most ", kLongestUrl, " bytes"));
  }
  url = WithoutLastSlashes(url);
  Origin origin{.address = std::string(url)};
  if (const std::string_view path = absl::StripPrefix(url, "file://"); path.starts_with('/')) {
    if (EscapeFileName(path) != path) {
      return absl::InvalidArgumentError("the repository's path has a control character");
    }
    origin.scheme = "file";
    origin.address = origin.path = path;
  } else {
    RETURN_IF_ERROR(ParseNetworkOrigin(url, origin));
  }
  if (CanClimb(origin.path)) {
    return absl::InvalidArgumentError(
        R"(the URL's path may have no ".", ".." or empty part, and no escaped dot or slash)");
  }
  return origin;
}

absl::StatusOr<OriginPolicy> OriginPolicy::Create(const OriginOptions& options) {
  const RE2 form(absl::StrCat(R"((?:(https?|ssh)://)?((?:\*\.)?(?:)", kHost,
                              R"())(?::([1-9][0-9]{0,4}|\*))?((?:/)", kPath, ")?)"));
  OriginPolicy policy;
  for (const std::string& entry : options.allowed_hosts) {
    Origin rule;
    if (!RE2::FullMatch(WithoutLastSlashes(entry), form, &rule.scheme, &rule.host, &rule.port,
                        &rule.path)) {
      return absl::InvalidArgumentError(
          "--allowed-git-hosts takes entries such as github.com, github.com/acme, *.example.com or "
          "http://git.internal:8080");
    }
    absl::AsciiStrToLower(&rule.host);
    for (const std::string_view scheme : {"https", "ssh", "http"}) {
      if (rule.scheme.empty() ? scheme == "http" : scheme != rule.scheme) continue;
      Origin& added = policy.hosts_.emplace_back(rule);
      added.scheme = scheme;
      if (added.port.empty()) added.port = PortOf(scheme);
    }
  }
  for (const std::string& folder : options.allowed_folders) {
    if (!folder.starts_with('/')) {
      return absl::InvalidArgumentError("--allowed-git-folders takes absolute paths");
    }
    policy.folders_.push_back(fs::path(folder).lexically_normal());
  }
  return policy;
}

absl::StatusOr<Origin> OriginPolicy::Admit(std::string_view url) const {
  ASSIGN_OR_RETURN(Origin origin, ParseOrigin(url));
  if (origin.scheme == "file") return AdmitFolder(std::move(origin));
  if (std::ranges::any_of(hosts_, [&](const Origin& rule) { return Allows(rule, origin); })) {
    return origin;
  }
  return absl::PermissionDeniedError(
      absl::StrCat("the server may not fetch from ", origin.address,
                   "; its operator can allow that with --allowed-git-hosts ", origin.scheme, "://",
                   origin.host, origin.port == PortOf(origin.scheme) ? "" : ":" + origin.port));
}

absl::StatusOr<Origin> OriginPolicy::AdmitFolder(Origin origin) const {
  for (const fs::path& folder : folders_) {
    if (!IsWithin(origin.path, folder.native())) continue;
    std::error_code error;
    const fs::path real_folder = fs::canonical(folder, error);
    const fs::path real = error ? fs::path() : fs::canonical(origin.path, error);
    if (!error && !IsWithin(real.native(), real_folder.native())) continue;
    if (error || !fs::is_directory(real, error)) {
      return absl::FailedPreconditionError(absl::StrCat("the server has no folder ", origin.path));
    }
    origin.address = real;
    return origin;
  }
  return absl::PermissionDeniedError(
      absl::StrCat("the server may not read ", origin.path,
                   "; its operator can allow that with --allowed-git-folders"));
}

}  // namespace codelore::ingest
