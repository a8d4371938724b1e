// How an operator sets up the ingest service of a server.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_OPTIONS_H_
#define CODELORE_SERVICES_INGEST_HOSTING_OPTIONS_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/time/time.h"

namespace codelore::ingest {

struct OriginOptions {
  // Each is HOST, which allows https and ssh on their usual ports, or SCHEME://HOST[:PORT][/PATH].
  // HOST may start with "*.", and PORT may be "*". With none, nothing is fetched from a network.
  std::vector<std::string> allowed_hosts;
  // Absolute paths, under which file:// origins are allowed.
  std::vector<std::string> allowed_folders;
  // Has one file for each credential. One that it lacks is read from CODELORE_GIT_CREDENTIAL_NAME.
  std::filesystem::path credentials_folder;
  // A fetch fails once its mirror is larger.
  int64_t max_mirror_bytes = int64_t{50} << 30;
};

struct HostingOptions {
  // For mirrors. It is only a cache.
  std::filesystem::path folder;
  OriginOptions origins;
  // One on each line; any of them will do. With none, webhooks are refused.
  std::string webhook_secrets;
  // How often each origin is asked whether it has changed. Zero is never.
  absl::Duration poll_interval = absl::Minutes(1);
  // So many repositories get their first index at once, and so many more an update.
  int index_workers = 2;
  // Of the threads and processes of jobs, from 0 to 19.
  int index_niceness = 10;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_OPTIONS_H_
