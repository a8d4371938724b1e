// Downloads a document, within limits, from public addresses and those that the user allowed.
#ifndef CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_DOWNLOAD_H_
#define CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_DOWNLOAD_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "services/knowledge/settings/knowledge_settings.h"

namespace codelore::knowledge {

struct Download {
  std::string url;  // As asked for, less any password and fragment: fit to store as the source.
  std::string media_type;
  std::string bytes;
};

// HTTP and HTTPS only: at most kLargestDocumentSize bytes, 30 seconds and 5 redirects.
// PERMISSION_DENIED if any hop is to a private address that the settings do not allow, or,
// with `only_hosts`, to a host that they do not list.
absl::StatusOr<Download> DownloadDocument(std::string_view url, const KnowledgeSettings& settings,
                                          absl::Time deadline,
                                          const std::function<absl::Status()>& check_alive,
                                          const std::vector<std::string>* only_hosts = nullptr);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_DOCUMENTS_DOWNLOAD_H_
