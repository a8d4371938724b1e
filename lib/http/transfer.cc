#include "lib/http/transfer.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/encoding/utf8.h"
#include "lib/http/libcurl.h"

namespace codelore::http {
namespace {

constexpr long kConnectSeconds = 20;
constexpr long kSilenceSeconds = 60;
// Of a failure's body, only this much is kept.
constexpr size_t kErrorBytes = 64 << 10;

const Libcurl& Curl() { return *Libcurl::Get(); }

template <typename Handle, auto kFree>
using Owned = std::unique_ptr<Handle, decltype([](Handle* handle) { (Curl().*kFree)(handle); })>;

// libcurl's own default lies in the build's environment, which an installed binary outlives.
const char* CertificateFile() {
  for (const char* variable : {"CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (const char* path = std::getenv(variable); path != nullptr && *path != '\0') return path;
  }
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (access(path, R_OK) == 0) return path;
  }
  return nullptr;
}

std::string NumericAddress(const sockaddr& address) {
  std::array<char, INET6_ADDRSTRLEN> text = {};
  if (address.sa_family == AF_INET) {
    inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in&>(address).sin_addr, text.data(),
              text.size());
  } else if (address.sa_family == AF_INET6) {
    const in6_addr& six = reinterpret_cast<const sockaddr_in6&>(address).sin6_addr;
    const bool holds_four = IN6_IS_ADDR_V4MAPPED(&six);
    inet_ntop(holds_four ? AF_INET : AF_INET6, &six.s6_addr[holds_four ? 12 : 0], text.data(),
              text.size());
  }
  return text.data();
}

absl::Status CheckRequest(const Request& request) {
  const bool is_web = absl::StartsWithIgnoreCase(request.url, "http://") ||
                      absl::StartsWithIgnoreCase(request.url, "https://");
  if (!is_web || absl::StrContains(request.url, '\0') || HostOf(request.url).empty()) {
    return absl::InvalidArgumentError("the address is no valid http or https URL");
  }
  for (const auto& [name, value] : request.headers) {
    if (std::ranges::any_of(name + value, absl::ascii_iscntrl)) {
      return absl::InvalidArgumentError("a header holds a line break or another control character");
    }
  }
  return absl::OkStatus();
}

class Attempt {
 public:
  Attempt(const Request& request, absl::Time deadline) : request_(request), deadline_(deadline) {}

  Outcome Run() {
    if (const absl::Status checked = CheckRequest(request_); !checked.ok()) return {checked};
    if (easy_ == nullptr || multi_ == nullptr) return {absl::InternalError("libcurl failed")};
    Configure();
    Curl().multi_add_handle(multi_.get(), easy_.get());
    const CURLcode code = Perform();
    Curl().multi_remove_handle(multi_.get(), easy_.get());

    const char* url = nullptr;
    Curl().easy_getinfo(easy_.get(), CURLINFO_EFFECTIVE_URL, &url);
    response_.url = url == nullptr ? request_.url : url;
    if (too_large_) {
      return {absl::ResourceExhaustedError(absl::StrCat(
          "the answer of ", HostOf(response_.url), " is over ", request_.max_bytes, " bytes"))};
    }
    if (!ended_by_caller_.ok()) return {ended_by_caller_};
    if (code != CURLE_OK && !has_enough_) return Failure(code);
    response_.status = HttpStatus();
    for (curl_header* header = nullptr;
         (header = Curl().easy_nextheader(easy_.get(), CURLH_HEADER, -1, header)) != nullptr;) {
      response_.headers.emplace_back(absl::AsciiStrToLower(header->name), header->value);
    }
    return {std::move(response_)};
  }

 private:
  void Set(CURLoption option, auto value) { Curl().easy_setopt(easy_.get(), option, value); }

  void AddHeader(const std::string& line) {
    headers_.reset(Curl().slist_append(headers_.release(), line.c_str()));
  }

  void ConfigureCredentials() {
    if (!request_.ca_file.empty()) {
      Set(CURLOPT_CAINFO, request_.ca_file.c_str());
    } else {
      if (const char* file = CertificateFile()) Set(CURLOPT_CAINFO, file);
      if (const char* folder = std::getenv("SSL_CERT_DIR")) Set(CURLOPT_CAPATH, folder);
    }
    if (!request_.certificate_file.empty()) Set(CURLOPT_SSLCERT, request_.certificate_file.c_str());
    if (!request_.key_file.empty()) Set(CURLOPT_SSLKEY, request_.key_file.c_str());
    if (request_.signature.scope.empty()) return;
    Set(CURLOPT_AWS_SIGV4, absl::StrCat("aws:amz:", request_.signature.scope).c_str());
    Set(CURLOPT_USERNAME, request_.signature.key_id.c_str());
    Set(CURLOPT_PASSWORD, request_.signature.secret.c_str());
  }

  void Configure() {
    Set(CURLOPT_URL, request_.url.c_str());
    Set(CURLOPT_PROTOCOLS_STR, "http,https");
    Set(CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
    Set(CURLOPT_FOLLOWLOCATION, request_.max_redirects > 0 ? 1L : 0L);
    Set(CURLOPT_MAXREDIRS, long{std::max(request_.max_redirects, 0)});
    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_QUICK_EXIT, 1L);  // Or else the end of a request waits for a slow name server.
    Set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    Set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    Set(CURLOPT_LOW_SPEED_TIME, kSilenceSeconds);
    Set(CURLOPT_ACCEPT_ENCODING, "");
    Set(CURLOPT_USERAGENT, "codelore");
    Set(CURLOPT_ERRORBUFFER, error_.data());
    Set(CURLOPT_WRITEFUNCTION, &Write);
    Set(CURLOPT_WRITEDATA, this);
    ConfigureCredentials();
    if (!request_.method.empty()) Set(CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    for (const auto& [name, value] : request_.headers) AddHeader(absl::StrCat(name, ": ", value));
    AddHeader("Expect:");
    Set(CURLOPT_HTTPHEADER, headers_.get());
    if (request_.body) {
      Set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body->size()));
      Set(CURLOPT_POSTFIELDS, request_.body->data());
    }
    if (request_.vet_address) {
      Set(CURLOPT_PROXY, "");
      Set(CURLOPT_OPENSOCKETFUNCTION, &OpenSocket);
      Set(CURLOPT_OPENSOCKETDATA, this);
    }
  }

