// Shows on a terminal how far indexing is, while a command waits for it.
#ifndef CODELORE_CLI_PROGRESS_METER_H_
#define CODELORE_CLI_PROGRESS_METER_H_

#include <thread>

#include "absl/synchronization/notification.h"
#include "cli/client.h"

namespace codelore::cli {

// It works for as long as it lives, and leaves the line empty. A quick command shows nothing.
class ProgressMeter {
 public:
  explicit ProgressMeter(Client& client);
  ~ProgressMeter();

 private:
  void Follow(Client& client);

  absl::Notification done_;
  mcp::Cancellation cancellation_;
  std::thread thread_;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_PROGRESS_METER_H_
