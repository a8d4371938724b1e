#include "services/mcp/http/server.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace codelore::web {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr std::string_view kGet = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";
constexpr std::string_view kWait = "GET /wait HTTP/1.1\r\n\r\n";

class Client {
 public:
  explicit Client(int port) {
    const sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }
  ~Client() { close(socket_); }

  bool Send(std::string_view bytes) const {
    return send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
  }

  // Up to the end of a body, which here is always a brace, or else of the connection.
  std::string Receive() const {
    std::string text;
    std::array<char, 4096> buffer;
    for (ssize_t count = 0;
         !text.ends_with('}') && (count = recv(socket_, buffer.data(), buffer.size(), 0)) > 0;) {
      text.append(buffer.data(), count);
    }
    return text;
  }

  std::string Ask(std::string_view request) const {
    Send(request);
    return Receive();
  }

 private:
  const int socket_ = socket(AF_INET, SOCK_STREAM, 0);
};

class ServerTest : public ::testing::Test {
 protected:
  int Start(ServerOptions options = {}) {
    options.handler = [this](const Request& request) { return Handle(request); };
    server_ = Server::Start(std::move(options)).value();
    return server_->port();
  }

  Response Handle(const Request& request) {
    if (request.path == "/wait") {
      entered_.Notify();
      while (!released_.WaitForNotificationWithTimeout(absl::Milliseconds(5))) {
        if (request.abandoned()) released_.Notify();
      }
    }
    if (request.path == "/endless") {
      return {.content_type = "text/plain", .stream = [this](Send send) {
                while (send(std::string(1 << 16, 'x'))) continue;
                released_.Notify();
              }};
    }
    return JsonResponse(absl::StrCat("{", ValueOf(request.headers, "echo"), request.body, "}"));
  }

  absl::Notification entered_;
  absl::Notification released_;
  std::unique_ptr<Server> server_;
};

TEST_F(ServerTest, IdleConnectionsAreNoRequests) {
  const int port = Start({.max_requests = 8});
  std::list<Client> clients;
  for (int i = 0; i < 300; ++i) {
    ASSERT_THAT(clients.emplace_back(port).Ask(kGet), StartsWith("HTTP/1.1 200"));
  }
  for (const Client& client : clients) ASSERT_THAT(client.Ask(kGet), StartsWith("HTTP/1.1 200"));
}

