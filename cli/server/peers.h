// The channels by which one process reaches the services, whether it runs them or others do.
#ifndef CODELORE_CLI_SERVER_PEERS_H_
#define CODELORE_CLI_SERVER_PEERS_H_

#include <map>
#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "cli/server/settings.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace codelore::cli {

// Only Health is thread-safe.
class Peers {
 public:
  // The other processes need not be up yet.
  absl::Status Connect(const ServerSettings& settings);

  // A service in this process, unless it is to be reached by its address.
  void Add(const std::string& service, std::shared_ptr<grpc::Channel> channel);

  // The service was named in the settings, or added.
  const std::shared_ptr<grpc::Channel>& Of(const std::string& service) const;

  // Looks at each connection, and logs what has changed. It may take a second for each that is new.
  void Check();

  // For each service, whether the last Check reached it.
  std::map<std::string, absl::Status> Health() const;

 private:
  struct Peer {
    // In a cluster, for graph and knowledge.
    std::unique_ptr<Router> router;
    std::shared_ptr<grpc::Channel> channel;
    // Empty in this process.
    std::string address;
    absl::Status last_probe = absl::UnknownError("");
  };

  void SetHealth(const std::string& service, bool up);

  std::map<std::string, Peer> peers_;
  mutable absl::Mutex mutex_;
  std::map<std::string, absl::Status> health_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_SERVER_PEERS_H_
