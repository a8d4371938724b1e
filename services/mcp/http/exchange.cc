#include "services/mcp/http/exchange.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "httplib.h"
#include "lib/metrics/metrics.h"
#include "lib/rpc/request_id.h"

namespace codelore::web {
namespace {

// So much of each body is outside the common budget, so that uploads cannot starve questions.
constexpr size_t kFreeBodyBytes = 64 << 10;
constexpr size_t kLargestBodiesAtOnce = 8;

Response Overloaded(std::string_view what) {
  return ErrorResponse(
      absl::UnavailableError(absl::StrCat("the server has too many ", what, "; try again")));
}

std::string RouteOf(std::string_view path) {
  if (path == "/mcp") return "mcp";
  if (path.starts_with("/api/")) return "api";
  return path.starts_with("/webhooks/") ? "webhooks" : "other";
}

// One request's bytes, as the library reads and writes them.
class Stream final : public httplib::Stream {
 public:
  explicit Stream(Connection& connection) : connection_(connection) {}

  void EndHeaders() { part_ = Part::kBody; }

  // The library decodes %XX in the values of headers, which would change a token that has such a
  // run. It reads them a byte at a time, and is given "%25" for each "%".
  ssize_t read(char* bytes, size_t size) override {
    if (!escape_.empty()) {
      *bytes = escape_.front();
      escape_.remove_prefix(1);
      return 1;
    }
    const std::string_view piece = connection_.Read(size);
    if (part_ == Part::kHeaders && piece == "%") escape_ = "25";
    if (part_ == Part::kFirstLine && piece == "\n") part_ = Part::kHeaders;
    return piece.empty() ? -1 : static_cast<ssize_t>(piece.copy(bytes, size));
  }
  ssize_t write(const char* bytes, size_t size) override {
    return connection_.Write({bytes, size}) ? static_cast<ssize_t>(size) : -1;
  }

  // Connection does all waiting itself.
  bool is_readable() const override { return true; }
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return connection_.socket(); }
  time_t duration() const override { return 0; }

 private:
  enum class Part { kFirstLine, kHeaders, kBody };

  Connection& connection_;
  Part part_ = Part::kFirstLine;
  std::string_view escape_;
};

// One request and its response. It holds its share of the server's limits for as long as it lives.
class Exchange {
 public:
  Exchange(Connection& connection, Commons& commons)
      : connection_(connection), commons_(commons), stream_(connection) {}

  ~Exchange() {
    commons_.body_bytes -= charged_bytes_;
    if (running_) --commons_.requests;
    if (status_ == 0) return;
    metrics::Labels labels = {{"server", commons_.options.name}};
    if (running_) RunningGauge().Add(-1);
    labels["route"] = RouteOf(request_.path);
    metrics::Timer("codelore_http_request_seconds", "Time to answer over HTTP.", labels)
        .Observe(absl::Now() - start_);
    labels["code"] = absl::StrCat(status_);
    metrics::Counter("codelore_http_requests_total", "HTTP requests, by status.", labels).Add();
  }

  Stream& stream() { return stream_; }
  // Whether the next request can follow on this connection.
  bool keeps_alive() const { return keeps_alive_; }

  void TakeHead(httplib::Request& parsed) {
    stream_.EndHeaders();
    parsed_ = &parsed;
    parsed.ranges.clear();
    parsed.body_consumed_ = true;  // Or the library would wait for a body that was refused.
    request_.method = parsed.method == "HEAD" ? "GET" : parsed.method;
    request_.path = parsed.path;
    request_.query.assign(parsed.params.begin(), parsed.params.end());
    for (const auto& [name, value] : parsed.headers) {
      request_.headers.emplace_back(absl::AsciiStrToLower(name), value);
    }
    const std::string_view id = ValueOf(request_.headers, rpc::kRequestIdKey);
    request_.id = rpc::IsRequestId(id) ? std::string(id) : rpc::NewRequestId();
    const bool secure =
        connection_.has_tls() || ValueOf(request_.headers, "x-forwarded-proto") == "https";
    request_.origin =
        absl::StrCat(secure ? "https://" : "http://", parsed.get_header_value("Host"));
    request_.abandoned = [this] { return connection_.PeerHasLeft(); };
  }

  Response Answer(bool surplus) {
    if (surplus) return Overloaded("connections");
    if (std::optional<Response> refusal = ReadBody()) return *std::move(refusal);
    keeps_alive_ = parsed_->version == "HTTP/1.1" &&
                   absl::AsciiStrToLower(ValueOf(request_.headers, "connection")) != "close";
    if (std::optional<Response> early = commons_.guard.Intercept(request_)) {
      return *std::move(early);
    }
    running_ = true;
    RunningGauge().Add(1);
    if (++commons_.requests > commons_.options.max_requests) return Overloaded("requests");
    return commons_.options.handler(request_);
  }

  static void Give(Response response, httplib::Response& out) {
    out.status = response.status;
    for (const auto& [name, value] : response.headers) out.set_header(name, value);
    if (response.stream == nullptr) {
      if (!response.body.empty()) out.set_content(std::move(response.body), response.content_type);
      return;
    }
    out.set_chunked_content_provider(
        response.content_type,
        [stream = std::move(response.stream)](size_t /*offset*/, httplib::DataSink& sink) {
          stream([&](std::string_view bytes) {
            return bytes.empty() || sink.write(bytes.data(), bytes.size());
          });
          sink.done();
          return true;
        });
  }

