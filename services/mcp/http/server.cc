#include "services/mcp/http/server.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <thread>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "lib/metrics/metrics.h"
#include "lib/status/macros.h"
#include "services/mcp/http/exchange.h"

namespace codelore::web {
namespace {

// So many connections past the limit are told why they are refused. More are only closed.
constexpr size_t kMaxSurplusConnections = 256;

struct Listener {
  int socket = -1;
  int port = 0;
  bool on_loopback = false;
};

void SetOption(int socket, int level, int name, int value) {
  setsockopt(socket, level, name, &value, sizeof value);
}

Listener Describe(int socket) {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size);
  if (address.ss_family == AF_INET6) {
    const auto& bound = reinterpret_cast<const sockaddr_in6&>(address);
    return {socket, ntohs(bound.sin6_port), IN6_IS_ADDR_LOOPBACK(&bound.sin6_addr)};
  }
  const auto& bound = reinterpret_cast<const sockaddr_in&>(address);
  return {socket, ntohs(bound.sin_port), ntohl(bound.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET};
}

absl::StatusOr<Listener> Listen(const std::string& host, int port) {
  const auto failure = [&](std::string_view reason) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", host, " at port ", port, ": ", reason));
  };
  if (port < 0 || port > UINT16_MAX) return failure("ports go from 0 to 65535");
  const addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), absl::StrCat(port).c_str(), &hints, &found)) {
    return failure(gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  int error = 0;
  for (; found != nullptr && error != EADDRINUSE; found = found->ai_next) {
    const int listener = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    SetOption(listener, SOL_SOCKET, SO_REUSEADDR, 1);
    if (found->ai_family == AF_INET6) SetOption(listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (bind(listener, found->ai_addr, found->ai_addrlen) == 0 &&
        listen(listener, /*backlog=*/4096) == 0) {
      return Describe(listener);
    }
    error = listener < 0 ? EAFNOSUPPORT : errno;
    close(listener);
  }
  return failure(std::generic_category().message(error));
}

// The usual soft limit, 1,024, is less than a server's connections.
void AllowAllOpenFiles() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

class ThreadedServer final : public Server {
 public:
  explicit ThreadedServer(ServerOptions options)
      : options_(std::move(options)),
        connections_("codelore_http_connections", "Open HTTP connections.",
                     {{"server", options_.name}}) {}

  ~ThreadedServer() override {
    Drain(absl::ZeroDuration());
    close(stop_);
  }

  absl::Status Start() {
    if (stop_ < 0) return absl::UnavailableError("cannot listen: too many files are open");
    RETURN_IF_ERROR(tls_.Refresh());
    ASSIGN_OR_RETURN(listener_, Listen(options_.host, options_.port));
    commons_ =
        std::make_unique<Commons>(options_, BrowserGuard(options_, listener_.on_loopback), stop_);
    acceptor_ = std::thread(&ThreadedServer::Accept, this);
    return absl::OkStatus();
  }

  int port() const override { return listener_.port; }

  void Drain(absl::Duration grace) override {
    if (!acceptor_.joinable()) return;
    commons_->draining = true;
    eventfd_write(stop_, 1);
    acceptor_.join();
    close(listener_.socket);
    absl::MutexLock lock(mutex_);
    const absl::Condition all_closed(this, &ThreadedServer::AllClosed);
    mutex_.AwaitWithTimeout(all_closed, grace);
    for (const int socket : sockets_) shutdown(socket, SHUT_RDWR);
    mutex_.Await(all_closed);
  }

 private:
  bool AllClosed() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return sockets_.empty(); }

  void Accept() {
    while (!commons_->draining) {
      const int socket = accept4(listener_.socket, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (socket >= 0) {
        Admit(socket);
      } else if (errno == EAGAIN) {
        std::array<pollfd, 2> wanted = {{{listener_.socket, POLLIN}, {stop_, POLLIN}}};
        poll(wanted.data(), wanted.size(), /*timeout=*/-1);
      } else {
        absl::SleepFor(absl::Milliseconds(10));  // Out of descriptors, most likely.
      }
    }
  }

  void Admit(int socket) {
    size_t count = 0;
    {
      absl::MutexLock lock(mutex_);
      sockets_.insert(socket);
      count = sockets_.size();
      connections_.Set(count);
    }
    if (count > options_.max_connections + kMaxSurplusConnections) return Close(socket);
    SetOption(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    TlsSession session = tls_.NewSession(socket);
    if (tls_.enabled() && session == nullptr) return Close(socket);
    try {
      std::thread(&ThreadedServer::Serve, this, socket, std::move(session),
                  /*surplus=*/count > options_.max_connections)
          .detach();
    } catch (const std::system_error&) {
      Close(socket);
    }
  }

  void Serve(int socket, TlsSession session, bool surplus) {
    {
      Connection connection(socket, std::move(session), options_.transfer_timeout);
      ServeConnection(connection, *commons_, surplus);
    }
    Close(socket);
  }

  // The server may be destroyed as soon as this releases the lock.
  void Close(int socket) {
    absl::MutexLock lock(mutex_);
    sockets_.erase(socket);
    connections_.Set(sockets_.size());
    close(socket);
  }

  const ServerOptions options_;
  const metrics::Gauge connections_;
  const int stop_ = eventfd(0, EFD_CLOEXEC);
  Tls tls_{options_};
  Listener listener_;
  std::unique_ptr<Commons> commons_;
  std::thread acceptor_;

  absl::Mutex mutex_;
  absl::flat_hash_set<int> sockets_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ServerOptions options) {
  AllowAllOpenFiles();
  auto server = std::make_unique<ThreadedServer>(std::move(options));
  RETURN_IF_ERROR(server->Start());
  return server;
}

}  // namespace codelore::web
