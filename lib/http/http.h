// A small HTTP client on libcurl. It speaks only http and https, and bounds size, time and
// redirects. It honours the usual proxy variables, and trusts the certificates that CURL_CA_BUNDLE,
// REQUESTS_CA_BUNDLE, SSL_CERT_FILE or SSL_CERT_DIR name, or else the system's. Thread-safe.
#ifndef CODELORE_LIB_HTTP_HTTP_H_
#define CODELORE_LIB_HTTP_HTTP_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace codelore::http {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Response {
  bool ok() const { return status >= 200 && status < 300; }
  // `name` is in small letters. Empty if there is no such header.
  std::string_view Header(std::string_view name) const;

  int status = 0;
  // After redirects.
  std::string url;
  // Names are in small letters.
  Headers headers;
  std::string body;
};

struct Request {
  std::string url;
  // By default, with a body it is a POST, else a GET.
  std::string method;
  std::optional<std::string> body;
  // Authorization and Cookie do not follow a redirect to another host, port or scheme.
  Headers headers;
  // With a `scope` such as "us-east-1:s3", the request is signed by AWS Signature Version 4.
  struct {
    std::string scope;
    std::string key_id;
    std::string secret;
  } signature;
  // PEM files: the authorities to trust in place of the usual ones, and the client's own identity.
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;

  // Of the answer's body, after decompression.
  uint64_t max_bytes = 16 << 20;
  // For all attempts, pauses and redirects together.
  absl::Duration timeout = absl::Seconds(60);
  // With 0, a redirect is the answer.
  int max_redirects = 5;
  // A lost connection, a minute of silence and the statuses 408, 429 and 5xx (but 501 and 505) are
  // tried again. The pause is what Retry-After asks for, or else about doubles each time. A pause
  // that would outlast the timeout is not made, and the last result is returned.
  int attempts = 1;
  absl::Duration first_pause = absl::Milliseconds(500);

  // Asked before each connection, those of redirects too, with the numeric address about to be
  // used: "192.0.2.1", "2001:db8::1". An IPv4 address inside an IPv6 one is given as IPv4. If it
  // refuses all of a host's addresses, Send returns its error. A proxy would hide the address, so
  // none is used when this is set.
  std::function<absl::Status(std::string_view address)> vet_address;
  // Asked about ten times a second. An error ends the request, and Send returns it.
  std::function<absl::Status()> check_alive;
  // Takes the body of a 2xx answer piece by piece, in place of Response::body. `offset` goes back
  // to 0 with a new attempt.
  std::function<absl::Status(uint64_t offset, std::string_view bytes)> receive;
  // Told of each failure that is about to be tried again.
  std::function<void(const absl::StatusOr<Response>&)> before_retry;
};

// Any HTTP status is a Response. Otherwise: INVALID_ARGUMENT for a bad URL or header,
// RESOURCE_EXHAUSTED past max_bytes, DEADLINE_EXCEEDED, FAILED_PRECONDITION for too many redirects
// or a bad certificate, and UNAVAILABLE if the server cannot be reached. Messages name the host,
// never the whole URL, which may hold a secret.
absl::StatusOr<Response> Send(const Request& request);

// OK for 2xx. Else the nearest code, and "HOST answered 404: " with the start of the body.
absl::Status StatusOf(const Response& response);

}  // namespace codelore::http

#endif  // CODELORE_LIB_HTTP_HTTP_H_