  // For every response, including those that the library makes for a request that it cannot read.
  void CompleteHead(httplib::Response& out) {
    status_ = out.status;
    for (const auto& [name, value] : commons_.guard.HeadersFor(request_)) {
      if (!out.has_header(name)) out.set_header(name, value);
    }
    out.set_header("X-Request-Id", request_.id.empty() ? rpc::NewRequestId() : request_.id);
    for (const char* name : {"Accept-Ranges", "Connection", "Keep-Alive"}) out.headers.erase(name);
    if (out.status == 204 || out.status == 304) out.headers.erase("Content-Length");
    if (commons_.draining) keeps_alive_ = false;
    if (keeps_alive_) {
      const int64_t seconds = absl::ToInt64Seconds(commons_.options.idle_timeout);
      out.set_header("Keep-Alive", absl::StrCat("timeout=", seconds));
    } else {
      out.set_header("Connection", "close");
    }
  }

 private:
  metrics::Gauge RunningGauge() const {
    return {"codelore_http_requests_running",
            "HTTP requests that are being answered.",
            {{"server", commons_.options.name}}};
  }

  // Returns the refusal, if any.
  std::optional<Response> ReadBody() {
    if (!parsed_->has_header("Content-Length") && !parsed_->has_header("Transfer-Encoding")) {
      return std::nullopt;
    }
    const size_t limit = commons_.options.max_body_bytes;
    int status = 413;
    bool has_room = true;
    const auto keep = [&](const char* bytes, size_t size, size_t /*offset*/, size_t /*total*/) {
      request_.body.append(bytes, size);
      if (request_.body.size() <= kFreeBodyBytes) return true;
      charged_bytes_ += size;
      has_room = (commons_.body_bytes += size) <= kLargestBodiesAtOnce * limit;
      return has_room;
    };
    if (parsed_->has_header("Transfer-Encoding") &&
        absl::AsciiStrToLower(parsed_->get_header_value("Transfer-Encoding")) != "chunked") {
      return ErrorResponse(absl::UnimplementedError("the only Transfer-Encoding is chunked"));
    }
    if (parsed_->get_header_value_u64("Content-Length") <= limit &&
        httplib::detail::read_content(stream_, *parsed_, limit, status, nullptr, keep,
                                      /*decompress=*/true)) {
      return std::nullopt;
    }
    if (!has_room) return Overloaded("uploads");
    if (status == 413) {
      return ErrorResponse(
          absl::OutOfRangeError(absl::StrCat("a body has at most ", limit, " bytes")), status);
    }
    return ErrorResponse(absl::InvalidArgumentError(status == 415 ? "a body cannot be compressed"
                                                                  : "the body is malformed"),
                         status);
  }

  Connection& connection_;
  Commons& commons_;
  Stream stream_;
  const absl::Time start_ = absl::Now();
  httplib::Request* parsed_ = nullptr;
  Request request_;
  size_t charged_bytes_ = 0;
  bool running_ = false;
  bool keeps_alive_ = false;
  // 0 until there is a response.
  int status_ = 0;
};

// Hooks each step of the library's handling of a request to the current exchange.
class Parser final : public httplib::Server {
 public:
  explicit Parser(bool surplus) {
    svr_sock_ = 0;  // The library ends streams early while it believes that it is not listening.
    set_pre_routing_handler([this, surplus](const httplib::Request&, httplib::Response& out) {
      Exchange::Give(exchange_->Answer(surplus), out);
      return HandlerResponse::Handled;
    });
    set_error_handler([](const httplib::Request&, httplib::Response& out) {
      if (!out.body.empty()) return HandlerResponse::Unhandled;
      const absl::Status error =
          out.status >= 500 ? absl::InternalError("the server failed")
                            : absl::InvalidArgumentError(
                                  "the request is malformed, or a line of it is over 8,192 bytes");
      Exchange::Give(ErrorResponse(error, out.status), out);
      return HandlerResponse::Handled;
    });
    set_post_routing_handler(
        [this](const httplib::Request&, httplib::Response& out) { exchange_->CompleteHead(out); });
  }

  // Whether another may follow.
  bool Run(Exchange& exchange) {
    exchange_ = &exchange;
    bool closed = false;
    return process_request(exchange.stream(), "", 0, "", 0, /*close_connection=*/false, closed,
                           [&](httplib::Request& parsed) { exchange.TakeHead(parsed); }) &&
           exchange.keeps_alive();
  }

 private:
  Exchange* exchange_ = nullptr;
};

}  // namespace

void ServeConnection(Connection& connection, Commons& commons, bool surplus) {
  Parser parser(surplus);
  absl::Duration idle = commons.options.transfer_timeout;
  for (bool again = true; again; idle = commons.options.idle_timeout) {
    if (!connection.AwaitRequest(idle, commons.stop)) return;
    Exchange exchange(connection, commons);
    again = parser.Run(exchange);
  }
  connection.Finish();
}

}  // namespace codelore::web