TEST_F(ServerTest, KeepsHeadersAndBodiesAsTheyCame) {
  const Client client(Start());
  EXPECT_THAT(client.Ask("GET /a%20b HTTP/1.1\r\nEcho: 100%41%\r\nRange: bytes=0-1\r\n\r\n"),
              EndsWith("{100%41%}"));
  EXPECT_THAT(client.Ask("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
                         "1\r\n%\r\n2\r\nab\r\n0\r\n\r\n"),
              EndsWith("{%ab}"));
  const std::string form = "payload=" + std::string(100'000, 'x');
  EXPECT_THAT(
      client.Ask(absl::StrCat("POST / HTTP/1.1\r\nContent-Length: ", form.size(),
                              "\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\n", form)),
      EndsWith("{" + form + "}"));
}

TEST_F(ServerTest, AnswersRequestsThatCameTogether) {
  const Client client(Start());
  std::string replies = client.Ask(absl::StrCat(kGet, "GET / HTTP/1.0\r\nEcho: last\r\n\r\n"));
  replies += client.Receive();
  EXPECT_THAT(replies, AllOf(HasSubstr("{}HTTP/1.1 200"), EndsWith("{last}")));
}

TEST_F(ServerTest, RefusesWhatIsTooLargeOrMalformedAndCloses) {
  const int port = Start({.max_body_bytes = 4});
  for (const auto& [request, status] : std::to_array<std::pair<std::string, int>>({
           {"POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n", 413},
           {"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n5\r\n12345\r\n0\r\n\r\n", 413},
           {"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nxyz\r\n", 400},
           {"POST / HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n", 501},
           {"POST / HTTP/1.1\r\nContent-Length: many\r\n\r\n", 400},
           {"POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Encoding: gzip\r\n\r\nx", 415},
           {"POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\nx", 400},
           {"GET /" + std::string(9000, 'x') + " HTTP/1.1\r\n\r\n", 414},
           {"GET / HTTP/1.1\r\nEcho: " + std::string(9000, 'x') + "\r\n\r\n", 400},
           {"hello\r\n\r\n", 400},
       })) {
    const Client client(port);
    EXPECT_THAT(client.Ask(request), AllOf(StartsWith(absl::StrCat("HTTP/1.1 ", status)),
                                           HasSubstr("X-Request-Id: "), EndsWith("\"}}")))
        << request.substr(0, 80);
    EXPECT_EQ(client.Receive(), "");
  }
}

TEST_F(ServerTest, RefusesSurplusRequestsAndRecovers) {
  const int port = Start({.max_requests = 1});
  const Client busy(port);
  busy.Send(kWait);
  entered_.WaitForNotification();
  const Client other(port);
  EXPECT_THAT(other.Ask(kGet), AllOf(StartsWith("HTTP/1.1 503"), HasSubstr("Retry-After: 1")));
  released_.Notify();
  EXPECT_THAT(busy.Receive(), StartsWith("HTTP/1.1 200"));
  while (!other.Ask(kGet).starts_with("HTTP/1.1 200")) continue;
}

TEST_F(ServerTest, RefusesSurplusConnectionsAndRecovers) {
  const int port = Start({.max_connections = 1});
  {
    const Client first(port);
    EXPECT_THAT(first.Ask(kGet), StartsWith("HTTP/1.1 200"));
    EXPECT_THAT(Client(port).Ask(kGet),
                AllOf(StartsWith("HTTP/1.1 503"), HasSubstr("Retry-After: 1")));
  }
  while (!Client(port).Ask(kGet).starts_with("HTTP/1.1 200")) absl::SleepFor(absl::Milliseconds(5));
}

TEST_F(ServerTest, DropsClientsThatAreSilentOrSlow) {
  const int port = Start({.transfer_timeout = absl::Milliseconds(200)});
  EXPECT_EQ(Client(port).Receive(), "");
  for (const char* start :
       {"GET / HTTP/1.1\r\nEcho: ", "POST / HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n"}) {
    const Client slow(port);
    slow.Send(start);
    int sent = 0;
    while (slow.Send("x") && ++sent < 1000) absl::SleepFor(absl::Milliseconds(20));
    EXPECT_LT(sent, 1000);
  }
  // On a loaded machine the request itself may come too late.
  for (bool dropped = false; !dropped;) {
    const Client deaf(port);
    deaf.Send("GET /endless HTTP/1.1\r\n\r\n");
    dropped = released_.WaitForNotificationWithTimeout(absl::Seconds(5));
  }
}

TEST_F(ServerTest, TellsAHandlerThatItsCallerHasLeft) {
  {
    const Client client(Start());
    client.Send(kWait);
    entered_.WaitForNotification();
  }
  EXPECT_TRUE(released_.WaitForNotificationWithTimeout(absl::Minutes(1)));
}

TEST_F(ServerTest, DrainingClosesIdleConnectionsAndWaitsForRequests) {
  const int port = Start();
  const Client idle(port);
  EXPECT_THAT(idle.Ask(kGet), Not(HasSubstr("Connection: close")));
  std::jthread draining;
  const Client busy(port);
  busy.Send(kWait);
  entered_.WaitForNotification();
  draining = std::jthread([this] { server_->Drain(absl::Minutes(5)); });
  EXPECT_EQ(idle.Receive(), "");
  released_.Notify();
  EXPECT_THAT(busy.Receive(), AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("Connection: close")));
}

TEST_F(ServerTest, DrainingAbandonsWhatOutlastsTheGrace) {
  const Client busy(Start());
  busy.Send(kWait);
  entered_.WaitForNotification();
  server_->Drain(absl::ZeroDuration());
  EXPECT_EQ(busy.Receive(), "");
}

TEST_F(ServerTest, TakesTheHostsAndOriginsThatAreListed) {
  const Client client(Start({.allowed_hosts = {"Code.example.com:443"},
                             .allowed_origins = {"https://tools.example.com:443/app"}}));
  const auto passes = [&](std::string_view headers) {
    return client.Ask(absl::StrCat("GET / HTTP/1.1\r\n", headers, "\r\n\r\n")).ends_with("{}");
  };
  EXPECT_TRUE(passes("Host: code.example.com\r\nOrigin: https://code.example.com"));
  EXPECT_TRUE(passes("Host: [::1]:80\r\nOrigin: https://tools.example.com"));
  EXPECT_FALSE(passes("Host: code.example.com\r\nOrigin: http://tools.example.com"));
  EXPECT_FALSE(passes("Host: tools.example.com"));
  EXPECT_FALSE(passes("Host: localhost:\"1"));
}

TEST(ServerStartTest, NamesTheTlsFileThatIsUnusable) {
  EXPECT_THAT(
      Server::Start({.certificate_file = "absent.pem", .key_file = "key.pem"}).status().message(),
      HasSubstr("absent.pem as the TLS certificate: No such file"));
  EXPECT_TRUE(absl::IsInvalidArgument(Server::Start({.client_ca_file = "ca.pem"}).status()));
}

}  // namespace
}  // namespace codelore::web
