#include "lib/s3/bucket.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "lib/http/http.h"
#include "lib/status/macros.h"
#include "re2/re2.h"

namespace codelore::s3 {
namespace {

// The most that one request may put.
constexpr uint64_t kMaxObjectBytes = uint64_t{5} << 30;
constexpr absl::Duration kTimeout = absl::Minutes(10);

// Takes the next element of that name off the front of `xml`, and gives what it holds. The elements
// of a listing have no attributes, and our keys nothing that XML would escape.
std::optional<std::string_view> TakeElement(std::string_view& xml, std::string_view name) {
  const size_t open = xml.find(absl::StrCat("<", name, ">"));
  const size_t close = xml.find(absl::StrCat("</", name, ">"), open);
  if (close == std::string_view::npos) return std::nullopt;
  const size_t start = open + name.size() + 2;
  const std::string_view content = xml.substr(start, close - start);
  xml.remove_prefix(close);
  return content;
}

std::string_view Element(std::string_view xml, std::string_view name) {
  return TakeElement(xml, name).value_or("");
}

std::string InQuery(std::string_view key) { return absl::StrReplaceAll(key, {{"/", "%2F"}}); }

}  // namespace

absl::StatusOr<Bucket> Bucket::At(BucketOptions options) {
  static const LazyRE2 form = {R"((https?://[^/?#@\s]+/[\w.-]+)((?:/[\w.-]+)*)/?)"};
  Bucket bucket;
  std::string path;
  if (!RE2::FullMatch(options.url, *form, &bucket.bucket_url_, &path)) {
    return absl::InvalidArgumentError(
        "a bucket's address must be https://HOST/BUCKET or https://HOST/BUCKET/PREFIX, with only "
        "letters, digits and \"._-/\" after the host");
  }
  if (!path.empty()) bucket.prefix_ = path.substr(1) + "/";
  bucket.options_ = std::move(options);
  return bucket;
}

absl::Status Bucket::Put(std::string_view key, std::string bytes) const {
  return Send("PUT", absl::StrCat("/", prefix_, key), std::move(bytes)).status();
}

absl::StatusOr<std::string> Bucket::Get(std::string_view key) const {
  return Send("GET", absl::StrCat("/", prefix_, key));
}

absl::Status Bucket::Delete(std::string_view key) const {
  const absl::Status status = Send("DELETE", absl::StrCat("/", prefix_, key)).status();
  return absl::IsNotFound(status) ? absl::OkStatus() : status;
}

absl::StatusOr<std::vector<Object>> Bucket::List(std::string_view key_prefix) const {
  std::vector<Object> objects;
  for (bool more = true; more;) {
    std::string query = absl::StrCat("?list-type=2&prefix=", InQuery(prefix_), InQuery(key_prefix));
    const size_t listed = objects.size();
    if (listed > 0) absl::StrAppend(&query, "&start-after=", InQuery(prefix_ + objects.back().key));
    ASSIGN_OR_RETURN(const std::string page, Send("GET", query));
    bool understood = page.find("</ListBucketResult>") != std::string::npos;
    std::string_view rest = page;
    while (const std::optional<std::string_view> entry = TakeElement(rest, "Contents")) {
      Object& object = objects.emplace_back();
      object.key = absl::StripPrefix(Element(*entry, "Key"), prefix_);
      understood = understood && absl::SimpleAtoi(Element(*entry, "Size"), &object.size) &&
                   absl::ParseTime(absl::RFC3339_full, Element(*entry, "LastModified"),
                                   &object.modified, nullptr);
    }
    more = Element(page, "IsTruncated") == "true";
    const bool advanced =
        objects.size() > listed && (listed == 0 || objects.back().key > objects[listed - 1].key);
    if (!understood || (more && !advanced)) {
      return absl::FailedPreconditionError(
          absl::StrCat(bucket_url_, " does not list its objects as S3 does"));
    }
  }
  return objects;
}

absl::StatusOr<std::string> Bucket::Send(std::string method, std::string_view path,
                                         std::optional<std::string> body) const {
  http::Request request;
  request.url = absl::StrCat(bucket_url_, path);
  request.method = std::move(method);
  if (body) request.headers.emplace_back("Content-Type", "application/octet-stream");
  request.body = std::move(body);
  request.max_bytes = kMaxObjectBytes;
  request.timeout = kTimeout;
  request.max_redirects = 0;
  request.attempts = 3;
  request.check_alive = options_.check_alive;
  Credentials keys;
  if (options_.credentials) {
    ASSIGN_OR_RETURN(keys, options_.credentials());
  }
  if (!keys.key_id.empty()) request.signature = {options_.region + ":s3", keys.key_id, keys.secret};
  if (!keys.session_token.empty()) {
    request.headers.emplace_back("x-amz-security-token", keys.session_token);
  }
  ASSIGN_OR_RETURN(http::Response response, http::Send(request));
  if (response.ok()) return std::move(response.body);
  const absl::StatusCode code = http::StatusOf(response).code();
  // The rest of the body may repeat the request's headers.
  const std::string_view cause = Element(response.body, "Code").substr(0, 80);
  return absl::Status(cause == "NoSuchBucket" ? absl::StatusCode::kFailedPrecondition : code,
                      absl::StrCat("the bucket ", bucket_url_, " answered ", request.method,
                                   " with ", response.status, " ", cause));
}

}  // namespace codelore::s3
