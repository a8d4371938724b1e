// gRPC servers and channels, set up alike for every service.
#ifndef CODELORE_LIB_RPC_SERVER_H_
#define CODELORE_LIB_RPC_SERVER_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lib/rpc/tls.h"

namespace grpc {
class Channel;
class Server;
class Service;
}  // namespace grpc

namespace codelore::rpc {

struct ServerOptions {
  // Not owned: they must outlive the server.
  std::vector<grpc::Service*> services;
  // Full names such as "codelore.v1.GraphService", which health checks then report as serving.
  std::vector<std::string> health_names;
  // Such as "127.0.0.1:7422", where port 0 takes a free one, or "unix:/run/codelore.sock". With
  // none, only InProcessChannel reaches the server.
  std::string address;
  // With none, connections to the address are plain.
  std::optional<TlsFiles> tls;
  // If set, calls to the address must carry it as kSecretKey of channel.h.
  std::string secret;
  // How many blocking handlers may run at once; 0 is no limit. Past it: RESOURCE_EXHAUSTED.
  int max_handlers = 0;
  // The memory for requests that are still arriving; 0 is no limit. Past it, calls are dropped.
  size_t max_buffered_bytes = 0;
  // Its metrics are codelore_NAME_calls_total, codelore_NAME_seconds and codelore_NAME_in_flight.
  std::string name = "rpc";
};

class Activity;

// Serves with health checks, reflection, the size limit of limits.h, metrics for each method, and a
// line for each call in a process that logs.
class Server {
 public:
  // UNAVAILABLE if it cannot listen on the address.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);
  ~Server();

  std::shared_ptr<grpc::Channel> InProcessChannel();

  // The TCP port that it listens on.
  int port() const { return port_; }

  // What health checks report for the whole server and all its names. At first it is serving.
  void SetServing(bool serving);

  // The time since the last call to one of our services ended; zero while one runs.
  absl::Duration IdleFor() const;

  // Refuses new calls, cancels those that outlast `grace`, and waits for all handlers to return.
  void Shutdown(absl::Duration grace);

 private:
  Server(std::unique_ptr<Activity> activity, std::unique_ptr<grpc::Server> server, int port);

  std::unique_ptr<Activity> activity_;
  std::unique_ptr<grpc::Server> server_;
  int port_;
};

// A channel over a connected socket, which it takes over. It never reconnects.
std::shared_ptr<grpc::Channel> ChannelOverSocket(int socket);

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_SERVER_H_
