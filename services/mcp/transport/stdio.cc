#include "services/mcp/transport/stdio.h"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "services/mcp/transport/worker_pool.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMaxRunningCalls = 16;
// Beyond this the input is not read, which slows the client down.
constexpr size_t kMaxWaitingCalls = 256;
constexpr size_t kReadBytes = 64 << 10;

// After a failed read or write. A client may hand over descriptors that do not block.
bool ShouldTryAgain(int descriptor, int16_t event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd wanted = {.fd = descriptor, .events = event};
  return poll(&wanted, 1, /*timeout=*/-1) >= 0 || errno == EINTR;
}

// Empty at the end of the input.
std::string_view ReadSome(int input, std::string& buffer) {
  while (true) {
    const ssize_t count = read(input, buffer.data(), buffer.size());
    if (count >= 0) return {buffer.data(), static_cast<size_t>(count)};
    if (!ShouldTryAgain(input, POLLIN)) return {};
  }
}

bool WriteAll(int output, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(output, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (!ShouldTryAgain(output, POLLOUT)) {
      return false;
    }
  }
  return true;
}

class Connection {
 public:
  Connection(Session& session, int output) : session_(session), output_(output) {}

  bool broken() const { return broken_; }

  void Receive(std::string_view bytes) {
    for (size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;) {
      message_.Append(bytes.substr(0, end));
      bytes.remove_prefix(end + 1);
      EndMessage();
    }
    message_.Append(bytes);
  }

  void EndMessage() {
    PendingReply reply = session_.Accept(std::exchange(message_, {}));
    if (reply.may_block) {
      workers_.Submit([this, finish = std::move(reply.finish)] { Send(finish()); });
    } else {
      Send(reply.finish());
    }
  }

 private:
  void Send(std::string reply) {
    if (reply.empty()) return;
    reply += '\n';
    absl::MutexLock lock(output_mutex_);
    if (WriteAll(output_, reply)) return;
    broken_ = true;
    session_.CancelAll();
  }

  Session& session_;
  IncomingMessage message_;
  absl::Mutex output_mutex_;
  const int output_ ABSL_GUARDED_BY(output_mutex_);
  std::atomic<bool> broken_ = false;
  // Last, so that its jobs end before the other members do.
  WorkerPool workers_{kMaxRunningCalls, kMaxWaitingCalls};
};

}  // namespace

void ServeStdio(Session& session, int input, int output) {
  Connection connection(session, output);
  std::string buffer(kReadBytes, '\0');
  while (!connection.broken()) {
    const std::string_view bytes = ReadSome(input, buffer);
    if (bytes.empty()) {
      connection.EndMessage();  // The last line may lack its newline.
      return;
    }
    connection.Receive(bytes);
  }
}

}  // namespace codelore::mcp
