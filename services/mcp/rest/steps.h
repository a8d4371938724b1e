// The routes that are more than one RPC. Each is a Route::run.
#ifndef CODELORE_SERVICES_MCP_REST_STEPS_H_
#define CODELORE_SERVICES_MCP_REST_STEPS_H_

#include "absl/status/status.h"

namespace codelore::web {

class RestCall;

// Over an embedded host, the list has the one working tree.
absl::Status ListRepositories(RestCall& call);

absl::Status Reindex(RestCall& call);

// Lists the states that led to the revision, and follows the symbol through them.
absl::Status FollowSymbol(RestCall& call);

// These record the snapshot that the writer saw, and tie what was written to the code that it
// mentions. The write stands even if the index is not ready.
absl::Status Remember(RestCall& call);
absl::Status AddDocument(RestCall& call);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_REST_STEPS_H_
