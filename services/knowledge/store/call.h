// How long the work for one request may go on, and how far it may reach.
#ifndef CODELORE_SERVICES_KNOWLEDGE_STORE_CALL_H_
#define CODELORE_SERVICES_KNOWLEDGE_STORE_CALL_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace codelore::knowledge {

struct Call {
  absl::Time deadline = absl::InfiniteFuture();
  // An error once nobody waits for the work. Long loops call it now and then.
  std::function<absl::Status()> check_alive = [] { return absl::OkStatus(); };
  // Set on a team server, and only there. As in KnowledgeOptions.
  const std::vector<std::string>* allowed_hosts = nullptr;
};

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_STORE_CALL_H_
