// The secrets with which origins are read. The operator gives each a name, and only the name is
// ever stored or shown. They are read at each use, so a new one needs no restart.
#ifndef CODELORE_SERVICES_INGEST_HOSTING_CREDENTIALS_H_
#define CODELORE_SERVICES_INGEST_HOSTING_CREDENTIALS_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "services/ingest/hosting/origin.h"

namespace codelore::ingest {

// At most one is set.
struct Credential {
  // USER:PASSWORD.
  std::string login;
  std::string ssh_key;
};

// Reads the file `name` in `folder`, or else CODELORE_GIT_CREDENTIAL_NAME, in which `name` is in
// capitals and has "_" for every other sign. An empty `name` stands for the origin's host, which
// need not have a credential. FAILED_PRECONDITION if it is missing or does not suit the scheme.
absl::StatusOr<Credential> ReadCredential(const std::filesystem::path& folder,
                                          const std::string& name, const Origin& origin);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_HOSTING_CREDENTIALS_H_
