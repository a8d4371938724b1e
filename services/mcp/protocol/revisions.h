// The revisions of MCP, and what differs between them.
//
// Those up to 2025-11-25 agree on a revision in `initialize`. From 2026-07-28 on, each request is
// stateless and names its revision in params._meta. Both eras may share one connection.
#ifndef CODELORE_SERVICES_MCP_PROTOCOL_REVISIONS_H_
#define CODELORE_SERVICES_MCP_PROTOCOL_REVISIONS_H_

#include <optional>
#include <string>
#include <string_view>

#include "services/mcp/json/json.h"
#include "services/mcp/protocol/json_rpc.h"

namespace codelore::mcp {

enum class Era { kHandshake, kStateless };

// A request with no sign of the stateless era is served as in the other, even before `initialize`.
Era EraOf(std::string_view method, const Json& params);

// Why the _meta of a stateless request is refused; nothing if it is sound.
std::optional<RpcError> CheckStatelessMeta(const Json& params);

// The revision that a request names in its _meta, or null.
const std::string* RevisionInMeta(const Json& params);

// Why a revision is refused; nothing if it is one of ours.
std::optional<RpcError> CheckRevision(std::string_view revision);

// The revision asked for if `initialize` can agree on it, else the newest that it can.
std::string_view NegotiateRevision(std::string_view requested);

bool AllowsBatches(std::string_view revision);

Json InitializeResult(std::string_view revision);
Json DiscoverResult();

// Adds what every stateless result has. `cacheable` is for results that never change.
void CompleteStatelessResult(Json& result, bool cacheable);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_PROTOCOL_REVISIONS_H_