  CURLcode Perform() {
    for (int running = 1; absl::Now() < deadline_;) {
      if (request_.check_alive) ended_by_caller_.Update(request_.check_alive());
      if (!ended_by_caller_.ok()) return CURLE_ABORTED_BY_CALLBACK;
      if (Curl().multi_perform(multi_.get(), &running) != CURLM_OK) return CURLE_FAILED_INIT;
      if (int more = 0; const CURLMsg* done = Curl().multi_info_read(multi_.get(), &more)) {
        return done->data.result;
      }
      const absl::Duration wait = std::clamp(deadline_ - absl::Now(), {}, kAlivePeriod);
      Curl().multi_poll(multi_.get(), nullptr, 0, absl::ToInt64Milliseconds(wait), nullptr);
    }
    return CURLE_OPERATION_TIMEDOUT;
  }

  Outcome Failure(CURLcode code) const {
    const std::string host = HostOf(response_.url);
    const std::string cause =
        ToValidUtf8(error_[0] == '\0' ? Curl().easy_strerror(code) : error_.data());
    if (code == CURLE_COULDNT_CONNECT && !refusal_.ok()) return {refusal_};
    if (absl::Now() >= deadline_) {
      return {absl::DeadlineExceededError(absl::StrCat(host, " did not answer in time"))};
    }
    switch (code) {
      case CURLE_TOO_MANY_REDIRECTS:
        return {absl::FailedPreconditionError(
            absl::StrCat(host, " redirected more than ", request_.max_redirects, " times"))};
      case CURLE_UNSUPPORTED_PROTOCOL:
      case CURLE_URL_MALFORMAT:
      case CURLE_BAD_CONTENT_ENCODING:
      case CURLE_PEER_FAILED_VERIFICATION:
      case CURLE_SSL_CACERT_BADFILE:
        return {absl::FailedPreconditionError(
            absl::StrCat("cannot use ", HostOf(request_.url), ": ", cause))};
      default:
        return {absl::UnavailableError(absl::StrCat("cannot reach ", host, ": ", cause)), true};
    }
  }

  int HttpStatus() const {
    long status = 0;
    Curl().easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
    return status;
  }

  // Returns whether to go on.
  bool Take(std::string_view bytes) {
    const uint64_t offset = std::exchange(received_, received_ + bytes.size());
    if (HttpStatus() / 100 != 2) {
      response_.body.append(bytes);
      has_enough_ = received_ > kErrorBytes;
      return !has_enough_;
    }
    curl_off_t announced = 0;
    Curl().easy_getinfo(easy_.get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
    too_large_ = received_ > request_.max_bytes || std::cmp_greater(announced, request_.max_bytes);
    if (too_large_) return false;
    if (request_.receive) {
      ended_by_caller_.Update(request_.receive(offset, bytes));
    } else {
      response_.body.append(bytes);
    }
    return ended_by_caller_.ok();
  }

  static size_t Write(char* bytes, size_t /*one*/, size_t size, void* self) {
    return static_cast<Attempt*>(self)->Take({bytes, size}) ? size : CURL_WRITEFUNC_ERROR;
  }

  static curl_socket_t OpenSocket(void* self, curlsocktype /*purpose*/, curl_sockaddr* to) {
    Attempt& attempt = *static_cast<Attempt*>(self);
    const absl::Status verdict = attempt.request_.vet_address(NumericAddress(to->addr));
    attempt.refusal_.Update(verdict);
    if (!verdict.ok()) return CURL_SOCKET_BAD;
    return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
  }

  const Request& request_;
  const absl::Time deadline_;
  std::array<char, CURL_ERROR_SIZE> error_ = {};
  Owned<curl_slist, &Libcurl::slist_free_all> headers_;
  const Owned<CURL, &Libcurl::easy_cleanup> easy_{Curl().easy_init()};
  const Owned<CURLM, &Libcurl::multi_cleanup> multi_{Curl().multi_init()};

  Response response_;
  uint64_t received_ = 0;
  bool too_large_ = false;
  bool has_enough_ = false;
  absl::Status ended_by_caller_;
  absl::Status refusal_;
};

}  // namespace

Outcome Transfer(const Request& request, absl::Time deadline) {
  if (Libcurl::Get() == nullptr) {
    return {absl::FailedPreconditionError("cannot load libcurl.so.4; install Codelore again")};
  }
  return Attempt(request, deadline).Run();
}

std::string HostOf(const std::string& url) {
  if (Libcurl::Get() == nullptr) return "";
  const Owned<CURLU, &Libcurl::url_cleanup> parsed(Curl().url());
  if (Curl().url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) return "";
  const auto part = [&](CURLUPart which, std::string_view before) -> std::string {
    char* text = nullptr;
    if (Curl().url_get(parsed.get(), which, &text, 0) != CURLUE_OK) return "";
    const Owned<char, &Libcurl::free> owned(text);
    return absl::StrCat(before, text);
  };
  return ToValidUtf8(part(CURLUPART_HOST, "") + part(CURLUPART_PORT, ":"));
}

}  // namespace codelore::http
