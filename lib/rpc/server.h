// gRPC servers and channels, set up alike for every service.
#ifndef CODELORE_LIB_RPC_SERVER_H_
#define CODELORE_LIB_RPC_SERVER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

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
  // Such as "unix:/run/codelore.sock". With none, only InProcessChannel reaches the server.
  std::string address;
};

class Activity;

// Serves with health checks, reflection, the size limit of limits.h, and metrics for each method.
// It has no transport security, so the address must be one that only trusted callers can reach.
class Server {
 public:
  // UNAVAILABLE if it cannot listen on the address.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);
  ~Server();

  std::shared_ptr<grpc::Channel> InProcessChannel();

  // The time since the last call to one of our services ended; zero while one runs.
  absl::Duration IdleFor() const;

  // Refuses new calls, cancels those that outlast `grace`, and waits for all handlers to return.
  void Shutdown(absl::Duration grace);

 private:
  Server(std::unique_ptr<Activity> activity, std::unique_ptr<grpc::Server> server);

  std::unique_ptr<Activity> activity_;
  std::unique_ptr<grpc::Server> server_;
};

// A channel over a connected socket, which it takes over. It never reconnects.
std::shared_ptr<grpc::Channel> ChannelOverSocket(int socket);

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_SERVER_H_
