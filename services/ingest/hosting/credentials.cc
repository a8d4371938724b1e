#include "services/ingest/hosting/credentials.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "lib/status/macros.h"
#include "re2/re2.h"
#include "services/ingest/sources/disk.h"

namespace codelore::ingest {
namespace {

constexpr size_t kLargestCredential = 32 << 10;

// GitHub wants this name with an app's token. Elsewhere any name goes with a token.
constexpr std::string_view kUserOfTokens = "x-access-token";

std::string VariableOf(std::string name) {
  for (char& c : name) c = absl::ascii_isalnum(c) ? absl::ascii_toupper(c) : '_';
  return "CODELORE_GIT_CREDENTIAL_" + name;
}

// Empty if there is none.
absl::StatusOr<std::string> ReadText(const std::filesystem::path& folder, const std::string& name) {
  if (!folder.empty()) {
    auto bytes = ReadRegularFile(folder / name, kLargestCredential, Links::kFollow);
    if (bytes.ok()) return bytes;
    if (!absl::IsNotFound(bytes.status())) {
      return absl::FailedPreconditionError(
          "the credential's file is unreadable, or is larger than 32 KiB");
    }
  }
  const char* value = std::getenv(VariableOf(name).c_str());
  return value == nullptr ? "" : value;
}

absl::StatusOr<Credential> Parse(std::string_view text, const Origin& origin) {
  const bool is_key = text.starts_with("-----BEGIN ");
  if (is_key != (origin.scheme == "ssh")) {
    return absl::FailedPreconditionError(is_key ? "the credential is a key, which needs an ssh URL"
                                                : "an ssh URL needs a private key as credential");
  }
  if (is_key) return Credential{.ssh_key = absl::StrReplaceAll(text, {{"\r", ""}}) + "\n"};
  if (std::ranges::any_of(text, absl::ascii_iscntrl)) {
    return absl::FailedPreconditionError(
        "the credential must be one line in UTF-8: a token, or USER:PASSWORD");
  }
  if (absl::StrContains(text, ':')) return Credential{.login = std::string(text)};
  return Credential{.login = absl::StrCat(kUserOfTokens, ":", text)};
}

}  // namespace

// No message quotes the name, since a user may have given the secret in its place.
absl::StatusOr<Credential> ReadCredential(const std::filesystem::path& folder,
                                          const std::string& name, const Origin& origin) {
  static const RE2& form = *new RE2("[a-zA-Z0-9][a-zA-Z0-9._-]{0,99}");
  if (!name.empty() && !RE2::FullMatch(name, form)) {
    return absl::InvalidArgumentError(
        "a credential's name has up to 100 letters, digits, dots, dashes and underscores");
  }
  if (origin.scheme == "file") return Credential();
  ASSIGN_OR_RETURN(const std::string bytes, ReadText(folder, name.empty() ? origin.host : name));
  const std::string_view text =
      absl::StripAsciiWhitespace(absl::StripPrefix(bytes, "\xEF\xBB\xBF"));
  if (name.empty()) {
    // A host's token is of no use to its ssh URLs, nor its key to the others.
    const bool suits = !text.empty() && text.starts_with("-----BEGIN ") == (origin.scheme == "ssh");
    return suits ? Parse(text, origin) : Credential();
  }
  if (!text.empty()) return Parse(text, origin);
  return absl::FailedPreconditionError(
      "the server has no credential of that name, or it is empty; its operator gives one as a file "
      "in "
      "--git-credentials-dir, or as the variable CODELORE_GIT_CREDENTIAL_NAME");
}

}  // namespace codelore::ingest
