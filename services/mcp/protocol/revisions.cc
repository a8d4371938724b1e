#include "services/mcp/protocol/revisions.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"
#include "services/mcp/version.h"

namespace codelore::mcp {
namespace {

// Newest first. Only the first is stateless.
constexpr auto kRevisions = std::to_array<std::string_view>(
    {"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"});
constexpr auto kNewestWithHandshake = kRevisions.begin() + 1;

constexpr std::string_view kRevisionKey = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr int kCacheMilliseconds = 3'600'000;

constexpr std::string_view kInstructions =
    "Codelore is a graph of this project's code that is always up to date with the files. Ask it "
    "before grep or reading files: for the code that matters to a task, for callers and callees, "
    "and for what a change can break.";

Json ServerInfo() {
  Json info;
  info["name"] = "codelore";
  info["version"] = kVersion;
  return info;
}

void AddOffer(Json& result) {
  result["capabilities"]["tools"] = Json::object();
  result["instructions"] = kInstructions;
}

RpcError MissingMeta(std::string_view key, std::string_view type) {
  return {ErrorCode::kInvalidParams,
          absl::StrCat("Invalid params: _meta needs \"", key, "\" as ", type)};
}

}  // namespace

Era EraOf(std::string_view method, const Json& params) {
  const Json& meta = MemberOf(params, "_meta");
  const bool has_meta = meta.contains(kRevisionKey) || meta.contains(kCapabilitiesKey);
  return method == "server/discover" || (has_meta && method != "initialize") ? Era::kStateless
                                                                             : Era::kHandshake;
}

std::optional<RpcError> CheckStatelessMeta(const Json& params) {
  const std::string* revision = RevisionInMeta(params);
  if (revision == nullptr) return MissingMeta(kRevisionKey, "a string");
  if (auto error = CheckRevision(*revision)) return error;
  if (!MemberOf(MemberOf(params, "_meta"), kCapabilitiesKey).is_object()) {
    return MissingMeta(kCapabilitiesKey, "an object");
  }
  return std::nullopt;
}

const std::string* RevisionInMeta(const Json& params) {
  return MemberOf(MemberOf(params, "_meta"), kRevisionKey).get_ptr<const std::string*>();
}

std::optional<RpcError> CheckRevision(std::string_view revision) {
  if (std::ranges::count(kRevisions, revision) > 0) return std::nullopt;
  Json data;
  data["supported"] = kRevisions;
  data["requested"] = revision;
  return RpcError{ErrorCode::kUnsupportedProtocolVersion, "Unsupported protocol version",
                  DumpJson(data)};
}

std::string_view NegotiateRevision(std::string_view requested) {
  const auto* found = std::find(kNewestWithHandshake, kRevisions.end(), requested);
  return found == kRevisions.end() ? *kNewestWithHandshake : *found;
}

bool AllowsBatches(std::string_view revision) { return revision == "2025-03-26"; }

Json InitializeResult(std::string_view revision) {
  Json result;
  result["protocolVersion"] = revision;
  result["serverInfo"] = ServerInfo();
  AddOffer(result);
  return result;
}

Json DiscoverResult() {
  Json result;
  result["supportedVersions"] = kRevisions;
  AddOffer(result);
  return result;
}

void CompleteStatelessResult(Json& result, bool cacheable) {
  result["resultType"] = "complete";
  result["_meta"]["io.modelcontextprotocol/serverInfo"] = ServerInfo();
  if (!cacheable) return;
  result["ttlMs"] = kCacheMilliseconds;
  result["cacheScope"] = "public";
}

}  // namespace codelore::mcp
