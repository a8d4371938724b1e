// Verifies and reads the push events of GitHub and GitLab.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_WEBHOOK_H_
#define CODELORE_SERVICES_INGEST_HOSTING_WEBHOOK_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace codelore::ingest {

// Names are in small letters.
using WebhookHeaders = std::map<std::string, std::string, std::less<>>;

// Immutable.
class WebhookReader {
 public:
  // One secret on each line.
  explicit WebhookReader(std::string_view secrets);

  // The URLs that an event gives for the repository that was pushed to, and none for any other kind
  // of event. Nothing is parsed before the signature holds. repositories.proto lists the failures.
  absl::StatusOr<std::vector<std::string>> Read(const WebhookHeaders& headers,
                                                std::string_view body, absl::Time now) const;

 private:
  absl::Status Verify(const WebhookHeaders& headers, std::string_view body, absl::Time now) const;

  std::vector<std::string> secrets_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_WEBHOOK_H_
