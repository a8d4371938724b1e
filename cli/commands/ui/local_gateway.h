// A gateway in front of the embedded host, with one token that means the owner. The host leaves
// when it is idle, so the gateway is made anew for each host.
#ifndef CODELORE_CLI_COMMANDS_UI_LOCAL_GATEWAY_H_
#define CODELORE_CLI_COMMANDS_UI_LOCAL_GATEWAY_H_

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "cli/host/connector.h"
#include "services/mcp/site/options.h"

namespace codelore::cli {

// Thread-safe.
class LocalGateway {
 public:
  LocalGateway(std::filesystem::path data_folder, Hosting hosting, std::string token)
      : connector_(std::move(data_folder), hosting), token_(std::move(token)) {}

  // Runs `work` on a channel to the gateway, perhaps several times, as Connector::Run says.
  absl::Status Run(web::ChannelWork work);

  // Whether the host answers. It starts one if need be.
  absl::Status Check();

  // Only after a Run or Check has succeeded. A stranger's request so never starts a host.
  absl::StatusOr<std::string> Authenticate(std::string_view authorization);

 private:
  struct Instance;

  absl::StatusOr<std::shared_ptr<Instance>> InstanceFor(const Channel& host);

  Connector connector_;
  const std::string token_;
  absl::Mutex mutex_;
  std::shared_ptr<Instance> current_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_COMMANDS_UI_LOCAL_GATEWAY_H_
