// Calls a service that only a team server has.
#ifndef CODELORE_CLI_TEAM_CALL_H_
#define CODELORE_CLI_TEAM_CALL_H_

#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "cli/client.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"

namespace codelore::cli {

// FAILED_PRECONDITION, with a message that starts with `why_needed`.
absl::Status NoTeamServer(std::string_view why_needed);

// For the server that is named, or else the one on the data folder, which has a few seconds to
// start. It starts no background process, as that would keep a server out of the folder.
absl::StatusOr<std::unique_ptr<Client>> TeamClient(const Invocation& invocation,
                                                   std::string_view why_needed);

// NoTeamServer if the client reaches none.
template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> CallTeamServer(Client& client,
                                        grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                                     const Request&, Response*),
                                        const Request& request, std::string_view why_needed) {
  std::optional<Response> response;
  const absl::Status status = client.WithChannel([&](const auto& channel) -> absl::Status {
    Stub stub(channel);
    ASSIGN_OR_RETURN(response, rpc::Call(rpc::CallScope(), stub, method, request));
    return absl::OkStatus();
  });
  if (absl::IsUnimplemented(status)) return NoTeamServer(why_needed);
  RETURN_IF_ERROR(status);
  return *std::move(response);
}

}  // namespace codelore::cli

#endif  // CODELORE_CLI_TEAM_CALL_H_
