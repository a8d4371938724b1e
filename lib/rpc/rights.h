// Checks the rights that every request carries.
#ifndef CODELORE_LIB_RPC_RIGHTS_H_
#define CODELORE_LIB_RPC_RIGHTS_H_

#include <string_view>

#include "absl/status/status.h"
#include "proto/v1/common.pb.h"

namespace codelore::rpc {

// PERMISSION_DENIED unless `rights` give `needed` on the repository. For an empty id only rights
// that hold everywhere count.
absl::Status CheckAccess(const v1::Rights& rights, std::string_view repository, v1::Access needed);

// The same for the repository that a request names. INVALID_ARGUMENT if it names none.
absl::Status CheckAccess(const v1::RequestContext& context, v1::Access needed);

// The context of the data folder's owner, who may do everything.
v1::RequestContext OwnerContext(std::string_view repository = "");

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_RIGHTS_H_
