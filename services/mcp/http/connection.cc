#include "services/mcp/http/connection.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <utility>

#include "openssl/err.h"
#include "openssl/ssl.h"

namespace codelore::web {
namespace {

constexpr size_t kMinBytesPerSecond = 16 << 10;
constexpr std::chrono::seconds kLinger(2);

// False if the deadline came first.
bool Poll(std::span<pollfd> wanted, std::chrono::steady_clock::time_point deadline) {
  while (true) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) return false;
    const int ready = poll(wanted.data(), wanted.size(), left.count());
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

}  // namespace

Connection::Connection(int socket, TlsSession tls, absl::Duration patience)
    : socket_(socket), tls_(std::move(tls)), patience_(absl::ToChronoNanoseconds(patience)) {}

bool Connection::AwaitRequest(absl::Duration idle, int stop) {
  if (broken_) return false;
  if (unread_.empty() && !(has_tls() && SSL_has_pending(tls_.get()) == 1)) {
    std::array<pollfd, 2> wanted = {{{socket_, POLLIN}, {stop, POLLIN}}};
    Poll(wanted, Clock::now() + absl::ToChronoNanoseconds(idle));
    if (wanted[0].revents == 0) return false;
  }
  deadline_ = Clock::now() + patience_;
  return true;
}

std::string_view Connection::Read(size_t size) {
  while (unread_.empty() && !broken_) {
    int16_t wanted = 0;
    unread_ = {buffer_.data(), TryRead(wanted)};
    Credit(unread_.size());
    if (unread_.empty()) broken_ = !Await(wanted);
  }
  const std::string_view bytes = unread_.substr(0, size);
  unread_.remove_prefix(bytes.size());
  return bytes;
}

bool Connection::Write(std::string_view bytes) {
  deadline_ = Clock::now() + patience_;
  while (!bytes.empty() && !broken_) {
    int16_t wanted = 0;
    const size_t written = TryWrite(bytes, wanted);
    Credit(written);
    bytes.remove_prefix(written);
    if (written == 0) broken_ = !Await(wanted);
  }
  return !broken_;
}

bool Connection::PeerHasLeft() const {
  pollfd wanted = {socket_, POLLRDHUP};
  return broken_ || poll(&wanted, 1, /*timeout=*/0) > 0;
}

void Connection::Finish() {
  if (broken_) return;
  if (has_tls()) SSL_shutdown(tls_.get());
  shutdown(socket_, SHUT_WR);
  deadline_ = Clock::now() + kLinger;
  while (Await(POLLIN) && recv(socket_, buffer_.data(), buffer_.size(), 0) > 0) continue;
}

size_t Connection::TryRead(int16_t& wanted) {
  if (has_tls()) {
    size_t count = 0;
    ERR_clear_error();
    if (SSL_read_ex(tls_.get(), buffer_.data(), buffer_.size(), &count) == 1) return count;
    wanted = WantedByTls();
    return 0;
  }
  const ssize_t count = recv(socket_, buffer_.data(), buffer_.size(), 0);
  if (count < 0 && errno == EAGAIN) wanted = POLLIN;
  return std::max<ssize_t>(count, 0);
}

size_t Connection::TryWrite(std::string_view bytes, int16_t& wanted) {
  if (has_tls()) {
    size_t count = 0;
    ERR_clear_error();
    if (SSL_write_ex(tls_.get(), bytes.data(), bytes.size(), &count) == 1) return count;
    wanted = WantedByTls();
    return 0;
  }
  const ssize_t count = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (count < 0 && errno == EAGAIN) wanted = POLLOUT;
  return std::max<ssize_t>(count, 0);
}

int16_t Connection::WantedByTls() {
  const int error = SSL_get_error(tls_.get(), /*ret_code=*/0);
  if (error == SSL_ERROR_WANT_READ) return POLLIN;
  return error == SSL_ERROR_WANT_WRITE ? POLLOUT : 0;
}

bool Connection::Await(int16_t event) const {
  pollfd wanted = {socket_, event};
  return event != 0 && Poll({&wanted, 1}, deadline_);
}

void Connection::Credit(size_t bytes) {
  const std::chrono::microseconds earned(bytes * 1'000'000 / kMinBytesPerSecond);
  deadline_ = std::min(deadline_ + earned, Clock::now() + patience_);
}

}  // namespace codelore::web
