// The address of a git repository, and whether the operator lets the server fetch from it.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_ORIGIN_H_
#define CODELORE_SERVICES_INGEST_HOSTING_ORIGIN_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "services/ingest/hosting/options.h"

namespace codelore::ingest {

struct Origin {
  // "https", "http", "ssh" or "file".
  std::string scheme;
  // In small letters. Empty for a file.
  std::string host;
  // The scheme's own, if the URL gives none.
  std::string port;
  // It starts with a slash, and does not end with one.
  std::string path;
  // What git is given.
  std::string address;
};

// Takes only spellings that git, curl and ssh cannot read in another way, and none with a secret.
// Its INVALID_ARGUMENT does not quote the URL.
absl::StatusOr<Origin> ParseOrigin(std::string_view url);

// Immutable.
class OriginPolicy {
 public:
  static absl::StatusOr<OriginPolicy> Create(const OriginOptions& options);

  // Parses `url`. PERMISSION_DENIED unless it is allowed, which for a folder must hold both before
  // and after links are resolved.
  absl::StatusOr<Origin> Admit(std::string_view url) const;

 private:
  absl::StatusOr<Origin> AdmitFolder(Origin origin) const;

  // A host may start with "*.", a port may be "*", and a path may be empty.
  std::vector<Origin> hosts_;
  std::vector<std::filesystem::path> folders_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_ORIGIN_H_
