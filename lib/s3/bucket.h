// Objects under one prefix of a bucket in an S3-compatible store. Thread-safe.
#ifndef CODELORE_LIB_S3_BUCKET_H_
#define CODELORE_LIB_S3_BUCKET_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace codelore::s3 {

struct Credentials {
  // With none, requests are not signed.
  std::string key_id;
  std::string secret;
  std::string session_token;
};

struct BucketOptions {
  // "https://HOST/BUCKET" or "https://HOST/BUCKET/PREFIX".
  std::string url;
  std::string region = "us-east-1";
  // Asked before each request, so that keys can be rotated.
  std::function<absl::StatusOr<Credentials>()> credentials;
  // An error ends the request that is under way.
  std::function<absl::Status()> check_alive;
};

struct Object {
  // Without the prefix.
  std::string key;
  uint64_t size = 0;
  absl::Time modified;
};

// Keys have only letters, digits and "._-/". A failure that may pass is tried three times, and
// then gives UNAVAILABLE.
class Bucket {
 public:
  // INVALID_ARGUMENT for a bad URL. It contacts nobody.
  static absl::StatusOr<Bucket> At(BucketOptions options);

  absl::Status Put(std::string_view key, std::string bytes) const;
  // NOT_FOUND if there is no such object.
  absl::StatusOr<std::string> Get(std::string_view key) const;
  absl::Status Delete(std::string_view key) const;
  // By key.
  absl::StatusOr<std::vector<Object>> List(std::string_view key_prefix) const;

 private:
  Bucket() = default;

  absl::StatusOr<std::string> Send(std::string method, std::string_view path,
                                   std::optional<std::string> body = std::nullopt) const;

  BucketOptions options_;
  std::string bucket_url_;
  // Empty, or ends with a slash.
  std::string prefix_;
};

}  // namespace codelore::s3

#endif  // CODELORE_LIB_S3_BUCKET_H_
