// Private snapshots: a person's own edits on a team server, which nobody else may read, not even an
// administrator.
//
// Such a snapshot's id holds a hash of its owner's principal. So any service, on any replica, can
// tell from a request alone whether it may be answered, and the refusal is the same whether or not
// the snapshot exists.
#ifndef CODELORE_LIB_PRIVACY_PRIVACY_H_
#define CODELORE_LIB_PRIVACY_PRIVACY_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "proto/v1/common.pb.h"

namespace codelore::privacy {

// The id under which `principal` has the snapshot whose shared id would be `snapshot`.
std::string PrivateId(std::string_view principal, std::string_view snapshot);
bool IsPrivate(std::string_view snapshot);

// True of every shared snapshot, and of the caller's own.
bool MaySee(const v1::Rights& rights, std::string_view snapshot);
// NOT_FOUND unless MaySee.
absl::Status CheckSnapshot(const v1::Rights& rights, std::string_view snapshot);
// Read access to the request's repository, and then CheckSnapshot.
absl::Status CheckRead(const v1::RequestContext& context, std::string_view snapshot);

// What the names of a principal's own refs start with. Only these may point at a private snapshot.
// Like a checkout's, they expire when they are not used.
std::string PrivateRefPrefix(std::string_view principal);
// True of every shared ref, and of the caller's own.
bool MaySeeRef(const v1::Rights& rights, std::string_view ref);

}  // namespace codelore::privacy

#endif  // CODELORE_LIB_PRIVACY_PRIVACY_H_
