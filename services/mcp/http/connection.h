// The bytes of one client, through TLS or not. No read or write waits without bound: a transfer
// starts with `patience`, which waiting uses up and each 16 KB refills by a second.
#ifndef CODELORE_SERVICES_MCP_HTTP_CONNECTION_H_
#define CODELORE_SERVICES_MCP_HTTP_CONNECTION_H_

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/time/time.h"
#include "services/mcp/http/tls.h"

namespace codelore::web {

// It belongs to one thread. Another may interrupt it by shutting the socket down.
class Connection {
 public:
  // `socket` does not block, and is not owned. `tls` may be null.
  Connection(int socket, TlsSession tls, absl::Duration patience);

  int socket() const { return socket_; }
  bool has_tls() const { return tls_ != nullptr; }

  // Waits for a request to begin, and starts its transfer. False after `idle`, or once the
  // descriptor `stop` is readable.
  bool AwaitRequest(absl::Duration idle, int stop);

  // At most `size` bytes, which last until the next call. Empty at the end and after a failure.
  std::string_view Read(size_t size);
  // A transfer of its own.
  bool Write(std::string_view bytes);

  bool PeerHasLeft() const;

  // Closing a socket with unread bytes resets it, which can destroy a response on its way. So this
  // ends our side, and passes over what the client still sends, for a short while.
  void Finish();

 private:
  using Clock = std::chrono::steady_clock;

  // These return the bytes moved, or else 0 and set what to wait for, which after a failure is 0.
  size_t TryRead(int16_t& wanted);
  size_t TryWrite(std::string_view bytes, int16_t& wanted);
  int16_t WantedByTls();

  bool Await(int16_t event) const;
  void Credit(size_t bytes);

  const int socket_;
  const TlsSession tls_;
  const Clock::duration patience_;
  Clock::time_point deadline_;
  bool broken_ = false;
  std::array<char, 16 << 10> buffer_;
  std::string_view unread_;
};

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_HTTP_CONNECTION_H_
