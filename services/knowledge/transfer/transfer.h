// Moves a repository's knowledge, with its history, from one Codelore to another.
// proto/v1/knowledge.proto gives the contracts.
#ifndef CODELORE_SERVICES_KNOWLEDGE_TRANSFER_TRANSFER_H_
#define CODELORE_SERVICES_KNOWLEDGE_TRANSFER_TRANSFER_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "proto/v1/knowledge.pb.h"
#include "services/knowledge/store/call.h"
#include "services/knowledge/store/store.h"

namespace codelore::knowledge {

inline constexpr uint32_t kArchiveFormat = 1;

absl::Status Export(const View& view, const Call& call,
                    absl::FunctionRef<absl::Status(const v1::KnowledgeArchive&)> send);

// Nothing is written unless the whole part is sound. `adopt` may change each claim first.
absl::StatusOr<v1::ImportKnowledgeResponse> Import(Store& store,
                                                   const v1::ImportKnowledgeRequest& request,
                                                   const Call& call,
                                                   absl::FunctionRef<void(pb::Claim&)> adopt);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_TRANSFER_TRANSFER_H_
