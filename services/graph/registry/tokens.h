// The tokens in the catalog. Callers check who may do what.
#ifndef CODELORE_SERVICES_GRAPH_REGISTRY_TOKENS_H_
#define CODELORE_SERVICES_GRAPH_REGISTRY_TOKENS_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "proto/v1/access.pb.h"
#include "services/graph/registry/catalog.h"

namespace codelore::graph {

absl::StatusOr<v1::CreateTokenResponse> CreateToken(Catalog& catalog,
                                                    const v1::CreateTokenRequest& request,
                                                    absl::Time now);

// NOT_FOUND alike for an unknown id and a wrong digest.
absl::StatusOr<v1::Token> FindToken(const Catalog& catalog, std::string_view id,
                                    std::string_view digest);

// Oldest first.
absl::StatusOr<std::vector<v1::Token>> AllTokens(const Catalog& catalog);

// NOT_FOUND alike for an unknown id and a token that `visible` turns down.
absl::StatusOr<v1::Token> RevokeToken(Catalog& catalog, std::string_view id, absl::Time now,
                                      absl::FunctionRef<bool(const v1::Token&)> visible);

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_REGISTRY_TOKENS_H_
