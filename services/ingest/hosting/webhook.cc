#include "services/ingest/hosting/webhook.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "openssl/crypto.h"
#include "openssl/evp.h"
#include "openssl/hmac.h"

namespace codelore::ingest {
namespace {

using Json = nlohmann::json;

// How far the time of a signed GitLab event may be from ours.
constexpr absl::Duration kLongestDelay = absl::Minutes(5);

// GitHub's are under "repository", and GitLab's under "project".
constexpr std::string_view kOwners[] = {"repository", "project"};
constexpr std::string_view kUrls[] = {"clone_url", "ssh_url", "git_http_url", "git_ssh_url"};

// GitHub tells of a new default branch in a "repository" event.
constexpr std::string_view kEvents[] = {"push",      "create",        "delete",     "repository",
                                        "Push Hook", "Tag Push Hook", "System Hook"};

std::string_view ValueOf(const WebhookHeaders& headers, std::string_view name) {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

std::string Hmac(std::string_view key, std::string_view message) {
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  HMAC(EVP_sha256(), key.data(), key.size(), reinterpret_cast<const unsigned char*>(message.data()),
       message.size(), digest, &size);
  return std::string(reinterpret_cast<const char*>(digest), size);
}

// Its time tells nothing of `expected`, not even the length.
bool IsSame(std::string_view given, std::string_view expected) {
  const std::string left = Hmac("compare", given);
  const std::string right = Hmac("compare", expected);
  return !left.empty() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

// GitLab signs as the Standard Webhooks specification says.
bool HasStandardSignature(const WebhookHeaders& headers, std::string_view body,
                          std::string_view secret) {
  std::string key;
  if (!absl::ConsumePrefix(&secret, "whsec_") || !absl::Base64Unescape(secret, &key)) return false;
  const std::string expected =
      "v1," +
      absl::Base64Escape(Hmac(key, absl::StrCat(ValueOf(headers, "webhook-id"), ".",
                                                ValueOf(headers, "webhook-timestamp"), ".", body)));
  const std::vector<std::string_view> given =
      absl::StrSplit(ValueOf(headers, "webhook-signature"), absl::MaxSplits(' ', 10));
  return std::ranges::any_of(given, [&](std::string_view one) { return IsSame(one, expected); });
}

// The field "payload" of a form.
std::string PayloadOf(std::string_view form) {
  std::string payload;
  for (std::string_view field : absl::StrSplit(form, '&')) {
    if (!absl::ConsumePrefix(&field, "payload=")) continue;
    for (size_t i = 0; i < field.size(); ++i) {
      std::string byte;
      if (field[i] == '%' && absl::HexStringToBytes(field.substr(i + 1, 2), &byte)) {
        payload += byte;
        i += 2;
      } else {
        payload += field[i] == '+' ? ' ' : field[i];
      }
    }
    break;
  }
  return payload;
}

absl::StatusOr<std::vector<std::string>> UrlsIn(std::string_view payload) {
  // An event may list thousands of commits, none of which is kept.
  const auto is_needed = [](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > 2) return false;
    if (event != Json::parse_event_t::key) return true;
    const auto& key = parsed.get_ref<const std::string&>();
    return depth == 1 ? std::ranges::count(kOwners, key) > 0 : std::ranges::count(kUrls, key) > 0;
  };
  const Json event = Json::parse(payload, is_needed, /*allow_exceptions=*/false);
  if (!event.is_object()) return absl::InvalidArgumentError("the event is not a JSON object");
  std::vector<std::string> urls;
  for (const Json& owner : event) {
    if (!owner.is_object()) continue;
    for (const Json& url : owner) {
      if (url.is_string()) urls.push_back(url.get<std::string>());
    }
  }
  return urls;
}

}  // namespace

WebhookReader::WebhookReader(std::string_view secrets) {
  for (const std::string_view line :
       absl::StrSplit(absl::StripPrefix(secrets, "\xEF\xBB\xBF"), absl::ByAnyChar("\r\n"),
                      absl::SkipWhitespace())) {
    secrets_.emplace_back(absl::StripAsciiWhitespace(line));
  }
}

absl::StatusOr<std::vector<std::string>> WebhookReader::Read(const WebhookHeaders& headers,
                                                             std::string_view body,
                                                             absl::Time now) const {
  RETURN_IF_ERROR(Verify(headers, body, now));
  std::string_view event = ValueOf(headers, "x-github-event");
  if (event.empty()) event = ValueOf(headers, "x-gitlab-event");
  if (event.empty()) {
    return absl::InvalidArgumentError("the request has no X-GitHub-Event or X-Gitlab-Event");
  }
  if (std::ranges::count(kEvents, event) == 0) return std::vector<std::string>();
  const bool is_form = absl::StartsWithIgnoreCase(ValueOf(headers, "content-type"),
                                                  "application/x-www-form-urlencoded");
  return is_form && !body.starts_with('{') ? UrlsIn(PayloadOf(body)) : UrlsIn(body);
}

absl::Status WebhookReader::Verify(const WebhookHeaders& headers, std::string_view body,
                                   absl::Time now) const {
  if (secrets_.empty()) {
    return absl::FailedPreconditionError(
        "the server takes no webhooks; its operator can give it --webhook-secret-file");
  }
  const std::string_view of_github = ValueOf(headers, "x-hub-signature-256");
  const std::string_view token = ValueOf(headers, "x-gitlab-token");
  for (const std::string& secret : secrets_) {
    if (!of_github.empty() &&
        IsSame(of_github, "sha256=" + absl::BytesToHexString(Hmac(secret, body)))) {
      return absl::OkStatus();
    }
    if (!token.empty() && IsSame(token, secret)) return absl::OkStatus();
    if (!headers.contains("webhook-signature") || !HasStandardSignature(headers, body, secret)) {
      continue;
    }
    int64_t sent = 0;
    if (absl::SimpleAtoi(ValueOf(headers, "webhook-timestamp"), &sent) &&
        absl::AbsDuration(now - absl::FromUnixSeconds(sent)) <= kLongestDelay) {
      return absl::OkStatus();
    }
    return absl::UnauthenticatedError("the event's time is over five minutes off");
  }
  return absl::UnauthenticatedError("the event's signature is missing or wrong");
}

}  // namespace codelore::ingest
